# Turns Debian's Kokkos packages into ordinary CMake packages. What they need in order to run on an
# older system goes on Kokkos's own imported target, so Aether and its consumers never see it.

function(aether_edit_file path pattern replacement)
  file(READ ${path} before)
  string(REGEX REPLACE "${pattern}" "${replacement}" after "${before}")
  if(NOT after STREQUAL before)
    file(WRITE ${path} "${after}")
  endif()
endfunction()

function(aether_relocate_kokkos tree)
  file(LOCK ${tree}/lock GUARD FUNCTION) # Another build may be editing the same tree.
  set(packages ${tree}/usr/lib/${CMAKE_LIBRARY_ARCHITECTURE}/cmake)
  aether_edit_file(${packages}/Kokkos/KokkosTargets.cmake
                   "\"/usr/include(/kokkos)?\"" "\"${tree}/usr/include/kokkos\"")
  # The package leaves out archives that hold no code, yet its CMake files require them.
  file(READ ${packages}/Kokkos/KokkosTargets-none.cmake targets)
  string(REGEX MATCHALL "libkokkos(algorithms|simd)\\.a" archives "${targets}")
  foreach(archive IN LISTS archives)
    if(NOT EXISTS ${packages}/../${archive})
      file(WRITE ${packages}/../${archive} "!<arch>\n")
    endif()
  endforeach()
  aether_debian_link_options(options ${tree})
  # KokkosTargets.cmake includes every file that is named like this one.
  file(CONFIGURE OUTPUT ${packages}/Kokkos/KokkosTargets-runtime.cmake @ONLY CONTENT
       "set_property(TARGET Kokkos::kokkoscore APPEND PROPERTY INTERFACE_LINK_OPTIONS @options@)\n")
  if(EXISTS ${packages}/KokkosKernels)
    # Its files for BLAS and LAPACK are in a package that would bring all of Trilinos.
    foreach(name BLAS LAPACK)
      file(CONFIGURE OUTPUT ${packages}/trilinos_external_packages/${name}/${name}Config.cmake @ONLY
           CONTENT [[
find_package(@name@ REQUIRED)
add_library(@name@::all_libs INTERFACE IMPORTED)
target_link_libraries(@name@::all_libs INTERFACE @name@::@name@)
]])
    endforeach()
    set(KokkosKernels_DIR ${packages}/KokkosKernels CACHE PATH "Kokkos Kernels' package" FORCE)
  endif()
  set(Kokkos_DIR ${packages}/Kokkos CACHE PATH "Kokkos's CMake package" FORCE)
endfunction()

# Defines Kokkos::kokkos from a copy of the headers in `tree`, configured for CUDA or HIP. Code
# compiles against it, but there is no library to link to.
function(aether_kokkos_gpu_headers tree backend)
  set(headers ${PROJECT_BINARY_DIR}/kokkos-${backend})
  if(backend STREQUAL "CUDA")
    set(macros KOKKOS_ENABLE_CUDA KOKKOS_ARCH_HOPPER KOKKOS_ARCH_HOPPER90)
    set(setup Cuda)
  else()
    set(macros KOKKOS_ENABLE_HIP KOKKOS_ARCH_AMD_GFX90A "KOKKOS_ARCH_AMD_GPU \"gfx90a\"")
    set(setup HIP)
  endif()
  if(NOT EXISTS ${headers})
    file(COPY ${tree}/usr/include/kokkos/ DESTINATION ${headers})
    list(JOIN macros "\n#define " macros)
    aether_edit_file(${headers}/KokkosCore_config.h "#define KOKKOS_ENABLE_OPENMP\n"
                     "#define KOKKOS_ENABLE_SERIAL\n#define ${macros}\n")
    foreach(part Declare Fwd)
      aether_edit_file(${headers}/KokkosCore_Config_${part}Backend.hpp
                       "(#include <[a-zA-Z/_]+)OPENMP.hpp>" "\\1SERIAL.hpp>\n\\1${backend}.hpp>")
    endforeach()
    file(WRITE ${headers}/KokkosCore_Config_SetupBackend.hpp
         "#include <setup/Kokkos_Setup_${setup}.hpp>\n")
    aether_edit_file(${headers}/desul/atomics/Config.hpp
                     "/\\* #undef (DESUL_ATOMICS_ENABLE_${backend}) \\*/" "#define \\1")
  endif()

  add_library(Kokkos::kokkos INTERFACE IMPORTED GLOBAL)
  target_include_directories(Kokkos::kokkos INTERFACE ${headers})
  if(backend STREQUAL "HIP")
    aether_debian_tree(hip hip unstable libamdhip64-dev librocthrust-dev librocprim-dev)
    target_include_directories(Kokkos::kokkos INTERFACE ${hip}/usr/include)
    target_compile_options(Kokkos::kokkos INTERFACE --rocm-path=${hip}/usr)
  endif()
endfunction()

# Points Kokkos_DIR at Debian's OpenMP or Serial Kokkos, or defines the compile-only GPU target.
function(aether_provision_kokkos flavor)
  if(flavor STREQUAL "serial")
    aether_debian_tree(tree kokkos-serial unstable
                       libtrilinos-kokkos-dev libtrilinos-kokkos-kernels-dev)
  else()
    aether_debian_tree(tree kokkos-openmp unstable libkokkos-dev)
  endif()
  if(flavor MATCHES "^(cuda|hip)$")
    string(TOUPPER ${flavor} backend)
    aether_kokkos_gpu_headers(${tree} ${backend})
    set(AETHER_COMPILE_ONLY TRUE PARENT_SCOPE)
    set(Kokkos_ENABLE_${backend} TRUE PARENT_SCOPE)
  else()
    aether_relocate_kokkos(${tree})
  endif()
endfunction()
