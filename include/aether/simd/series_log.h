#pragma once

// The logarithm, and what is built on it.

#include <aether/simd/series_exp.h>

#if AETHER_DETAIL_VECTOR_BYTES > 0
namespace aether::detail {
inline namespace AETHER_DETAIL_BUILD {

/// A positive normal number as `2^n (1 + f)`, with 1 + f between sqrt(1/2) and sqrt(2).
template <class X>
struct Logarithm {
  X n;
  X f;

  AETHER_INLINE static Logarithm of(X x) {
    using T = typename X::Lane;
    const auto one = X(1).bits();
    const auto biased = (x.bits() + (one - X(0x1.6a09e667f3bcdp-1).bits())) >> mantissa_bits<T>;
    return {X::fromBits(biased + X(X::rounder).bits()) - (X::rounder + exponent_bias<T>),
            X::fromBits(x.bits() + one - (biased << mantissa_bits<T>)) - 1};
  }
  AETHER_INLINE static Logarithm admitted(typename X::Truth& fine, X x) {
    using Limits = std::numeric_limits<typename X::Lane>;
    // Any bits give a finite n and f, so the other lanes need no harmless value.
    fine = fine && x.within(Limits::min(), Limits::max());
    return of(x);
  }

  /// f - log(1 + f). With s = f / (2 + f) the logarithm is 2 atanh(s), and 2 s is f - s f, which
  /// keeps the leading term free of the division's rounding.
  AETHER_INLINE X deficit() const {
    const X s = f / (2 + f);
    const X z = s * s;
    return s * multiply_add(-z, polynomial<AtanhTail>(z), f);
  }

  /// The natural logarithm, plus `small` if there is one.
  template <class... Small>
  AETHER_INLINE X natural(Small... small) const {
    return multiply_add(n, ln2_high<X>,
                        f - (multiply_add(n, -ln2_low<X>, deficit()) - ... - small));
  }

  /// The same as an exact part and a rest, which is under a hundredth of it.
  AETHER_INLINE Twofold<X> split() const {
    const X s = f / (2 + f);
    const X z = s * s;
    // What the division rounded away changes 2 atanh(s) by its residue over 1 + s.
    const X residue = -excess(s, f, multiply_add(s, -2, f));
    const auto linear = Twofold<X>::orderedSum(n * ln2_high<X>, s + s);
    const X slight = multiply_add(residue, (1 - s) + z, multiply_add(n, ln2_low<X>, linear.low));
    const X factor = multiply_add(z, polynomial<AtanhSecondTail>(z), 2.0 / 3);
    return {linear.high, multiply_add(s * z, factor, slight)};
  }
};

template <class X>
AETHER_INLINE X log_of(const Twofold<X>& x) {
  return Logarithm<X>::of(x.high).natural(x.low / x.high);
}

template <class X>
AETHER_INLINE X series_log(typename X::Truth& fine, X x) {
  return Logarithm<X>::admitted(fine, x).natural();
}

template <class X>
AETHER_INLINE X series_log2(typename X::Truth& fine, X x) {
  constexpr double high = 0x1.71547652b82fep0;
  constexpr double low = X::single ? 0x1.4ae0cp-26 : 0x1.777d0ffda0d24p-56;
  const auto parts = Logarithm<X>::admitted(fine, x);
  return parts.n + multiply_add(parts.f, high, multiply_add(parts.deficit(), -high, parts.f * low));
}

template <class X>
AETHER_INLINE X series_log10(typename X::Truth& fine, X x) {
  constexpr double high = 0x1.bcb7b1526e50ep-2;
  constexpr double low = X::single ? -0x1.5b235ep-27 : 0x1.95355baaafad3p-57;
  const auto parts = Logarithm<X>::admitted(fine, x);
  const auto main = Twofold<X>::product(parts.f, high);
  const X small = multiply_add(parts.n, log10_of_2_low<X>, multiply_add(parts.f, low, main.low));
  return Twofold<X>::orderedSum(parts.n * log10_of_2_high<X>, main.high)
      .plusSmall(multiply_add(parts.deficit(), -high, small))
      .rounded();
}

template <class X>
AETHER_INLINE X series_log1p(typename X::Truth& fine, X x) {
  x = admit(fine, x.abs().below(1) || x.within(0, X::large), x);
  return log_of(Twofold<X>::sum(1, x)).abs().flipped(x.sign());
}

/// log(x + sqrt(x^2 + offset))
template <class X>
AETHER_INLINE X log_of_sum_with_root(X x, double offset) {
  using Two = Twofold<X>;
  const Two square = Two::product(x, x);
  const Two sum =
      (offset > 0 ? Two::sum(square.high, offset) : Two::orderedSum(square.high, offset))
          .plusSmall(square.low);
  const X root = sum.rounded().root();
  const Two total = offset > 0 ? Two::orderedSum(root, x) : Two::orderedSum(x, root);
  // The errors of the root and of the total, relative to the total.
  const X twice = multiply_add(root, 2, 1 / X::large);
  const X lost = multiply_add(twice, total.low, sum.low - excess(root, root, sum.high));
  return Logarithm<X>::of(total.high).natural(lost / (twice * total.high));
}

template <class X>
AETHER_INLINE X series_asinh(typename X::Truth& fine, X x) {
  return log_of_sum_with_root(admit(fine, x.abs().below(X::large), x.abs()), 1).flipped(x.sign());
}

template <class X>
AETHER_INLINE X series_acosh(typename X::Truth& fine, X x) {
  return log_of_sum_with_root(admit(fine, x.within(1, X::large), x, 1), -1);
}

template <class X>
AETHER_INLINE X series_atanh(typename X::Truth& fine, X x) {
  const X size = admit(fine, x.abs().below(1), x.abs());
  const auto ratio = Twofold<X>::orderedSum(1, size) / Twofold<X>::orderedSum(1, -size);
  return (0.5 * log_of(ratio.normalised())).flipped(x.sign());
}

template <class X>
AETHER_INLINE X series_pow(typename X::Truth& fine, X x, X y) {
  const auto logarithm = Logarithm<X>::admitted(fine, x).split();
  y = admit(fine, y.abs().below(X::large), y);
  const auto product = Twofold<X>::product(y, logarithm.high);
  const X rest = multiply_add(y, logarithm.low, product.low);
  // The rest's rounding errors become the result's, so it must stay small.
  const auto covered = product.high.abs().below(exp_limit<X> - 1) && rest.abs().below(0.25);
  return Exponential<X>::of(admit(fine, covered, product.high), only_if(covered, rest)).value();
}

}  // namespace AETHER_DETAIL_BUILD
}  // namespace aether::detail
#endif
