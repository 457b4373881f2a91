#pragma once

// The two factors of a normal number. Random's values are fixed for good, so on a CPU they have
// series of their own, which no tuning of the math functions touches, and which fuse no product.

#include <aether/simd/math.h>

namespace aether::detail {
inline namespace AETHER_DETAIL_BUILD {

/// The sum of `Series::term(k) x^(k - First)` for k from First to End - 1.
template <class Series, int First, int End, class X>
AETHER_INLINE X unfused_series(const X& x) {
  constexpr double term = Series::term(First);
  if constexpr (First + 1 == End) {
    return term;
  } else {
    return unfused_series<Series, First + 1, End>(x) * x + term;
  }
}

/// sqrt(-2 log(u)), for a normal number u that is at most 1.
struct Radius {
  static constexpr bool exact = false;
  /// Of 4 atanh(s) / s in s^2.
  static constexpr double term(int k) { return 4.0 / (2 * k + 1); }

  template <class Truth, class X>
  AETHER_INLINE static X series(Truth&, const X& u) {
    using T = typename X::Lane;
    constexpr int places = mantissa_bits<T>;
    // u is m 2^-halvings, with m from sqrt(1/2) to sqrt(2).
    const auto halvings = (X(1.4142135623730951).bits() - u.bits()) >> places;
    const X m = X::fromBits(u.bits() + (halvings << places));
    const X count = X::fromBits(X(X::rounder).bits() + halvings) - X::rounder;
    const X s = (1 - m) / (1 + m);
    constexpr int terms = X::single ? 5 : 11;
    return (count * 1.3862943611198906 + s * unfused_series<Radius, 0, terms>(s * s)).root();
  }

  template <class T>
  AETHER_INLINE static T rare(T u) {
    return Kokkos::sqrt(-2 * Kokkos::log(u));
  }
};

/// cos(2 pi t), for t from 0 to 1.
struct CosineOfTurns {
  static constexpr bool exact = false;
  static constexpr double turn = 6.283185307179586;
  /// Of sin(x) / x in x^2.
  static constexpr double term(int k) { return k == 0 ? 1 : -term(k - 1) / (2 * k * (2 * k + 1)); }

  template <class Truth, class X>
  AETHER_INLINE static X series(Truth&, const X& t) {
    const X x = ((t - 0.5).abs() - 0.25) * turn;
    constexpr int terms = X::single ? 7 : 11;
    return x * unfused_series<CosineOfTurns, 0, terms>(x * x);
  }

  template <class T>
  AETHER_INLINE static T rare(T t) {
    return Kokkos::sin((Kokkos::abs(t - T{0.5}) - T{0.25}) * static_cast<T>(turn));
  }
};

}  // namespace AETHER_DETAIL_BUILD
}  // namespace aether::detail
