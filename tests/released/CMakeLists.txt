# Builds and runs the examples and tutorials of the released commit, by their own CMake files and
# unedited, against an installed Aether. The python lane does the same for the Python module.
cmake_minimum_required(VERSION 3.25)
project(released CXX)
enable_testing()

find_package(aether 0.1 REQUIRED COMPONENTS kernels mpi)
include(Released.cmake)
aether_released_tree(PROJECT_SOURCE_DIR)

set(AETHER_BUILD_TESTS ON)
set(AETHER_ENABLE_MPI ON)
set(PROJECT_IS_TOP_LEVEL OFF)
include(${PROJECT_SOURCE_DIR}/cmake/Targets.cmake)
add_subdirectory(${PROJECT_SOURCE_DIR}/examples/euler3d euler3d)
add_subdirectory(${PROJECT_SOURCE_DIR}/examples examples)
aether_add_test(euler3d ${PROJECT_SOURCE_DIR}/tests/euler3d/command_line $<TARGET_FILE:euler3d>
                ${AETHER_MPIEXEC})
