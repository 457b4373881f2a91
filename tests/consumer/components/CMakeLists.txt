# Only looks for Aether, with the arguments in REQUEST, and says which targets that gave.
cmake_minimum_required(VERSION 3.25)
project(components CXX)

find_package(aether ${REQUEST})
foreach(target aether::aether aether::kernels aether::mpi MPI::MPI_CXX KokkosKernels::all_libs)
  if(TARGET ${target})
    list(APPEND found ${target})
  endif()
endforeach()
message(STATUS "Targets: ${found}.")
