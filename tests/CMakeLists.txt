add_library(aether_test_main OBJECT support/main.cpp)
target_link_libraries(aether_test_main PUBLIC aether::aether GTest::gmock)
target_include_directories(aether_test_main PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
aether_set_warnings(aether_test_main)

# One program for each folder, compiled as one file, since Kokkos's headers dominate the time.
function(aether_test_folder folder)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  aether_add_program(test_${folder} ${sources})
  set_target_properties(test_${folder} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
  target_link_libraries(test_${folder} PRIVATE aether_test_main ${ARGN})
  aether_add_test(${folder} test_${folder})
endfunction()

foreach(folder core memory exec copy array expr interop linalg)
  aether_test_folder(${folder})
endforeach()
if(TARGET aether::kernels)
  find_package(LAPACK REQUIRED)
  aether_test_folder(kernels aether::kernels LAPACK::LAPACK)
endif()

# What needs a process of its own: starting and stopping Kokkos.
foreach(program plain_main finalize)
  aether_add_program(test_${program} programs/${program}.cpp)
  aether_add_test(${program} test_${program})
endforeach()

if(AETHER_COMPILE_ONLY)
  if(Kokkos_ENABLE_CUDA)
    add_test(NAME ptx COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/ptx/check ${CMAKE_CXX_COMPILER}
             "-isystem;$<JOIN:$<TARGET_PROPERTY:volume,INCLUDE_DIRECTORIES>,;-isystem;>" COMMAND_EXPAND_LISTS)
  endif()
  return()
endif()

if(NOT Kokkos_ENABLE_CUDA AND NOT Kokkos_ENABLE_HIP)
  add_subdirectory(compile_errors)
  aether_add_program(test_cxx23 programs/plain_main.cpp)
  set_target_properties(test_cxx23 PROPERTIES CXX_STANDARD 23)
  aether_add_test(cxx23 test_cxx23)
endif()

if(AETHER_TEST_THREAD_SANITIZER)
  # The library is compiled again, since the sanitizer must see the queue's own locks.
  get_target_property(library_sources aether SOURCES)
  list(FILTER library_sources INCLUDE REGEX "/src/(core|memory|exec)/.*cpp$")
  add_executable(test_threads ${library_sources} exec/stream.cpp support/main.cpp)
  target_include_directories(test_threads PRIVATE . ${PROJECT_SOURCE_DIR}/include)
  target_link_libraries(test_threads PRIVATE Kokkos::kokkos aether::dlpack GTest::gmock)
  target_compile_features(test_threads PRIVATE cxx_std_20)
  target_compile_options(test_threads PRIVATE -fsanitize=thread -g1)
  target_link_options(test_threads PRIVATE -fsanitize=thread)
  add_test(NAME thread_sanitizer COMMAND test_threads)
endif()

add_custom_target(consumer USES_TERMINAL DEPENDS aether
  COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/consumer/check ${PROJECT_BINARY_DIR})
