#pragma once

// The element types that take part in arithmetic.

#include <aether/core/half.h>

#include <concepts>
#include <limits>

namespace aether::detail {

template <class T>
concept Arithmetic = std::is_arithmetic_v<T>;

template <class T>
inline constexpr bool is_complex = false;
template <class T>
inline constexpr bool is_complex<Kokkos::complex<T>> = std::is_floating_point_v<T>;

template <class T>
concept RealNumber = Arithmetic<T> || std::is_same_v<T, Half>;

template <class T>
concept Number = RealNumber<T> || is_complex<T>;

template <class T>
concept FloatOrDouble = std::is_same_v<T, float> || std::is_same_v<T, double>;

/// The type in which a stored T is computed.
template <class T>
using Computed = std::conditional_t<std::is_same_v<T, Half>, float, T>;

/// What a sum of many T gives.
template <class T>
using SumOf = std::conditional_t<!std::is_integral_v<T>, Computed<T>,
                                 std::conditional_t<std::is_signed_v<T> || std::is_same_v<T, bool>,
                                                    std::int64_t, std::uint64_t>>;

template <class A, class B>
concept MixedSigns =
    std::integral<A> && std::integral<B> && std::is_signed_v<A> != std::is_signed_v<B>;

/// The sign of a - b. C++ would turn a negative integer into a huge one before comparing it with an
/// unsigned one.
template <std::integral A, std::integral B>
AETHER_INLINE constexpr int compare_by_value(A a, B b) {
  if constexpr (!MixedSigns<A, B>) {
    return int{a > b} - int{a < b};
  } else if constexpr (std::is_signed_v<A>) {
    return a < 0 ? -1 : compare_by_value(static_cast<std::make_unsigned_t<A>>(a), b);
  } else {
    return -compare_by_value(b, a);
  }
}

/// Whether a T can hold `value`.
template <std::integral T, std::integral U>
AETHER_INLINE constexpr bool holds(U value) {
  return compare_by_value(static_cast<T>(value), value) == 0;
}

}  // namespace aether::detail
