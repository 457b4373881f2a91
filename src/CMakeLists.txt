file(GLOB_RECURSE headers CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/include/aether/*.h)
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
file(GLOB mpi_sources CONFIGURE_DEPENDS mpi/*.cpp)
file(GLOB hdf5_sources CONFIGURE_DEPENDS hdf5/*.cpp)
list(REMOVE_ITEM sources ${mpi_sources} ${hdf5_sources})

function(aether_add_library target name)
  add_library(${target} ${ARGN})
  add_library(aether::${name} ALIAS ${target})
  set_target_properties(${target} PROPERTIES EXPORT_NAME ${name} POSITION_INDEPENDENT_CODE ON
                        VERSION ${PROJECT_VERSION}
                        SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
  aether_set_compile_options(${target})
endfunction()

# The innermost copy kernels are plain C++, and stay clear of a GPU compiler where Kokkos allows.
file(GLOB kernel_sources CONFIGURE_DEPENDS copy/kernels_*.cpp)
list(REMOVE_ITEM sources ${kernel_sources})
add_library(aether_copy_kernels OBJECT ${kernel_sources})
target_compile_features(aether_copy_kernels PRIVATE cxx_std_20)
set_target_properties(aether_copy_kernels PROPERTIES POSITION_INDEPENDENT_CODE ON UNITY_BUILD OFF)
aether_set_compile_options(aether_copy_kernels)

aether_add_library(aether aether ${sources} $<TARGET_OBJECTS:aether_copy_kernels>)
target_sources(aether PUBLIC FILE_SET HEADERS BASE_DIRS ${PROJECT_SOURCE_DIR}/include
               FILES ${headers})
target_compile_features(aether PUBLIC cxx_std_20)
target_link_libraries(aether PUBLIC Kokkos::kokkos aether::dlpack PRIVATE Threads::Threads
                      ${CMAKE_DL_LIBS})
target_compile_definitions(aether PUBLIC $<$<BOOL:${AETHER_CHECK_BOUNDS}>:AETHER_CHECK_BOUNDS>
                           $<$<BOOL:${AETHER_CHECK_TEAMS}>:AETHER_CHECK_TEAMS>)

add_library(aether_pch INTERFACE)
add_library(aether::pch ALIAS aether_pch)
set_target_properties(aether_pch PROPERTIES EXPORT_NAME pch)
target_link_libraries(aether_pch INTERFACE aether)
if(NOT AETHER_GPU_BUILD) # A GPU's compiler reads a file twice, and cannot use one.
  target_precompile_headers(aether_pch INTERFACE "$<$<COMPILE_LANGUAGE:CXX>:<aether/aether.h$<ANGLE-R>>")
endif()

# Only these two files use wider instructions, and only a CPU that has them calls into them.
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  set_source_files_properties(copy/kernels_avx2.cpp PROPERTIES
                              COMPILE_OPTIONS "-mavx2")
  set_source_files_properties(copy/kernels_avx512.cpp PROPERTIES
                              COMPILE_OPTIONS "-mavx512f;-mavx512bw;-mavx512vl")
endif()

# `wanted` is the component's option, and `Name` its name in the package's files.
function(aether_add_component name Name wanted)
  set(target aether_${name})
  aether_add_library(${target} ${name} ${ARGN})
  if(NOT PROJECT_IS_TOP_LEVEL AND wanted STREQUAL "AUTO")
    # Nobody has asked for it, so it is built only if the parent links to it.
    set_target_properties(${target} PROPERTIES EXCLUDE_FROM_ALL ON)
  endif()
  # Tells the installed package that the component is there.
  add_custom_command(TARGET ${target} POST_BUILD VERBATIM
                     COMMAND ${CMAKE_COMMAND} -E touch ${PROJECT_BINARY_DIR}/aether${Name}Built)
  if(BUILD_SHARED_LIBS)
    set_property(TARGET ${target} APPEND PROPERTY INSTALL_RPATH "$<IF:$<PLATFORM_ID:Darwin>,@loader_path,$ORIGIN>")
  endif()
endfunction()

if(AETHER_ENABLE_MPI AND MPI_CXX_FOUND)
  aether_add_component(mpi Mpi ${AETHER_ENABLE_MPI} ${mpi_sources})
  target_link_libraries(aether_mpi PUBLIC aether MPI::MPI_CXX)
  # The last two keep MPI's obsolete C++ bindings, and their library, out of every consumer.
  target_compile_definitions(aether_mpi PUBLIC AETHER_HAS_MPI MPICH_SKIP_MPICXX OMPI_SKIP_MPICXX)
endif()

if(AETHER_ENABLE_HDF5 AND HDF5_FOUND)
  aether_add_component(hdf5 Hdf5 ${AETHER_ENABLE_HDF5} ${hdf5_sources})
  # By their paths, so that a project which links it need not find HDF5, nor enable C for that.
  target_link_libraries(aether_hdf5 PUBLIC aether PRIVATE ${HDF5_C_LIBRARIES})
  if(TARGET aether_mpi)
    target_link_libraries(aether_hdf5 PUBLIC aether_mpi)
  endif()
  target_include_directories(aether_hdf5 SYSTEM PRIVATE ${HDF5_C_INCLUDE_DIRS})
  target_compile_definitions(aether_hdf5 PUBLIC AETHER_HAS_HDF5)
endif()

if(AETHER_ENABLE_KERNELS AND KokkosKernels_FOUND)
  include(${PROJECT_SOURCE_DIR}/cmake/aetherKernels.cmake)
  set(AETHER_HAS_KERNELS TRUE PARENT_SCOPE)
endif()
