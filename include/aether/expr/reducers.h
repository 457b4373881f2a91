#pragma once

// The types in which the reductions of expressions work.

#include <aether/exec/safe_reducers.h>
#include <aether/expr/operations.h>
#include <aether/simd/whole_sums.h>

namespace aether::detail {

template <Fold How>
struct ElementReducer : Folding<How> {
  static constexpr bool needs_elements = How == Fold::min || How == Fold::max;

  /// What the caller gets for elements of type T.
  template <class T>
  using Result = std::conditional_t<needs_elements, Computed<T>, bool>;
  /// What a short run of them is combined in.
  template <class T>
  using Partial = Result<T>;
  /// What those are combined in.
  template <class T>
  using Total = Result<T>;
};

template <>
struct ElementReducer<Fold::sum> : Folding<Fold::sum> {
  static constexpr bool needs_elements = false;

  template <class T>
  using Result = SumOf<T>;
  template <class T>
  using Partial =
      std::conditional_t<std::is_integral_v<T> && sizeof(T) == 8, HalvedSum, InDouble<Result<T>>>;
  template <class T>
  using Total = std::conditional_t<std::is_integral_v<T>, WholeSum, Compensated<Partial<T>>>;
};
using SumReducer = ElementReducer<Fold::sum>;

/// `value` as the type in which a reducer combines it.
template <class To, class From>
AETHER_INLINE To widen(const From& value) {
  if constexpr (std::is_same_v<To, bool> && !std::is_same_v<From, bool>) {
    return value != From(0);
  } else if constexpr (AnyPack<To> && AnyMask<From>) {
    return Cast<LaneOf<To>>{}(value);
  } else {
    return static_cast<To>(value);
  }
}

/// The components of a sample, combined as V.
template <class Reducer, class V, class T>
AETHER_INLINE V reduce_components(const T& sample) {
  const auto as_wide = [](const auto& component) { return widen<V>(component); };
  if constexpr (std::is_same_v<Reducer, SumReducer> && !std::is_same_v<V, HalvedSum>) {
    return sum_components<V>(as_wide, sample);
  } else {
    const auto joined = [&](V total, const auto& component) {
      Reducer::join(total, as_wide(component));
      return total;
    };
    return fold_components(joined, identity_of<Reducer, V>(), sample);
  }
}

/// Converts a scalar, or each component of an Item.
template <class To, class From>
AETHER_INLINE auto widen_each(const From& value) {
  return map_components([](const auto& component) { return widen<To>(component); }, value);
}

}  // namespace aether::detail
