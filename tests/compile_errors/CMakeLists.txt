# Each `#if CASE == n  // message` block of cases.cpp must fail to compile with that message, and
# the file must compile without one. The cases share a precompiled header.
add_library(compile_errors OBJECT cases.cpp)
target_link_libraries(compile_errors PRIVATE aether::pch)
set_target_properties(compile_errors PROPERTIES UNITY_BUILD OFF)

set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS cases.cpp)
file(STRINGS cases.cpp cases REGEX "if CASE == ")
foreach(case IN LISTS cases)
  string(REGEX MATCH "CASE == ([0-9]+) +// (.*)" ignored "${case}")
  set(target compile_error_${CMAKE_MATCH_1})
  set(source ${CMAKE_CURRENT_BINARY_DIR}/${target}.cpp)
  file(CONFIGURE OUTPUT ${source} CONTENT
       "#define CASE ${CMAKE_MATCH_1}\n#include \"${CMAKE_CURRENT_SOURCE_DIR}/cases.cpp\"\n")
  add_library(${target} OBJECT EXCLUDE_FROM_ALL ${source})
  target_link_libraries(${target} PRIVATE aether::aether)
  target_precompile_headers(${target} REUSE_FROM compile_errors)
  set_target_properties(${target} PROPERTIES UNITY_BUILD OFF EXPORT_COMPILE_COMMANDS OFF)
  add_test(NAME ${target} COMMAND ${CMAKE_COMMAND} --build ${PROJECT_BINARY_DIR} --target ${target})
  set_tests_properties(${target} PROPERTIES PASS_REGULAR_EXPRESSION "${CMAKE_MATCH_2}"
                       RESOURCE_LOCK build_tree)
  # From case 10 on, the message must be the only error.
  if(CMAKE_MATCH_1 GREATER_EQUAL 10)
    set_tests_properties(${target} PROPERTIES FAIL_REGULAR_EXPRESSION ": error: .*: error: ")
  endif()
endforeach()
