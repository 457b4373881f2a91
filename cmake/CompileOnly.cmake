# For the lanes that link nothing: every test, example and benchmark, joined into a few large files.
# Reading Kokkos's headers takes nvcc and clang-tidy longer than most of the programs do.

include(${CMAKE_CURRENT_LIST_DIR}/Pages.cmake)

function(aether_compile_together name)
  file(GLOB sources CONFIGURE_DEPENDS ${ARGN})
  if(NOT TARGET aether::kernels)
    list(FILTER sources EXCLUDE REGEX "/tests/kernels/|/multivector[.]cpp$")
  endif()
  add_library(${name} OBJECT ${sources})
  set_target_properties(${name} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0
                        UNITY_BUILD_UNIQUE_ID AETHER_FILE_ID
                        UNITY_BUILD_CODE_BEFORE_INCLUDE "#define main AETHER_FILE_ID // NOLINT")
  target_include_directories(${name} PRIVATE examples tests)
  target_compile_definitions(${name} PRIVATE EIGEN_NO_CUDA EIGEN_NO_HIP PERF_EULER3D="" PERF_MPIEXEC=""
                             PERF_LENNARD_JONES="" AETHER_STORED_FILES="")
  target_link_libraries(${name} PRIVATE aether::mpi aether::hdf5 $<TARGET_NAME_IF_EXISTS:aether::kernels>
                        GTest::gmock benchmark::benchmark Eigen3::Eigen)
  aether_set_program_options(${name})
endfunction()

# Whatever lies in a folder of tests/ that is not named here joins the last group.
file(GLOB folders LIST_DIRECTORIES ON RELATIVE ${PROJECT_SOURCE_DIR} tests/*)
list(FILTER folders EXCLUDE REGEX "/(algorithm|amd|arithmetic|blocked|builds|ensemble|expr|grid|hdf5|mpi|euler3d|interop|io|linalg|kernels|programs|ptx|python|random)$")
list(TRANSFORM folders APPEND /*.cpp)
aether_extract_pages(pages)

aether_compile_together(tests_of_solvers tests/interop/*.cpp tests/io/*.cpp tests/linalg/*.cpp
                        tests/kernels/*.cpp tests/ensemble/*.cpp)
aether_compile_together(tests_of_expressions tests/expr/*.cpp tests/mpi/*.cpp tests/euler3d/*.cpp tests/hdf5/*.cpp)
aether_compile_together(tests_of_arithmetic tests/arithmetic/*.cpp tests/grid/*.cpp tests/builds/linked.cpp)
aether_compile_together(tests_of_algorithms tests/algorithm/*.cpp tests/blocked/*.cpp tests/random/*.cpp)
aether_compile_together(benchmarks perf/*.cpp perf/*/*.cpp)
target_include_directories(benchmarks SYSTEM PRIVATE ${HDF5_C_INCLUDE_DIRS})
aether_compile_together(programs examples/*.cpp examples/euler3d/*.cpp examples/volume/*.cpp
                        examples/lennard_jones/*.cpp examples/laplacian/*.cpp
                        examples/kokkos_application/*.cpp examples/cavity/*.cpp examples/orbits/*.cpp
                        tests/programs/*.cpp tests/python/*.cpp ${pages})
aether_compile_together(tests_of_storage ${folders})
target_compile_definitions(tests_of_storage PRIVATE AETHER_CHECK_TEAMS) # A GPU build ignores it.

# Plain C++, which only the linters have to see.
add_library(wide_copy_kernels OBJECT EXCLUDE_FROM_ALL tests/copy/wide/kernels.cpp)
target_compile_features(wide_copy_kernels PRIVATE cxx_std_20)

set(includes "-isystem;$<JOIN:$<TARGET_PROPERTY:aether,INCLUDE_DIRECTORIES>,;-isystem;>")
if(Kokkos_ENABLE_CUDA)
  add_test(NAME ptx COMMAND ${PROJECT_SOURCE_DIR}/tests/ptx/check ${CMAKE_CXX_COMPILER} "${includes}"
           COMMAND_EXPAND_LISTS)
elseif(Kokkos_ENABLE_HIP)
  add_test(NAME amd COMMAND ${PROJECT_SOURCE_DIR}/tests/amd/check ${CMAKE_CXX_COMPILER} "${includes}"
           $<TARGET_PROPERTY:Kokkos::kokkos,INTERFACE_COMPILE_OPTIONS> COMMAND_EXPAND_LISTS)
endif()
