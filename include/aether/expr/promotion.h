#pragma once

// Packs keep their type where plain numbers are promoted. So that an expression has one value at a
// sample and at Lanes, its operations follow the types that plain numbers would have.

#include <aether/expr/operations.h>

namespace aether::detail {

/// An element-wise operation whose operands stand for plain numbers of the types `Value...`.
template <class Operation, class Positions, class... Value>
struct Promoting;

template <class Operation, std::size_t... Position, class... Value>
struct Promoting<Operation, std::index_sequence<Position...>, Value...> {
  Operation operation;

  template <class... Operand>
  AETHER_INLINE auto operator()(const Operand&... operands) const {
    if constexpr ((needs_nothing<Position, Value, Operand> && ...)) {
      return operation(operands...);
    } else if constexpr (!std::is_void_v<Common>) {
      return operation(convert<Position>(operands)...);
    } else {
      return detail::each_lane(
          [this](const auto&... lanes) { return operation(static_cast<Value>(lanes)...); },
          operands...);
    }
  }

 private:
  template <std::size_t At>
  static constexpr bool is_condition = At < Operation::conditions;

  template <std::size_t At, class T, class Operand>
  static constexpr bool needs_nothing =
      is_condition<At> ? std::is_same_v<T, bool>
                       : width_of<Operand> == 0 || std::is_floating_point_v<T>;

  /// The type in which whole registers give the right value, or void.
  static auto commonType() {
    using Result = std::remove_cvref_t<std::invoke_result_t<const Operation&, Value...>>;
    if constexpr (!Operation::packs ||
                  !((is_condition<Position> ? std::is_same_v<Value, bool> : Vectorisable<Value>) &&
                    ...)) {
      return std::type_identity<void>{};
    } else {
      using Promoted = decltype((+Value{} + ...));
      constexpr bool loses_sign = std::is_unsigned_v<Promoted> && (std::is_signed_v<Value> || ...);
      constexpr bool fits = std::is_same_v<Result, Promoted> || std::is_same_v<Result, bool>;
      return std::type_identity<
          std::conditional_t<FloatOrDouble<Result> && std::is_integral_v<Promoted>, Result,
                             std::conditional_t<fits && !loses_sign, Promoted, void>>>{};
    }
  }
  using Common = typename decltype(commonType())::type;

  template <std::size_t At, class Operand>
  AETHER_INLINE static auto convert(const Operand& operand) {
    return Cast<std::conditional_t<is_condition<At>, bool, Common>>{}(operand);
  }
};

/// A sample of integers as the type `To` of an operation's result, and any other as it is.
template <class To, class Value, class T>
AETHER_INLINE decltype(auto) promote_sample(const T& sample) {
  if constexpr (std::is_integral_v<Value> && !std::is_same_v<Value, To> && Vectorisable<To>) {
    return detail::map_components(Cast<To>{}, sample);
  } else {
    return sample;
  }
}

}  // namespace aether::detail
