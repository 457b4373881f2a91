#pragma once

// What erasing and reordering share: they move the samples of several Arrays in place.

#include <aether/array/launch.h>

namespace aether::detail {

inline BufferPtr device_bytes(const char* function, index_t bytes, const char* label) {
  return allocate_bytes(function, Device::current(), static_cast<std::size_t>(bytes), label);
}

/// Waits for the Arrays' streams, and lists `plan` and the Arrays as read. They are marked as
/// written only once nothing can fail.
inline std::vector<Operand> drain_for_moving(std::span<Mirror* const> arrays, const Operand& plan) {
  std::vector<Operand> operands{plan};
  for (Mirror* array : arrays) {
    array->drainStreams();
    operands.push_back({Intent::read, array});
  }
  return operands;
}

}  // namespace aether::detail
