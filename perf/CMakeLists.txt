add_library(aether_perf_main OBJECT support/contest.cpp support/main.cpp)
target_link_libraries(aether_perf_main PUBLIC benchmark::benchmark)
aether_set_program_options(aether_perf_main)

function(aether_add_benchmarks target)
  aether_add_program(${target} ${ARGN})
  target_link_libraries(${target} PRIVATE aether_perf_main Eigen3::Eigen Threads::Threads)
  target_compile_definitions(${target} PRIVATE EIGEN_NO_CUDA EIGEN_NO_HIP) # It runs on the host.
  set_target_properties(${target} PROPERTIES UNITY_BUILD OFF)
endfunction()

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
aether_add_benchmarks(aether_perf ${sources})
target_link_libraries(aether_perf PRIVATE euler3d_method lennard_jones_melt)
# GCC 12 warns of the undefined registers in the intrinsics that Kokkos's SIMD types call.
set_source_files_properties(euler3d.cpp laplacian.cpp PROPERTIES COMPILE_OPTIONS
                            "$<$<CXX_COMPILER_ID:GNU>:-Wno-uninitialized;-Wno-maybe-uninitialized>")
# Otherwise the hand-written loops could not vectorise a square root.
set_source_files_properties(expressions.cpp PROPERTIES COMPILE_OPTIONS -fno-math-errno)

aether_add_benchmarks(aether_perf_solvers solvers/solve.cpp)
target_link_libraries(aether_perf_solvers PRIVATE $<TARGET_NAME_IF_EXISTS:aether::kernels>)

if(AETHER_GPU_BUILD)
  file(GLOB sources CONFIGURE_DEPENDS counts/*.cpp)
  aether_add_program(aether_counts ${sources})
  target_include_directories(aether_counts PRIVATE ${PROJECT_SOURCE_DIR}/examples)
endif()

function(aether_time_compilation name source library)
  add_library(compile_time_${name} OBJECT EXCLUDE_FROM_ALL ${source})
  set_target_properties(compile_time_${name} PROPERTIES CXX_COMPILER_LAUNCHER "") # Not ccache.
  target_link_libraries(compile_time_${name} PRIVATE ${library})
  aether_set_program_options(compile_time_${name})
endfunction()
foreach(name expressions kernels readme_in_kokkos)
  aether_time_compilation(${name} compile_time/${name}.cpp aether::aether)
endforeach()
include(${PROJECT_SOURCE_DIR}/cmake/Pages.cmake)
aether_extract_pages(readme)
list(FILTER readme INCLUDE REGEX "/readme[.]cpp$")
aether_time_compilation(readme ${readme} aether::aether)
aether_time_compilation(precompiled ${readme} aether::pch)

set(out --benchmark_out=${PROJECT_BINARY_DIR}/results)
set(solvers COMMAND ${AETHER_PINNED_THREADS} $<TARGET_FILE:aether_perf_solvers>
            --kokkos-num-threads=1 ${out}-solvers.json)
set(steps COMMAND ${AETHER_PINNED_THREADS} $<TARGET_FILE:aether_perf> ${out}.json ${solvers})

if(TARGET aether::hdf5)
  aether_add_benchmarks(aether_perf_hdf5 hdf5/files.cpp)
  target_link_libraries(aether_perf_hdf5 PRIVATE aether::hdf5)
  target_include_directories(aether_perf_hdf5 SYSTEM PRIVATE ${HDF5_C_INCLUDE_DIRS})
  list(APPEND steps COMMAND ${AETHER_PINNED_THREADS} $<TARGET_FILE:aether_perf_hdf5>)
endif()

# These compare CPU threads, or measure code that only a CPU runs.
if(NOT AETHER_GPU_BUILD)
  aether_add_program(aether_accuracy accuracy/main.cpp)
  list(APPEND steps COMMAND ${AETHER_PINNED_THREADS} $<TARGET_FILE:aether_perf>
       --kokkos-num-threads=1 "--benchmark_filter=one thread" ${out}-one-thread.json
       COMMAND ${AETHER_PINNED_THREADS} $<TARGET_FILE:aether_accuracy>)
  if(AETHER_MPIEXEC)
    aether_add_benchmarks(aether_perf_ranks ranks/examples.cpp)
    add_dependencies(aether_perf_ranks euler3d lennard_jones)
    if(Kokkos_ENABLE_OPENMP)
      set(with_openmp ghosts)
    endif()
    foreach(name allreduce ${with_openmp})
      aether_add_program(aether_perf_${name} ranks/${name}.cpp)
      target_link_libraries(aether_perf_${name} PRIVATE aether::mpi)
      list(APPEND steps COMMAND ${CMAKE_COMMAND} -E env OMP_PROC_BIND=false OMP_NUM_THREADS=1
           ${AETHER_MPIEXEC} 2 --bind-to core $<TARGET_FILE:aether_perf_${name}>)
    endforeach()
    list(JOIN AETHER_MPIEXEC " " launcher)
    target_compile_definitions(aether_perf_ranks PRIVATE PERF_MPIEXEC="${launcher}"
                               PERF_EULER3D="$<TARGET_FILE:euler3d>"
                               PERF_LENNARD_JONES="$<TARGET_FILE:lennard_jones>")
    if(Kokkos_ENABLE_OPENMP)
      # Not pinned itself, or all that it starts would inherit its one core.
      list(APPEND steps COMMAND ${CMAKE_COMMAND} -E env OMP_PROC_BIND=false OMP_NUM_THREADS=1
           $<TARGET_FILE:aether_perf_ranks> ${out}-ranks.json)
    endif()
  endif()
endif()

list(APPEND steps COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/compile_time/measure ${PROJECT_BINARY_DIR})
find_package(Python 3.9 QUIET COMPONENTS Interpreter)
if(Python_FOUND)
  list(APPEND steps COMMAND ${Python_EXECUTABLE} ${CMAKE_CURRENT_SOURCE_DIR}/charts.py
       --output ${PROJECT_BINARY_DIR}/charts ${PROJECT_BINARY_DIR})
endif()

add_custom_target(bench ${steps} USES_TERMINAL VERBATIM)
add_custom_target(bench_solvers ${solvers} USES_TERMINAL VERBATIM)
