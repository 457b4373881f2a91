#include "unwritten.h"

#include <aether/exec/label.h>
#include <aether/exec/parallel_reduce.h>

namespace aether::detail {

/// The elements of a view, numbered with the first axis fastest.
struct MarkedElements {
  MarkedElements(const Footprint& view, bool is_floating)
      : data(static_cast<std::uint8_t*>(const_cast<void*>(view.data))),
        bytes(view.elementSize),
        last(view.rank - 1),
        blocks(view.blocks),
        floating(is_floating),
        count(floating || bytes >= 4 ? checked_size("for_each_sample", view.shape()) : 0) {
    std::ranges::copy(view.extents, extents);
    std::ranges::copy(view.strides, strides);
  }

  AETHER_INLINE std::uint8_t* element(index_t number) const {
    index_t offset = 0;
    for (std::size_t axis = 0; axis != last; number /= extents[axis++])
      offset += number % extents[axis] * strides[axis];
    if (blocks.width == 0) return data + (offset + number * strides[last]) * bytes;
    number += blocks.firstLane;
    offset += number % blocks.width - blocks.firstLane + number / blocks.width * blocks.stride;
    return data + offset * bytes;
  }

  /// The highest two bytes make a quiet NaN of any precision.
  AETHER_INLINE std::uint8_t mark(index_t byte) const {
    return !floating || byte + 2 < bytes ? 0xa5 : byte + 1 < bytes ? 0xfd : 0xff;
  }

  AETHER_INLINE void operator()(index_t number) const {
    for (index_t byte = 0; byte < bytes; ++byte) element(number)[byte] = mark(byte);
  }

  AETHER_INLINE void operator()(index_t number, index_t& first) const {
    for (index_t byte = 0; byte < bytes; ++byte) {
      if (element(number)[byte] != mark(byte)) return;
    }
    if (number < first) first = number;
  }

  std::uint8_t* data;
  index_t bytes;
  std::size_t last;
  index_t extents[max_rank];
  index_t strides[max_rank];
  Blocks blocks;
  bool floating;
  index_t count;
};

void mark_unwritten(const Footprint& view, bool floating, const StreamRef& stream) {
  const MarkedElements elements(view, floating);
  aether::parallel_for(label<"for_each_sample::mark">(), elements.count, elements, stream);
}

std::vector<index_t> find_unwritten(const Footprint& view, bool floating, const StreamRef& stream) {
  const MarkedElements elements(view, floating);
  index_t first = 0;
  aether::parallel_reduce(label<"for_each_sample::check">(), elements.count, elements,
                          Kokkos::Min<index_t, HostSpace>(first), stream);
  StreamAccess::settle(stream);
  std::vector<index_t> index;
  if (first >= elements.count) return index;
  for (const index_t extent : view.shape())
    index.push_back(std::exchange(first, first / extent) % extent);
  return index;
}

}  // namespace aether::detail
