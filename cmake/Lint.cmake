# The `lint` target. It builds nothing: .ci/lint works from the compile commands.

set(_aether_includes "")
foreach(_aether_target aether::aether aether::kernels aether::mpi)
  if(TARGET ${_aether_target})
    list(APPEND _aether_includes "$<TARGET_PROPERTY:${_aether_target},INTERFACE_INCLUDE_DIRECTORIES>")
  endif()
endforeach()
file(GENERATE OUTPUT ${PROJECT_BINARY_DIR}/header_flags CONTENT "-std=c++20
-DAETHER_HAS_HDF5
-DAETHER_HAS_MPI
-DMPICH_SKIP_MPICXX
-isystem$<JOIN:$<REMOVE_DUPLICATES:${_aether_includes}>,\n-isystem>
")
add_custom_target(lint USES_TERMINAL COMMAND ${PROJECT_SOURCE_DIR}/.ci/lint ${PROJECT_BINARY_DIR})
