#pragma once

#include <aether/array/buffers.h>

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

/// Rows of bytes as a matrix of words.
template <class Word>
struct WordRows {
  explicit WordRows(const Footprint& rows)
      : data(static_cast<Word*>(const_cast<void*>(rows.data))),
        pitch(rows.strides[0] / index_t{sizeof(Word)}),
        shape(rows.extents[0], rows.extents[1] / index_t{sizeof(Word)}) {}

  AETHER_INLINE Word& operator()(index_t row, index_t column) const {
    return data[row * pitch + column];
  }

  Word* data;
  index_t pitch;
  extents<dyn, dyn> shape;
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
