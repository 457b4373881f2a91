#include <aether/algorithm/atomic_add.h>

namespace aether::detail {

bool takes_hardware_atomics([[maybe_unused]] const void* address) {
#ifdef KOKKOS_ENABLE_HIP
  hipPointerAttribute_t attributes{};
  return address != nullptr && hipPointerGetAttributes(&attributes, address) == hipSuccess &&
         attributes.type == hipMemoryTypeDevice && attributes.isManaged == 0 &&
         attributes.allocationFlags == hipDeviceMallocDefault;
#else
  return true;
#endif
}

}  // namespace aether::detail
