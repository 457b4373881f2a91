file(GLOB_RECURSE headers CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/include/aether/*.h)
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)

add_library(aether ${sources})
add_library(aether::aether ALIAS aether)
target_sources(aether PUBLIC FILE_SET HEADERS BASE_DIRS ${PROJECT_SOURCE_DIR}/include
               FILES ${headers})
target_compile_features(aether PUBLIC cxx_std_20)
target_link_libraries(aether PUBLIC Kokkos::kokkos aether::dlpack PRIVATE Threads::Threads)
target_compile_definitions(aether PUBLIC $<$<BOOL:${AETHER_CHECK_BOUNDS}>:AETHER_CHECK_BOUNDS>)
set_target_properties(aether PROPERTIES POSITION_INDEPENDENT_CODE ON VERSION ${PROJECT_VERSION}
                      SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
aether_set_warnings(aether)

# Only these two files use wider instructions, and only a CPU that has them calls into them.
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  set_source_files_properties(copy/kernels_avx2.cpp PROPERTIES
                              COMPILE_OPTIONS "-mavx2" SKIP_UNITY_BUILD_INCLUSION ON)
  set_source_files_properties(copy/kernels_avx512.cpp PROPERTIES
                              COMPILE_OPTIONS "-mavx512f;-mavx512bw" SKIP_UNITY_BUILD_INCLUSION ON)
endif()
