#pragma once

// Scaling by powers of two, which rounds nothing, to keep a computation inside the range of its
// type.

#include <aether/linalg/matrix_loops.h>

namespace aether::linalg::detail {
inline namespace AETHER_DETAIL_BUILD {

template <class V>
inline constexpr LaneOf<V> epsilon_of = std::numeric_limits<LaneOf<V>>::epsilon();

/// The largest e for which 2^e and 2^-e are both normal numbers.
template <class V>
inline constexpr int widest_exponent = exponent_bias<LaneOf<V>> - 1;

/// x 2^exponent, for any exponent.
template <class V>
AETHER_INLINE V scaled(const V& x, const BitsOf<V>& exponent) {
  constexpr int limit = 2 * widest_exponent<V>;
  BitsOf<V> bounded = aether::clamp(exponent, -limit, limit);
  BitsOf<V> half = bounded / 2;
  return settled(settled(x * settled(power_of_two<V>(half))) *
                 settled(power_of_two<V>(bounded - half)));
}

/// The exponent by which to divide x, to bring it as near to 1 as one factor can.
template <class V>
AETHER_INLINE BitsOf<V> scale_of(const V& x) {
  constexpr int limit = widest_exponent<V>;
  return aether::clamp(exponent_of(x), -limit, limit);
}

/// A number whose exponent is kept apart, so that it neither overflows nor underflows.
template <class V>
struct Unbounded {
  V fraction;
  BitsOf<V> exponent;

  /// With a fraction near 1. A subnormal one takes two calls, and zero gets a very low exponent.
  AETHER_INLINE Unbounded normalised() const {
    BitsOf<V> shift = scale_of(fraction);
    return {settled(fraction * power_of_two<V>(-shift)),
            aether::select(fraction == 0, BitsOf<V>(-(1 << 22)), exponent + shift)};
  }
  AETHER_INLINE V value() const { return scaled(fraction, exponent); }

  AETHER_INLINE Unbounded operator*(const Unbounded& other) const {
    return {fraction * other.fraction, exponent + other.exponent};
  }
  AETHER_INLINE Unbounded operator/(const Unbounded& other) const {
    return {quotient<V>(fraction, other.fraction), exponent - other.exponent};
  }
  AETHER_INLINE Unbounded operator-(const Unbounded& other) const {
    BitsOf<V> common = aether::max(exponent, other.exponent);
    return {scaled(fraction, exponent - common) - scaled(other.fraction, other.exponent - common),
            common};
  }
};

/// Divides a matrix by the power of two that brings its largest entry near 1, and returns that
/// power.
template <class Matrix, class V = typename Matrix::value_type>
AETHER_INLINE V bring_near_one(Matrix& a) {
  BitsOf<V> exponent = scale_of(reduce_entries<Fold::max>(
      a, [](const V& entry, V& most) { most = aether::max(most, aether::abs(entry)); }));
  each_entry(
      a, [&](V& entry, index_t, index_t) { entry = settled(entry * power_of_two<V>(-exponent)); });
  return settled(power_of_two<V>(exponent));
}

}  // namespace AETHER_DETAIL_BUILD
}  // namespace aether::linalg::detail
