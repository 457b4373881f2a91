#pragma once

#include <aether/core/config.h>

#include <bit>

namespace aether::detail {

/// Divides by a run-time constant with a multiplication and a shift (Granlund and Montgomery's
/// method). A GPU has no integer divider.
class Divisor {
  __extension__ using Wide = unsigned __int128;

 public:
  Divisor() = default;

  /// `divisor` must be positive.
  explicit Divisor(index_t divisor)
      : shift_(static_cast<int>(std::bit_width(static_cast<std::uint64_t>(divisor - 1)))) {
    const auto wide = static_cast<Wide>(divisor);
    multiplier_ = static_cast<std::uint64_t>((((Wide{1} << shift_) - wide) << 64) / wide + 1);
  }

  /// `dividend` must not be negative.
  AETHER_INLINE index_t quotient(index_t dividend) const {
    const auto n = static_cast<std::uint64_t>(dividend);
    return static_cast<index_t>((static_cast<std::uint64_t>(Wide{multiplier_} * n >> 64) + n) >>
                                shift_);
  }

 private:
  std::uint64_t multiplier_ = 1;
  int shift_ = 0;
};

}  // namespace aether::detail
