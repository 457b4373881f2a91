#pragma once

#include <aether/core/view.h>

namespace aether::detail {

/// The memory that a strided array covers, without its types. Strides count elements.
struct Footprint {
  const void* data = nullptr;
  index_t elementSize = 1;
  std::size_t rank = 0;
  Shape<max_rank> extents{};
  Shape<max_rank> strides{};

  std::span<const index_t> shape() const { return {extents.data(), rank}; }
  std::span<const index_t> steps() const { return {strides.data(), rank}; }
  bool empty() const {
    for (const index_t extent : shape()) {
      if (extent == 0) return true;
    }
    return false;
  }
};

/// Names every element, since GCC would clear the whole with a slow string instruction first.
template <std::size_t Rank, std::size_t... Axis>
Shape<max_rank> padded(const Shape<Rank>& values, std::index_sequence<Axis...>) {
  return {(Axis < Rank ? values[Axis] : 0)...};
}

template <std::size_t Rank>
Footprint make_footprint(const void* data, std::size_t element_size, const Shape<Rank>& shape,
                         const Shape<Rank>& strides) {
  static_assert(Rank <= max_rank, "aether: the highest rank is 8");
  return {data, static_cast<index_t>(element_size), Rank, padded(shape, Axes<max_rank>{}),
          padded(strides, Axes<max_rank>{})};
}

template <AnyView Source>
Footprint footprint_of(const Source& view) {
  return make_footprint(view.data(), sizeof(typename Source::element_type),
                        shape_of(view.extents()), strides_of(view));
}

/// The reverse, for a footprint of the extents `shape` whose strides the layout can express.
template <AnyView Result>
Result view_of_footprint(const Footprint& footprint, const typename Result::extents_type& shape) {
  Shape<Result::rank()> strides{};
  for (std::size_t axis = 0; axis != strides.size(); ++axis)
    strides[axis] = footprint.strides[axis];
  return {static_cast<typename Result::element_type*>(const_cast<void*>(footprint.data)),
          mapping_with_strides<typename Result::layout_type>(shape, strides.data())};
}

/// The bytes from the lowest to one past the highest element, relative to `data`.
struct ByteRange {
  index_t begin = 0;
  index_t end = 0;
};

/// Empty for an empty footprint. Throws std::length_error if the range overflows.
ByteRange byte_range(const char* function, const Footprint& footprint);

/// False only if the two provably share no byte. Exact unless the search grows too long, which
/// takes many unrelated strides.
bool may_overlap(const Footprint& a, const Footprint& b);
/// The same, given the byte_range of each.
bool may_overlap(const Footprint& a, ByteRange in_a, const Footprint& b, ByteRange in_b);

/// Refuses a footprint whose address is null. `role` names it, as in "the source".
void require_data(const char* function, const char* role, const Footprint& footprint);

/// Refuses a destination in which two indices might name one element.
void require_distinct_elements(const char* function, const Footprint& destination);

}  // namespace aether::detail
