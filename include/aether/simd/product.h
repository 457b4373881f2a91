#pragma once

// A compiler fuses a product with a sum only if no branch lies between them, so it may do so in one
// copy of a loop and not in another. Here the two always stand in one statement: they are fused
// wherever the flags allow that, as in plain code.

#include <aether/simd/compare.h>

namespace aether::detail {
inline namespace AETHER_DETAIL_BUILD {

template <class V>
inline constexpr bool may_fuse = AETHER_DETAIL_FUSES == 1 && FloatOrDouble<LaneOf<V>>;

/// A product of Packs that no sum can fuse with. Plain numbers are left to be vectorised.
template <class V>
AETHER_INLINE V rounded_product(const V& product) {
  if constexpr (AnyPack<V> && may_fuse<V>) {
    return detail::settled(product);
  } else {
    return product;
  }
}

/// a b. A vectoriser would fuse the parts of a complex product in a way of its own.
template <class A, class B>
AETHER_INLINE auto times(const A& a, const B& b) {
  if constexpr (AETHER_DETAIL_FUSES == 1 && is_complex<A> && std::is_same_v<A, B>) {
    return A(Kokkos::fma(a.real(), b.real(), -(a.imag() * b.imag())),
             Kokkos::fma(a.real(), b.imag(), a.imag() * b.real()));
  } else if constexpr (std::is_same_v<A, Half> || std::is_same_v<B, Half>) {
    return +a * +b;
  } else {
    return a * b;
  }
}

/// A term of a sum that has not been multiplied out.
template <class A, class B>
struct Product {
  A a;
  B b;
};

template <class A, class B>
AETHER_INLINE Product<A, B> product_of(const A& a, const B& b) {
  return {a, b};
}

template <class Term>
AETHER_INLINE Term term_value(const Term& term) {
  return term;
}
template <class A, class B>
AETHER_INLINE auto term_value(const Product<A, B>& term) {
  return times(term.a, term.b);
}

template <class Term>
using TermValue = decltype(term_value(std::declval<Term>()));

/// Whether a term is a Product that can be fused with a Sum.
template <class Term, class Sum>
concept FusesWith = !std::is_same_v<Term, TermValue<Term>> && may_fuse<TermValue<Term>> &&
                    std::is_same_v<decltype(std::declval<Sum>() + std::declval<TermValue<Term>>()),
                                   TermValue<Term>>;

/// `sum` plus a term, or minus it.
template <bool Subtracts = false, class Sum, class Term>
AETHER_INLINE auto with_term(const Sum& sum, const Term& term) {
  using V = TermValue<Term>;
  if constexpr (!FusesWith<Term, Sum>) {
    return Subtracts ? sum - term_value(term) : sum + term_value(term);
  } else if constexpr (AnyPack<V>) {
    auto a = V(+term.a).native();
    auto b = V(+term.b).native();
    auto c = V(+sum).native();
    return V::fromNative(Subtracts ? c - a * b : c + a * b);
  } else {
    return Subtracts ? sum - term.a * term.b : sum + term.a * term.b;
  }
}

/// The sum or the difference of two terms. Of two products, the first is fused.
template <bool Subtracts = false, class First, class Second>
AETHER_INLINE auto two_terms(const First& first, const Second& second) {
  using V = TermValue<First>;
  if constexpr (!FusesWith<First, TermValue<Second>> || !FusesWith<Second, V>) {
    return with_term<Subtracts>(term_value(first), second);
  } else if constexpr (AnyPack<V>) {
    V other = rounded_product(term_value(second));
    return with_term(Subtracts ? -other : other, first);
  } else {
    return Subtracts ? first.a * first.b - second.a * second.b
                     : first.a * first.b + second.a * second.b;
  }
}

}  // namespace AETHER_DETAIL_BUILD
}  // namespace aether::detail
