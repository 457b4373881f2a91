file(GLOB sources CONFIGURE_DEPENDS *.cpp support/*.cpp)
aether_add_program(aether_perf ${sources})
set_target_properties(aether_perf PROPERTIES UNITY_BUILD OFF)
target_include_directories(aether_perf PRIVATE ${PROJECT_SOURCE_DIR}/examples)
target_link_libraries(aether_perf PRIVATE benchmark::benchmark Eigen3::Eigen Threads::Threads)

add_custom_target(bench USES_TERMINAL DEPENDS aether_perf
  COMMAND ${AETHER_PINNED_THREADS} $<TARGET_FILE:aether_perf>
          --benchmark_out=${PROJECT_BINARY_DIR}/results.json)
