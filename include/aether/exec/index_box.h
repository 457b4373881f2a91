#pragma once

#include <aether/core/slice.h>

namespace aether {
namespace detail {

/// The indices from `begin[axis]` to `begin[axis] + shape.extent(axis) - 1` on each axis.
template <class Extents>
struct IndexBox {
  Extents shape;
  Kokkos::Array<index_t, Extents::rank()> begin;
};

template <class T>
concept AxisRange = Integer<T> || std::same_as<T, Range> || (static_length<T> != dyn);

template <AxisRange Argument>
AETHER_INLINE Range to_range(const Argument& argument) {
  if constexpr (Integer<Argument>) {
    return {0, static_cast<index_t>(argument)};
  } else {
    const SteppedRange stepped = to_stepped(argument);
    return {stepped.begin, stepped.end};
  }
}

AETHER_INLINE index_t checked_length(Range range) {
  const auto length = static_cast<index_t>(static_cast<std::uint64_t>(range.end) -
                                           static_cast<std::uint64_t>(range.begin));
  if (range.end < range.begin || length < 0) {
    AETHER_DETAIL_REFUSE_ANYWHERE(refuse("indices", {"the range from ", range.begin, " to ",
                                                     range.end, " runs backwards or is too long"}),
                                  "aether::indices: a range runs backwards")
  }
  return length;
}

}  // namespace detail

/// A kernel's range of every combination of indices, such as a stencil's interior. Give for each
/// axis a `range`, a `static_range` or a count, which starts at 0.
/// @return A range for `parallel_for` and `parallel_reduce`.
/// @needs No range has a step or runs backwards, and no count is negative. In a GPU's kernel, a
/// backward range or a negative count aborts.
/// @use{indices}
template <detail::AxisRange... Argument>
  requires(sizeof...(Argument) > 0)
AETHER_INLINE auto indices(Argument... axes) {
  using Extents = extents<detail::static_length<Argument>...>;
  return detail::IndexBox<Extents>{Extents(detail::checked_length(detail::to_range(axes))...),
                                   {detail::to_range(axes).begin...}};
}

}  // namespace aether
