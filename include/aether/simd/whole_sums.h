#pragma once

// Sums of integers that cannot wrap.

#include <aether/simd/number.h>

namespace aether::detail {

/// Of fewer than 2^31 integers of 64 bits. Its halves add up apart, so that a loop vectorises.
struct HalvedSum {
  std::int64_t high = 0;
  std::int64_t low = 0;

  HalvedSum() = default;
  template <std::integral T>
  AETHER_INLINE HalvedSum(T value)
      : high(static_cast<std::int64_t>(static_cast<SumOf<T>>(value) >> 32)),
        low(static_cast<std::uint32_t>(value)) {}

  AETHER_INLINE void operator+=(const HalvedSum& other) {
    high += other.high;
    low += other.low;
  }
};

/// Of any number of them, in 128 bits.
struct WholeSum {
  std::uint64_t low = 0;
  std::int64_t high = 0;

  WholeSum() = default;
  template <std::integral T>
  AETHER_INLINE WholeSum(T value)
      : low(static_cast<std::uint64_t>(value)), high(compare_by_value(value, 0) < 0 ? -1 : 0) {}
  AETHER_INLINE WholeSum(const HalvedSum& halves)
      : low(static_cast<std::uint64_t>(halves.high) << 32), high(halves.high >> 32) {
    *this += halves.low;
  }

  AETHER_INLINE void operator+=(const WholeSum& other) {
    low += other.low;
    high += other.high + (low < other.low ? 1 : 0);
  }

  /// Throws std::overflow_error on behalf of `function` unless it fits a T of 64 bits.
  template <class T>
  T as(const char* function) const {
    const auto value = static_cast<T>(low);
    if (WholeSum(value).high != high) refuseOverflow(function, std::is_signed_v<T>);
    return value;
  }

 private:
  [[noreturn]] void refuseOverflow(const char* function, bool is_signed) const;
};

}  // namespace aether::detail
