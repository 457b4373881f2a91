#pragma once

#include <aether/core/view.h>

#include <algorithm>

namespace aether {

/// Keeps a whole axis in `slice`, with its static extent.
using Kokkos::full_extent;

/// The indices `begin` to `end - 1`, as `range(begin, end)` gives them.
struct Range {
  /// The first index.
  index_t begin = 0;
  /// One more than the last index.
  index_t end = 0;
};

/// The indices `begin`, `begin + step` and so on, stopping before `end`.
struct SteppedRange {
  /// The first index.
  index_t begin = 0;
  /// The bound, which is left out. It is -1 to run backwards through index 0.
  index_t end = 0;
  /// The distance from one index to the next; negative to run backwards.
  index_t step = 1;
};

/// The type of `static_range`: a Range whose length becomes a static extent.
template <std::size_t Begin, std::size_t End>
struct StaticRange {
  static_assert(Begin <= End, "aether::static_range: Begin must not exceed End");
};

/// The indices `begin` to `end - 1`, for `slice` or a loop. They are checked where they are used.
/// @use{range}
template <detail::Integer Begin, detail::Integer End>
AETHER_INLINE constexpr Range range(Begin begin, End end) {
  return {static_cast<index_t>(begin), static_cast<index_t>(end)};
}

/// The indices from `begin` in steps of `step`, stopping before `end`, for `slice`. A negative step
/// runs backwards: `range(n - 1, -1, -1)` reverses an axis.
/// @use{range::step}
template <detail::Integer Begin, detail::Integer End>
AETHER_INLINE constexpr SteppedRange range(Begin begin, End end, index_t step) {
  return {static_cast<index_t>(begin), static_cast<index_t>(end), step};
}

/// The indices `Begin` to `End - 1`, whose number `slice` makes a static extent.
/// @needs `Begin <= End`.
/// @use{static_range}
template <std::size_t Begin, std::size_t End>
inline constexpr StaticRange<Begin, End> static_range{};

namespace detail {

enum class Cut { index, whole, range, stepped };

/// What a slice argument keeps of its axis.
struct Selection {
  index_t first = 0;
  index_t count = 0;
  index_t step = 1;
};

[[noreturn]] void refuse_index(const char* function, std::size_t axis, index_t extent,
                               index_t index);
[[noreturn]] void refuse_range(const char* function, std::size_t axis, index_t extent,
                               SteppedRange range);

/// These two refuse a selection that leaves the axis.
AETHER_INLINE Selection select_index([[maybe_unused]] const char* function,
                                     [[maybe_unused]] std::size_t axis, index_t extent,
                                     index_t index) {
  if (index < 0 || index >= extent) {
    AETHER_DETAIL_REFUSE_ANYWHERE(refuse_index(function, axis, extent, index),
                                  "aether::slice: an index is out of range")
  }
  return {index, 1};
}

AETHER_INLINE Selection select_range([[maybe_unused]] const char* function,
                                     [[maybe_unused]] std::size_t axis, index_t extent,
                                     SteppedRange range) {
  const auto [begin, end, step] = range;
  const bool inside = step > 0 ? 0 <= begin && begin <= end && end <= extent
                               : -1 <= end && end <= begin && begin < extent;
  if (step == 0 || !inside) {
    AETHER_DETAIL_REFUSE_ANYWHERE(refuse_range(function, axis, extent, range),
                                  "aether::slice: a range does not fit its axis, or has no step")
  }
  if (begin == end) return {};
  const index_t count = 1 + (end - begin + (step > 0 ? -1 : 1)) / step;
  return {begin, count, count > 1 ? step : 1};
}

template <class Argument>
concept IndexPair = requires(Argument pair) { range(pair.first, pair.second); };

template <class Argument>
inline constexpr Cut cut_of = Integer<Argument>                      ? Cut::index
                              : std::same_as<Argument, SteppedRange> ? Cut::stepped
                                                                     : Cut::range;
template <>
inline constexpr Cut cut_of<Kokkos::full_extent_t> = Cut::whole;
template <>
inline constexpr Cut cut_of<Kokkos::ALL_t> = Cut::whole;

template <>
inline constexpr Cut cut_of<void> = Cut::whole;  // The last of no arguments.

template <class Argument>
inline constexpr std::size_t static_length = dyn;
template <std::size_t Begin, std::size_t End>
inline constexpr std::size_t static_length<StaticRange<Begin, End>> = End - Begin;

AETHER_INLINE SteppedRange to_stepped(SteppedRange range) { return range; }
AETHER_INLINE SteppedRange to_stepped(Range range) { return {range.begin, range.end}; }
template <IndexPair Pair>
AETHER_INLINE SteppedRange to_stepped(const Pair& pair) {
  return range(pair.first, pair.second, 1);
}
template <std::size_t Begin, std::size_t End>
AETHER_INLINE SteppedRange to_stepped(StaticRange<Begin, End>) {
  return {Begin, End};
}

template <class Argument>
AETHER_INLINE Selection select_on_axis(std::size_t axis, index_t extent, const Argument& argument) {
  if constexpr (cut_of<Argument> == Cut::index) {
    return select_index("slice", axis, extent, static_cast<index_t>(argument));
  } else if constexpr (cut_of<Argument> == Cut::whole) {
    return {0, extent};
  } else {
    return select_range("slice", axis, extent, to_stepped(argument));
  }
}

/// Whether cuts, listed from the fastest axis, leave no gap: whole axes, one range, then indices.
template <class Iterator>
constexpr bool leaves_no_gap(Iterator cut, const Iterator& end) {
  while (cut != end && *cut == Cut::whole) ++cut;
  if (cut != end && *cut == Cut::range) ++cut;
  while (cut != end && *cut == Cut::index) ++cut;
  return cut == end;
}

template <class Source, class... Argument>
struct Slice {
  static constexpr std::array<Cut, sizeof...(Argument)> cuts{cut_of<Argument>...};
  static constexpr std::size_t rank = (std::size_t{0} + ... + (cut_of<Argument> != Cut::index));

