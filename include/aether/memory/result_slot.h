#pragma once

// Where a kernel leaves a small result for the host.

#include <cstddef>
#include <memory>

namespace aether::detail {

inline constexpr std::size_t result_slot_bytes = 512;

struct GiveBackSlot {
  void operator()(void* slot) const noexcept;
};
using ResultSlot = std::unique_ptr<void, GiveBackSlot>;

/// Uninitialised pinned memory, aligned to a cache line. Slots are reused, since allocating may
/// wait for other streams.
ResultSlot take_result_slot();

}  // namespace aether::detail
