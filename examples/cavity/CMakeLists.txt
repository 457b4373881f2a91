aether_add_program(cavity main.cpp)
target_link_libraries(cavity PRIVATE $<TARGET_NAME_IF_EXISTS:aether::mpi>
                      $<TARGET_NAME_IF_EXISTS:aether::hdf5>)
