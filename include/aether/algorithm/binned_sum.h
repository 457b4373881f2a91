#pragma once

// A sum of doubles that does not depend on the order of its terms, and that many threads can add to
// at once. Terms are cut at fixed binary places into digits, and the digits at one place add up as
// integers. Each of five slots keeps the highest place that it has seen of every fifth. So at least
// 88 bits count below the leading one of the largest term.

#include <aether/simd/summation.h>

namespace aether::detail {

/// All bits clear is zero. It holds 2^34 terms.
class BinnedSum {
 public:
  AETHER_INLINE void add(double term) {
    const auto magnitude = static_cast<std::uint64_t>(magnitude_bits(term));
    const bool negative = bits_of(term) < 0;
    constexpr auto infinite = static_cast<std::uint64_t>(infinite_bits<double>);
    if (magnitude >= infinite) {
      if (magnitude > infinite || !negative) addDigit(plus_infinity, 0);
      if (magnitude > infinite || negative) addDigit(minus_infinity, 0);
      return;
    }
    // The term is `significand` times 2^(lowest - 1074).
    const int lowest = Kokkos::max(static_cast<int>(magnitude >> 52), 1) - 1;
    const std::uint64_t significand = magnitude - (static_cast<std::uint64_t>(lowest) << 52);
    const int shift = lowest % digit_bits;
    std::uint64_t digit = significand << shift;
    std::uint64_t higher = significand >> (digit_bits - shift);
    for (int place = lowest / digit_bits;; ++place, digit = higher, higher >>= digit_bits) {
      digit &= (std::uint64_t{1} << digit_bits) - 1;
      if (digit != 0) addDigit(place, negative ? 0 - digit : digit);
      if (higher == 0) return;
    }
  }

  /// Adds the sum to `total`, and starts again from zero. No thread may be adding.
  template <class T>
  AETHER_INLINE void moveInto(T& total) {
    std::uint64_t any = 0;
    for (const std::uint64_t slot : slots_) any |= slot;
    if (any == 0) return;
    total = static_cast<T>(total + value());
    for (std::uint64_t& slot : slots_) slot = 0;
  }

 private:
  static constexpr int digit_bits = 22;
  static constexpr int slot_count = 5;
  /// A slot's low bits name its place, and the rest are a signed sum of digits.
  static constexpr int place_bits = 7;
  /// Places above those of any number. NaN sets both.
  static constexpr int plus_infinity = 126;
  static constexpr int minus_infinity = 127;

  AETHER_INLINE static int placeOf(std::uint64_t slot) {
    return static_cast<int>(slot % (1U << place_bits));
  }
  AETHER_INLINE bool holds(int place) const { return placeOf(slots_[place % slot_count]) == place; }

  AETHER_INLINE void addDigit(int place, std::uint64_t digit) {
    std::uint64_t* const slot = slots_ + place % slot_count;
    for (std::uint64_t seen = Kokkos::atomic_load(slot); placeOf(seen) <= place;) {
      const std::uint64_t start = placeOf(seen) == place ? seen : static_cast<std::uint64_t>(place);
      const std::uint64_t found =
          Kokkos::atomic_compare_exchange(slot, seen, start + (digit << place_bits));
      if (found == seen) return;
      seen = found;
    }
  }

  AETHER_INLINE double value() const {
    if (holds(plus_infinity) && holds(minus_infinity)) return not_a_number<double>();
    if (holds(plus_infinity)) return farthest<double, true>();
    if (holds(minus_infinity)) return farthest<double, false>();
    int top = 0;
    for (const std::uint64_t slot : slots_) top = Kokkos::max(top, placeOf(slot));
    Compensated<double> sum;
    for (int place = top; place >= 0 && place > top - slot_count; --place) {
      if (!holds(place)) continue;
      const std::int64_t digits =
          static_cast<std::int64_t>(slots_[place % slot_count]) >> place_bits;
      const auto scale = power_of_two<double>((place - top) * digit_bits);
      // Each half is a double.
      const std::int64_t low = digits % 65536;
      sum += static_cast<double>(digits - low) * scale;
      sum += static_cast<double>(low) * scale;
    }
    // In two steps, since this power of two may be subnormal.
    const auto root = power_of_two<double>((top * digit_bits - 1074) / 2);
    return settled(settled(sum.value()) * root) * root;
  }

  std::uint64_t slots_[slot_count];
};

}  // namespace aether::detail
