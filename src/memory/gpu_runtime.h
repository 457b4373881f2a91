#pragma once

// Chooses the runtime of this build's GPU, as GpuRuntime.

#include <aether/memory/device.h>

namespace aether::detail {

/// DLPack's types for the kinds of memory.
struct DeviceTypes {
  DLDeviceType pinned = kDLCPU;
  DLDeviceType device = kDLCPU;
  DLDeviceType shared = kDLCPU;
};

#if defined(KOKKOS_ENABLE_CUDA)
#define AETHER_GPU(name) cuda##name
using GpuPointerAttributes = cudaPointerAttributes;
inline constexpr DeviceTypes device_types{kDLCUDAHost, kDLCUDA, kDLCUDAManaged};
inline auto place_of(const Kokkos::Cuda& space) {
  return std::pair(space.cuda_stream(), space.cuda_device());
}
#elif defined(KOKKOS_ENABLE_HIP)
#define AETHER_GPU(name) hip##name
using GpuPointerAttributes = hipPointerAttribute_t;
inline constexpr DeviceTypes device_types{kDLROCMHost, kDLROCM, kDLROCM};
inline auto place_of(const Kokkos::HIP& space) {
  return std::pair(space.hip_stream(), space.hip_device());
}
#elif defined(KOKKOS_ENABLE_SYCL)
inline constexpr DeviceTypes device_types{kDLCPU, kDLOneAPI, kDLOneAPI};
#else
static_assert(!gpu_build, "Aether's GPU back ends are CUDA, HIP and SYCL");
inline constexpr DeviceTypes device_types;
#endif

}  // namespace aether::detail

#if defined(KOKKOS_ENABLE_CUDA) || defined(KOKKOS_ENABLE_HIP)
#include "cuda_hip_runtime.h"
namespace aether::detail {
using GpuRuntime = CudaHipRuntime;
}
#elif defined(KOKKOS_ENABLE_SYCL)
#include "sycl_runtime.h"
namespace aether::detail {
using GpuRuntime = SyclRuntime;
}
#endif
