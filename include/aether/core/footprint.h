#pragma once

#include <aether/core/function_ref.h>
#include <aether/core/view.h>

namespace aether::detail {

/// How the last axis is cut into blocks, if `width` is not 0. Its stride then holds within a block.
struct Blocks {
  index_t width = 0;
  index_t stride = 0;
  index_t firstLane = 0;

  friend bool operator==(const Blocks&, const Blocks&) = default;
};

/// The memory that an array covers, without its types. Strides count elements.
struct Footprint {
  const void* data = nullptr;
  index_t elementSize = 1;
  std::size_t rank = 0;
  Shape<max_rank> extents{};
  Shape<max_rank> strides{};
  Blocks blocks{};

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
Shape<max_rank> to_highest_rank(const Shape<Rank>& values, std::index_sequence<Axis...>) {
  return {(Axis < Rank ? values[Axis] : 0)...};
}

template <std::size_t Rank>
Footprint make_footprint(const void* data, std::size_t element_size, const Shape<Rank>& shape,
                         const Shape<Rank>& strides) {
  static_assert(Rank <= max_rank, "aether: the highest rank is 8");
  return {data, static_cast<index_t>(element_size), Rank, to_highest_rank(shape, Axes<max_rank>{}),
          to_highest_rank(strides, Axes<max_rank>{})};
}

/// The width of a view's blocks, or 0 if its samples are evenly spaced.
template <class Source>
inline constexpr index_t block_width_of =
    Source::rank() == 1 && !is_loose<typename Source::layout_type>
        ? 0
        : block_of<typename Source::layout_type>;

template <AnyView Source>
Footprint footprint_of(const Source& view) {
  Footprint footprint = make_footprint(view.data(), sizeof(typename Source::element_type),
                                       shape_of(view.extents()), strides_of(view));
  if constexpr (block_width_of<Source> > 0) {
    const auto [stride, first_lane] = view.mapping().spacing();
    footprint.blocks = {block_width_of<Source>, stride, first_lane};
  }
  return footprint;
}

/// The reverse, for a footprint of the extents `shape` whose strides the layout can express.
template <AnyView Result>
Result view_of_footprint(const Footprint& footprint, const typename Result::extents_type& shape) {
  Shape<Result::rank()> strides{};
  for (std::size_t axis = 0; axis != strides.size(); ++axis)
    strides[axis] = footprint.strides[axis];
  using Tag = typename Result::layout_type;
  auto* const data = static_cast<typename Result::element_type*>(const_cast<void*>(footprint.data));
  if constexpr (block_of<Tag> > 0) {
    const BlockedSamples<block_of<Tag>> blocks{footprint.blocks.stride, footprint.blocks.firstLane};
    return {data, mapping_with_strides<Tag>(shape, strides.data(), blocks)};
  } else {
    return {data, mapping_with_strides<Tag>(shape, strides.data())};
  }
}

/// Where an index of the last axis lies, in elements.
index_t sample_offset(const Footprint& footprint, index_t sample);
/// The indices `begin` to `end - 1` of the last axis.
Footprint samples_in(Footprint footprint, index_t begin, index_t end);

/// The samples `first + k + period * r`, for k below `length` and r below `repeats`.
struct SamplePiece {
  index_t first;
  index_t length;
  index_t repeats;
  index_t period;
};

/// Cuts `samples` samples into a few pieces, in each of which every operand has a stride along k
/// and one along r. The large ones come first.
void for_each_piece(index_t samples, std::span<const Footprint> operands,
                    FunctionRef<const SamplePiece&> visit);
/// Such a piece, with the axes k and r in place of the last.
Footprint piece_of(const Footprint& footprint, const SamplePiece& piece);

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

/// Whether each index names the same element in both.
bool same_elements(const Footprint& a, const Footprint& b);
/// True only if no sample of one shares a byte with another sample of the other.
bool meet_only_within_samples(const Footprint& a, const Footprint& b);

/// Refuses a footprint whose address is null. `role` names it, as in "the source".
void require_data(const char* function, const char* role, const Footprint& footprint);

/// Refuses a destination in which two indices might name one element.
void require_distinct_elements(const char* function, const Footprint& destination);

}  // namespace aether::detail
