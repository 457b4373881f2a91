# Finds what the enabled parts need. Only with AETHER_PROVISION is anything downloaded.

set(AETHER_KOKKOS_FLAVOR "any" CACHE STRING
    "With AETHER_PROVISION: any (a Kokkos that is found, else OpenMP), serial, cuda, hip, sycl or gpu")
set(AETHER_KOKKOS_MINIMUM 4.5)

if(AETHER_PROVISION)
  include(${CMAKE_CURRENT_LIST_DIR}/provision/Debian.cmake)
  include(${CMAKE_CURRENT_LIST_DIR}/provision/Kokkos.cmake)
  include(${CMAKE_CURRENT_LIST_DIR}/provision/Sources.cmake)
  set(_aether_unpacks ${AETHER_USE_APT})
endif()

# Finds the CMake package `name`, which Debian ships in the packages that follow.
macro(aether_find_tool name)
  find_package(${name} CONFIG QUIET)
  if(NOT ${name}_FOUND AND _aether_unpacks)
    aether_debian_tree(_aether_tree ${name} host ${ARGN})
    find_package(${name} CONFIG QUIET PATHS ${_aether_tree}/usr)
  elseif(NOT ${name}_FOUND AND AETHER_PROVISION AND "${name}" STREQUAL "GTest")
    aether_fetch_googletest()
    set(GTest_FOUND TRUE)
  endif()
  if(NOT ${name}_FOUND)
    message(FATAL_ERROR "${name} was not found. Install it (Debian: ${ARGV1}) "
                        "or add its prefix to CMAKE_PREFIX_PATH.")
  endif()
endmacro()

if(AETHER_PROVISION AND NOT AETHER_KOKKOS_FLAVOR MATCHES "^(any|sycl|gpu)$")
  aether_provision_kokkos(${AETHER_KOKKOS_FLAVOR})
endif()
if(NOT TARGET Kokkos::kokkos)
  # Kokkos accepts a version request only within one major version, so ask for each in turn.
  # A refusal forgets Kokkos_DIR, and a folder that the user named comes before any search.
  set(_aether_named_kokkos "${Kokkos_DIR}")
  foreach(_aether_search "NO_DEFAULT_PATH" "")
    foreach(_aether_version 5 ${AETHER_KOKKOS_MINIMUM})
      if(NOT TARGET Kokkos::kokkos)
        find_package(Kokkos ${_aether_version} CONFIG QUIET PATHS ${_aether_named_kokkos}
                     ${_aether_search})
      endif()
    endforeach()
  endforeach()
  if(AETHER_KOKKOS_FLAVOR STREQUAL "sycl" AND NOT Kokkos_ENABLE_SYCL)
    message(FATAL_ERROR "A Kokkos with SYCL was not found, and no package can be unpacked for it. "
                        "Install one (spack install kokkos+sycl) and set Kokkos_ROOT to its prefix.")
  endif()
  if(AETHER_KOKKOS_FLAVOR STREQUAL "gpu" AND NOT Kokkos_DEVICES MATCHES "CUDA|HIP|SYCL")
    message(FATAL_ERROR "A Kokkos for a GPU was not found, and no package can be unpacked for it. "
                        "Install one (spack install kokkos+cuda), set Kokkos_ROOT to its prefix, "
                        "and CXX to the compiler that it asks for.")
  endif()
  if(NOT Kokkos_FOUND AND _aether_unpacks)
    aether_provision_kokkos(openmp)
    find_package(Kokkos CONFIG REQUIRED)
  endif()
  if(NOT Kokkos_FOUND)
    message(FATAL_ERROR "Kokkos ${AETHER_KOKKOS_MINIMUM} or newer was not found. Run\n"
                        "  spack install kokkos+openmp && spack load kokkos\n"
                        "or set Kokkos_ROOT to the prefix of one that you have.")
  endif()
  message(STATUS "Kokkos ${Kokkos_VERSION} (${Kokkos_DEVICES}): ${Kokkos_DIR}")
endif()
if(AETHER_CACHE_DIR AND Kokkos_DIR)
  cmake_path(IS_PREFIX AETHER_CACHE_DIR ${Kokkos_DIR} _aether_on_trial)
