#pragma once

#include <aether/core/config.h>

namespace aether::detail {

/// Indices below this fit an `int`.
inline constexpr index_t narrow_limit = index_t{1} << 31;

/// The upper half of a 128-bit product.
AETHER_INLINE std::uint64_t high_product(std::uint64_t a, std::uint64_t b) {
#ifdef __SYCL_DEVICE_ONLY__
  return sycl::mul_hi(a, b);
#else
  __extension__ using Wide = unsigned __int128;
  return static_cast<std::uint64_t>(Wide{a} * b >> 64);
#endif
}

/// Divides by a run-time constant with a multiplication and a shift (Granlund and Montgomery's
/// method). A GPU has no integer divider.
class Divisor {
 public:
  Divisor() = default;

  /// `divisor` must be positive.
  explicit Divisor(index_t divisor);

  /// `dividend` must not be negative.
  AETHER_INLINE index_t quotient(index_t dividend) const {
    const auto n = static_cast<std::uint64_t>(dividend);
    return static_cast<index_t>((high_product(multiplier_, n) + n) >> shift_);
  }

  /// A quarter of the work, where both numbers are below `narrow_limit`.
  AETHER_INLINE int quotient(int dividend) const {
    const auto n = static_cast<std::uint32_t>(dividend);
    const auto high = static_cast<std::uint32_t>(std::uint64_t{narrowMultiplier_} * n >> 32);
    return static_cast<int>((high + n) >> shift_);
  }

 private:
  std::uint64_t multiplier_ = 1;
  std::uint32_t narrowMultiplier_ = 1;
  int shift_ = 0;
};

}  // namespace aether::detail
