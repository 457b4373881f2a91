#pragma once

// The vocabulary of expressions. Each name is lazy for Arrays, views and Expressions, and computes
// at once for Items and `view[i]`.

#include <aether/expr/apply.h>

namespace aether {
namespace detail {

template <class T>
concept ScalarBatch = Batch<T> && rank_of<T> == 1;

}  // namespace detail

/// Each element negated. An Array, a view or an Expression gives an Expression; an Item or
/// `view[i]` computes at once.
/// @return An Expression of Arrays or views; of Items or `view[i]`, the value at once.
/// @use{expr::arithmetic}
AETHER_DETAIL_DEFINE_UNARY(operator-, Negate)

/// Whether each element is false or zero. An Array, a view or an Expression gives an Expression; an
/// Item or `view[i]` computes at once.
/// @return An Expression of Arrays or views; of Items or `view[i]`, the value at once.
/// @use{expr::comparison}
AETHER_DETAIL_DEFINE_UNARY(operator!, Not)

/// Each element with its bits inverted. An Array, a view or an Expression gives an Expression; an
/// Item or `view[i]` computes at once.
/// @return An Expression of Arrays or views; of Items or `view[i]`, the value at once.
/// @needs Integers; truth values take `!`.
/// @use{expr::integers}
AETHER_DETAIL_DEFINE_UNARY(operator~, BitNot)

/// The sum, difference or product, element by element. It is an Expression if an operand is an
/// Array, a view or an Expression; Items and `view[i]` compute at once. A number
/// [takes the floating precision](arithmetic.md#types) of the other operand.
/// @return An Expression of Arrays or views; of Items or `view[i]`, the value at once.
/// @needs [Shapes that fit](expressions.md): a number goes to everything, an Item to
/// every sample and a per-sample scalar to every component; others are equal.
/// @use{expr::arithmetic}
AETHER_DETAIL_DEFINE_BINARY(operator+, Add)
AETHER_DETAIL_DEFINE_BINARY(operator-, Subtract)
AETHER_DETAIL_DEFINE_BINARY(operator*, Multiply)

/// The quotient, element by element; integers round towards zero, and give 0 for a divisor of 0. It
/// is an Expression if an operand is an Array, a view or an Expression; Items and `view[i]` compute
/// at once.
/// @return An Expression of Arrays or views; of Items or `view[i]`, the value at once.
/// @needs [Shapes that fit](expressions.md).
/// @use{expr::arithmetic}
AETHER_DETAIL_DEFINE_BINARY(operator/, Divide)

/// The remainder, element by element, with the sign of the dividend; 0 for a divisor of 0. It is an
/// Expression if an operand is an Array, a view or an Expression; Items and `view[i]` compute at
/// once.
/// @return An Expression of Arrays or views; of Items or `view[i]`, the value at once.
/// @needs Integers, and [shapes that fit](expressions.md).
/// @use{expr::integers}
AETHER_DETAIL_DEFINE_BINARY(operator%, Remainder)

/// Bitwise and, or, or exclusive or, element by element. Two truth values give a truth value. It is
/// an Expression if an operand is an Array, a view or an Expression; Items and `view[i]` compute at
/// once.
/// @return An Expression of Arrays or views; of Items or `view[i]`, the value at once.
/// @needs Integers or truth values, and [shapes that fit](expressions.md).
/// @use{expr::integers}
AETHER_DETAIL_DEFINE_BINARY(operator&, BitAnd)
AETHER_DETAIL_DEFINE_BINARY(operator|, BitOr)
AETHER_DETAIL_DEFINE_BINARY(operator^, BitXor)

/// Shifts each element of a by b bits. As in NumPy, a count that is negative or too large shifts
/// every bit out. It is an Expression if an operand is an Array, a view or an Expression; Items and
/// `view[i]` compute at once.
/// @return An Expression of Arrays or views; of Items or `view[i]`, the value at once.
/// @needs Integers, and [shapes that fit](expressions.md).
/// @use{expr::integers}
AETHER_DETAIL_DEFINE_BINARY(operator<<, ShiftLeft)
AETHER_DETAIL_DEFINE_BINARY(operator>>, ShiftRight)

/// Compares element by element, and gives a truth value for each; `all` or `any` reduces them.
/// Signed and unsigned integers compare by value. It is an Expression if an operand is an Array, a
/// view or an Expression; Items and `view[i]` compute at once.
/// @return An Expression of Arrays or views; of Items or `view[i]`, the value at once.
/// @needs [Shapes that fit](expressions.md).
/// @use{expr::comparison}
AETHER_DETAIL_DEFINE_BINARY(operator==, Equal)
AETHER_DETAIL_DEFINE_BINARY(operator!=, NotEqual)
AETHER_DETAIL_DEFINE_BINARY(operator<, Less)
AETHER_DETAIL_DEFINE_BINARY(operator<=, LessEqual)
AETHER_DETAIL_DEFINE_BINARY(operator>, Greater)
AETHER_DETAIL_DEFINE_BINARY(operator>=, GreaterEqual)

/// Logical and, or logical or, element by element. Both sides are always computed. It is an
/// Expression if an operand is an Array, a view or an Expression; Items and `view[i]` compute at
/// once.
/// @return An Expression of Arrays or views; of Items or `view[i]`, the value at once.
/// @needs [Shapes that fit](expressions.md).
/// @use{expr::comparison}
AETHER_DETAIL_DEFINE_BINARY(operator&&, Logical<true>)
AETHER_DETAIL_DEFINE_BINARY(operator||, Logical<false>)

#define AETHER_UNARY_FUNCTION(name) AETHER_DETAIL_DEFINE_UNARY(name, Call_##name)

/// The function of this name in `<cmath>`, of each element; `real`, `imag` and `conj` are as in
/// `<complex>`, `sign` is as in NumPy, and `rsqrt(x)` is `1 / sqrt(x)`. Each element gets the type
/// and [the accuracy](arithmetic.md#functions) that a plain number does. An Array, a view or an
/// Expression gives an Expression; an Item or `view[i]` computes at once.
/// @return An Expression of Arrays or views; of Items or `view[i]`, the value at once.
/// @use{expr::exp}
AETHER_DETAIL_FOR_EACH_UNARY_FUNCTION(AETHER_UNARY_FUNCTION)
#undef AETHER_UNARY_FUNCTION

#define AETHER_BINARY_FUNCTION(name) AETHER_DETAIL_DEFINE_BINARY(name, Call_##name)

/// The function of this name in `<cmath>`, element by element; `min` and `max` are the smaller and
/// the larger of two, and NaN if either is. It is an Expression if an operand is an Array, a view
/// or an Expression; Items and `view[i]` compute at once.
/// @return An Expression of Arrays or views; of Items or `view[i]`, the value at once.
/// @needs [Shapes that fit](expressions.md).
/// @use{expr::pow}
AETHER_DETAIL_FOR_EACH_BINARY_FUNCTION(AETHER_BINARY_FUNCTION)
#undef AETHER_BINARY_FUNCTION

/// `a * b + c` with one rounding, element by element. It is an Expression if an operand is an
/// Array, a view or an Expression; Items and `view[i]` compute at once.
/// @return An Expression of Arrays or views; of Items or `view[i]`, the value at once.
/// @needs [Shapes that fit](expressions.md).
/// @use{expr::fma}
AETHER_DETAIL_DEFINE_TERNARY(fma, Call_fma)

/// The sine and the cosine of each element, as a `std::pair` of two Expressions.
/// @return A `std::pair`.
/// @use{expr::sincos}
template <detail::Batch A>
auto sincos(const A& a) {
  return std::pair(aether::sin(a), aether::cos(a));
}

/// The sine and the cosine of each component of one sample, as a `Kokkos::pair` of two Items.
/// @return A `Kokkos::pair`.
/// @use{expr::sincos}
template <detail::Sample A>
AETHER_INLINE auto sincos(const A& a) {
  using Values = decltype(aether::sin(a));
  return Kokkos::pair<Values, Values>(aether::sin(a), aether::cos(a));
}

// Argument-dependent lookup also finds Kokkos's min, max and clamp, whose operands have one type.
// These are as specialised, and more constrained.

/// As the element-wise `min`, for Arrays, views or Expressions of one type. A call chooses it over
/// `std::min` and `Kokkos::min`.
/// @return An Expression.
/// @needs Equal shapes.
/// @use{expr::using}
template <detail::Batch A>
auto min(const A& a, const A& b) {
  return detail::apply_lazily("min", detail::Call_min{}, a, b);
}

/// As the element-wise `max`, for Arrays, views or Expressions of one type. A call chooses it over
/// `std::max` and `Kokkos::max`.
/// @return An Expression.
/// @needs Equal shapes.
/// @use{expr::using}
template <detail::Batch A>
auto max(const A& a, const A& b) {
  return detail::apply_lazily("max", detail::Call_max{}, a, b);
}

/// As the element-wise `clamp`, for Arrays, views or Expressions of one type. A call chooses it
/// over `std::clamp` and `Kokkos::clamp`.
/// @return An Expression.
/// @needs Equal shapes.
/// @use{expr::using}
template <detail::Batch A>
auto clamp(const A& a, const A& low, const A& high) {
  return detail::apply_lazily("clamp", detail::Clamp{}, a, low, high);
}

/// As the element-wise `min`, for Items or `view[i]` of one type. A call chooses it over `std::min`
/// and `Kokkos::min`.
/// @return An Item.
/// @use{expr::using}
template <detail::Sample A>
AETHER_INLINE auto min(const A& a, const A& b) {
  return detail::apply_now(detail::Call_min{}, a, b);
}

/// As the element-wise `max`, for Items or `view[i]` of one type. A call chooses it over `std::max`
/// and `Kokkos::max`.
/// @return An Item.
/// @use{expr::using}
template <detail::Sample A>
AETHER_INLINE auto max(const A& a, const A& b) {
  return detail::apply_now(detail::Call_max{}, a, b);
}

/// As the element-wise `clamp`, for Items or `view[i]` of one type. A call chooses it over
/// `std::clamp` and `Kokkos::clamp`.
/// @return An Item.
/// @use{expr::using}
template <detail::Sample A>
AETHER_INLINE auto clamp(const A& a, const A& low, const A& high) {
  return detail::apply_now(detail::Clamp{}, a, low, high);
}

/// Each element of a, limited to the range from b to c, as `min(max(a, b), c)`. It is NaN where any
/// of the three is. It is an Expression if an operand is an Array, a view or an Expression; Items
/// and `view[i]` compute at once.
/// @return An Expression of Arrays or views; of Items or `view[i]`, the value at once.
/// @needs [Shapes that fit](expressions.md).
/// @use{expr::clamp}
AETHER_DETAIL_DEFINE_TERNARY(clamp, Clamp)

/// Each element of a, moved by whole periods into the range from b up to, but never including, c.
/// It is an Expression if an operand is an Array, a view or an Expression; Items and `view[i]`
/// compute at once.
/// @return An Expression of Arrays or views; of Items or `view[i]`, the value at once.
/// @needs [Shapes that fit](expressions.md), and b below c.
/// @use{simd::wrap}
AETHER_DETAIL_DEFINE_TERNARY(wrap, Wrap)

/// Element by element, b where the condition a is true, and c elsewhere. Both b and c are computed.
/// It is an Expression if an operand is an Array, a view or an Expression; Items and `view[i]`
/// compute at once.
/// @return An Expression of Arrays or views; of Items or `view[i]`, the value at once.
/// @needs The condition holds truth values, and the [shapes fit](expressions.md).
/// @use{where}
AETHER_DETAIL_DEFINE_TERNARY(where, Where)

/// As `select`, so that a formula with `where` also serves numbers and Packs.
/// @return A number, or a Pack for Packs.
/// @needs The condition is a bool or a Mask.
/// @use{where}
template <detail::Scalar Condition, detail::Scalar A, detail::Scalar B>
AETHER_INLINE auto where(const Condition& condition, const A& a, const B& b) {
  return aether::select(condition, a, b);
}

/// As `where`, for Items and `view[i]`, so that one function template serves numbers, Packs and
/// samples.
/// @return An Item.
/// @needs The condition is a bool or a Mask, or a sample of those, and the
/// [shapes fit](expressions.md).
/// @use{expr::select}
template <class Condition, class A, class B>
  requires detail::SampleOperands<Condition, A, B> &&
           (!std::same_as<Condition, bool> || !requires(const A& a, const B& b) { true ? a : b; })
AETHER_INLINE auto select(const Condition& condition, const A& a, const B& b) {
  return detail::apply_now(detail::Where{}, condition, a, b);
}

/// An Expression of each element converted to `To`. Floating values need it to go into integers,
/// and round towards zero. An integer takes its nearest limit for a value beyond it, and 0 for NaN.
/// @return An Expression.
/// @use{cast}
template <class To, detail::Batch A>
auto cast(const A& a) {
  return detail::apply_lazily("cast", detail::Saturate<To>{}, a);
}

/// A number, each lane of a Pack or a Mask, or each component of one sample, converted to `To` in
/// the same way. Lanes of `bool` are a Mask.
/// @return A number, a Pack or an Item.
/// @use{cast}
template <class To, class A>
  requires(detail::Sample<A> || detail::Scalar<A>)
AETHER_INLINE auto cast(const A& a) {
  return detail::apply_now(detail::Saturate<To>{}, a);
}

/// An Expression of `function(a, b, ...)` for each element. The function always receives plain
/// numbers, never Packs. It is copied, and runs where the expression does, so write it as a
/// `KOKKOS_LAMBDA`.
/// @return An Expression.
/// @needs [Shapes that fit](expressions.md).
/// @use{map}
template <class Function, class... A>
  requires detail::BatchOperands<A...>
auto map(const Function& function, const A&... operands) {
  return detail::make_node("map", detail::Map<Function>{{}, function},
                           detail::as_operand(operands)...);
}

/// `function(a, b, ...)` at once, for each component of Items or `view[i]`, or for numbers. Of
/// Packs, the function receives one lane at a time.
/// @return A number, a Pack or an Item.
/// @needs [Shapes that fit](expressions.md).
/// @use{map}
template <class Function, class... A>
  requires((detail::Sample<A> || detail::Scalar<A>) && ...)
AETHER_INLINE auto map(const Function& function, const A&... operands) {
  return detail::map_components(detail::Map<Function>{{}, function},
                                detail::plain(detail::adapt<void>(operands))...);
}

/// Within each sample, the sum of `a(k) * b(k)`; for matrices it is `matmul`. As in NumPy, it does
/// not conjugate. Integers add up in 64 bits. The inner product of two whole Arrays is `sum(a *
/// b)`. It is an Expression if an operand is an Array, a view or an Expression; Items and `view[i]`
/// compute at once.
/// @return An Expression of Arrays or views; of Items or `view[i]`, the value at once.
/// @needs The samples are vectors or matrices, and a's last extent is b's first. The operands that
/// are not Items have equally many samples.
/// @use{dot}
AETHER_DETAIL_DEFINE_BINARY(dot, Matmul)

/// The Euclidean norm of each sample, which for a matrix is the Frobenius norm. It is right
/// whenever it fits the type, even if the squares do not. Integers give a double. An Array, a view
/// or an Expression gives an Expression; an Item or `view[i]` computes at once.
/// @return An Expression of Arrays or views; of Items or `view[i]`, the value at once.
/// @use{norm}
AETHER_DETAIL_DEFINE_UNARY(norm, Norm)

/// The cross product of each pair of samples. It is an Expression if an operand is an Array, a view
/// or an Expression; Items and `view[i]` compute at once.
/// @return An Expression of Arrays or views; of Items or `view[i]`, the value at once.
/// @needs The samples are 3-vectors. The operands that are not Items have equally many samples.
/// @use{cross}
AETHER_DETAIL_DEFINE_BINARY(cross, Cross)

/// Within each sample, the matrix of `a(r) * b(c)`. It is an Expression if an operand is an Array,
/// a view or an Expression; Items and `view[i]` compute at once.
/// @return An Expression of Arrays or views; of Items or `view[i]`, the value at once.
/// @needs The samples are vectors. The operands that are not Items have equally many samples.
/// @use{outer}
AETHER_DETAIL_DEFINE_BINARY(outer, Outer)

/// The matrix product of each pair of samples. As in NumPy, a vector counts as a row on the left
/// and as a column on the right. It is an Expression if an operand is an Array, a view or an
/// Expression; Items and `view[i]` compute at once.
/// @return An Expression of Arrays or views; of Items or `view[i]`, the value at once.
/// @needs The samples are vectors or matrices, and a's last extent is b's first. The operands that
/// are not Items have equally many samples.
/// @use{matmul}
AETHER_DETAIL_DEFINE_BINARY(matmul, Matmul)

/// Each sample with its rows and columns exchanged, and not conjugated. An Array, a view or an
/// Expression gives an Expression; an Item or `view[i]` computes at once.
/// @return An Expression of Arrays or views; of Items or `view[i]`, the value at once.
/// @needs The samples are matrices.
/// @use{transpose}
AETHER_DETAIL_DEFINE_UNARY(transpose, Transpose)

/// The sum of the diagonal of each sample. An Array, a view or an Expression gives an Expression;
/// an Item or `view[i]` computes at once.
/// @return An Expression of Arrays or views; of Items or `view[i]`, the value at once.
/// @needs The samples are square matrices.
/// @use{transpose}
AETHER_DETAIL_DEFINE_UNARY(trace, Trace)

/// Within each sample, the sum over k and l of `a(..., k, l) * b(k, l)`. It is an Expression if an
/// operand is an Array, a view or an Expression; Items and `view[i]` compute at once.
/// @return An Expression of Arrays or views; of Items or `view[i]`, the value at once.
/// @needs The samples of a have two or four axes, and those of b are matrices with a's last two
/// extents. The operands that are not Items have equally many samples.
/// @use{double_dot}
AETHER_DETAIL_DEFINE_BINARY(double_dot, DoubleDot)

/// Does not compile: samples that are scalars have no `dot`. The inner product of two such Arrays
/// is `sum(a * b)`.
/// @use{dot}
template <class A, class B>
  requires detail::BatchOperands<A, B> && detail::ScalarBatch<A> && detail::ScalarBatch<B>
typename A::value_type dot(const A&, const B&) {
  static_assert(std::is_void_v<A>,
                "aether::dot works within each sample; for Arrays of scalars write sum(a * b)");
  return {};
}

}  // namespace aether
