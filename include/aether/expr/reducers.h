#pragma once

// How each reduction combines values. Each has
//   Partial<T>        what a short run of T is combined in
//   Total<T>          what partial results are combined in
//   Result<T>         what the caller gets
//   identity<V>(), operator()(a, b)

#include <aether/expr/operations.h>

namespace aether::detail {

/// A sum that keeps its rounding errors apart (Knuth's two-sum), so that they do not pile up.
template <class T>
struct Compensated {
  T sum{};
  T error{};

  Compensated() = default;
  AETHER_INLINE Compensated(const T& value) : sum(value) {}

  AETHER_INLINE friend Compensated operator+(const Compensated& a, const Compensated& b) {
    Compensated result(a.sum + b.sum);
    const T from_b = result.sum - a.sum;
    result.error = a.error + b.error + ((a.sum - (result.sum - from_b)) + (b.sum - from_b));
    return result;
  }

  AETHER_INLINE T value() const {
    // With an infinite sum, the error is NaN.
    const auto corrected = [](auto x, auto e) { return aether::isfinite(x) ? x + e : x; };
    if constexpr (is_complex<T>) {
      return {corrected(sum.real(), error.real()), corrected(sum.imag(), error.imag())};
    } else {
      return corrected(sum, error);
    }
  }
};

struct SumReducer : Add {
  static constexpr bool needs_elements = false;

  template <class T>
  using Result =
      std::conditional_t<!std::is_integral_v<T>, T,
                         std::conditional_t<std::is_signed_v<T> || std::is_same_v<T, bool>,
                                            std::int64_t, std::uint64_t>>;
  template <class T>
  using Partial = std::conditional_t<std::is_same_v<T, float>, double,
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
  using Result = std::conditional_t<std::is_void_v<Fixed>, T, Fixed>;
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
    constexpr LaneOf<V> value = farthest<LaneOf<V>, Smallest>;
    return value;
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
  } else {
    return static_cast<To>(value);
  }
}

/// Converts a scalar, or each component of an Item.
template <class To, class From>
AETHER_INLINE auto widen_each(const From& value) {
  return map_components([](const auto& component) { return widen<To>(component); }, value);
}

}  // namespace aether::detail
