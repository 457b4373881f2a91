#pragma once

// These tests are built twice, once with fast math, so they judge numbers by their bits.

#include <aether/aether.h>
#include <support/arrays.h>

#include <bit>
#include <cfenv>

namespace test {

#ifdef __FAST_MATH__
inline constexpr bool fast_math = true;
#else
inline constexpr bool fast_math = false;
#endif

template <class T>
using Bits = std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>;

/// `value`, hidden from the optimiser.
template <class T>
T opaque(T value) {
  const volatile T stored = value;
  return stored;
}

template <class T>
Bits<T> bits(T value) {
  return opaque(std::bit_cast<Bits<T>>(value));
}

template <class T>
inline constexpr auto infinite_bits =
    static_cast<Bits<T>>(sizeof(T) == 4 ? 0x7f800000 : 0x7ffULL << 52);

template <class T>
T endless() {
  return std::bit_cast<T>(opaque(infinite_bits<T>));
}
template <class T>
T nan() {
  return std::bit_cast<T>(opaque(infinite_bits<T> | infinite_bits<T> >> 1));
}
template <class T>
bool is_nan(T value) {
  return bits(value) << 1 > infinite_bits<T> << 1;
}
template <class T>
bool is_finite(T value) {
  return bits(value) << 1 < infinite_bits<T> << 1;
}
template <class T>
bool identical(T a, T b) {
  return bits(a) == bits(b) || (is_nan(a) && is_nan(b));
}

/// The flags that `work` raises on this thread, of those that codes trap.
template <class Work>
int traps_of(const Work& work) {
  std::feclearexcept(FE_ALL_EXCEPT);
  work();
  return std::fetestexcept(FE_INVALID | FE_OVERFLOW | FE_DIVBYZERO);
}

}  // namespace test
