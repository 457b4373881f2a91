aether_add_program(lennard_jones main.cpp melt.cpp neighbours.cpp slabs.cpp)
target_link_libraries(lennard_jones PRIVATE $<TARGET_NAME_IF_EXISTS:aether::mpi>
                      $<TARGET_NAME_IF_EXISTS:aether::hdf5>)

if(AETHER_BUILD_BENCHMARKS)
  # Without MPI, which they do not start.
  add_library(lennard_jones_melt STATIC melt.cpp neighbours.cpp slabs.cpp)
  target_include_directories(lennard_jones_melt INTERFACE ..)
  aether_set_program_options(lennard_jones_melt)
endif()
