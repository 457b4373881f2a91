# Builds the examples as a user would. COMPONENTS lists those that Aether must have.
cmake_minimum_required(VERSION 3.25)
project(consumer CXX)
enable_testing()

if(AETHER_SOURCE_DIR)
  add_subdirectory(${AETHER_SOURCE_DIR} aether)
elseif(AETHER_URL)
  include(FetchContent)
  FetchContent_Declare(aether GIT_REPOSITORY ${AETHER_URL} GIT_TAG main)
  FetchContent_MakeAvailable(aether)
else()
  find_package(aether 0.1 REQUIRED COMPONENTS ${COMPONENTS})
  set(installed TRUE)
endif()
set(examples ${CMAKE_CURRENT_SOURCE_DIR}/../../examples)

add_executable(volume ${examples}/volume/main.cpp)
target_link_libraries(volume PRIVATE aether::aether)
add_test(NAME volume COMMAND volume 50)
install(TARGETS volume)

file(READ ${examples}/../README.md readme)
string(REGEX MATCH "```cpp\n([^`]*)```" readme "${readme}")
file(CONFIGURE OUTPUT readme.cpp CONTENT "@CMAKE_MATCH_1@" @ONLY)
add_executable(readme ${CMAKE_CURRENT_BINARY_DIR}/readme.cpp)
target_link_libraries(readme PRIVATE aether::aether)
add_test(NAME readme COMMAND readme)

if(installed)
  add_subdirectory(${examples}/kokkos_application kokkos_application)
  add_test(NAME kokkos_application COMMAND kokkos_application)
  set_tests_properties(kokkos_application PROPERTIES PASS_REGULAR_EXPRESSION
                       "With Aether ${aether_VERSION}, the mean height is 4[.]")
endif()

if(installed AND COMPONENTS)
  file(GLOB sources ${examples}/lennard_jones/*.cpp)
  add_executable(lennard_jones ${sources})
  target_link_libraries(lennard_jones PRIVATE aether::pch)
  add_test(NAME lennard_jones COMMAND lennard_jones --cells 4 --steps 2)
endif()

# Built only on request, to show that linking to a subproject's component builds it.
if(NOT installed AND TARGET aether::mpi)
  file(CONFIGURE OUTPUT ranks.cpp CONTENT [[
#include <aether/mpi/collectively.h>
int main(int argc, char**) { if (argc > 1) aether::mpi::collectively([] {}, MPI_COMM_WORLD); }
]])
  add_executable(ranks EXCLUDE_FROM_ALL ${CMAKE_CURRENT_BINARY_DIR}/ranks.cpp)
  target_link_libraries(ranks PRIVATE aether::mpi)
endif()

if("kernels" IN_LIST COMPONENTS)
  add_executable(multivector ${examples}/multivector.cpp)
  target_link_libraries(multivector PRIVATE aether::kernels)
  add_test(NAME multivector COMMAND multivector)
endif()

if("hdf5" IN_LIST COMPONENTS)
  add_executable(cavity ${examples}/cavity/main.cpp)
  target_link_libraries(cavity PRIVATE aether::hdf5)
  add_test(NAME cavity COMMAND cavity --cells 5 --reynolds 5 --steps 2 --output cavity.vtkhdf)
endif()

if("mpi" IN_LIST COMPONENTS)
  file(GLOB sources ${examples}/euler3d/*.cpp)
  add_executable(euler3d ${sources})
  set_target_properties(euler3d PROPERTIES UNITY_BUILD ON)
  target_link_libraries(euler3d PRIVATE aether::mpi)
  add_test(NAME euler3d COMMAND ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} 2
           $<TARGET_FILE:euler3d> --elements 2 --final-time 0.1)
endif()
