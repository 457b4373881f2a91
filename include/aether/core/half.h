#pragma once

#include <aether/core/config.h>

#include <cstring>
#include <limits>

namespace aether {

/// IEEE binary16, for storage and interchange; arithmetic happens in float. Kokkos's `half_t` is
/// float on a CPU, so it cannot stand for such data there.
/// @use{Half}
class Half {
 public:
  Half() = default;

  /// Rounds a number to nearest, ties to even. A magnitude of 65520 or more becomes infinite.
  template <class Number>
    requires std::is_arithmetic_v<Number>
  KOKKOS_FUNCTION Half(Number number) {
    const auto value = static_cast<double>(number);
    // The bits tell NaN from infinity whatever the compiler assumes, and without raising a flag.
    const auto wide = Kokkos::bit_cast<std::uint64_t>(value);
    int bits = wide << 1 > std::uint64_t{0x7ff} << 53 ? 0x7e00 : 0x7c00;
    if (wide << 1 < Kokkos::bit_cast<std::uint64_t>(65520.0) << 1) {
      const double magnitude = Kokkos::abs(value);
      // Counted in units of the last place, a significand that rounds up carries into the exponent.
      const int exponent = magnitude < 0x1p-14 ? -14 : static_cast<int>(Kokkos::logb(magnitude));
      const double units = magnitude * (1 << (15 - exponent)) / 32;
      const int whole = static_cast<int>(units);
      const bool up = units - whole > 0.5 || (units - whole == 0.5 && whole % 2 == 1);
      bits = ((exponent + 14) << 10) + whole + (up ? 1 : 0);
    }
    bits_ = static_cast<std::uint16_t>(wide >> 63 != 0 ? bits | 0x8000 : bits);
  }

  /// The value, which a float holds exactly.
  KOKKOS_FUNCTION operator float() const {
    const std::uint32_t exponent = bits_ >> 10 & 0x1f;
    const std::uint32_t fraction = bits_ & 0x3ffU;
    float magnitude = static_cast<float>(fraction) * 0x1p-24F;
    if (exponent > 0) {
      const std::uint32_t wide = (exponent == 0x1f ? 0xff : exponent + 112) << 23 | fraction << 13;
      memcpy(&magnitude, &wide, sizeof(wide));
    }
    return (bits_ & 0x8000) != 0 ? -magnitude : magnitude;
  }

 private:
  friend struct std::numeric_limits<Half>;
  struct Bits {};
  KOKKOS_FUNCTION constexpr Half(Bits, std::uint16_t bits) : bits_(bits) {}

  std::uint16_t bits_;
};

}  // namespace aether

template <>
struct std::numeric_limits<aether::Half> : std::numeric_limits<float> {
  // NOLINTBEGIN(readability-identifier-naming): the standard's names
  static constexpr int digits = 11;
  static constexpr int digits10 = 3;
  static constexpr int max_digits10 = 5;
  static constexpr int min_exponent = -13;
  static constexpr int min_exponent10 = -4;
  static constexpr int max_exponent = 16;
  static constexpr int max_exponent10 = 4;

#define AETHER_HALF_LIMIT(name, bits)                             \
  KOKKOS_FUNCTION static constexpr aether::Half name() noexcept { \
    return {aether::Half::Bits{}, bits};                          \
  }
  AETHER_HALF_LIMIT(min, 0x0400)
  AETHER_HALF_LIMIT(max, 0x7bff)
  AETHER_HALF_LIMIT(lowest, 0xfbff)
  AETHER_HALF_LIMIT(epsilon, 0x1400)
  AETHER_HALF_LIMIT(round_error, 0x3800)
  AETHER_HALF_LIMIT(infinity, 0x7c00)
  AETHER_HALF_LIMIT(quiet_NaN, 0x7e00)
  AETHER_HALF_LIMIT(signaling_NaN, 0x7d00)
  AETHER_HALF_LIMIT(denorm_min, 0x0001)
#undef AETHER_HALF_LIMIT
  // NOLINTEND(readability-identifier-naming)
};
