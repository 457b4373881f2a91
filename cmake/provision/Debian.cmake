# Unpacks Debian binary packages into the user's cache. apt runs with private state and the
# machine's own mirror and keyring, so this needs no root and changes nothing in the system.

if(DEFINED ENV{XDG_CACHE_HOME})
  set(_aether_cache "$ENV{XDG_CACHE_HOME}/aether")
else()
  set(_aether_cache "$ENV{HOME}/.cache/aether")
endif()
set(AETHER_CACHE_DIR "${_aether_cache}" CACHE PATH "Where provisioned dependencies are unpacked")

cmake_host_system_information(RESULT _aether_system QUERY DISTRIB_ID)
string(COMPARE EQUAL "${_aether_system}" debian _aether_is_debian)
option(AETHER_USE_APT "With AETHER_PROVISION, unpack what is missing from Debian" ${_aether_is_debian})

function(aether_cannot_provision why)
  message(FATAL_ERROR "Cannot unpack Debian's packages: ${why}\n"
    "Run `spack install kokkos+openmp && spack load kokkos`, and configure with -DAETHER_USE_APT=OFF.")
endfunction()

function(aether_run output)
  execute_process(COMMAND ${ARGN} RESULT_VARIABLE status OUTPUT_VARIABLE text ERROR_VARIABLE errors
                  OUTPUT_STRIP_TRAILING_WHITESPACE)
  if(NOT status EQUAL 0)
    list(JOIN ARGN " " command)
    aether_cannot_provision("`${command}` failed: ${status}\n${errors}")
  endif()
  set(${output} "${text}" PARENT_SCOPE)
endfunction()

# Sets `options` to the arguments that point apt at `suite` alone ("host" is this machine's).
function(aether_apt_options options suite)
  set(keyring /usr/share/keyrings/debian-archive-keyring.gpg)
  find_program(AETHER_APT_GET apt-get)
  if(NOT AETHER_APT_GET OR NOT EXISTS ${keyring})
    aether_cannot_provision("this machine has no apt-get with Debian's keyring.")
  endif()
  cmake_host_system_information(RESULT codename QUERY DISTRIB_VERSION_CODENAME)
  aether_run(mirrors apt-get indextargets --no-release-info --format "$(REPO_URI)"
             "Release: ${codename}" "Component: main")
  string(REGEX MATCH "^[^\n]+" mirror "${mirrors}")
  if(NOT mirror)
    aether_cannot_provision("apt's configuration names no mirror for '${codename}'.")
  endif()
  if(suite STREQUAL "host")
    set(suite ${codename})
  endif()

  set(state ${AETHER_CACHE_DIR}/apt/${suite})
  set(arguments -q -oDir::Etc::SourceList=${state}/sources.list -oDir::Etc::SourceParts=/dev/null
      -oDir::State::Lists=${state}/lists -oDir::State::status=/dev/null -oDir::Cache=${state}/cache
      -oDir::Cache::pkgcache=pkgcache.bin -oAcquire::Languages=none
      -oAcquire::Retries=3 -oAPT::Update::Error-Mode=any)
  get_property(updated GLOBAL PROPERTY aether_apt_updated_${suite})
  if(NOT updated)
    file(MAKE_DIRECTORY ${state}/lists/partial ${state}/cache/archives/partial)
    file(WRITE ${state}/sources.list "deb [signed-by=${keyring}] ${mirror} ${suite} main\n")
    aether_run(ignored apt-get ${arguments} update)
    set_property(GLOBAL PROPERTY aether_apt_updated_${suite} TRUE)
  endif()
  set(${options} ${arguments} PARENT_SCOPE)
endfunction()

# Sets `tree` to the cache folder `name`, which holds the packages that follow, unpacked from
# `suite`. A -dev package brings the runtime package that its Depends pins to the same version,
# because runtime names change with every soname.
function(aether_debian_tree tree name suite)
  set(root ${AETHER_CACHE_DIR}/${name})
  set(${tree} ${root} PARENT_SCOPE)
  file(MAKE_DIRECTORY ${AETHER_CACHE_DIR})
  file(LOCK ${AETHER_CACHE_DIR}/lock GUARD FUNCTION)
  if(EXISTS ${root})
    return()
  endif()

  aether_apt_options(apt ${suite})
  set(packages ${ARGN})
  foreach(package IN LISTS ARGN)
    aether_run(record apt-cache ${apt} show --no-all-versions ${package})
    if(package MATCHES "-dev$" AND record MATCHES "\nDepends: (lib[^ ,]+) \\(= ")
      list(APPEND packages ${CMAKE_MATCH_1})
    endif()
  endforeach()
  list(REMOVE_DUPLICATES packages)

  # Renamed into place only when whole, so an interrupted run leaves nothing that looks complete.
  set(partial ${root}.partial)
  file(REMOVE_RECURSE ${partial})
  file(MAKE_DIRECTORY ${partial}/debs)
  aether_run(ignored ${CMAKE_COMMAND} -E chdir ${partial}/debs apt-get ${apt} download ${packages})
  file(GLOB debs ${partial}/debs/*.deb)
  foreach(deb IN LISTS debs)
    aether_run(version dpkg-deb --show ${deb})
    message(STATUS "Unpacking ${version}")
    aether_run(ignored dpkg-deb --extract ${deb} ${partial})
  endforeach()
  file(REMOVE_RECURSE ${partial}/debs)
  file(RENAME ${partial} ${root})
endfunction()

# Sets `options` to the link options with which programs can load the libraries in `tree`: its
# rpath and, only where this machine's loader refuses them as too new, Debian 13's runtime.
function(aether_debian_link_options options tree)
  set(libraries usr/lib/${CMAKE_LIBRARY_ARCHITECTURE})
  set(result -Wl,-rpath,${tree}/${libraries})
  file(GLOB shared ${tree}/${libraries}/*.so)
  execute_process(COMMAND ldd ${shared} OUTPUT_VARIABLE loaded ERROR_VARIABLE loaded)
  if(loaded MATCHES "version [^ ]+ not found")
    aether_debian_tree(runtime runtime trixie libc6 libstdc++6 libgcc-s1 libgomp1)
    file(GLOB loader ${runtime}/${libraries}/ld-linux*.so.*)
    list(APPEND result -Wl,--allow-shlib-undefined -Wl,--disable-new-dtags
         -Wl,-rpath,${runtime}/${libraries} -Wl,--dynamic-linker=${loader})
  endif()
  set(${options} ${result} PARENT_SCOPE)
endfunction()
