#pragma once

#include <aether/array/buffers.h>

#include <bit>

#include "../exec/default_instance.h"

namespace aether::detail {

/// Calls `function(Word{})` with the widest unsigned type that divides the cells at `data`.
template <class Function>
decltype(auto) with_word(const void* data, index_t cell_bytes, const Function& function) {
  const auto both =
      reinterpret_cast<std::uintptr_t>(data) | static_cast<std::uintptr_t>(cell_bytes);
  if (both % 8 == 0) return function(std::uint64_t{});
  if (both % 4 == 0) return function(std::uint32_t{});
  return function(std::uint8_t{});
}

/// The cells of Buffers::cells as words.
template <class Word>
struct WordCells {
  explicit WordCells(const Footprint& cells)
      : data(static_cast<Word*>(const_cast<void*>(cells.data))),
        rows(cells.extents[0]),
        words(cells.extents[1] / index_t{sizeof(Word)}),
        samples(cells.extents[2]),
        pitch(cells.strides[0] / index_t{sizeof(Word)}),
        blockStride(cells.blocks.stride / index_t{sizeof(Word)}),
        firstLane(cells.blocks.firstLane),
        // Rows without blocks are one block, of more samples than there can be.
        blockBits(cells.blocks.width > 0 ? std::countr_zero<std::uint64_t>(cells.blocks.width)
                                         : 62) {}

  AETHER_INLINE Word* cell(index_t row, index_t sample) const {
    const index_t block = (sample + firstLane) >> blockBits;
    return data + row * pitch + (sample - (block << blockBits)) * words + block * blockStride;
  }
  AETHER_INLINE Word& operator()(index_t word, index_t row, index_t sample) const {
    return cell(row, sample)[word];
  }

  Word* data;
  index_t rows;
  index_t words;
  index_t samples;
  index_t pitch;
  index_t blockStride;
  index_t firstLane;
  int blockBits;
};

/// Calls `function(space)` with an instance that suits `buffer`, and waits for it.
template <class Function>
void where_it_lives(const Buffer& buffer, const Function& function) {
  if (!belongs_to_device(kind_of(buffer.device()))) {
    return function(default_instance<HostExecutionSpace>());
  }
  function(default_instance<DeviceExecutionSpace>());
  StreamRef().finish();
}

}  // namespace aether::detail
