#pragma once

#include <aether/core/view.h>

namespace aether {
namespace detail {

template <class Tag, std::size_t... Axis>
constexpr auto permuted_layout() {
  constexpr std::array<std::size_t, sizeof...(Axis)> order{Axis...};
  constexpr auto is_run = [order](bool reversed) {
    for (std::size_t k = 0; k != order.size(); ++k) {
      if (order[k] != (reversed ? order.size() - 1 - k : k)) return false;
    }
    return true;
  };
  if constexpr (is_run(false)) {
    return Tag{};
  } else if constexpr (is_run(true) && order_of<Tag> == AxisOrder::first_fastest) {
    return layout_right{};
  } else if constexpr (is_run(true) && order_of<Tag> == AxisOrder::last_fastest) {
    return layout_left{};
  } else {
    if constexpr (order.back() + 1 != order.size()) require_strided<Tag>();
    return LooseLayout<Tag>{};
  }
}

template <class Tag, std::size_t... Axis>
using PermutedLayout = decltype(permuted_layout<Tag, Axis...>());

}  // namespace detail

/// The view with its axes reordered: axis k of the result is axis `Axis[k]` of `view`. Reversing
/// all axes swaps `layout_left` and `layout_right`; any other change gives `layout_stride` or
/// `layout_blocked_stride`. It works inside kernels too.
/// @return A View.
/// @needs `Axis...` names each axis once. Blocked samples stay last.
/// @use{permute}
template <std::size_t... Axis, detail::AnyView Source>
AETHER_INLINE auto permute(const Source& view) {
  static_assert(
      sizeof...(Axis) == Source::rank() && (0U | ... | (1U << Axis)) == (1U << Source::rank()) - 1,
      "aether::permute: name each axis exactly once");
  using Selected = detail::SelectAxes<typename Source::extents_type, std::index_sequence<Axis...>>;
  using Tag = detail::PermutedLayout<typename Source::layout_type, Axis...>;
  const index_t strides[] = {detail::step_of(view.mapping(), Axis)..., 0};
  return detail::remap<Tag>(view, 0, Selected::from(view.extents()), strides);
}

}  // namespace aether