endif()
if(_aether_on_trial)
  set(AETHER_TRIAL_NOTICE "This build is for trying Aether out. Its programs load Kokkos, and on an \
older system the C library too, from ${AETHER_CACHE_DIR}. So they fail for other users and once that \
folder is cleared, and may fail under valgrind. For real work, build on a Kokkos of your own.")
  message(STATUS ${AETHER_TRIAL_NOTICE})
endif()
if(Kokkos_ENABLE_CUDA OR Kokkos_ENABLE_HIP OR Kokkos_ENABLE_SYCL)
  set(AETHER_GPU_BUILD TRUE)
endif()
find_package(Threads REQUIRED)

include(${CMAKE_CURRENT_LIST_DIR}/aetherDLPack.cmake)
aether_find_dlpack()
if(NOT TARGET aether::dlpack AND AETHER_PROVISION)
  if(_aether_unpacks)
    aether_debian_tree(_aether_tree dlpack unstable libdlpack-dev)
    string(APPEND _aether_tree /usr)
  else()
    aether_fetch_dlpack(_aether_tree)
  endif()
  aether_find_dlpack(${_aether_tree}/include)
  set(AETHER_DLPACK_PROVISIONED ${AETHER_DLPACK_INCLUDE_DIR} CACHE INTERNAL "")
endif()
if(NOT TARGET aether::dlpack)
  message(FATAL_ERROR "dlpack/dlpack.h of DLPack 1.0 or newer was not found. Install it "
                      "(spack install dlpack) and add its prefix to CMAKE_PREFIX_PATH.")
endif()

if(AETHER_ENABLE_KERNELS)
  find_package(KokkosKernels CONFIG QUIET)
  if(NOT KokkosKernels_FOUND AND NOT AETHER_ENABLE_KERNELS STREQUAL "AUTO")
    message(FATAL_ERROR "AETHER_ENABLE_KERNELS is on, but Kokkos Kernels was not found. Install it "
                        "(spack install kokkos-kernels) and add its prefix to CMAKE_PREFIX_PATH.")
  endif()
endif()

if(AETHER_ENABLE_MPI)
  set(MPI_CXX_SKIP_MPICXX ON)
  find_package(MPI 3.0 QUIET COMPONENTS CXX)
  if(NOT MPI_CXX_FOUND AND NOT AETHER_ENABLE_MPI STREQUAL "AUTO")
    message(FATAL_ERROR "AETHER_ENABLE_MPI is on, but no MPI 3 was found. Install one (Debian: "
                        "libmpich-dev) or set MPI_CXX_COMPILER to its compiler wrapper.")
  endif()
endif()

if(AETHER_ENABLE_HDF5)
  include(CheckLanguage)
  check_language(C)
endif()
if(AETHER_ENABLE_HDF5 AND CMAKE_C_COMPILER)
  enable_language(C) # FindHDF5 needs it.
  # Either kind serves any ranks. A parallel one must be of the MPI that was found.
  set(HDF5_PREFER_PARALLEL ${MPI_CXX_FOUND})
  find_package(HDF5 1.10.2 QUIET COMPONENTS C)
  if(HDF5_IS_PARALLEL AND NOT (AETHER_ENABLE_MPI AND MPI_CXX_FOUND))
    set(HDF5_FOUND FALSE)
  endif()
endif()
if(AETHER_ENABLE_HDF5 AND NOT HDF5_FOUND AND NOT AETHER_ENABLE_HDF5 STREQUAL "AUTO")
  message(FATAL_ERROR "AETHER_ENABLE_HDF5 is on, but no HDF5 1.10, or no C compiler, was found. Install one "
                      "(Debian: libhdf5-dev, or libhdf5-mpich-dev with AETHER_ENABLE_MPI) or set HDF5_ROOT.")
endif()

if(AETHER_BUILD_TESTS)
  aether_find_tool(GTest libgtest-dev libgmock-dev)
endif()
if(AETHER_BUILD_BENCHMARKS)
  aether_find_tool(benchmark libbenchmark-dev)
  aether_find_tool(Eigen3 libeigen3-dev)
endif()
