# Settings for Aether's own targets. All are private: none reaches a consumer.

function(aether_set_warnings target)
  set_target_properties(${target} PROPERTIES CXX_EXTENSIONS OFF)
  if(CMAKE_CXX_COMPILER_ID MATCHES "GNU|Clang")
    target_compile_options(${target} PRIVATE -Wall -Wextra -Wshadow
                           $<$<BOOL:${AETHER_WERROR}>:-Werror>)
  endif()
endfunction()

# A test, example or benchmark. Against compile-only Kokkos headers it is compiled and not linked.
function(aether_add_program target)
  if(AETHER_COMPILE_ONLY)
    add_library(${target} OBJECT ${ARGN})
  else()
    add_executable(${target} ${ARGN})
  endif()
  target_link_libraries(${target} PRIVATE aether::aether)
  aether_set_warnings(${target})
  if(AETHER_NATIVE)
    target_compile_options(${target} PRIVATE -march=native)
  endif()
endfunction()

# Registers a command as a test twice: with one buffer for both mirrors, and with two.
function(aether_add_test name)
  if(AETHER_COMPILE_ONLY OR NOT AETHER_BUILD_TESTS)
    return()
  endif()
  foreach(mode auto separate)
    add_test(NAME ${name}.${mode} COMMAND ${ARGN})
    set_tests_properties(${name}.${mode} PROPERTIES TIMEOUT 600
                         ENVIRONMENT "AETHER_MIRROR=${mode};OMP_PROC_BIND=false;OMP_WAIT_POLICY=passive")
  endforeach()
endfunction()

# Put before a command whose speed is measured.
set(AETHER_PINNED_THREADS ${CMAKE_COMMAND} -E env OMP_PROC_BIND=spread OMP_PLACES=threads)
