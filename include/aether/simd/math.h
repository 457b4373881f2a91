#pragma once

// The math functions, for a Pack and for a plain number alike.

#include <aether/simd/pack_series.h>

namespace aether {
namespace detail {

template <class T>
inline constexpr bool is_complex = false;
template <class T>
inline constexpr bool is_complex<Kokkos::complex<T>> = true;

template <class T>
concept Number = Arithmetic<T> || is_complex<T>;

template <class T>
concept Real = Arithmetic<T> || AnyPack<T>;

/// What a minimum starts from if `Smallest`, and otherwise a maximum.
template <class T, bool Smallest>
inline constexpr T farthest =
    std::numeric_limits<T>::has_infinity
        ? static_cast<T>((Smallest ? 1 : -1) * std::numeric_limits<T>::infinity())
    : Smallest ? std::numeric_limits<T>::max()
               : std::numeric_limits<T>::lowest();

// The series rely on exact rounding, which -ffast-math gives up.
#ifdef __FAST_MATH__
template <int Width>
inline constexpr bool use_series = false;
#else
template <int Width>
inline constexpr bool use_series = Width > 1;
#endif

template <class Result, class Function, class... Operand>
AETHER_INLINE Result each_lane(const Function& function, const Operand&... operands) {
  Result result(0);
  for (int lane = 0; lane < Result::width; ++lane) result.set(lane, function(operands[lane]...));
  return result;
}

}  // namespace detail

#define AETHER_SCALAR_FUNCTION(name)    \
  template <detail::Number T>           \
  AETHER_INLINE auto name(const T& x) { \
    return Kokkos::name(x);             \
  }

// `whole` computes a whole register where `vectorised`; otherwise each lane calls Kokkos.
#define AETHER_VECTOR_FUNCTION(name, vectorised, whole)                                 \
  AETHER_SCALAR_FUNCTION(name)                                                          \
  template <std::floating_point T, int Width>                                           \
  KOKKOS_INLINE_FUNCTION Pack<T, Width> name(const Pack<T, Width>& x) {                 \
    if constexpr (vectorised) {                                                         \
      return whole(x);                                                                  \
    } else {                                                                            \
      return detail::each_lane<Pack<T, Width>>([](T v) { return Kokkos::name(v); }, x); \
    }                                                                                   \
  }
#define AETHER_LANE_FUNCTION(name) AETHER_VECTOR_FUNCTION(name, Width == 0, (Pack<T, Width>))

namespace detail {
template <class T, int Width>
[[gnu::always_inline]] inline Pack<T, Width> register_sqrt(const Pack<T, Width>& x) {
  auto values = x.native();
  sqrt_in_place<T, Width>(values);
  return Pack<T, Width>::fromNative(values);
}
}  // namespace detail

AETHER_VECTOR_FUNCTION(sqrt, (Width > 1), detail::register_sqrt)
AETHER_VECTOR_FUNCTION(abs, (Width > 1), detail::magnitude)
AETHER_VECTOR_FUNCTION(exp, detail::use_series<Width>, detail::series_exp)
AETHER_VECTOR_FUNCTION(log, detail::use_series<Width>, detail::series_log)
AETHER_VECTOR_FUNCTION(sin, detail::use_series<Width>, detail::series_sine<false>)
AETHER_VECTOR_FUNCTION(cos, detail::use_series<Width>, detail::series_sine<true>)

/// Applies `X` to the name of each function of one argument that is computed lane by lane.
// clang-format off
#define AETHER_DETAIL_FOR_EACH_LANE_FUNCTION(X)                                                     \
  X(tan) X(asin) X(acos) X(atan) X(sinh) X(cosh) X(tanh) X(exp2) X(expm1) X(log2) X(log10) \
  X(log1p) X(cbrt) X(erf) X(floor) X(ceil) X(trunc) X(round)
// clang-format on
AETHER_DETAIL_FOR_EACH_LANE_FUNCTION(AETHER_LANE_FUNCTION)

#undef AETHER_LANE_FUNCTION
#undef AETHER_VECTOR_FUNCTION
#undef AETHER_SCALAR_FUNCTION

#define AETHER_BINARY_FUNCTION(name)                                                           \
  template <class A, class B>                                                                  \
    requires((detail::Real<A> && detail::Real<B>) || (detail::Number<A> && detail::Number<B>)) \
  KOKKOS_INLINE_FUNCTION auto name(const A& a, const B& b) {                                   \
    if constexpr (detail::Number<A> && detail::Number<B>) {                                    \
      return Kokkos::name(a, b);                                                               \
    } else {                                                                                   \
      using P = detail::CommonPack<A, B>;                                                      \
      using T = typename P::value_type;                                                        \
      static_assert(std::is_floating_point_v<T>, "aether::" #name " needs a floating Pack");   \
      return detail::each_lane<P>([](T x, T y) { return Kokkos::name(x, y); }, P(a), P(b));    \
    }                                                                                          \
  }
AETHER_BINARY_FUNCTION(pow)
AETHER_BINARY_FUNCTION(atan2)
AETHER_BINARY_FUNCTION(hypot)
AETHER_BINARY_FUNCTION(fmod)
AETHER_BINARY_FUNCTION(copysign)
#undef AETHER_BINARY_FUNCTION

template <std::integral T, int Width>
AETHER_INLINE Pack<T, Width> abs(const Pack<T, Width>& x) {
  return aether::select(x < 0, -x, x);
}

template <class T>
  requires(detail::Number<T> || detail::AnyPack<T>)
AETHER_INLINE auto real(const T& x) {
  if constexpr (detail::is_complex<T>) {
    return x.real();
  } else {
    return x * 1;
  }
}

template <class T>
  requires(detail::Number<T> || detail::AnyPack<T>)
AETHER_INLINE auto imag([[maybe_unused]] const T& x) {
  if constexpr (detail::is_complex<T>) {
    return x.imag();
  } else {
    return decltype(x * 1)(0);
  }
}

template <class T>
  requires(detail::Number<T> || detail::AnyPack<T>)
AETHER_INLINE auto conj(const T& x) {
  if constexpr (detail::is_complex<T>) {
    return Kokkos::conj(x);
  } else {
    return x * 1;
  }
}

template <detail::Real T>
AETHER_INLINE auto isnan(const T& x) {
  return x != x;  // NOLINT(misc-redundant-expression)
}

template <detail::Real T>
AETHER_INLINE auto isfinite(const T& x) {
  return x - x == 0;  // NOLINT(misc-redundant-expression)
}

/// The smaller of two, and NaN if either is, as in NumPy.
template <detail::Real A, detail::Real B>
AETHER_INLINE auto min(const A& a, const B& b) {
  return aether::select(a < b || aether::isnan(a), a, b);
}

/// The larger of two, and NaN if either is, as in NumPy.
template <detail::Real A, detail::Real B>
AETHER_INLINE auto max(const A& a, const B& b) {
  return aether::select(a > b || aether::isnan(a), a, b);
}

template <detail::Real T, detail::Real Low, detail::Real High>
AETHER_INLINE auto clamp(const T& x, const Low& low, const High& high) {
  return aether::min(aether::max(x, low), high);
}

}  // namespace aether