  static constexpr std::size_t sourceAxis(std::size_t kept) {
    std::size_t axis = 0;
    while (cuts[axis] == Cut::index || kept-- > 0) ++axis;
    return axis;
  }

  static constexpr std::size_t staticExtent(std::size_t kept) {
    const std::array<std::size_t, sizeof...(Argument)> lengths{static_length<Argument>...};
    const std::size_t axis = sourceAxis(kept);
    return cuts[axis] == Cut::whole ? Source::static_extent(axis) : lengths[axis];
  }

  static constexpr bool keepsLayout() {
    using Before = typename Source::layout_type;
    if (block_of<Before> > 0) return ((cut_of<Argument> == Cut::whole) && ...);
    if (rank == 0) return true;
    if (order_of<Before> == AxisOrder::first_fastest)
      return leaves_no_gap(cuts.begin(), cuts.end());
    if (order_of<Before> == AxisOrder::last_fastest)
      return leaves_no_gap(cuts.rbegin(), cuts.rend());
    if (cuts.back() == Cut::index || cuts.back() == Cut::stepped) return false;
    // Indices on the fastest component axes only widen the pitch.
    auto first = cuts.begin();
    while (*first == Cut::index) ++first;
    return leaves_no_gap(first, cuts.end() - 1);
  }

  // A GPU cannot call the functions above, but it can use their results.
  template <std::size_t Kept>
  static constexpr std::size_t source_axis = sourceAxis(Kept);
  // Not from a variable template, after which nvcc's host code can lack a `typename`.
  template <std::size_t... Kept>
  static extents<staticExtent(Kept)...> shapeOf(std::index_sequence<Kept...>);
  using Shape = decltype(shapeOf(std::make_index_sequence<rank>{}));
  using Loose = std::conditional_t<cut_of<Last<Argument...>> == Cut::index, layout_stride,
                                   LooseLayout<typename Source::layout_type>>;
  using Tag = std::conditional_t<keepsLayout(), typename Source::layout_type, Loose>;
  static_assert(
      block_of<Tag> == 0 || cut_of<Last<Argument...>> != Cut::stepped,
      "aether::slice: blocked samples take no step; use aether::copy into another layout first");

  template <std::size_t... Axis, std::size_t... Kept>
  AETHER_INLINE static auto apply(const Source& source, std::index_sequence<Axis...>,
                                  std::index_sequence<Kept...>, const Argument&... arguments) {
    [[maybe_unused]] const Selection kept[] = {
        select_on_axis(Axis, source.extent(Axis), arguments)..., {}};
    const bool empty = ((kept[Axis].count == 0) || ...);
    const index_t strides[] = {
        step_of(source.mapping(), source_axis<Kept>) * kept[source_axis<Kept>].step..., 0};
    return remap<Tag>(source, empty ? 0 : source.mapping()(kept[Axis].first...),
                      Shape(kept[source_axis<Kept>].count...), strides,
                      ((Axis + 1 == Source::rank() ? kept[Axis].first : 0) + ... + 0));
  }
};

}  // namespace detail

/// Part of a view, in the same memory. Give for each axis an index (which drops it), `full_extent`,
/// a `range`, a `static_range` or a pair of begin and end. The layout stays where the types prove
/// that it can, and is otherwise `layout_stride`, or `layout_blocked_stride` for
/// [blocks](views.md#store-large-samples-in-blocks). It works inside kernels too, where on a GPU a
/// bad argument aborts.
/// @return A View.
/// @needs Each index and range lies within its axis: none is clipped, or counted from the end. A
/// step is not 0, and does not lead away from the range's end. Blocked samples take no step.
/// @use{slice}
template <detail::AnyView Source, class... Argument>
AETHER_INLINE auto slice(const Source& view, Argument... arguments) {
  static_assert(sizeof...(Argument) == Source::rank(),
                "aether::slice: give one argument for each axis");
  using Slice = detail::Slice<Source, Argument...>;
  return Slice::apply(view, detail::Axes<Source::rank()>{}, detail::Axes<Slice::rank>{},
                      arguments...);
}

}  // namespace aether
