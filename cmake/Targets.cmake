# Settings for Aether's own targets. All are private: none reaches a consumer.

function(aether_set_compile_options target)
  set_target_properties(${target} PROPERTIES CXX_EXTENSIONS OFF)
  if(CMAKE_CXX_COMPILER_ID MATCHES "GNU|Clang|IntelLLVM")
    target_compile_options(${target} PRIVATE -Wall -Wextra -Wshadow
                           $<$<BOOL:${AETHER_WERROR}>:-Werror>)
  endif()
  # Intel's compiler would otherwise assume that no number is NaN, and reorder sums.
  target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:IntelLLVM>:-fp-model=precise>)
endfunction()

function(aether_set_program_options target)
  target_link_libraries(${target} PRIVATE aether::aether)
  aether_set_compile_options(${target})
  if(AETHER_NATIVE)
    target_compile_options(${target} PRIVATE -march=native)
  endif()
endfunction()

# A test, example or benchmark.
function(aether_add_program target)
  add_executable(${target} ${ARGN})
  aether_set_program_options(${target})
endfunction()

# Tests share cores with each other, and so do their ranks. They also hold streams back, which must
# not stop CUDA from loading a kernel, nor take SYCL's only thread for host work.
set(AETHER_TEST_ENVIRONMENT OMP_PROC_BIND=false OMP_WAIT_POLICY=passive
    CUDA_MODULE_LOADING=EAGER SYCL_QUEUE_THREAD_POOL_SIZE=8
    OMPI_MCA_rmaps_base_oversubscribe=1 PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe)

# Seconds after which a test counts as hung. SYCL compiles a program's kernels while it runs.
if(Kokkos_ENABLE_SYCL)
  set(AETHER_TEST_TIMEOUT 3600)
else()
  set(AETHER_TEST_TIMEOUT 600)
endif()

# Put before a number of ranks and a command. Empty without MPI.
if(AETHER_ENABLE_MPI AND MPI_CXX_FOUND)
  set(AETHER_MPIEXEC ${MPIEXEC_EXECUTABLE} ${MPIEXEC_PREFLAGS} ${MPIEXEC_NUMPROC_FLAG})
endif()

# Registers a command as a test, with `mode` as its AETHER_MIRROR.
function(aether_add_test_in mode name)
  if(AETHER_BUILD_TESTS)
    add_test(NAME ${name}.${mode} COMMAND ${ARGN})
    set_tests_properties(${name}.${mode} PROPERTIES TIMEOUT ${AETHER_TEST_TIMEOUT}
                         ENVIRONMENT "AETHER_MIRROR=${mode};${AETHER_TEST_ENVIRONMENT}")
  endif()
endfunction()

# Registers it twice: with one buffer for both mirrors, and with two.
function(aether_add_test)
  aether_add_test_in(auto ${ARGN})
  aether_add_test_in(separate ${ARGN})
endfunction()

# Put before a command whose speed is measured.
set(AETHER_PINNED_THREADS ${CMAKE_COMMAND} -E env OMP_PROC_BIND=spread OMP_PLACES=threads)
