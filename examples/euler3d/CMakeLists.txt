# The method needs no MPI, and the benchmarks use it alone. The tests use the solver too.
add_library(euler3d_method STATIC basis.cpp diagnostics.cpp mesh.cpp rhs.cpp)
target_include_directories(euler3d_method INTERFACE ..)
aether_set_program_options(euler3d_method)

add_library(euler3d_solver STATIC options.cpp picture.cpp solver.cpp)
target_link_libraries(euler3d_solver PUBLIC euler3d_method $<TARGET_NAME_IF_EXISTS:aether::mpi>
                      $<TARGET_NAME_IF_EXISTS:aether::hdf5>)
aether_set_program_options(euler3d_solver)

aether_add_program(euler3d main.cpp)
target_link_libraries(euler3d PRIVATE euler3d_solver)

if(AETHER_BUILD_TESTS AND AETHER_BUILD_EXAMPLES AND NOT AETHER_GPU_BUILD)
  # With checked teams. Its own right-hand side keeps the library's from being linked.
  set_source_files_properties(rhs.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
  aether_add_program(euler3d_checked main.cpp rhs.cpp)
  target_link_libraries(euler3d_checked PRIVATE euler3d_solver)
  target_compile_definitions(euler3d_checked PRIVATE AETHER_CHECK_TEAMS)
endif()
