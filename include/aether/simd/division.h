#pragma once

// Integer division that never traps, for numbers and for a compiler's vectors. As in NumPy, a
// division by zero gives 0 and leaves 0, and the lowest number over -1 gives itself.

#include <aether/simd/halves.h>
#include <aether/simd/number.h>

namespace aether::detail {

template <class T>
inline constexpr T lowest_of = std::numeric_limits<T>::lowest();
template <class T>
inline constexpr T largest_of = std::numeric_limits<T>::max();

/// `Values` is T, which is no narrower than `int`, or a vector of them.
template <bool Remainder, class T, class Values>
AETHER_INLINE Values divide_safely(const Values& a, const Values& b) {
  Values zero{};
  Values one = zero + 1;
  Values divisor = detail::blend(b == zero, one, b);
  if constexpr (std::is_signed_v<T>) {
    constexpr T lowest = lowest_of<T>;
    divisor = detail::blend((a == lowest) & (b == -1), one, divisor);
  }
  if constexpr (Remainder) {
    return a % divisor;
  } else {
    return detail::blend(b == zero, zero, a / divisor);
  }
}

/// The same for a signed and an unsigned integer, in either order, by their values.
template <bool Remainder, std::integral A, std::integral B>
AETHER_INLINE std::int64_t divide_by_value(A a, B b) {
  const auto magnitude = [](auto x) {
    const auto bits = static_cast<std::uint64_t>(x);  // NOLINT(bugprone-signed-char-misuse)
    return compare_by_value(x, 0) < 0 ? 0 - bits : bits;
  };
  const bool negative = (compare_by_value(a, 0) < 0) != (!Remainder && compare_by_value(b, 0) < 0);
  const auto result = divide_safely<Remainder, std::uint64_t>(magnitude(a), magnitude(b));
  return static_cast<std::int64_t>(negative ? 0 - result : result);
}

}  // namespace aether::detail
