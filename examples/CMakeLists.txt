aether_add_program(volume volume/main.cpp)
aether_add_test(example.volume volume 77)

if(PROJECT_IS_TOP_LEVEL AND NOT AETHER_COMPILE_ONLY)
  add_custom_target(demo USES_TERMINAL COMMAND ${AETHER_PINNED_THREADS} $<TARGET_FILE:volume>
                    DEPENDS volume)
endif()

if(TARGET aether::kernels)
  aether_add_program(multivector multivector.cpp)
  target_link_libraries(multivector PRIVATE aether::kernels)
  aether_add_test(example.multivector multivector)
endif()

# The C++ blocks of a page of the manual, joined, are a program.
function(aether_add_page target page)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${page})
  file(READ ${page} text)
  set(program "")
  while(text MATCHES "```cpp\n([^`]*)```(.*)")
    string(APPEND program "${CMAKE_MATCH_1}")
    set(text "${CMAKE_MATCH_2}")
  endwhile()
  file(CONFIGURE OUTPUT ${target}.cpp CONTENT "@program@" @ONLY)
  aether_add_program(${target} ${CMAKE_CURRENT_BINARY_DIR}/${target}.cpp)
  aether_add_test(manual.${target} ${target})
endfunction()

set(tutorials ${PROJECT_SOURCE_DIR}/docs/tutorials)
aether_add_page(readme ${PROJECT_SOURCE_DIR}/README.md)
aether_add_page(tutorial_kernels ${tutorials}/1-kernels.md)
aether_add_page(tutorial_mirrors ${tutorials}/2-mirrors.md)
aether_add_page(tutorial_expressions ${tutorials}/3-expressions.md)

if(AETHER_BUILD_TESTS AND NOT AETHER_COMPILE_ONLY)
  file(STRINGS ${tutorials}/2-mirrors.md quoted REGEX "^aether::Array::")
  add_test(NAME manual.tutorial_mirrors.bug COMMAND tutorial_mirrors bug)
  set_tests_properties(manual.tutorial_mirrors.bug PROPERTIES
                       ENVIRONMENT AETHER_MIRROR=check PASS_REGULAR_EXPRESSION "${quoted}")
endif()
