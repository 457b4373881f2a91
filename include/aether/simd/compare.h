#pragma once

// Classifying and ordering numbers and Packs. NaN raises no flag here.

#include <aether/simd/bits.h>

namespace aether {
namespace detail {

template <class T>
concept Real = RealNumber<T> || AnyPack<T>;

/// Half as float, and a reference to a view's elements as their values.
template <Real T>
AETHER_INLINE Relaned<T, Computed<LaneOf<T>>> computed(const T& x) {
  return x;
}

/// A Mask like that of V's own comparisons, or a bool.
template <class V>
using TruthOf = decltype(detail::computed(std::declval<V>()) == 0);

/// Whether any exponent bit is clear or, if `OrInfinite`, no other bit is set.
template <bool OrInfinite, class V>
AETHER_INLINE TruthOf<V> is_finite([[maybe_unused]] const V& x) {
  using T = Computed<LaneOf<V>>;
  if constexpr (std::is_integral_v<T>) {
    return true;
  } else if constexpr (FloatOrDouble<T>) {
    constexpr auto end = infinite_bits<T> + (OrInfinite ? 1 : 0);
    return detail::magnitude_bits(detail::computed(x)) < end;
  } else {
    return OrInfinite ? !Kokkos::isnan(x) : Kokkos::isfinite(x);
  }
}

}  // namespace detail

/// Whether a number is NaN, as a bool, or each lane, as a Mask. An integer never is. It works
/// under fast math too.
/// @return A bool, or a Mask for Packs.
/// @use{simd::isnan}
template <detail::Real T>
AETHER_INLINE auto isnan(const T& x) {
  if constexpr (AETHER_DETAIL_ASSUMES_FINITE == 0 && detail::RealNumber<T>) {
    return x != x;  // NOLINT(misc-redundant-expression)
  } else {
    return !detail::is_finite<true>(x);
  }
}

/// Whether a number is neither infinite nor NaN, as a bool, or each lane, as a Mask. An integer is
/// always finite. It works under fast math too.
/// @return A bool, or a Mask for Packs.
/// @use{simd::isnan}
template <detail::Real T>
AETHER_INLINE auto isfinite(const T& x) {
  return detail::is_finite<false>(x);
}

namespace detail {

/// a < b, for two floating values of one type. Clang turns a quiet comparison into one that raises
/// a flag, and fast math may turn it around, so there NaN never reaches one.
template <class V>
AETHER_INLINE TruthOf<V> quietly_less(const V& a, const V& b) {
  if constexpr (gpu_build) {
    if constexpr (AETHER_DETAIL_ASSUMES_FINITE == 0) {
      return a < b;
    } else {
      return a < b && !(aether::isnan(a) || aether::isnan(b));
    }
#if AETHER_DETAIL_VECTOR_BYTES > 0 && !defined(__clang__) && !AETHER_DETAIL_ASSUMES_FINITE
  } else if constexpr (!AnyPack<V>) {
    return __builtin_isless(a, b);
#ifdef __AVX__
  } else if constexpr (constexpr int quiet_less = 0x11; sizeof(V) == 32 && sizeof(LaneOf<V>) == 4) {
    return TruthOf<V>::fromNative(__builtin_ia32_cmpps256(a.native(), b.native(), quiet_less));
  } else if constexpr (sizeof(V) == 32) {
    return TruthOf<V>::fromNative(__builtin_ia32_cmppd256(a.native(), b.native(), quiet_less));
#endif
#endif
  } else {
    const auto unordered = aether::isnan(a) || aether::isnan(b);
    return detail::settled(aether::select(unordered, 0, a)) <
           detail::settled(aether::select(unordered, 0, b));
  }
}

template <bool Smallest, class A, class B>
AETHER_INLINE auto extreme(const A& a, const B& b) {
  using Result = decltype(aether::select(true, a, b));
  if constexpr (std::is_floating_point_v<LaneOf<Result>>) {
    const auto x = static_cast<Result>(a);
    const auto y = static_cast<Result>(b);
    const auto wins = Smallest ? detail::quietly_less(x, y) : detail::quietly_less(y, x);
    return aether::select(wins || aether::isnan(x), x, y);
  } else if constexpr (AnyPack<Result>) {
    return aether::select(Smallest ? a < b : a > b, a, b);
  } else {
    // The smaller of a signed and an unsigned integer may be negative, and fits the signed type.
    using Value =
        typename std::conditional_t<Smallest && MixedSigns<A, B>, std::make_signed<Result>,
                                    std::type_identity<Result>>::type;
    const int order = detail::compare_by_value(a, b);
    return (Smallest ? order < 0 : order > 0) ? static_cast<Value>(+a) : static_cast<Value>(+b);
  }
}

}  // namespace detail

/// The smaller of two numbers, or lane by lane. As in NumPy, it is NaN if either is. Signed and
/// unsigned integers [compare by value](arithmetic.md#types).
/// @return A number, or a Pack for Packs.
/// @use{simd::min}
template <detail::Real A, detail::Real B>
AETHER_INLINE auto min(const A& a, const B& b) {
  return detail::extreme<true>(detail::computed(a), detail::computed(b));
}

/// The larger of two numbers, or lane by lane. As in NumPy, it is NaN if either is. Signed and
/// unsigned integers [compare by value](arithmetic.md#types).
/// @return A number, or a Pack for Packs.
/// @use{simd::min}
template <detail::Real A, detail::Real B>
AETHER_INLINE auto max(const A& a, const B& b) {
  return detail::extreme<false>(detail::computed(a), detail::computed(b));
}

/// `min(max(x, low), high)`, for numbers or lane by lane. So it is NaN if any of the three is, and
/// `high` if `low` is above that.
/// @return A number, or a Pack for Packs.
/// @use{simd::min}
template <detail::Real T, detail::Real Low, detail::Real High>
AETHER_INLINE auto clamp(const T& x, const Low& low, const High& high) {
  const auto result = aether::min(aether::max(x, low), high);
  using Raised = decltype(aether::max(x, low));
  if constexpr (std::is_unsigned_v<Raised> && std::is_integral_v<High>) {
    return static_cast<std::common_type_t<Raised, High>>(result);
  } else {
    return result;
  }
}

// After `using std::max`, a call also finds overloads whose operands have one type. These are as
// specialised, and more constrained.

/// As `min` of numbers, for two Packs of one type. A call chooses it over `std::min`.
/// @return A Pack.
/// @use{simd::using}
template <detail::AnyPack P>
AETHER_INLINE auto min(const P& a, const P& b) {
  return detail::extreme<true>(detail::computed(a), detail::computed(b));
}

/// As `max` of numbers, for two Packs of one type. A call chooses it over `std::max`.
/// @return A Pack.
/// @use{simd::using}
template <detail::AnyPack P>
AETHER_INLINE auto max(const P& a, const P& b) {
  return detail::extreme<false>(detail::computed(a), detail::computed(b));
}

/// As `clamp` of numbers, for three Packs of one type. A call chooses it over `std::clamp`.
/// @return A Pack.
/// @use{simd::using}
template <detail::AnyPack P>
AETHER_INLINE auto clamp(const P& x, const P& low, const P& high) {
  return aether::min(aether::max(x, low), high);
}

}  // namespace aether
