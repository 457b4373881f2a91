#pragma once

// The arithmetic that the math functions are written in. Every step is rounded as it is written,
// under any compiler option and at any width, so a function has one value for each argument.

#include <aether/simd/compare.h>
#include <aether/simd/polynomials.h>

#if AETHER_DETAIL_VECTOR_BYTES > 0
namespace aether::detail {
inline namespace AETHER_DETAIL_BUILD {

/// One register of floats or doubles.
template <class T, int Width>
struct Exact {
  using Lane = T;
  using Values = Pack<T, Width>;
  using Bits = Pack<std::make_unsigned_t<SignedOfSize<sizeof(T)>>, Width>;
  using Truth = Mask<T, Width>;
  static constexpr bool single = std::is_same_v<T, float>;
  /// Adding this rounds to an integer and leaves that integer in the lowest bits.
  static constexpr double rounder = single ? 0x1.8p23 : 0x1.8p52;
  /// The square of this, and of its reciprocal, is far from the ends of T's range.
  static constexpr double large = single ? 0x1p48 : 0x1p480;

  Values values;

  AETHER_INLINE Exact(const Values& pack) : values(detail::settled(pack)) {}
  AETHER_INLINE Exact(double constant) : values(constant) {}

  AETHER_INLINE Bits bits() const { return detail::recast<LaneOf<Bits>>(values); }
  AETHER_INLINE static Exact fromBits(const Bits& bits) { return detail::recast<T>(bits); }
  AETHER_INLINE Bits sign() const { return bits() & ~all_but_sign<T>; }
  AETHER_INLINE Exact flipped(const Bits& signs) const { return fromBits(bits() ^ signs); }
  AETHER_INLINE Exact abs() const { return fromBits(bits() & all_but_sign<T>); }
  AETHER_INLINE Exact root() const {
    return Values::fromNative(Instructions<T, Width>::sqrt(values.native()));
  }

  /// Safe for NaN. The bounds are not negative.
  AETHER_INLINE Truth below(double high) const { return order() < Exact(high).order(); }
  AETHER_INLINE Truth within(double low, double high) const {
    return order() > Exact(low).order() - 1 && below(high);
  }

  AETHER_INLINE Exact operator-() const { return flipped(~all_but_sign<T>); }
  AETHER_INLINE friend Exact operator+(Exact a, Exact b) { return a.values + b.values; }
  AETHER_INLINE friend Exact operator-(Exact a, Exact b) { return a.values - b.values; }
  AETHER_INLINE friend Exact operator*(Exact a, Exact b) { return a.values * b.values; }
  AETHER_INLINE friend Exact operator/(Exact a, Exact b) {
    return Values::fromNative(Instructions<T, Width>::divide(a.values.native(), b.values.native()));
  }
  AETHER_INLINE friend Truth operator<(Exact a, Exact b) { return a.values < b.values; }
  AETHER_INLINE friend Exact choose(const Truth& first, Exact a, Exact b) {
    return aether::select(first, a.values, b.values);
  }
  /// `first ? a : 0`
  AETHER_INLINE friend Exact only_if(const Truth& first, Exact a) {
    return fromBits(a.bits() & Bits::fromNative((typename Bits::native_type)first.native()));
  }

  /// a b + c, with one rounding if the CPU has such an instruction.
  AETHER_INLINE friend Exact multiply_add(Exact a, Exact b, Exact c) {
#if AETHER_DETAIL_FUSES
    return Values::fromNative(
        Instructions<T, Width>::fma(a.values.native(), b.values.native(), c.values.native()));
#else
    return a * b + c;
#endif
  }

  /// a b - c, without error where the two nearly cancel.
  AETHER_INLINE friend Exact excess(Exact a, Exact b, Exact c) {
#if AETHER_DETAIL_FUSES
    return Values::fromNative(
        Instructions<T, Width>::fma(a.values.native(), b.values.native(), -c.values.native()));
#else
    // Dekker's product: halves of the significands multiply without rounding.
    const Exact product = a * b;
    const Exact a1 = a.upperHalf();
    const Exact b1 = b.upperHalf();
    const Exact a2 = a - a1;
    const Exact b2 = b - b1;
    return (product - c) + (((a1 * b1 - product) + a1 * b2 + a2 * b1) + a2 * b2);
#endif
  }

 private:
  AETHER_INLINE BitsOf<Values> order() const { return BitsOf<Values>(bits()); }
  AETHER_INLINE Exact upperHalf() const {
    constexpr int dropped = single ? 12 : 27;
    return fromBits((bits() + (1 << (dropped - 1))) >> dropped << dropped);
  }
};

/// `x` where `covered`, and `harmless` in the other lanes, which are struck from `fine`.
template <class X>
AETHER_INLINE X admit(typename X::Truth& fine, const typename X::Truth& covered, X x,
                      double harmless = 0) {
  fine = fine && covered;
  return harmless == 0 ? only_if(covered, x) : choose(covered, x, harmless);
}

/// Terms First, First + Step and so on, by Horner's rule.
template <const auto& Coefficients, std::size_t First, std::size_t Step, class X>
AETHER_INLINE X horner(X x) {
  if constexpr (First + Step >= std::size(Coefficients)) {
    return Coefficients[First];
  } else {
    return multiply_add(horner<Coefficients, First + Step, Step>(x), x, Coefficients[First]);
  }
}

/// The even and the odd terms after the first are summed side by side.
template <const auto& Coefficients, class X>
AETHER_INLINE X evaluate(X x) {
  if constexpr (std::size(Coefficients) < 7) {
    return horner<Coefficients, 0, 1>(x);
  } else {
    const X square = x * x;
    const X rest =
        multiply_add(horner<Coefficients, 2, 2>(square), x, horner<Coefficients, 1, 2>(square));
    return multiply_add(rest, x, Coefficients[0]);
  }
}

template <class Fit, class X>
AETHER_INLINE X polynomial(X x) {
  if constexpr (X::single) {
    return evaluate<Fit::floats>(x);
  } else {
    return evaluate<Fit::doubles>(x);
  }
}

/// A number of about twice the precision, `high + low`.
template <class X>
struct Twofold {
  X high;
  X low;

  AETHER_INLINE X rounded() const { return high + low; }

  /// a + b, where a is zero or has no smaller exponent than b.
  AETHER_INLINE static Twofold orderedSum(X a, X b) {
    const X total = a + b;
    return {total, b - (total - a)};
  }
  AETHER_INLINE static Twofold sum(X a, X b) {
    const X total = a + b;
    const X from_b = total - a;
    return {total, (a - (total - from_b)) + (b - from_b)};
  }
  AETHER_INLINE static Twofold product(X a, X b) {
    const X nearest = a * b;
    return {nearest, excess(a, b, nearest)};
  }

  AETHER_INLINE Twofold plusSmall(X small) const { return {high, low + small}; }
  AETHER_INLINE Twofold normalised() const { return orderedSum(high, low); }

  AETHER_INLINE friend Twofold operator*(const Twofold& a, const Twofold& b) {
    const Twofold main = product(a.high, b.high);
    return {main.high, multiply_add(a.high, b.low, multiply_add(a.low, b.high, main.low))};
  }
  AETHER_INLINE friend Twofold operator/(const Twofold& a, const Twofold& b) {
    const X reciprocal = 1 / b.high;
    const X main = a.high * reciprocal;
    return {main, (a.low - multiply_add(main, b.low, excess(main, b.high, a.high))) * reciprocal};
  }
  AETHER_INLINE Twofold root() const {
    const X main = high.root();
    return {main, (low - excess(main, main, high)) / multiply_add(main, 2, 1 / X::large)};
  }
  AETHER_INLINE friend Twofold choose(const typename X::Truth& first, const Twofold& a,
                                      const Twofold& b) {
    return {choose(first, a.high, b.high), choose(first, a.low, b.low)};
  }
};

}  // namespace AETHER_DETAIL_BUILD
}  // namespace aether::detail
#endif
