#pragma once

// What the two drivers of a transposition share.

#include "host.h"

namespace aether::detail {

/// Fills `table` with the offsets, on one side, of `count` flat indices from `first`.
template <bool Source>
void tabulate(const AxisList& axes, index_t first, index_t count, index_t* table) {
  const index_t step = Source ? axes[0].source : axes[0].destination;
  if (axes.rank == 1) {
    for (index_t k = 0, offset = first * step; k < count; ++k, offset += step) table[k] = offset;
    return;
  }
  Cursor cursor(axes, first);
  while (count > 0) {
    const index_t run = std::min(count, axes[0].extent - cursor.index(0));
    index_t offset = Source ? cursor.source() : cursor.destination();
    for (index_t k = 0; k < run; ++k, offset += step) *table++ = offset;
    cursor.advance(run);
    count -= run;
  }
}

/// Whether elements of this size are transposed in registers, and the number of their kernels.
constexpr bool moves_in_registers(index_t size) { return size <= 8 && (size & (size - 1)) == 0; }
constexpr int word_class(index_t size) { return size == 8 ? 3 : static_cast<int>(size / 2); }

/// Whether `side` is so short that, where its elements are interleaved with the other's, shuffles
/// beat a transposition.
inline bool is_thin(const HostCopy& copy, const AxisList& side, const AxisList& other) {
  const index_t size = copy.sourceSize;
  return copy.kernels->split != nullptr && moves_in_registers(size) &&
         other[0].extent * size >= 256 && side.size() <= std::max<index_t>(4, 16 / size - 1);
}

inline constexpr index_t thread_buffer_bytes = 384 << 10;

/// Memory of the calling thread's own, aligned to a cache line.
std::byte* thread_buffer();

}  // namespace aether::detail
