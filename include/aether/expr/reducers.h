#pragma once

// How each reduction combines values. Each has
//   Partial<T>        what a short run of T is combined in
//   Total<T>          what partial results are combined in
//   Result<T>         what the caller gets
//   identity<V>(), operator()(a, b)

#include <aether/expr/operations.h>

namespace aether::detail {

struct SumReducer : Add {
  static constexpr bool needs_elements = false;

  template <class T>
  using Result = SumOf<T>;
  template <class T>
  using Partial = std::conditional_t<std::is_same_v<Computed<T>, float>, double,
                                     std::conditional_t<std::is_same_v<T, Kokkos::complex<float>>,
                                                        Kokkos::complex<double>, Result<T>>>;
  template <class T>
  using Total = std::conditional_t<std::is_integral_v<T>, Result<T>, Compensated<Partial<T>>>;

  template <class V>
  AETHER_INLINE static V identity() {
    return V(0);
  }
};

template <class Operation, class Fixed = void>
struct KeepsType : Operation {
  template <class T>
  using Result = std::conditional_t<std::is_void_v<Fixed>, Computed<T>, Fixed>;
  template <class T>
  using Partial = Result<T>;
  template <class T>
  using Total = Result<T>;
};

template <bool Smallest>
struct ExtremeReducer : KeepsType<std::conditional_t<Smallest, Call_min, Call_max>> {
  static constexpr bool needs_elements = true;

  template <class V>
  AETHER_INLINE static V identity() {
    return farthest<LaneOf<V>, Smallest>();
  }
};

template <bool All>
struct TruthReducer : KeepsType<Logical<All>, bool> {
  static constexpr bool needs_elements = false;

  template <class V>
  AETHER_INLINE static V identity() {
    return All;
  }
};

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
  if constexpr (std::is_same_v<Reducer, SumReducer>) {
    return sum_components<V>(as_wide, sample);
  } else {
    return fold_components([&](const V& a, const auto& b) { return Reducer{}(a, as_wide(b)); },
                           Reducer::template identity<V>(), sample);
  }
}

/// Converts a scalar, or each component of an Item.
template <class To, class From>
AETHER_INLINE auto widen_each(const From& value) {
  return map_components([](const auto& component) { return widen<To>(component); }, value);
}

}  // namespace aether::detail
