#pragma once

#include <aether/core/config.h>

#include <cstring>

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
  std::uint16_t bits_;
};

}  // namespace aether
