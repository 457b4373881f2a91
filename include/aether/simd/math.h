#pragma once

// The math functions. A plain number and a lane of a Pack get the same value: on a CPU both run the
// same series, and a GPU build calls Kokkos for both.

#include <aether/simd/complex.h>
#include <aether/simd/series.h>

#include <tuple>

// These apply `X` to the name of each function that has one real argument. The C library rounds the
// first kind correctly, so plain numbers need no series for them.
// clang-format off
#define AETHER_DETAIL_FOR_EACH_EXACT_FUNCTION(X) X(sqrt) X(floor) X(ceil) X(trunc) X(round) X(rint)
#define AETHER_DETAIL_FOR_EACH_SERIES_FUNCTION(X) \
  X(exp) X(exp2) X(exp10) X(expm1) X(log) X(log2) X(log10) X(log1p) X(sin) X(cos) X(tan) X(asin) \
  X(acos) X(atan) X(sinh) X(cosh) X(tanh) X(asinh) X(acosh) X(atanh) X(cbrt) X(rsqrt) X(erf) X(erfc)
// clang-format on

namespace aether {
namespace detail {
inline namespace AETHER_DETAIL_BUILD {

/// The C library's functions.
namespace standard {
using namespace Kokkos;

template <class T>
AETHER_INLINE T rsqrt(T x) {
  return 1 / Kokkos::sqrt(x);
}

template <class T>
AETHER_INLINE T exp10(T x) {
  return Kokkos::pow(settled(T{10}), x);  // Fast math would multiply x by a logarithm.
}

/// Kokkos 4 has none. Halfway cases are those that `round` moves by a half.
template <class T>
AETHER_INLINE T rint(T x) {
  const T away = Kokkos::round(x);
  const bool halfway = aether::isfinite(x) && Kokkos::abs(away - x) == T{0.5};
  return halfway ? 2 * Kokkos::round(x / 2) : away;
}

#if AETHER_DETAIL_VECTOR_BYTES > 0 && !AETHER_DETAIL_FUSES
/// Through a pointer, since Clang's fast math would round twice on a CPU without the instruction.
template <class T>
T fma(T a, T b, T c) {
  const std::tuple<float (*)(float, float, float), double (*)(double, double, double),
                   long double (*)(long double, long double, long double)>
      functions{::fmaf, ::fma, ::fmal};
  const volatile auto function = std::get<T (*)(T, T, T)>(functions);
  return function(a, b, c);
}
#endif
}  // namespace standard

#if AETHER_DETAIL_VECTOR_BYTES > 0
#define AETHER_SERIES(name)                                      \
  template <class Truth, class... X>                             \
  AETHER_INLINE static auto series(Truth& fine, const X&... x) { \
    return series_##name(fine, x...);                            \
  }
#else
#define AETHER_SERIES(name)
#endif
#define AETHER_FUNCTION(name, is_exact)      \
  struct Function_##name {                   \
    static constexpr bool exact = is_exact;  \
    AETHER_SERIES(name)                      \
    template <class... T>                    \
    AETHER_INLINE static auto rare(T... x) { \
      return standard::name(x...);           \
    }                                        \
  };
#define AETHER_EXACT_FUNCTION(name) AETHER_FUNCTION(name, true)
#define AETHER_SERIES_FUNCTION(name) AETHER_FUNCTION(name, false)
AETHER_DETAIL_FOR_EACH_EXACT_FUNCTION(AETHER_EXACT_FUNCTION)
AETHER_DETAIL_FOR_EACH_SERIES_FUNCTION(AETHER_SERIES_FUNCTION)
AETHER_EXACT_FUNCTION(abs)
AETHER_EXACT_FUNCTION(copysign)
AETHER_EXACT_FUNCTION(fmod)
AETHER_EXACT_FUNCTION(remainder)
AETHER_EXACT_FUNCTION(fma)
AETHER_SERIES_FUNCTION(atan2)
AETHER_SERIES_FUNCTION(hypot)
AETHER_SERIES_FUNCTION(pow)
#undef AETHER_SERIES_FUNCTION
#undef AETHER_EXACT_FUNCTION
#undef AETHER_FUNCTION
#undef AETHER_SERIES

template <class T>
using Floating = std::conditional_t<std::is_integral_v<T>, double, Computed<T>>;

template <class First, class... Rest>
auto floating_type_of() {
  if constexpr (AnyPack<First> || (AnyPack<Rest> || ...)) {
    using Common = decltype((detail::computed(std::declval<First>()) + ... +
                             detail::computed(std::declval<Rest>())));
    static_assert(std::is_floating_point_v<LaneOf<Common>>,
                  "aether: a math function needs a floating Pack; use aether::cast");
    return std::type_identity<Common>{};
  } else {
    return std::common_type<Floating<First>, Floating<Rest>...>{};
  }
}

/// What a function of these operands gives. Among plain numbers an integer counts as a double.
template <class... Operand>
using FloatingOf = typename decltype(floating_type_of<Operand...>())::type;

template <class V, class T>
AETHER_INLINE V convert(const T& operand) {
  return static_cast<V>(detail::computed(operand));
}

template <class Function, class... Operand>
AETHER_INLINE auto apply_function(const Operand&... operands) {
  using V = FloatingOf<Operand...>;
#if AETHER_DETAIL_VECTOR_BYTES > 0
  if constexpr (AnyPack<V>) {
    return apply_series(Function{}, convert<V>(operands)...);
  } else if constexpr (FloatOrDouble<V> && !Function::exact) {
    return call_series(Function{}, convert<V>(operands)...);
  } else {
    return Function::rare(convert<V>(operands)...);
  }
#else
  return detail::each_lane([](auto... x) { return Function::rare(x...); }, convert<V>(operands)...);
#endif
}

struct Quotient {
  template <class Truth, class X>
  AETHER_INLINE static X series(Truth&, const X& a, const X& b) {
    return a / b;
  }
  template <class T>
  static T rare(T a, T b) {
    return a / b;
  }
};

/// a / b, correctly rounded even where a compiler may multiply by a reciprocal or its estimate.
template <class V>
AETHER_INLINE V quotient(const V& a, const V& b) {
#ifdef __INTEL_LLVM_COMPILER
#pragma clang fp reciprocal(off)
#endif
#if AETHER_DETAIL_VECTOR_BYTES > 0
  if constexpr (AnyPack<V>) return apply_series(Quotient{}, a, b);
  if constexpr (FloatOrDouble<V>) return apply_series(Quotient{}, Pack<V, 1>(a), Pack<V, 1>(b))[0];
#endif
  return a / b;
}

}  // namespace AETHER_DETAIL_BUILD

template <class T>
concept FloatingOperand = RealNumber<T> || (AnyPack<T> && std::is_floating_point_v<LaneOf<T>>);

}  // namespace detail

