#pragma once

// The circular functions and their inverses.

#include <aether/simd/exact.h>

#if AETHER_DETAIL_VECTOR_BYTES > 0
namespace aether::detail {
inline namespace AETHER_DETAIL_BUILD {

/// An angle as n pi/2 + r, with |r| at most pi/4.
template <class X>
struct Angle {
  /// Holds n in its lowest bits.
  typename X::Bits quadrant;
  Twofold<X> sineOfRest;
  Twofold<X> cosineOfRest;

  /// Of the magnitude of `x`.
  AETHER_INLINE static Angle of(typename X::Truth& fine, X x) {
    // pi/2 in parts. All but the last have so few bits that their products with n are exact.
    constexpr double part[] = {X::single ? 0x1.92p0 : 0x1.921fb544p0,
                               X::single ? 0x1.fb4p-12 : 0x1.0b4611a6p-34,
                               X::single ? 0x1.4442d2p-24 : 0x1.3198a2e037073p-69};
    x = admit(fine, x.abs().below(X::single ? 0x1p12 : 0x1p20), x.abs());
    const X shifted = multiply_add(x, 0x1.45f306dc9c883p-1, X::rounder);
    const X n = shifted - X::rounder;
    const X first = multiply_add(n, -part[0], x);
    const X rough = multiply_add(n, -part[1], first);
    const X r = multiply_add(n, -part[2], rough);
    X low = multiply_add(n, -part[2], rough - r);
    // In floats, `rough` has no error.
    if constexpr (!X::single) low = low + multiply_add(n, -part[1], first - rough);
    // Close to a multiple of pi/2, r has lost too many of its bits.
    fine = fine && !(r.abs() < n * (X::single ? 0x1p-20 : 0x1p-60));
    const X z = r * r;
    const X half = -0.5 * z;
    const X one_less = 1 + half;
    return {shifted.bits(),
            {r, multiply_add(r * z, polynomial<SinTail>(z), low * one_less)},
            {one_less, multiply_add(z * z, polynomial<CosTail>(z),
                                    multiply_add(-r, low, half - (one_less - 1)))}};
  }

  AETHER_INLINE static typename X::Bits toSign(const typename X::Bits& lowest) {
    return lowest << (8 * sizeof(typename X::Lane) - 1);
  }
  AETHER_INLINE typename X::Truth even() const { return (quadrant & 1) == 0; }

  AETHER_INLINE X sine() const {
    return choose(even(), sineOfRest.rounded(), cosineOfRest.rounded())
        .flipped(toSign(quadrant >> 1));
  }
  AETHER_INLINE X cosine() const {
    return choose(even(), cosineOfRest.rounded(), sineOfRest.rounded())
        .flipped(toSign((quadrant + 1) >> 1));
  }
  AETHER_INLINE X tangent() const {
    const auto s = sineOfRest.normalised();
    const auto c = cosineOfRest.normalised();
    return (choose(even(), s, c) / choose(even(), c, s)).rounded().flipped(toSign(quadrant));
  }
};

template <class X>
AETHER_INLINE X series_sin(typename X::Truth& fine, X x) {
  return Angle<X>::of(fine, x).sine().flipped(x.sign());
}

template <class X>
AETHER_INLINE X series_cos(typename X::Truth& fine, X x) {
  return Angle<X>::of(fine, x).cosine();
}

template <class X>
AETHER_INLINE X series_tan(typename X::Truth& fine, X x) {
  return Angle<X>::of(fine, x).tangent().flipped(x.sign());
}

/// k pi/4 + factor rest, for a whole k from 0 to 4 and a factor that is a power of two.
template <class X>
AETHER_INLINE X eighth_turns(X k, X factor, const Twofold<X>& rest) {
  // The first part's product with k is exact.
  constexpr double high = X::single ? 0x1.921fbp-1 : 0x1.921fb54442d18p-1;
  constexpr double low = X::single ? 0x1.5110b4p-23 : 0x1.1a62633145c07p-55;
  return Twofold<X>::orderedSum(k * high, factor * rest.high)
      .plusSmall(multiply_add(factor, rest.low, k * low))
      .rounded();
}

/// asin(size) where `small`, and otherwise half of acos(size).
template <class X>
AETHER_INLINE Twofold<X> reduced_asin(const typename X::Truth& small, X size) {
  const X z = choose(small, size * size, multiply_add(size, -0.5, 0.5));
  const auto s = choose(small, Twofold<X>{size, 0}, Twofold<X>{z, 0}.root());
  return {s.high, multiply_add(s.high * z, polynomial<AsinTail>(z), s.low)};
}

template <class X>
AETHER_INLINE X series_asin(typename X::Truth& fine, X x) {
  const X size = admit(fine, x.abs().below(1), x.abs());
  const auto small = size < 0.5;
  return eighth_turns(choose(small, X(0), 2), choose(small, X(1), -2), reduced_asin(small, size))
      .flipped(x.sign());
}

template <class X>
AETHER_INLINE X series_acos(typename X::Truth& fine, X x) {
  const X size = admit(fine, x.abs().below(1), x.abs());
  const auto small = size < 0.5;
  return eighth_turns(choose(small, 2, only_if(x.below(0), X(4))),
                      choose(small, X(-1), 2).flipped(x.sign()), reduced_asin(small, size));
}

/// The angle of a point in the upper half plane, from the magnitudes of its coordinates.
template <class X>
AETHER_INLINE X upper_angle(X height, X distance, const typename X::Truth& left) {
  using Two = Twofold<X>;
  const auto steep = distance < height;
  const X shorter = choose(steep, distance, height);
  const X longer = choose(steep, height, distance);
  // Past pi/8, the angle is measured from the diagonal.
  const auto diagonal = longer * 0x1.a827999fcef32p-2 < shorter;
  const Two t = Two::orderedSum(-only_if(diagonal, longer), shorter) /
                Two::orderedSum(longer, only_if(diagonal, shorter));
  const X z = t.high * t.high;
  const Two rest{t.high,
                 multiply_add(z, multiply_add(t.high, polynomial<AtanTail>(z), -t.low), t.low)};
  const X k = choose(diagonal, 1, only_if(steep, X(2)));
  return eighth_turns(choose(left, 4 - k, k), choose(steep ^ left, X(-1), 1), rest);
}

template <class X>
AETHER_INLINE X series_atan(typename X::Truth& fine, X x) {
  const X size = admit(fine, x.abs().below(X::large), x.abs());
  return upper_angle(size, X(1), false).flipped(x.sign());
}

template <class X>
AETHER_INLINE X series_atan2(typename X::Truth& fine, X y, X x) {
  const X height =
      admit(fine, y.abs().within(1 / X::large, X::large) || y.abs().bits() == 0, y.abs());
  const X distance = admit(fine, x.abs().within(1 / X::large, X::large), x.abs(), 1);
  return upper_angle(height, distance, x.below(0)).flipped(y.sign());
}

}  // namespace AETHER_DETAIL_BUILD
}  // namespace aether::detail
#endif
