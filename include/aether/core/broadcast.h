#pragma once

#include <aether/core/view.h>

namespace aether {
namespace detail {

/// Axis `axis` of To, made static where From's matching axis fixes it.
template <class From, class To>
constexpr std::size_t broadcast_extent(std::size_t axis) {
  const std::size_t shifted = axis + From::rank();
  const std::size_t from = shifted + 1 > To::rank() ? From::static_extent(shifted - To::rank()) : 1;
  return from == 1 || from == dyn ? To::static_extent(axis) : from;
}

template <class From, class To, std::size_t... Axis>
auto broadcast_extents(std::index_sequence<Axis...>) {
  using Result = extents<broadcast_extent<From, To>(Axis)...>;
  static_assert(can_match<Result, To>(),
                "aether::broadcast: a static extent is neither 1 nor the new extent");
  return Result{};
}

}  // namespace detail

/// A const view that repeats `view` to the extents `Extent...`, by NumPy's rule: axes are matched
/// from the last, and those that are missing or of length 1 repeat. One size follows for each `dyn`
/// axis. The result is `layout_stride`. For host code only.
/// @return A View.
/// @needs The rank does not shrink, each extent of `view` is 1 or equals the new one, and `view` is
/// not blocked.
/// @use{broadcast}
template <std::size_t... Extent, detail::AnyView Source, detail::Integer... Size>
auto broadcast(const Source& view, Size... sizes) {
  using To = extents<Extent...>;
  detail::require_strided<typename Source::layout_type>();
  static_assert(To::rank() >= Source::rank(), "aether::broadcast: the rank cannot shrink");
  using Result = decltype(detail::broadcast_extents<typename Source::extents_type, To>(
      detail::Axes<To::rank()>{}));
  const auto from = detail::shape_of(view.extents());
  const auto from_strides = detail::strides_of(view);
  const auto to = detail::shape_of(detail::make_extents<To>("broadcast", sizes...));
  detail::Shape<To::rank()> strides{};
  for (std::size_t axis = 0; axis != from.size(); ++axis) {
    const std::size_t match = axis + to.size() - from.size();
    if (from[axis] == to[match]) {
      strides[match] = from_strides[axis];
    } else if (from[axis] != 1) {
      detail::refuse("broadcast", {"axis ", axis, " of ", from, " cannot repeat to ", to});
    }
  }
  return detail::derived_from(
      view,
      View<const typename Source::value_type, Result, layout_stride, typename Source::memory_space>(
          view.data(), {Result(to), strides}));
}

}  // namespace aether
