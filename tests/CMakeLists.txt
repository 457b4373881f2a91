option(AETHER_TEST_OTHER_FLAGS "Also test with fast math and C++23, and what must not compile" ON)
set(AETHER_TEST_FLAGS "" CACHE STRING "Compiler flags for the tests, but not for the library")
add_compile_options(${AETHER_TEST_FLAGS})

# A program of tests is compiled as one file, since the headers dominate the time.
function(aether_add_test_program target)
  aether_add_program(${target} ${ARGN} support/main.cpp)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
  target_include_directories(${target} PRIVATE .)
  target_link_libraries(${target} PRIVATE GTest::gmock)
endfunction()

# ccache would keep nothing that is compiled with a precompiled header.
if(NOT AETHER_GPU_BUILD AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
  set(precompiled <aether/aether.h> <gmock/gmock.h>)
endif()

function(aether_test_folder folder)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  aether_add_test_program(test_${folder} ${sources})
  target_link_libraries(test_${folder} PRIVATE ${ARGN})
  if(precompiled AND folder STREQUAL "core")
    target_precompile_headers(test_core PRIVATE ${precompiled})
  elseif(precompiled AND NOT ARGN)
    target_precompile_headers(test_${folder} REUSE_FROM test_core)
  endif()
  aether_add_test(${folder} test_${folder})
endfunction()

foreach(folder core simd memory exec copy array expr algorithm kernel ensemble random interop io grid blocked linalg arithmetic)
  aether_test_folder(${folder})
endforeach()
if(TARGET aether::kernels)
  find_package(LAPACK REQUIRED)
  aether_test_folder(kernels aether::kernels LAPACK::LAPACK)
  if(TARGET aether::mpi AND TARGET aether::hdf5)
    aether_test_folder(usage aether::kernels aether::hdf5) # The examples of the reference.
  endif()
endif()

add_library(wide_copy_kernels OBJECT copy/wide/kernels.cpp)
target_compile_features(wide_copy_kernels PRIVATE cxx_std_20)
aether_set_compile_options(wide_copy_kernels)
target_link_libraries(test_copy PRIVATE wide_copy_kernels)

target_include_directories(test_grid PRIVATE ../examples)
target_include_directories(test_ensemble PRIVATE ../examples)
target_compile_definitions(test_io PRIVATE AETHER_STORED_FILES="${CMAKE_CURRENT_SOURCE_DIR}/stored")

# Registers the tests of a program that need gigabytes.
function(aether_add_huge_tests name)
  add_test(NAME ${name} COMMAND ${ARGN} --gtest_also_run_disabled_tests --gtest_filter=*DISABLED_*)
  set_tests_properties(${name} PROPERTIES TIMEOUT ${AETHER_TEST_TIMEOUT} RUN_SERIAL ON
                       ENVIRONMENT "AETHER_MIRROR=auto;${AETHER_TEST_ENVIRONMENT}")
endfunction()

aether_add_huge_tests(algorithm.long.huge_counts test_algorithm)
aether_add_huge_tests(kernel.long.huge_outputs test_kernel)
aether_add_huge_tests(grid.long.huge_outputs test_grid)
aether_add_huge_tests(io.long.huge_files test_io)
foreach(folder algorithm kernel grid blocked)
  aether_add_test_in(check ${folder} test_${folder})
endforeach()

if(AETHER_TEST_OTHER_FLAGS)
  file(GLOB sources CONFIGURE_DEPENDS arithmetic/*.cpp)
  aether_add_test_program(test_fast_math ${sources} random/pinned.cpp)
  target_compile_options(test_fast_math PRIVATE -ffast-math $<$<CXX_COMPILER_ID:IntelLLVM>:-Wno-overriding-option>)
  target_link_options(test_fast_math PRIVATE -ffast-math)
  aether_add_test(fast_math test_fast_math)
endif()

aether_test_folder(euler3d euler3d_solver)
if(TARGET aether::mpi)
  aether_test_folder(mpi aether::mpi)
  # MPI frees neither a communicator with unmatched messages nor all that a failed write took.
  set(abandoning Votes.*:SharedFile.StaysWhole*:SharedFile.ThrowsIfTheDisk*)
  file(WRITE ${CMAKE_CURRENT_BINARY_DIR}/known_leaks "leak:libmpi\n")
  set(leaking_mpiexec ${CMAKE_COMMAND} -E env
      LSAN_OPTIONS=suppressions=${CMAKE_CURRENT_BINARY_DIR}/known_leaks ${AETHER_MPIEXEC})
  foreach(ranks 2 3 4)
    aether_add_test(mpi.${ranks}_ranks ${AETHER_MPIEXEC} ${ranks} $<TARGET_FILE:test_mpi>
                    --gtest_filter=-${abandoning})
    aether_add_test(mpi.abandoning.${ranks}_ranks ${leaking_mpiexec} ${ranks} $<TARGET_FILE:test_mpi>
                    --gtest_filter=${abandoning})
  endforeach()
  aether_add_test(euler3d.3_ranks ${AETHER_MPIEXEC} 3 $<TARGET_FILE:test_euler3d>
                  --gtest_filter=SeveralRanks.*)
  # The mirrors know nothing of ranks, and these tests have run in both modes on up to 4.
  foreach(ranks 7 16)
    aether_add_test_in(separate mpi.traffic.${ranks}_ranks ${AETHER_MPIEXEC} ${ranks} $<TARGET_FILE:test_mpi>
                       --gtest_filter=Traffic.* --kokkos-num-threads=1)
  endforeach()
  foreach(ranks 7 8)
    aether_add_test_in(separate mpi.grids.${ranks}_ranks ${AETHER_MPIEXEC} ${ranks} $<TARGET_FILE:test_mpi>
                       --gtest_filter=SpreadGrids.* --kokkos-num-threads=1)
  endforeach()
  aether_add_program(test_leaving_rank programs/leaving_rank.cpp)
  target_link_libraries(test_leaving_rank PRIVATE aether::mpi)
  foreach(call migrate halo neighbours)
    aether_add_test(mpi.leaving.${call} ${leaking_mpiexec} 3 $<TARGET_FILE:test_leaving_rank> ${call})
  endforeach()
  if(TARGET aether::hdf5)
    aether_test_folder(hdf5 aether::hdf5)
    target_compile_definitions(test_hdf5 PRIVATE AETHER_STORED_FILES="${CMAKE_CURRENT_SOURCE_DIR}/stored")
    aether_add_test(hdf5.3_ranks ${AETHER_MPIEXEC} 3 $<TARGET_FILE:test_hdf5> --gtest_filter=SharedHdf5.*)
  endif()
  aether_add_huge_tests(mpi.long.huge_counts ${AETHER_MPIEXEC} 2 $<TARGET_FILE:test_mpi>)
endif()
set(scripts ${CMAKE_CURRENT_SOURCE_DIR}/euler3d)
aether_add_test(euler3d.command_line ${scripts}/command_line $<TARGET_FILE:euler3d> ${AETHER_MPIEXEC})
aether_add_test(euler3d.long.errors ${scripts}/errors $<TARGET_FILE:euler3d> ${AETHER_MPIEXEC})
set(scripts_of_melt ${CMAKE_CURRENT_SOURCE_DIR}/lennard_jones)
aether_add_test(lennard_jones ${scripts_of_melt}/command_line $<TARGET_FILE:lennard_jones>)
aether_add_test(lennard_jones.long.energies ${scripts_of_melt}/energies $<TARGET_FILE:lennard_jones>
                ${AETHER_MPIEXEC})
aether_add_test(orbits ${CMAKE_CURRENT_SOURCE_DIR}/orbits/decay $<TARGET_FILE:orbits>)
aether_add_test(cavity ${CMAKE_CURRENT_SOURCE_DIR}/cavity/restart $<TARGET_FILE:cavity> ${AETHER_MPIEXEC})
aether_add_test(cavity.long.ghia ${CMAKE_CURRENT_SOURCE_DIR}/cavity/ghia $<TARGET_FILE:cavity>)
aether_add_test(checkpoints ${CMAKE_CURRENT_SOURCE_DIR}/checkpoints/restart
                $<TARGET_FILE:lennard_jones> $<TARGET_FILE:euler3d> ${AETHER_MPIEXEC})

if(NOT AETHER_GPU_BUILD)
  aether_add_test_program(test_checked_teams exec/teams.cpp exec/team_checker.cpp
                          exec/accumulators.cpp exec/indexed_updates.cpp)
  target_compile_definitions(test_checked_teams PRIVATE AETHER_CHECK_TEAMS)
  aether_add_test(checked_teams test_checked_teams)
endif()
if(TARGET euler3d_checked)
  add_test(NAME euler3d.long.checked_teams COMMAND ${scripts}/errors $<TARGET_FILE:euler3d_checked>)
  set_tests_properties(euler3d.long.checked_teams PROPERTIES TIMEOUT 900
                       ENVIRONMENT "AETHER_MIRROR=separate;${AETHER_TEST_ENVIRONMENT}")
endif()

# What needs a process of its own: starting and stopping Kokkos, counting allocations, and fork.
foreach(program plain_main finalize allocations fork)
  aether_add_program(test_${program} programs/${program}.cpp)
  aether_add_test(${program} test_${program})
endforeach()

aether_add_program(test_exit_from_work programs/exit_from_work.cpp)
foreach(starter aether program)
  aether_add_test(exit.host.${starter} test_exit_from_work host ${starter})
  if(NOT AETHER_GPU_BUILD)
    aether_add_test(exit.kernel.${starter} test_exit_from_work kernel ${starter})
    aether_add_test(exit.kokkos.${starter} test_exit_from_work kokkos ${starter})
  endif()
endforeach()

if(Kokkos_ENABLE_CUDA) # HIP ends the process itself.
  aether_add_program(test_failed_kernel programs/failed_kernel.cpp)
  aether_add_test(failed_kernel test_failed_kernel)
endif()

# The plug-in exports one name, since the loader never unloads one that has GNU's unique symbols.
add_library(test_plug_in MODULE programs/plug_in.cpp)
aether_set_program_options(test_plug_in)
file(CONFIGURE OUTPUT plug_in.map CONTENT "{ global: plug_in_count; local: *; };")
target_link_options(test_plug_in PRIVATE LINKER:--version-script=${CMAKE_CURRENT_BINARY_DIR}/plug_in.map)
add_executable(test_plug_in_host programs/plug_in_host.cpp)
target_link_libraries(test_plug_in_host PRIVATE Kokkos::kokkos ${CMAKE_DL_LIBS})
aether_set_compile_options(test_plug_in_host)
aether_add_test(plug_in test_plug_in_host $<TARGET_FILE:test_plug_in>)

if(NOT AETHER_GPU_BUILD)
  aether_add_program(test_sum_threads programs/sum_threads.cpp)
  aether_add_test(sum_threads ${CMAKE_CURRENT_SOURCE_DIR}/programs/same_for_any_threads
                  $<TARGET_FILE:test_sum_threads>)

  # Without optimisation, so that the linker has a function to merge wherever there could be one.
  add_library(special_build OBJECT builds/kernels.cpp)
  target_link_libraries(special_build PRIVATE aether::aether)
  target_compile_definitions(special_build PRIVATE BUILD=special AETHER_CHECK_BOUNDS)
  target_compile_options(special_build PRIVATE -O0 -march=native)
  add_executable(test_builds builds/linked.cpp builds/kernels.cpp support/main.cpp)
  set_target_properties(test_builds PROPERTIES UNITY_BUILD OFF)
  target_include_directories(test_builds PRIVATE .)
  target_compile_options(test_builds PRIVATE -O0)
  target_link_libraries(test_builds PRIVATE special_build aether::aether GTest::gmock)
  aether_add_test(builds test_builds)

  if(AETHER_TEST_EVERY_TYPE)
    add_subdirectory(types)
  endif()
endif()

if(AETHER_TEST_OTHER_FLAGS AND NOT AETHER_GPU_BUILD)
  add_subdirectory(compile_errors)
  aether_add_program(test_cxx23 programs/plain_main.cpp)
  set_target_properties(test_cxx23 PROPERTIES CXX_STANDARD 23)
  aether_add_test(cxx23 test_cxx23)
endif()

if(AETHER_TEST_THREAD_SANITIZER)
  # The library is compiled again, since the sanitizer must see the queue's own locks.
  get_target_property(library_sources aether SOURCES)
  list(FILTER library_sources INCLUDE REGEX "/src/.*cpp$")
  add_executable(test_threads ${library_sources} $<TARGET_OBJECTS:aether_copy_kernels>
                 exec/stream.cpp array/order.cpp array/model.cpp array/failures.cpp array/readers.cpp
                 algorithm/rounds.cpp support/main.cpp)
  target_include_directories(test_threads PRIVATE . ${PROJECT_SOURCE_DIR}/include)
  target_link_libraries(test_threads PRIVATE Kokkos::kokkos aether::dlpack GTest::gmock
                        ${CMAKE_DL_LIBS})
  target_compile_features(test_threads PRIVATE cxx_std_20)
  target_compile_options(test_threads PRIVATE -fsanitize=thread -g1)
  target_link_options(test_threads PRIVATE -fsanitize=thread)
  add_test(NAME thread_sanitizer COMMAND test_threads)
  # Kokkos's atomics start their compare-and-swap loop from a plain read.
  file(CONFIGURE OUTPUT known_races CONTENT "race:host_atomic_fetch_oper\n")
  set_tests_properties(thread_sanitizer PROPERTIES
                       ENVIRONMENT TSAN_OPTIONS=suppressions=${CMAKE_CURRENT_BINARY_DIR}/known_races)
endif()

add_custom_target(consumer USES_TERMINAL COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/consumer/check)
