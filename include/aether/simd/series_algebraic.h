#pragma once

// Roots, whole powers, rounding and remainders.

#include <aether/simd/exact.h>

#if AETHER_DETAIL_VECTOR_BYTES > 0
namespace aether::detail {
inline namespace AETHER_DETAIL_BUILD {

template <class X>
AETHER_INLINE X series_sqrt(typename X::Truth&, X x) {
  return x.root();
}

template <class X>
AETHER_INLINE X series_rsqrt(typename X::Truth&, X x) {
  return 1 / x.root();
}

template <class X>
AETHER_INLINE X series_abs(typename X::Truth&, X x) {
  return x.abs();
}

template <class X>
AETHER_INLINE X series_copysign(typename X::Truth&, X x, X y) {
  return x.abs().flipped(y.sign());
}

template <class X>
AETHER_INLINE X series_fma(typename X::Truth& fine, X a, X b, X c) {
  fine = AETHER_DETAIL_FUSES == 1;
  return AETHER_DETAIL_FUSES == 1 ? multiply_add(a, b, c) : c;
}

/// Newton's method for m, where |x| = 8^third m.
template <class X>
AETHER_INLINE X series_cbrt(typename X::Truth& fine, X x) {
  using T = typename X::Lane;
  using Limits = std::numeric_limits<T>;
  const X size = admit(fine, x.abs().within(Limits::min(), Limits::max()), x.abs(), 1);
  const X exponent = X::fromBits((size.bits() >> mantissa_bits<T>)+X(X::rounder).bits()) -
                     (X::rounder + exponent_bias<T>);
  const auto third = multiply_add(exponent, 1.0 / 3, X::rounder).bits() << mantissa_bits<T>;
  const X m = X::fromBits(size.bits() - third - third - third);
  X root = polynomial<RoughCbrt>(m);
  if constexpr (!X::single) root = multiply_add(m / (root * root) - root, 1.0 / 3, root);
  const auto square = Twofold<X>::product(root, root);
  root = root - multiply_add(square.low, root, excess(square.high, root, m)) / (3 * square.high);
  return X::fromBits(root.bits() + third).flipped(x.sign());
}

template <class X>
AETHER_INLINE X series_hypot(typename X::Truth& fine, X x, X y) {
  const auto covered = x.abs().below(X::large) && y.abs().below(X::large);
  x = admit(fine, covered, x);
  y = only_if(covered, y);
  const X square = multiply_add(x, x, y * y);
  fine = fine && (X(1 / X::large / X::large) < square || (x.abs().bits() | y.abs().bits()) == 0);
  return square.root();
}

/// x^n for n from -16 to 16 except 0, multiplied out in twice the precision.
template <class X>
AETHER_INLINE X whole_power(typename X::Truth& fine, X x, int n) {
  int rest = n < 0 ? -n : n;
  const auto bound = power_of_two<double>((X::single ? 96 : 960) / rest);
  Twofold<X> square{admit(fine, x.abs().within(1 / bound, bound), x, 1), 0};
  for (; rest % 2 == 0; rest /= 2) square = square * square;
  Twofold<X> power = square;
  while ((rest /= 2) > 0) {
    square = square * square;
    if (rest % 2 == 1) power = power * square;
  }
  return (n < 0 ? Twofold<X>{1, 0} / power : power).rounded();
}

/// From this on, every number is whole.
template <class X>
inline constexpr double all_whole = X::rounder / 1.5;

/// The whole part of a magnitude below that.
template <class X>
AETHER_INLINE X whole_part(X size) {
  const X nearest = (size + all_whole<X>)-all_whole<X>;
  return nearest - only_if(size < nearest, X(1));
}

/// x without its fraction, and one further from zero where `away(fraction)`.
template <class X, class Away>
AETHER_INLINE X to_whole(X x, const Away& away) {
  const auto has_fraction = x.abs().below(all_whole<X>);
  const X size = only_if(has_fraction, x.abs());
  const X whole = whole_part(size);
  return choose(has_fraction, (whole + only_if(away(size - whole), X(1))).flipped(x.sign()), x);
}

template <class X>
AETHER_INLINE X series_trunc(typename X::Truth&, X x) {
  return to_whole(x, [](X) { return typename X::Truth(false); });
}

template <class X>
AETHER_INLINE X series_floor(typename X::Truth&, X x) {
  return to_whole(x, [&](X fraction) { return 0 < fraction && x.below(0); });
}

template <class X>
AETHER_INLINE X series_ceil(typename X::Truth&, X x) {
  return to_whole(x, [&](X fraction) { return 0 < fraction && !x.below(0); });
}

template <class X>
AETHER_INLINE X series_round(typename X::Truth&, X x) {
  return to_whole(x, [](X fraction) { return !(fraction < 0.5); });
}

template <class X>
AETHER_INLINE X series_rint(typename X::Truth&, X x) {
  const auto has_fraction = x.abs().below(all_whole<X>);
  const X nearest = (only_if(has_fraction, x.abs()) + all_whole<X>)-all_whole<X>;
  return choose(has_fraction, nearest.flipped(x.sign()), x);
}

template <class X>
AETHER_INLINE X series_fmod(typename X::Truth& fine, X x, X y) {
  const X divisor = admit(fine, y.abs().within(1 / X::large, X::large), y.abs(), 1);
  X size = admit(fine, x.abs().below(X::large), x.abs());
  size = admit(fine, size < divisor * (all_whole<X> / 2), size);
  // The rounded quotient may be one too large.
  const X over = excess(whole_part(size / divisor), divisor, size);
  return (only_if(0 < over, divisor) - over).flipped(x.sign());
}

/// What is left of two periods tells an even multiple from an odd one. No difference rounds.
template <class X>
AETHER_INLINE X series_remainder(typename X::Truth& fine, X x, X y) {
  const X period = admit(fine, y.abs().within(1 / X::large, X::large), y.abs(), 1);
  X rest = series_fmod(fine, x.abs(), period + period);
  const auto beyond_half = period < rest + rest;
  rest = rest - only_if(beyond_half, period);
  return (rest - only_if(beyond_half && !(rest + rest < period), period)).flipped(x.sign());
}

}  // namespace AETHER_DETAIL_BUILD
}  // namespace aether::detail
#endif
