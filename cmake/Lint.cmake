# The `lint` target. It builds nothing: .ci/lint works from the compile commands.

set(_aether_includes "$<TARGET_PROPERTY:aether,INCLUDE_DIRECTORIES>")
file(GENERATE OUTPUT ${PROJECT_BINARY_DIR}/header_flags
     CONTENT "-std=c++20\n-I$<JOIN:${_aether_includes},\n-I>\n")
add_custom_target(lint USES_TERMINAL COMMAND ${PROJECT_SOURCE_DIR}/.ci/lint ${PROJECT_BINARY_DIR})