inline namespace AETHER_DETAIL_BUILD {

#define AETHER_UNARY_FUNCTION(name)                            \
  template <detail::FloatingOperand T>                         \
  KOKKOS_INLINE_FUNCTION auto name(const T& x) {               \
    return detail::apply_function<detail::Function_##name>(x); \
  }

/// The function of this name in `<cmath>`, of a number or of each lane of a floating Pack. An
/// integer counts as a double. On a CPU the result is correctly rounded.
/// @return A number, or a Pack for Packs.
/// @use{simd::sqrt}
AETHER_DETAIL_FOR_EACH_EXACT_FUNCTION(AETHER_UNARY_FUNCTION)

/// The function of this name in `<cmath>`, of a number or of each lane of a floating Pack;
/// `rsqrt(x)` is `1 / sqrt(x)`, and `exp10(x)` is `pow(10, x)`. An integer counts as a double. On a
/// CPU the error is [at most 4 ulp](arithmetic.md#functions).
/// @return A number, or a Pack for Packs.
/// @use{simd::exp}
AETHER_DETAIL_FOR_EACH_SERIES_FUNCTION(AETHER_UNARY_FUNCTION)
#undef AETHER_UNARY_FUNCTION

#define AETHER_BINARY_FUNCTION(name)                              \
  template <detail::Real A, detail::Real B>                       \
  KOKKOS_INLINE_FUNCTION auto name(const A& a, const B& b) {      \
    return detail::apply_function<detail::Function_##name>(a, b); \
  }

/// The angle of the point with y = a and x = b, from -pi to pi, for numbers or lane by lane. Among
/// plain numbers an integer counts as a double. On a CPU the error is
/// [at most 4 ulp](arithmetic.md#functions).
/// @return A number, or a Pack for Packs.
/// @needs If there are Packs among the operands, at least one of them is floating.
/// @use{simd::atan2}
AETHER_BINARY_FUNCTION(atan2)

/// `sqrt(a * a + b * b)` without overflow in the squares, for numbers or lane by lane. Among plain
/// numbers an integer counts as a double. On a CPU the error is
/// [at most 4 ulp](arithmetic.md#functions).
/// @return A number, or a Pack for Packs.
/// @needs If there are Packs among the operands, at least one of them is floating.
/// @use{simd::atan2}
AETHER_BINARY_FUNCTION(hypot)

/// The exact remainder of `a / b`, with the sign of a, for numbers or lane by lane. Among plain
/// numbers an integer counts as a double.
/// @return A number, or a Pack for Packs.
/// @needs If there are Packs among the operands, at least one of them is floating.
/// @use{simd::fmod}
AETHER_BINARY_FUNCTION(fmod)

/// The exact difference between a and the nearest multiple of b, the even one if two are, for
/// numbers or lane by lane. Among plain numbers an integer counts as a double.
/// @return A number, or a Pack for Packs.
/// @needs If there are Packs among the operands, at least one of them is floating.
/// @use{simd::wrap}
AETHER_BINARY_FUNCTION(remainder)

/// The magnitude of a with the sign of b, for numbers or lane by lane. Among plain numbers an
/// integer counts as a double.
/// @return A number, or a Pack for Packs.
/// @needs If there are Packs among the operands, at least one of them is floating.
/// @use{simd::fmod}
AETHER_BINARY_FUNCTION(copysign)
#undef AETHER_BINARY_FUNCTION

/// `a * b + c` with one rounding, for numbers or lane by lane. Among plain numbers an integer
/// counts as a double.
/// @return A number, or a Pack for Packs.
/// @needs If there are Packs among the operands, at least one of them is floating.
/// @use{simd::fma}
template <detail::Real A, detail::Real B, detail::Real C>
AETHER_INLINE auto fma(const A& a, const B& b, const C& c) {
  return detail::apply_function<detail::Function_fma>(a, b, c);
}

/// The sine and the cosine of a number or a floating Pack, as a `Kokkos::pair`. On a CPU the two
/// share most of their work.
/// @return A `Kokkos::pair`.
/// @use{simd::sincos}
template <detail::FloatingOperand T>
KOKKOS_INLINE_FUNCTION auto sincos(const T& x) {
  using V = detail::FloatingOf<T>;
  // Inlined side by side, the two share all but their last steps.
  return Kokkos::pair<V, V>(detail::apply_function<detail::Function_sin>(x),
                            detail::apply_function<detail::Function_cos>(x));
}

/// The magnitude of a number or of each lane. An integer stays an integer, and a complex number
/// gives its modulus.
/// @return A number, or a Pack for Packs.
/// @use{simd::abs}
template <class T>
  requires(detail::Number<T> || detail::AnyPack<T>)
AETHER_INLINE auto abs(const T& x) {
  using Lane = detail::LaneOf<T>;
  if constexpr (detail::is_complex<T>) {
    return Kokkos::abs(x);
  } else if constexpr (std::is_unsigned_v<Lane>) {
    return +x;
  } else if constexpr (std::is_integral_v<Lane>) {
    return aether::select(x < 0, -x, +x);
  } else {
    return detail::apply_function<detail::Function_abs>(x);
  }
}

}  // namespace AETHER_DETAIL_BUILD

/// The real part of a complex number; a real number or a Pack keeps its value.
/// @return A number, or a Pack for Packs.
/// @use{simd::real}
template <class T>
  requires(detail::Number<T> || detail::AnyPack<T>)
AETHER_INLINE auto real(const T& x) {
  if constexpr (detail::is_complex<T>) {
    return x.real();
  } else {
    return +x;
  }
}

/// The imaginary part of a complex number, and zero for a real number or a Pack.
/// @return A number, or a Pack for Packs.
/// @use{simd::real}
template <class T>
  requires(detail::Number<T> || detail::AnyPack<T>)
AETHER_INLINE auto imag([[maybe_unused]] const T& x) {
  if constexpr (detail::is_complex<T>) {
    return x.imag();
  } else {
    return decltype(+x)(0);
  }
}

/// The conjugate of a complex number; a real number or a Pack keeps its value.
/// @return A number, or a Pack for Packs.
/// @use{simd::real}
template <class T>
  requires(detail::Number<T> || detail::AnyPack<T>)
AETHER_INLINE auto conj(const T& x) {
  if constexpr (detail::is_complex<T>) {
    return Kokkos::conj(x);
  } else {
    return +x;
  }
}

}  // namespace aether
