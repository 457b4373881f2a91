aether_add_program(volume volume/main.cpp)
aether_add_test(example.volume volume 77)

if(PROJECT_IS_TOP_LEVEL AND NOT AETHER_COMPILE_ONLY)
  add_custom_target(demo USES_TERMINAL COMMAND ${AETHER_PINNED_THREADS} $<TARGET_FILE:volume>
                    DEPENDS volume)
endif()
