#pragma once

// The vocabulary of expressions. Each name is lazy for Arrays, views and Expressions, and computes
// at once for Items and `view[i]`.

#include <aether/expr/apply.h>

namespace aether {
namespace detail {

/// Whether C++ would make `Bound` unsigned to combine it with the elements of A.
template <class A, class Bound>
concept SignedBound = Batch<A> && std::signed_integral<Bound> &&
                      std::unsigned_integral<decltype(typename A::value_type{} + Bound{})>;

template <class Bound>
auto unsigned_bound(const char* function, Bound bound) {
  if (bound < 0) {
    refuse(function, {"unsigned elements cannot hold the bound ", bound, "; use aether::cast"});
  }
  return static_cast<std::make_unsigned_t<Bound>>(bound);
}

template <class T>
concept ScalarBatch = Batch<T> && decltype(std::declval<T>().extents())::rank() == 1;

}  // namespace detail

AETHER_DETAIL_DEFINE_UNARY(operator-, Negate)
AETHER_DETAIL_DEFINE_UNARY(operator!, Not)
AETHER_DETAIL_DEFINE_UNARY(operator~, BitNot)
AETHER_DETAIL_DEFINE_BINARY(operator+, Add)
AETHER_DETAIL_DEFINE_BINARY(operator-, Subtract)
AETHER_DETAIL_DEFINE_BINARY(operator*, Multiply)
AETHER_DETAIL_DEFINE_BINARY(operator/, Divide)
AETHER_DETAIL_DEFINE_BINARY(operator%, Remainder)
AETHER_DETAIL_DEFINE_BINARY(operator&, BitAnd)
AETHER_DETAIL_DEFINE_BINARY(operator|, BitOr)
AETHER_DETAIL_DEFINE_BINARY(operator^, BitXor)
AETHER_DETAIL_DEFINE_BINARY(operator<<, ShiftLeft)
AETHER_DETAIL_DEFINE_BINARY(operator>>, ShiftRight)
AETHER_DETAIL_DEFINE_BINARY(operator==, Equal)
AETHER_DETAIL_DEFINE_BINARY(operator!=, NotEqual)
AETHER_DETAIL_DEFINE_BINARY(operator<, Less)
AETHER_DETAIL_DEFINE_BINARY(operator<=, LessEqual)
AETHER_DETAIL_DEFINE_BINARY(operator>, Greater)
AETHER_DETAIL_DEFINE_BINARY(operator>=, GreaterEqual)
AETHER_DETAIL_DEFINE_BINARY(operator&&, Logical<true>)
AETHER_DETAIL_DEFINE_BINARY(operator||, Logical<false>)

#define AETHER_UNARY_FUNCTION(name) AETHER_DETAIL_DEFINE_UNARY(name, Call_##name)
AETHER_DETAIL_FOR_EACH_UNARY_FUNCTION(AETHER_UNARY_FUNCTION)
#undef AETHER_UNARY_FUNCTION

#define AETHER_BINARY_FUNCTION(name) AETHER_DETAIL_DEFINE_BINARY(name, Call_##name)
AETHER_DETAIL_FOR_EACH_BINARY_FUNCTION(AETHER_BINARY_FUNCTION)
#undef AETHER_BINARY_FUNCTION

/// `fma(a, b, c)` is a b + c with one rounding.
AETHER_DETAIL_DEFINE_TERNARY(fma, Call_fma)

/// The sine and the cosine, for `auto [s, c] = sincos(x)`.
template <detail::Batch A>
auto sincos(const A& a) {
  return std::pair(aether::sin(a), aether::cos(a));
}
template <detail::Sample A>
AETHER_INLINE auto sincos(const A& a) {
  using Values = decltype(aether::sin(a));
  return Kokkos::pair<Values, Values>(aether::sin(a), aether::cos(a));
}

/// The minimum of unsigned elements and a signed number stays unsigned, so a negative one is
/// refused.
template <class A, class B>
  requires detail::BatchOperands<A, B> && detail::SignedBound<A, B>
auto min(const A& a, const B& b) {
  return aether::min(a, detail::unsigned_bound("min", b));
}
template <class A, class B>
  requires detail::BatchOperands<A, B> && detail::SignedBound<B, A>
auto min(const A& a, const B& b) {
  return aether::min(b, a);
}
template <class A, class B, class C>
  requires detail::BatchOperands<A, B, C> && detail::SignedBound<A, C>
auto clamp(const A& a, const B& b, const C& c) {
  return detail::apply_lazily("clamp", detail::Clamp{}, a, b, detail::unsigned_bound("clamp", c));
}

// Argument-dependent lookup also finds Kokkos's min, max and clamp, whose operands have one type.
// These are as specialised, and more constrained.
template <detail::Batch A>
auto min(const A& a, const A& b) {
  return detail::apply_lazily("min", detail::Call_min{}, a, b);
}
template <detail::Batch A>
auto max(const A& a, const A& b) {
  return detail::apply_lazily("max", detail::Call_max{}, a, b);
}
template <detail::Batch A>
auto clamp(const A& a, const A& low, const A& high) {
  return detail::apply_lazily("clamp", detail::Clamp{}, a, low, high);
}
template <detail::Sample A>
AETHER_INLINE auto min(const A& a, const A& b) {
  return detail::apply_now(detail::Call_min{}, a, b);
}
template <detail::Sample A>
AETHER_INLINE auto max(const A& a, const A& b) {
  return detail::apply_now(detail::Call_max{}, a, b);
}
template <detail::Sample A>
AETHER_INLINE auto clamp(const A& a, const A& low, const A& high) {
  return detail::apply_now(detail::Clamp{}, a, low, high);
}

/// `clamp(x, low, high)`
AETHER_DETAIL_DEFINE_TERNARY(clamp, Clamp)
/// `where(condition, a, b)`. Both a and b are computed.
AETHER_DETAIL_DEFINE_TERNARY(where, Where)

template <detail::Scalar Condition, detail::Scalar A, detail::Scalar B>
AETHER_INLINE auto where(const Condition& condition, const A& a, const B& b) {
  return aether::select(condition, a, b);
}

/// `where` for samples. The condition is a bool or a Mask, or a sample of those.
template <class Condition, class A, class B>
  requires detail::SampleOperands<Condition, A, B> &&
           (!std::same_as<Condition, bool> || !requires(const A& a, const B& b) { true ? a : b; })
AETHER_INLINE auto select(const Condition& condition, const A& a, const B& b) {
  return detail::apply_now(detail::Where{}, condition, a, b);
}

/// Each element converted as by static_cast.
template <class To, detail::Batch A>
auto cast(const A& a) {
  return detail::apply_lazily("cast", detail::Cast<To>{}, a);
}
template <class To, class A>
  requires(detail::Sample<A> || detail::Scalar<A>)
AETHER_INLINE auto cast(const A& a) {
  return detail::apply_now(detail::Cast<To>{}, a);
}

/// `function(a, b, ...)` for each element. It always receives plain numbers, never Packs.
template <class Function, class... A>
  requires detail::BatchOperands<A...>
auto map(const Function& function, const A&... operands) {
  return detail::make_node("map", detail::Map<Function>{{}, function},
                           detail::as_operand(operands)...);
}
template <class Function, class... A>
  requires((detail::Sample<A> || detail::Scalar<A>) && ...)
AETHER_INLINE auto map(const Function& function, const A&... operands) {
  return detail::map_components(detail::Map<Function>{{}, function},
                                detail::plain(detail::adapt<void>(operands))...);
}

/// For each sample. As in NumPy, dot does not conjugate, and norm is Euclidean or Frobenius.
AETHER_DETAIL_DEFINE_BINARY(dot, Matmul)
AETHER_DETAIL_DEFINE_UNARY(norm, Norm)
AETHER_DETAIL_DEFINE_BINARY(cross, Cross)
AETHER_DETAIL_DEFINE_BINARY(outer, Outer)
AETHER_DETAIL_DEFINE_BINARY(matmul, Matmul)
AETHER_DETAIL_DEFINE_UNARY(transpose, Transpose)
AETHER_DETAIL_DEFINE_UNARY(trace, Trace)
/// The sum over k and l of `a(..., k, l) * b(k, l)`, where a has two or four axes.
AETHER_DETAIL_DEFINE_BINARY(double_dot, DoubleDot)

template <class A, class B>
  requires detail::BatchOperands<A, B> && detail::ScalarBatch<A> && detail::ScalarBatch<B>
typename A::value_type dot(const A&, const B&) {
  static_assert(std::is_void_v<A>,
                "aether::dot works within each sample; for Arrays of scalars write sum(a * b)");
  return {};
}

}  // namespace aether
