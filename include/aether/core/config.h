#pragma once

#include <aether/core/build.h>
#include <aether/version.h>

#include <Kokkos_Core.hpp>

#include <cstddef>
#include <cstdint>

static_assert(KOKKOS_VERSION >= 40500, "Aether needs Kokkos 4.5 or newer");

// From version 12.9 on, nvcc gives an empty [[no_unique_address]] member room in a kernel and none
// on the host, although `sizeof` agrees in both. So nothing that a CUDA kernel captures may have
// one beside other members, as a Kokkos::mdspan may.
#ifdef KOKKOS_ENABLE_CUDA
#define AETHER_DETAIL_MAY_OVERLAP
#else
#define AETHER_DETAIL_MAY_OVERLAP [[no_unique_address]]
#endif

/// Marks a small function for host and device that must be inlined.
#ifdef AETHER_DETAIL_PLAIN_INLINE  // Forced inlining takes sanitized builds minutes longer.
#define AETHER_INLINE KOKKOS_INLINE_FUNCTION
#else
#define AETHER_INLINE KOKKOS_FORCEINLINE_FUNCTION
#endif

/// Begins the function of `for_each_sample`: a lambda that captures by value and whose parameters
/// may be `auto`, which nvcc allows only in one for the device alone.
#if defined(__NVCC__) && defined(KOKKOS_ENABLE_CUDA)
#define AETHER_LAMBDA [=] __device__
#else
#define AETHER_LAMBDA KOKKOS_LAMBDA
#endif

/// Before a loop with a constant trip count, asks the compiler to unroll it fully.
#if defined(KOKKOS_ENABLE_SYCL) && !defined(__SYCL_DEVICE_ONLY__)
#define AETHER_UNROLL  // icpx warns when it cannot unroll the host's unused copy of a kernel.
#elif defined(__CUDA_ARCH__) || defined(__clang__)
#define AETHER_UNROLL _Pragma("unroll")
#elif defined(__NVCC__) || !defined(__OPTIMIZE__)
#define AETHER_UNROLL
#else
#define AETHER_UNROLL _Pragma("GCC unroll 64")
#endif

// Keeps a GPU's compiler from unrolling a loop of few steps.
#if defined(__CUDA_ARCH__) || defined(__clang__)
#define AETHER_DETAIL_ROLLED _Pragma("unroll 1")
#else
#define AETHER_DETAIL_ROLLED
#endif

// Tells the vectoriser that no iteration of the next loop depends on another. Clang's equivalent
// also forces vectorisation and warns where that fails, so Clang keeps its run-time alias checks.
#if defined(__GNUC__) && !defined(__clang__) && !defined(__NVCC__) && defined(__OPTIMIZE__)
#define AETHER_DETAIL_INDEPENDENT _Pragma("GCC ivdep")
#else
#define AETHER_DETAIL_INDEPENDENT
#endif

// Before a host-device template whose callable may be host-only when it runs on the host.
#ifdef __NVCC__
#define AETHER_DETAIL_ANY_CALLABLE _Pragma("nv_exec_check_disable")
#else
#define AETHER_DETAIL_ANY_CALLABLE
#endif

namespace aether {

/// The signed 64-bit type of every index, extent and stride. `size()` and `samples()` return
/// `std::size_t`.
using index_t = std::int64_t;

/// Where kernels run: Kokkos's default execution space.
using DeviceExecutionSpace = Kokkos::DefaultExecutionSpace;
/// The memory of `DeviceExecutionSpace`. It is `HostSpace` in a CPU build.
using DeviceSpace = DeviceExecutionSpace::memory_space;
/// The host's ordinary memory.
using HostSpace = Kokkos::HostSpace;

namespace detail {

using HostExecutionSpace = Kokkos::DefaultHostExecutionSpace;

inline constexpr bool check_bounds = AETHER_DETAIL_CHECKS == 1;

template <class ExecutionSpace>
inline constexpr bool runs_on_host =
    std::is_same_v<typename ExecutionSpace::memory_space, HostSpace>;

template <class MemorySpace>
inline constexpr bool host_can_access =
    Kokkos::SpaceAccessibility<HostExecutionSpace, MemorySpace>::accessible;

template <class MemorySpace>
inline constexpr bool device_can_access =
    Kokkos::SpaceAccessibility<DeviceExecutionSpace, MemorySpace>::accessible;

/// Whether a kernel would misread a captured Kokkos::mdspan. Its static extents are empty only if
/// it uses that attribute.
#if defined(__NVCC__) && __CUDACC_VER_MAJOR__ * 100 + __CUDACC_VER_MINOR__ >= 1209
inline constexpr bool kernels_misread_mdspan = std::is_empty_v<Kokkos::extents<int, 1>>;
#else
inline constexpr bool kernels_misread_mdspan = false;
#endif
static_assert(!kernels_misread_mdspan || KOKKOS_VERSION < 40700,
              "aether: this Kokkos builds its View on an mdspan that the kernels of nvcc 12.9 and "
              "later misread; use Kokkos 4.7.02 or newer");

inline constexpr bool gpu_build = !runs_on_host<DeviceExecutionSpace>;
inline constexpr std::size_t max_rank = 8;
inline constexpr index_t cache_line = 64;

}  // namespace detail
}  // namespace aether
