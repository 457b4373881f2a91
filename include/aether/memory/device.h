#pragma once

#include <aether/core/config.h>

#include <dlpack/dlpack.h>

#include <string>

namespace aether {

class Device;

namespace detail {

/// `shared` memory migrates between host and device. Memory is of the kind `device` even where the
/// host could reach it, since the GPU should do its work.
enum class MemoryKind { host, pinned, device, shared };

/// This build's memory of that kind, on the GPU `number`, or else on the one that Kokkos uses.
Device device_of_kind(MemoryKind kind, int number);
Device device_of_kind(MemoryKind kind);

constexpr MemoryKind kind_of(const Device& device);

constexpr MemoryKind kind_of_type(DLDeviceType type) {
  if (type == kDLCPU) return MemoryKind::host;
  if (type == kDLCUDAHost || type == kDLROCMHost) return MemoryKind::pinned;
  return type == kDLCUDAManaged ? MemoryKind::shared : MemoryKind::device;
}

}  // namespace detail

/// Where memory lives, in [DLPack's terms](formats.md#dlpack). It may name memory that this
/// build lacks.
/// @use{Device}
class Device {
 public:
  /// The host's ordinary memory.
  constexpr Device() = default;

  /// The memory of a DLPack type, such as `kDLCUDA`, on the device with the number `id`.
  constexpr explicit Device(DLDeviceType type, int id = 0)
      : type_(type), id_(id), kind_(detail::kind_of_type(type)) {}

  /// Converts from DLPack's struct.
  constexpr Device(DLDevice device) : Device(device.device_type, device.device_id) {}

  /// The host's ordinary memory, `kDLCPU`.
  static constexpr Device host() { return {}; }
  /// Page-locked host memory; plain host memory in a CPU build.
  static Device pinned();

  /// The memory of the default execution space; the host's in a CPU build. A GPU build starts
  /// Kokkos, if it is not running, to learn the GPU's number.
  static Device current();

  /// DLPack's type of the memory.
  constexpr DLDeviceType type() const { return type_; }

  /// DLPack's number of the device.
  constexpr int id() const { return id_; }

  /// Converts to DLPack's struct, which cannot mark SYCL's memory as pinned, nor HIP's or SYCL's as
  /// shared.
  constexpr operator DLDevice() const { return {type_, id_}; }

  /// Whether this build can allocate and use such memory. Of several GPUs, only the one that Kokkos
  /// uses is available.
  bool available() const;

  /// Whether this is host, pinned or shared memory, which a host view may refer to.
  bool hostAccessible() const { return kind_ != detail::MemoryKind::device; }

  /// Whether it is available, and kernels on the default execution space can use it.
  bool deviceAccessible() const;

  /// The type and the number as text, such as "kDLCUDA:0".
  std::string name() const;

  /// Whether both name the same kind of memory on the same device.
  friend constexpr bool operator==(const Device&, const Device&) = default;

 private:
  friend Device detail::device_of_kind(detail::MemoryKind kind, int number);
  friend constexpr detail::MemoryKind detail::kind_of(const Device& device);

  DLDeviceType type_ = kDLCPU;
  int id_ = 0;
  // DLPack has no type for SYCL's pinned memory, nor for HIP's or SYCL's shared memory.
  detail::MemoryKind kind_ = detail::MemoryKind::host;
};

namespace detail {

using PinnedSpace = Kokkos::SharedHostPinnedSpace;

constexpr MemoryKind kind_of(const Device& device) { return device.kind_; }

/// Whether the device is the place to work on such memory.
constexpr bool belongs_to_device(MemoryKind kind) {
  return kind == MemoryKind::device || kind == MemoryKind::shared;
}

/// The Device for numbers from outside, which need not name one.
Device checked_device(const char* function, std::int32_t type, std::int32_t id);

void require_available(const char* function, Device device);

/// Refuses memory that a host view, or else a device view, cannot reach.
void require_accessible(const char* function, Device device, bool from_host);

/// Asks the GPU runtime where a pointer of unknown origin points.
Device device_of_pointer(const void* pointer);

/// Spaces are told apart by name: on some machines the host can reach every one of them.
template <class MemorySpace, class DefaultSpace = DeviceSpace>
inline constexpr MemoryKind memory_kind =
    std::is_same_v<MemorySpace, HostSpace>             ? MemoryKind::host
    : std::is_same_v<MemorySpace, DefaultSpace>        ? MemoryKind::device
    : std::is_same_v<MemorySpace, Kokkos::SharedSpace> ? MemoryKind::shared
    : std::is_same_v<MemorySpace, PinnedSpace>         ? MemoryKind::pinned
    : host_can_access<MemorySpace>                     ? MemoryKind::host
                                                       : MemoryKind::device;

template <class MemorySpace>
Device device_of_space() {
  if constexpr (memory_kind<MemorySpace> == MemoryKind::host) {
    return Device::host();
  } else {
    return device_of_kind(memory_kind<MemorySpace>);
  }
}

}  // namespace detail
}  // namespace aether
