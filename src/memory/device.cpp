#include <aether/memory/device.h>
#include <aether/memory/runtime.h>

#include "gpu_api.h"

namespace aether {
namespace {

#if defined(KOKKOS_ENABLE_CUDA)
constexpr DLDeviceType gpu_type = kDLCUDA;
constexpr DLDeviceType pinned_type = kDLCUDAHost;
#elif defined(KOKKOS_ENABLE_HIP)
constexpr DLDeviceType gpu_type = kDLROCM;
constexpr DLDeviceType pinned_type = kDLROCMHost;
#else
constexpr DLDeviceType gpu_type = kDLCPU;
constexpr DLDeviceType pinned_type = kDLCPU;
#endif

}  // namespace

Device Device::pinned() { return Device(pinned_type); }

Device Device::current() {
  if constexpr (detail::gpu_build) {
    detail::require_kokkos("Device::current");
    return Device(gpu_type, Kokkos::device_id());
  } else {
    return host();
  }
}

bool Device::available() const {
  return *this == host() || *this == pinned() || *this == current();
}

bool Device::hostAccessible() const {
  return type_ == kDLCPU || type_ == kDLCUDAHost || type_ == kDLROCMHost || type_ == kDLCUDAManaged;
}

bool Device::deviceAccessible() const { return *this == pinned() || *this == current(); }

std::string Device::name() const {
  constexpr std::array<std::pair<DLDeviceType, const char*>, 6> names{
      {{kDLCPU, "kDLCPU"},
       {kDLCUDA, "kDLCUDA"},
       {kDLCUDAHost, "kDLCUDAHost"},
       {kDLCUDAManaged, "kDLCUDAManaged"},
       {kDLROCM, "kDLROCM"},
       {kDLROCMHost, "kDLROCMHost"}}};
  for (const auto& [type, text] : names) {
    if (type == type_) return detail::join({text, ":", id_});
  }
  return detail::join({"DLDeviceType(", static_cast<int>(type_), "):", id_});
}

namespace detail {

Device checked_device(const char* function, std::int32_t type, std::int32_t id) {
  if (type < kDLCPU || type > kDLCUDAManaged)
    refuse(function, {"the device type ", type, " is not supported"});
  const Device device(static_cast<DLDeviceType>(type), id);
  // Host memory is the same for every GPU.
  return device.hostAccessible() ? Device(device.type()) : device;
}

void require_available(const char* function, Device device) {
  if (device.available()) return;
  refuse(function, {"the device ", device.name(), " is not in this build, which runs on ",
                    DeviceExecutionSpace::name(), " with ", Device::current().name()});
}

void require_accessible(const char* function, Device device, bool from_host) {
  if (from_host && !device.hostAccessible()) {
    refuse(function, {"a host view cannot reach ", device.name(), " memory; use a device view"});
  }
  if (!from_host && !device.deviceAccessible()) {
    refuse(function, {"a device view cannot reach ", device.name(), " memory; use a host view"});
  }
}

Device device_of_pointer([[maybe_unused]] const void* pointer) {
#ifdef AETHER_GPU
#ifdef KOKKOS_ENABLE_CUDA
  cudaPointerAttributes attributes{};
#else
  hipPointerAttribute_t attributes{};
#endif
  if (AETHER_GPU(PointerGetAttributes)(&attributes, pointer) != AETHER_GPU(Success)) {
    static_cast<void>(AETHER_GPU(GetLastError)());  // Older runtimes fail on plain host memory.
  } else if (attributes.type == AETHER_GPU(MemoryTypeHost)) {
    return Device::pinned();
  } else if (attributes.type == AETHER_GPU(MemoryTypeDevice) ||
             attributes.type == AETHER_GPU(MemoryTypeManaged)) {
    return Device(gpu_type, attributes.device);
  }
#endif
  return Device::host();
}

}  // namespace detail
}  // namespace aether
