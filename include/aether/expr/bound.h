#pragma once

// An argument that may be an Array or a view, as the view on which kernels work.

#include <aether/expr/expression.h>

namespace aether::detail {

/// Binding moves no data: `array->access` does, once all checks have passed.
template <class ViewType>
struct Bound {
  ViewType view;
  std::optional<ArrayLink> array;
};

template <class Operand>
auto bind_input(const Operand& operand) {
  static_assert(is_array<Operand> || is_view<Operand>,
                "aether: an operand must be an Array or a view; eval an expression first");
  if constexpr (is_array<Operand>) {
    using Const = View<const typename Operand::value_type, typename Operand::extents_type,
                       typename Operand::layout_type, DeviceSpace>;
    return Bound<Const>{ArrayAccess::deviceView(operand), ArrayLink(ArrayAccess::mirror(operand))};
  } else {
    return Bound<decltype(as_expression(operand).tree.view)>{operand, {}};
  }
}

template <class Operand>
auto bind_output(Operand& operand) {
  if constexpr (is_view<std::remove_const_t<Operand>>) {
    static_assert(!std::is_const_v<typename Operand::element_type>, "aether: the output is const");
    return Bound<std::remove_const_t<Operand>>{operand, {}};
  } else {
    static_assert(is_array<Operand>, "aether: an output must be a writable Array or view");
    return Bound<typename Operand::device_view_type>{ArrayAccess::deviceView(operand),
                                                     ArrayLink(ArrayAccess::mirror(operand))};
  }
}

}  // namespace aether::detail
