file(GLOB sources CONFIGURE_DEPENDS *.cpp support/*.cpp)
aether_add_program(aether_perf ${sources})
target_include_directories(aether_perf PRIVATE ${PROJECT_SOURCE_DIR}/examples)
target_link_libraries(aether_perf PRIVATE benchmark::benchmark Eigen3::Eigen Threads::Threads)
set_target_properties(aether_perf PROPERTIES UNITY_BUILD OFF)
# Otherwise the hand-written loops could not vectorise a square root.
set_source_files_properties(expressions.cpp PROPERTIES COMPILE_OPTIONS -fno-math-errno)

if(TARGET aether::kernels)
  aether_add_program(aether_perf_solvers solvers/solve.cpp support/contest.cpp support/main.cpp)
  target_link_libraries(aether_perf_solvers PRIVATE aether::kernels benchmark::benchmark Eigen3::Eigen)
  set_target_properties(aether_perf_solvers PROPERTIES UNITY_BUILD OFF)
  add_custom_target(bench_solvers USES_TERMINAL
    COMMAND aether_perf_solvers --kokkos-num-threads=1
            --benchmark_out=${PROJECT_BINARY_DIR}/results-solvers.json)
endif()

aether_add_program(aether_accuracy accuracy/main.cpp)

foreach(kind expressions kernels)
  add_library(compile_time_${kind} OBJECT compile_time/${kind}.cpp)
  target_link_libraries(compile_time_${kind} PRIVATE aether::aether)
endforeach()

add_custom_target(bench USES_TERMINAL DEPENDS aether_perf
  COMMAND ${AETHER_PINNED_THREADS} $<TARGET_FILE:aether_perf>
          --benchmark_out=${PROJECT_BINARY_DIR}/results.json
  COMMAND ${AETHER_PINNED_THREADS} $<TARGET_FILE:aether_perf> --kokkos-num-threads=1
          "--benchmark_filter=one thread|functions"
          --benchmark_out=${PROJECT_BINARY_DIR}/results-one-thread.json
  VERBATIM)
