#pragma once

// CUDA's and HIP's runtime calls differ only in their prefix: AETHER_GPU(EventRecord) names either.

#include <aether/core/error.h>

#if defined(KOKKOS_ENABLE_CUDA)
#define AETHER_GPU(name) cuda##name
#elif defined(KOKKOS_ENABLE_HIP)
#define AETHER_GPU(name) hip##name
#else
static_assert(!aether::detail::gpu_build, "Aether's GPU back ends are CUDA and HIP");
#endif

#ifdef AETHER_GPU
namespace aether::detail {

inline void check_gpu(AETHER_GPU(Error_t) status, const char* action) {
  if (status != AETHER_GPU(Success)) {
    throw std::runtime_error(join({"aether: ", action, ": ", AETHER_GPU(GetErrorString)(status)}));
  }
}

inline AETHER_GPU(Stream_t) native_stream(const DeviceExecutionSpace& space) {
#ifdef KOKKOS_ENABLE_CUDA
  return space.cuda_stream();
#else
  return space.hip_stream();
#endif
}

}  // namespace aether::detail
#endif
