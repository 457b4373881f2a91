# A project of its own, as yours would be: configure it with Aether's prefix in CMAKE_PREFIX_PATH.
cmake_minimum_required(VERSION 3.25)
project(kokkos_application CXX)

if(NOT TARGET aether::aether)
  find_package(aether 0.1 REQUIRED) # Also finds the Kokkos that Aether was built with.
endif()

add_executable(kokkos_application main.cpp)
target_link_libraries(kokkos_application PRIVATE Kokkos::kokkos aether::aether)
