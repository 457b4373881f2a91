#pragma once

#include <aether/core/config.h>

#include <dlpack/dlpack.h>

#include <string>

namespace aether {

/// Where memory lives, in DLPack's terms.
class Device {
 public:
  constexpr Device() = default;
  constexpr explicit Device(DLDeviceType type, int id = 0) : type_(type), id_(id) {}
  constexpr Device(DLDevice device) : Device(device.device_type, device.device_id) {}

  static constexpr Device host() { return {}; }
  /// Page-locked host memory; plain host memory in a CPU build.
  static Device pinned();
  /// The memory of the default execution space.
  static Device current();

  constexpr DLDeviceType type() const { return type_; }
  constexpr int id() const { return id_; }
  constexpr operator DLDevice() const { return {type_, id_}; }

  /// Whether this build can allocate and use such memory.
  bool available() const;
  bool hostAccessible() const;
  /// Whether kernels on the default execution space can use it.
  bool deviceAccessible() const;
  /// Such as "kDLCUDA:0".
  std::string name() const;

  friend constexpr bool operator==(const Device&, const Device&) = default;

 private:
  DLDeviceType type_ = kDLCPU;
  int id_ = 0;
};

namespace detail {

using PinnedSpace = Kokkos::SharedHostPinnedSpace;

/// The Device for numbers from outside, which need not name one.
Device checked_device(const char* function, std::int32_t type, std::int32_t id);

void require_available(const char* function, Device device);

/// Refuses memory that a host view, or else a device view, cannot reach.
void require_accessible(const char* function, Device device, bool from_host);

/// Asks the GPU runtime where a pointer of unknown origin points.
Device device_of_pointer(const void* pointer);

template <class MemorySpace>
Device device_of_space() {
  if constexpr (!host_can_access<MemorySpace>) {
    return Device::current();
  } else if constexpr (gpu_build && device_can_access<MemorySpace>) {
    return Device::pinned();
  } else {
    return Device::host();
  }
}

}  // namespace detail
}  // namespace aether
