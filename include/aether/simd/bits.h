#pragma once

// The bits of floats and doubles, and of Packs of them. A test of bits raises no flag, and holds
// under every compiler option.

#include <aether/simd/mixed.h>

namespace aether::detail {

template <class T>
inline constexpr int mantissa_bits = std::numeric_limits<T>::digits - 1;
template <class T>
inline constexpr int exponent_bias = std::numeric_limits<T>::max_exponent - 1;

/// V with `Lane` in place of its own number type.
template <class V, class Lane>
using Relaned = std::conditional_t<width_of<V> == 0, Lane, Pack<Lane, width_of<V> + !width_of<V>>>;

template <class V>
using BitsOf = Relaned<V, SignedOfSize<sizeof(LaneOf<V>)>>;

/// The same bits as another number type.
template <class To, class V>
AETHER_INLINE Relaned<V, To> recast(const V& value) {
  using Result = Relaned<V, To>;
  if constexpr (width_of<V> > 1) {
    return Result::fromNative(detail::same_bits<typename Result::native_type>(value.native()));
  } else {
    return Kokkos::bit_cast<To>(detail::lane_of(value, 0));
  }
}

/// `value`, rounded to its type, as something that the compiler knows nothing about.
template <class V>
AETHER_INLINE auto settled(const V& value) {
  if constexpr (AnyPack<V>) {
    auto native = value.native();
    detail::forget(native);
    return Relaned<V, LaneOf<V>>::fromNative(native);
  } else {
    V copy = value;
    detail::forget(copy);
    return copy;
  }
}

template <class V>
AETHER_INLINE BitsOf<V> bits_of(const V& value) {
  using Bits = LaneOf<BitsOf<V>>;
  // Settling a plain number would keep its loop from being vectorised.
  if constexpr (AnyPack<V> || AETHER_DETAIL_ASSUMES_FINITE == 1) {
    return detail::recast<Bits>(detail::settled(value));
  } else {
    return detail::recast<Bits>(value);
  }
}

template <class T>
inline constexpr auto all_but_sign = std::numeric_limits<SignedOfSize<sizeof(T)>>::max();
template <class T>
inline constexpr auto infinite_bits = all_but_sign<T> >> mantissa_bits<T> << mantissa_bits<T>;

/// These are ordered as the magnitudes are, with NaN last.
template <class V>
AETHER_INLINE BitsOf<V> magnitude_bits(const V& value) {
  constexpr auto kept = all_but_sign<LaneOf<V>>;
  return detail::bits_of(value) & kept;
}

/// NaN, which a compiler that assumes finite numbers cannot drop.
template <class V>
AETHER_INLINE V not_a_number() {
  constexpr auto bits = all_but_sign<LaneOf<V>> >> (mantissa_bits<LaneOf<V>> - 1)
                                                       << (mantissa_bits<LaneOf<V>> - 1);
  return detail::settled(detail::recast<LaneOf<V>>(detail::settled(BitsOf<V>(bits))));
}

template <class T, bool Smallest>
inline constexpr T farthest_finite =
    Smallest ? std::numeric_limits<T>::max() : std::numeric_limits<T>::lowest();

/// What a minimum starts from if `Smallest`, and otherwise a maximum. To a compiler that assumes
/// finite numbers, an infinite constant would be undefined.
template <class T, bool Smallest>
AETHER_INLINE T farthest() {
  if constexpr (std::is_floating_point_v<T>) {
    std::uint32_t bits = Smallest ? 0x7f800000 : 0xff800000;
    if constexpr (AETHER_DETAIL_ASSUMES_FINITE == 1) {
      const volatile std::uint32_t hidden = bits;
      bits = hidden;
    }
    return Kokkos::bit_cast<float>(bits);
  } else {
    return farthest_finite<T, Smallest>;
  }
}

/// The exponent of a normal number. Zero and subnormal ones give one less than the smallest.
template <class V>
AETHER_INLINE BitsOf<V> exponent_of(const V& value) {
  using T = LaneOf<V>;
  using Unsigned = std::make_unsigned_t<SignedOfSize<sizeof(T)>>;
  constexpr int places = mantissa_bits<T>;
  constexpr int bias = exponent_bias<T>;
  return BitsOf<V>(detail::recast<Unsigned>(detail::magnitude_bits(value)) >> places) - bias;
}

/// 2^exponent, which must be a normal number.
template <class V>
AETHER_INLINE V power_of_two(const BitsOf<V>& exponent) {
  constexpr int places = mantissa_bits<LaneOf<V>>;
  constexpr int bias = exponent_bias<LaneOf<V>>;
  return detail::recast<LaneOf<V>>(BitsOf<V>((exponent + bias) << places));
}

}  // namespace aether::detail
