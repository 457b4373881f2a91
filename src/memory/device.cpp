#include <aether/core/error.h>
#include <aether/memory/device.h>
#include <aether/memory/runtime.h>

#include "gpu_runtime.h"

namespace aether {

using detail::MemoryKind;

Device Device::pinned() { return detail::device_of_kind(MemoryKind::pinned); }
Device Device::current() { return detail::device_of_kind(MemoryKind::device); }

bool Device::available() const { return *this == detail::device_of_kind(kind_); }

bool Device::deviceAccessible() const {
  return available() && (kind_ != MemoryKind::host || !detail::gpu_build);
}

std::string Device::name() const {
  constexpr std::array<std::pair<DLDeviceType, const char*>, 7> names{
      {{kDLCPU, "kDLCPU"},
       {kDLCUDA, "kDLCUDA"},
       {kDLCUDAHost, "kDLCUDAHost"},
       {kDLCUDAManaged, "kDLCUDAManaged"},
       {kDLROCM, "kDLROCM"},
       {kDLROCMHost, "kDLROCMHost"},
       {kDLOneAPI, "kDLOneAPI"}}};
  const char* const kind = kind_ == detail::kind_of_type(type_) ? ""
                           : kind_ == MemoryKind::pinned        ? " (pinned)"
                                                                : " (shared)";
  for (const auto& [type, text] : names) {
    if (type == type_) return detail::join({text, ":", id_, kind});
  }
  return detail::join({"DLDeviceType(", static_cast<int>(type_), "):", id_});
}

namespace detail {

Device device_of_kind(MemoryKind kind, int number) {
  if (kind == MemoryKind::host || !gpu_build) return Device::host();
  const DLDeviceType type = kind == MemoryKind::pinned   ? device_types.pinned
                            : kind == MemoryKind::shared ? device_types.shared
                                                         : device_types.device;
  // What the host can reach is the same for every GPU.
  Device device(type, kind_of_type(type) == MemoryKind::device ? number : 0);
  device.kind_ = kind;
  return device;
}

Device device_of_kind(MemoryKind kind) {
#ifdef AETHER_DETAIL_HAS_GPU
  if (belongs_to_device(kind)) {
    require_kokkos("Device::current");
    static const int number = GpuRuntime::deviceNumber(DeviceExecutionSpace());
    return device_of_kind(kind, number);
  }
#endif
  return device_of_kind(kind, 0);
}

Device checked_device(const char* function, std::int32_t type, std::int32_t id) {
  if (type < kDLCPU || type > kDLOneAPI)
    refuse(function, {"the device type ", type, " is not supported"});
  const Device device(static_cast<DLDeviceType>(type), id);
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
#ifdef AETHER_DETAIL_HAS_GPU
  require_kokkos("Device");
  const auto [kind, number] = GpuRuntime::locate(pointer);
  return device_of_kind(kind, number);
#else
  return Device::host();
#endif
}

}  // namespace detail
}  // namespace aether
