#pragma once

// The vocabulary of expressions. Each name is lazy for Arrays, views and Expressions, and computes
// at once for Items and `view[i]`.

#include <aether/expr/apply.h>

namespace aether {

AETHER_DETAIL_DEFINE_UNARY(operator-, Negate)
AETHER_DETAIL_DEFINE_UNARY(operator!, Not)
AETHER_DETAIL_DEFINE_BINARY(operator+, Add)
AETHER_DETAIL_DEFINE_BINARY(operator-, Subtract)
AETHER_DETAIL_DEFINE_BINARY(operator*, Multiply)
AETHER_DETAIL_DEFINE_BINARY(operator/, Divide)
AETHER_DETAIL_DEFINE_BINARY(operator%, Remainder)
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

}  // namespace aether
