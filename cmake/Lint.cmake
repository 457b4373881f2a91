# The `lint` target. It builds nothing: .ci/lint works from the compile commands.

set(_aether_includes "$<TARGET_PROPERTY:aether,INCLUDE_DIRECTORIES>")
if(TARGET aether::kernels)
  set(_aether_includes "$<TARGET_PROPERTY:aether::kernels,INTERFACE_INCLUDE_DIRECTORIES>")
endif()
file(GENERATE OUTPUT ${PROJECT_BINARY_DIR}/header_flags
     CONTENT "-std=c++20\n-isystem$<JOIN:${_aether_includes},\n-isystem>\n")
add_custom_target(lint USES_TERMINAL COMMAND ${PROJECT_SOURCE_DIR}/.ci/lint ${PROJECT_BINARY_DIR})
