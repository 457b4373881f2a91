#pragma once

// The exponential function, and what is built on it.

#include <aether/simd/exact.h>

#if AETHER_DETAIL_VECTOR_BYTES > 0
namespace aether::detail {
inline namespace AETHER_DETAIL_BUILD {

// ln 2 in two parts. The first has so few bits that its product with an exponent is exact.
template <class X>
inline constexpr double ln2_high = X::single ? 0x1.62ep-1 : 0x1.62e42feep-1;
template <class X>
inline constexpr double ln2_low = X::single ? 0x1.0bfbe8p-15 : 0x1.a39ef35793c76p-33;

// log10(2), split in the same way.
template <class X>
inline constexpr double log10_of_2_high = X::single ? 0x1.344p-2 : 0x1.3441350ap-2;
template <class X>
inline constexpr double log10_of_2_low = X::single ? 0x1.3509f8p-18 : -0x1.0c0219dc1da99p-39;

/// Below this, exp(x) and exp(-x) are normal numbers.
template <class X>
inline constexpr double exp_limit = X::single ? 86 : 707;

/// `x` times two to the power that `shifted` holds beside X::rounder. Both are normal numbers.
template <class X>
AETHER_INLINE X scaled(X x, X shifted) {
  return X::fromBits((shifted.bits() << mantissa_bits<typename X::Lane>)+x.bits());
}

/// exp(r) - 1 - r + correction, for |r| up to ln(2) / 2.
template <class X>
AETHER_INLINE X exp_tail(X r, X correction) {
  return multiply_add(r * r, polynomial<ExpTail>(r), correction);
}

/// exp(x) as `scaled(1 + head + tail, shifted)`, where `head` has no error.
template <class X>
struct Exponential {
  X shifted;
  X head;
  X tail;

  /// Of x, plus `small` if there is one.
  template <class... Small>
  AETHER_INLINE static Exponential of(X x, Small... small) {
    const X shifted = multiply_add((x + ... + small), 0x1.71547652b82fep0, X::rounder);
    const X n = shifted - X::rounder;
    const X head = multiply_add(n, -ln2_high<X>, x);
    const X correction = ((n * -ln2_low<X>)+... + small);
    return {shifted, head, exp_tail(head + correction, correction)};
  }

  AETHER_INLINE X value() const { return scaled(1 + (head + tail), shifted); }
  AETHER_INLINE Twofold<X> minusOne() const {
    const X scale = scaled(X(1), shifted);
    // The first sum is ordered, since a scale of 1 makes its first term zero.
    const auto main = Twofold<X>::orderedSum(scale - 1, scale * head);
    return {main.high, multiply_add(scale, tail, main.low)};
  }
};

template <class X>
AETHER_INLINE X series_exp(typename X::Truth& fine, X x) {
  return Exponential<X>::of(admit(fine, x.abs().below(exp_limit<X>), x)).value();
}

template <class X>
AETHER_INLINE X series_exp2(typename X::Truth& fine, X x) {
  x = admit(fine, x.abs().below(exponent_bias<typename X::Lane> - 2), x);
  const X shifted = x + X::rounder;
  const X fraction = x - (shifted - X::rounder);
  const X tail = exp_tail(fraction * 0x1.62e42fefa39efp-1, fraction * ln2_low<X>);
  return scaled(1 + multiply_add(fraction, ln2_high<X>, tail), shifted);
}

/// With one rounding at the end, so that a power of ten which T holds comes out exactly.
template <class X>
AETHER_INLINE X series_exp10(typename X::Truth& fine, X x) {
  constexpr double ln10_high = X::single ? 0x1.26bb1cp1 : 0x1.26bb1bbb55516p1;
  constexpr double ln10_low = X::single ? -0x1.12aabap-25 : -0x1.f48ad494ea3e9p-53;
  x = admit(fine, x.abs().below(exp_limit<X> / ln10_high), x);
  const X shifted = multiply_add(x, 0x1.a934f0979a371p1, X::rounder);
  const X n = shifted - X::rounder;
  const X fraction = multiply_add(n, -log10_of_2_high<X>, x);
  const X correction = multiply_add(fraction, ln10_low, n * (-log10_of_2_low<X> * ln10_high));
  const X tail = exp_tail(multiply_add(fraction, ln10_high, correction), correction);
  const X main = multiply_add(fraction, ln10_high, 1);
  return scaled(main + (excess(fraction, ln10_high, main - 1) + tail), shifted);
}

template <class X>
AETHER_INLINE X series_expm1(typename X::Truth& fine, X x) {
  x = admit(fine, x.abs().below(exp_limit<X>), x);
  return Exponential<X>::of(x).minusOne().rounded().abs().flipped(x.sign());
}

/// (t + t / (t + 1)) / 2 with t = exp(x) - 1.
template <class X>
AETHER_INLINE X series_sinh(typename X::Truth& fine, X x) {
  const X size = admit(fine, x.abs().below(exp_limit<X>), x.abs());
  const auto t = Exponential<X>::of(size).minusOne().normalised();
  const auto ratio = t / Twofold<X>::sum(t.high, 1).plusSmall(t.low);
  const auto twice = Twofold<X>::orderedSum(t.high, ratio.high).plusSmall(t.low + ratio.low);
  return (0.5 * twice.rounded()).flipped(x.sign());
}

template <class X>
AETHER_INLINE X series_cosh(typename X::Truth& fine, X x) {
  const X e = Exponential<X>::of(admit(fine, x.abs().below(exp_limit<X> - 1), x.abs())).value();
  return multiply_add(e, 0.5, 0.5 / e);
}

/// t / (t + 2) with t = exp(2 x) - 1.
template <class X>
AETHER_INLINE X series_tanh(typename X::Truth& fine, X x) {
  fine = !aether::isnan(x.values);
  const X size = choose(x.abs().below(20), x.abs(), 20);
  const auto t = Exponential<X>::of(size + size).minusOne().normalised();
  return (t / Twofold<X>::sum(t.high, 2).plusSmall(t.low)).rounded().flipped(x.sign());
}

/// For |x| up to 1.
template <class X>
AETHER_INLINE X small_erf(X x) {
  return multiply_add(x, polynomial<ErfTail>(x * x), x);
}

/// For x from 1/2 until the result is no normal number.
template <class X>
AETHER_INLINE X large_erfc(X x) {
  const auto square = Twofold<X>::product(-x, x);
  const X gaussian = Exponential<X>::of(square.high, square.low).value();
  const auto factor =
      Twofold<X>{1, polynomial<ErfcTail>((x - 3) / (x + 3))} / Twofold<X>::orderedSum(x + x, 1);
  return multiply_add(gaussian, factor.high, gaussian * factor.low);
}

template <class X>
AETHER_INLINE X series_erf(typename X::Truth& fine, X x) {
  const auto small = x.abs().below(1);
  const X near_zero = small_erf(only_if(small, x));
  if (aether::all(small)) return near_zero;
  fine = !aether::isnan(x.values);
  const X size = choose(x.abs().within(1, 6), x.abs(), 6);
  return choose(small, near_zero, (1 - large_erfc(size)).flipped(x.sign()));
}

template <class X>
AETHER_INLINE X series_erfc(typename X::Truth& fine, X x) {
  constexpr double limit = X::single ? 9 : 26;
  const auto small = x.abs().below(0.5);
  const X near_zero = 1 - small_erf(only_if(small, x));
  if (aether::all(small)) return near_zero;
  fine = x.below(limit) && !aether::isnan(x.values);
  const X right = large_erfc(choose(x.abs().within(0.5, limit), x.abs(), limit));
  return choose(small, near_zero, choose(x.below(0), 2 - right, right));
}

}  // namespace AETHER_DETAIL_BUILD
}  // namespace aether::detail
#endif
