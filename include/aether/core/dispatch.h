#pragma once

#include <aether/core/extents.h>

namespace aether {
namespace detail {

template <auto First, auto... Rest, class Function>
decltype(auto) call_with_constant([[maybe_unused]] index_t value, Function& function) {
  if constexpr (sizeof...(Rest) > 0) {
    if (value != static_cast<index_t>(First)) return call_with_constant<Rest...>(value, function);
  }
  return function(std::integral_constant<decltype(First), First>{});
}

}  // namespace detail

/// Turns a run-time number into a constant: returns `function(std::integral_constant)` for the
/// `Choice` that equals `value`. The function is compiled for every choice.
/// @return What `function` returns.
/// @needs `value` is among the choices, and `function` returns the same type for all of them.
/// @use{dispatch}
template <auto... Choice, detail::Integer Value, class Function>
decltype(auto) dispatch(Value value, Function&& function) {
  static_assert(sizeof...(Choice) > 0, "aether::dispatch: list at least one choice");
  const auto wanted = static_cast<index_t>(value);
  if (((wanted != static_cast<index_t>(Choice)) && ...)) {
    detail::refuse("dispatch", {wanted, " is not among the compiled choices ",
                                detail::Shape<sizeof...(Choice)>{Choice...}});
  }
  return detail::call_with_constant<Choice...>(wanted, function);
}

}  // namespace aether
