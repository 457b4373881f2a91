#pragma once

// pow, which multiplies where the exponent is small and whole. Each lane decides that by its own
// exponent, so its value does not depend on its neighbours.

#include <aether/simd/math.h>
#include <aether/simd/product.h>

namespace aether {
namespace detail {
inline namespace AETHER_DETAIL_BUILD {

/// Whether `y` is a whole number from -16 to 16.
template <class V>
AETHER_INLINE TruthOf<V> is_small_and_whole(const V& y) {
  using T = LaneOf<V>;
  constexpr T rounder = sizeof(T) == 4 ? 0x1.8p23 : 0x1.8p52;
  const TruthOf<V> small = detail::magnitude_bits(y) <= detail::bits_of(T{16});
  const V bounded = aether::select(small, y, V(T{0.5}));
  return detail::settled(detail::settled(bounded + rounder) - rounder) == bounded;
}

#if AETHER_DETAIL_VECTOR_BYTES > 0
struct WholePower {
  int exponent;

  template <class Truth, class X>
  AETHER_INLINE X series(Truth& fine, const X& x) const {
    return whole_power(fine, x, exponent);
  }
  template <class T>
  T rare(T x) const {
    return std::pow(x, detail::settled(static_cast<T>(exponent)));
  }
};
#endif

/// x^n for n from -16 to 16. Up to the fourth power, plain products are accurate enough.
template <class V>
AETHER_INLINE V multiplied_out(const V& x, int n) {
  if (n == 2 || n == 3 || n == 4) {
    const V square = detail::settled(x * x);
    return n == 2 ? square : detail::settled(square * (n == 3 ? x : square));
  }
  if (n == 0 || n == 1) return n == 0 ? V(1) : x;
#if AETHER_DETAIL_VECTOR_BYTES > 0
  return call_series(WholePower{n}, x);
#else
  return apply_function<Function_pow>(x, static_cast<LaneOf<V>>(n));
#endif
}

template <class T>
AETHER_INLINE T power_of_number(T x, T y) {
  if constexpr (FloatOrDouble<T>) {
    if (is_small_and_whole(y)) return multiplied_out(x, static_cast<int>(y));
  }
  return apply_function<Function_pow>(x, y);
}

#if AETHER_DETAIL_VECTOR_BYTES > 0
/// For Packs whose lanes may have whole exponents.
struct MixedPower {
  template <class Truth, class X>
  AETHER_INLINE static X series(Truth& fine, const X& x, const X& y) {
    fine = !is_small_and_whole(y.values);
    return series_pow(fine, x, y);
  }
  template <class T>
  static T rare(T x, T y) {
    return is_small_and_whole(y) ? power_of_number(x, y) : std::pow(x, y);
  }
};
#endif

template <class P, class Exponent>
AETHER_INLINE P power_of_pack(const P& x, const Exponent& y) {
#if AETHER_DETAIL_VECTOR_BYTES > 0
  if constexpr (AnyPack<Exponent>) {
    return call_series(MixedPower{}, x, y);
  } else {
    if (detail::bits_of(y) == detail::bits_of(Exponent{2})) return multiplied_out(x, 2);
    if (is_small_and_whole(y)) return multiplied_out(x, static_cast<int>(y));
    return call_series(Function_pow{}, x, P(y));
  }
#else
  return detail::each_lane([](auto a, auto b) { return power_of_number(a, b); }, x, y);
#endif
}

/// z^n by squaring.
template <class C>
KOKKOS_FUNCTION C multiplied_out_complex(C z, int n) {
  if (n < 0) z = C(1) / z;
  auto left = static_cast<unsigned>(n < 0 ? -n : n);
  for (; left % 2 == 0; left /= 2) z = times(z, z);
  C result = z;
  while ((left /= 2) > 0) {
    z = times(z, z);
    if (left % 2 == 1) result = times(result, z);
  }
  return result;
}

template <class C>
KOKKOS_FUNCTION C power_of_complex(const C& z, const C& w) {
  const auto finite = [](const C& x) {
    return aether::isfinite(x.real()) && aether::isfinite(x.imag());
  };
  if (finite(z) && finite(w) && z != C(0) && w.imag() == 0 && w.real() != 0 &&
      Kokkos::abs(w.real()) <= 1 << 30 && w.real() == Kokkos::trunc(w.real())) {
    const C product = multiplied_out_complex(z, static_cast<int>(w.real()));
    if (finite(product)) return product;
  }
  return complex_pow(z, w);
}

}  // namespace AETHER_DETAIL_BUILD
}  // namespace detail

inline namespace AETHER_DETAIL_BUILD {

/// a to the power b, for numbers or lane by lane. Among plain numbers an integer counts as a
/// double. On a CPU the error is [at most 4 ulp](arithmetic.md#functions), and a whole exponent
/// from -16 to 16 is multiplied out; a GPU does that from 0 to 4. So `pow(x, 2)` costs one product.
/// @return A number, or a Pack for Packs.
/// @needs If there are Packs among the operands, at least one of them is floating.
/// @use{simd::pow}
template <detail::Real A, detail::Real B>
AETHER_INLINE auto pow(const A& a, const B& b) {
  using V = detail::FloatingOf<A, B>;
  if constexpr (detail::AnyPack<V>) {
    using Exponent = std::conditional_t<detail::AnyPack<B>, V, detail::LaneOf<V>>;
    return detail::power_of_pack(detail::convert<V>(a), detail::convert<Exponent>(b));
  } else {
    return detail::power_of_number(detail::convert<V>(a), detail::convert<V>(b));
  }
}

/// The principal value of a to the power b, where either is a `Kokkos::complex`. A whole exponent
/// is multiplied out, and any other agrees with `std::pow`. It is 1 whenever b is 0.
/// @return A complex number.
/// @use{simd::pow}
template <detail::Number A, detail::Number B>
  requires(detail::is_complex<A> || detail::is_complex<B>)
KOKKOS_INLINE_FUNCTION auto pow(const A& a, const B& b) {
  using Result = decltype(Kokkos::pow(a, b));
  return detail::power_of_complex(Result(a), Result(b));
}

}  // namespace AETHER_DETAIL_BUILD
}  // namespace aether
