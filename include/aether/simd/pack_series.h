#pragma once

// exp, log, sin and cos on a whole register. Each reduces its argument to a small interval and sums
// a Taylor series there. A register that holds an argument outside the range for which that is
// accurate takes the C library's result in that lane.

#include <aether/simd/pack.h>

#include <limits>

namespace aether::detail {

template <class T>
inline constexpr bool is_single = std::is_same_v<T, float>;

template <class T>
inline constexpr int mantissa_bits = std::numeric_limits<T>::digits - 1;

template <class T, int Width>
using PackBits = typename Register<std::make_unsigned_t<SignedOfSize<sizeof(T)>>, Width>::type;

/// Adding this rounds to an integer and leaves that integer in the lowest bits.
template <class T>
inline constexpr T rounder = T{3} * static_cast<T>(std::int64_t{1} << (mantissa_bits<T> - 1));

constexpr double inverse_factorial(int n) { return n == 0 ? 1.0 : inverse_factorial(n - 1) / n; }

/// The sum of x^k / (First + Step * k)! for k below Terms.
template <int First, int Step, int Terms, class P>
inline P factorial_series(const P& x) {
  constexpr double coefficient = inverse_factorial(First);
  if constexpr (Terms == 1) {
    return coefficient;
  } else {
    return coefficient + x * factorial_series<First + Step, Step, Terms - 1>(x);
  }
}

/// The sum of 2 x^k / (First + 2 k) for k below Terms.
template <int First, int Terms, class P>
inline P atanh_series(const P& x) {
  if constexpr (Terms == 1) {
    return 2.0 / First;
  } else {
    return 2.0 / First + x * atanh_series<First + 2, Terms - 1>(x);
  }
}

template <class T, int Width>
[[gnu::noinline, gnu::cold]] void patch_lanes(T* result, const T* argument, const bool* fine,
                                              T (*function)(T)) {
  for (int lane = 0; lane < Width; ++lane) {
    if (!fine[lane]) result[lane] = function(argument[lane]);
  }
}

/// `result` where `fine`, and `function(x)` elsewhere.
template <class T, int Width>
[[gnu::always_inline]] inline Pack<T, Width> patched(const Pack<T, Width>& result,
                                                     const Mask<T, Width>& fine,
                                                     const Pack<T, Width>& x, T (*function)(T)) {
  if (aether::all(fine)) [[likely]] {
    return result;
  }
  T results[Width];
  T arguments[Width];
  bool flags[Width];
  result.store(results);
  x.store(arguments);
  for (int lane = 0; lane < Width; ++lane) flags[lane] = fine[lane];
  patch_lanes<T, Width>(results, arguments, flags, function);
  return Pack<T, Width>::load(results);
}

template <class T, int Width>
[[gnu::always_inline]] inline Pack<T, Width> magnitude(const Pack<T, Width>& x) {
  using Native = typename Pack<T, Width>::native_type;
  return Pack<T, Width>::fromNative((Native)((PackBits<T, Width>)x.native() << 1 >> 1));
}

// ln 2 in two parts. The first has so few bits that its product with an exponent is exact.
template <class T>
inline constexpr T ln2_high = is_single<T> ? T(0x1.62ep-1) : T(0x1.62e42feep-1);
template <class T>
inline constexpr T ln2_low = is_single<T> ? T(0x1.0bfbe8p-15) : T(0x1.a39ef35793c76p-33);

/// exp(x) = 2^n exp(r), with |r| at most ln(2) / 2.
template <class T, int Width>
inline Pack<T, Width> series_exp(const Pack<T, Width>& x) {
  using P = Pack<T, Width>;
  using Bits = PackBits<T, Width>;
  const P shifted = x * 0x1.71547652b82fep0 + rounder<T>;
  const P n = shifted - rounder<T>;
  const P r = x - n * ln2_high<T> - n * ln2_low<T>;
  const P near_one = 1 + (r + r * r * factorial_series<2, 1, is_single<T> ? 6 : 12>(r));
  const Bits scaled = (Bits)near_one.native() + ((Bits)shifted.native() << mantissa_bits<T>);
  return patched<T, Width>(P::fromNative((typename P::native_type)scaled),
                           magnitude(x) <= (is_single<T> ? 86 : 707), x,
                           [](T value) { return std::exp(value); });
}

/// log(x) = n ln 2 + 2 atanh(s), with s = f / (2 + f) and 1 + f between sqrt(1/2) and sqrt(2).
template <class T, int Width>
inline Pack<T, Width> series_log(const Pack<T, Width>& x) {
  using P = Pack<T, Width>;
  using Bits = PackBits<T, Width>;
  using Native = typename P::native_type;
  const Bits one = (Bits)P(1).native();
  const Bits biased =
      ((Bits)x.native() + (one - (Bits)P(0x1.6a09e667f3bcdp-1).native())) >> mantissa_bits<T>;
  const P n = P::fromNative((Native)(biased + (Bits)P(rounder<T>).native())) -
              (rounder<T> + (std::numeric_limits<T>::max_exponent - 1));
  const P f = P::fromNative((Native)((Bits)x.native() + one - (biased << mantissa_bits<T>))) - 1;
  const P s = f / (2 + f);
  // 2 s = f - s f, which keeps the leading term free of the division's rounding.
  const P small = s * (f - s * s * atanh_series<3, is_single<T> ? 4 : 10>(s * s));
  return patched<T, Width>(n * ln2_high<T> + (f - (small - n * ln2_low<T>)),
                           x >= std::numeric_limits<T>::min() && x <= std::numeric_limits<T>::max(),
                           x, [](T value) { return std::log(value); });
}

/// sin(x), or cos(x), from x = n pi/2 + r with |r| at most pi/4.
template <bool Cosine, class T, int Width>
inline Pack<T, Width> series_sine(const Pack<T, Width>& x) {
  using P = Pack<T, Width>;
  using Bits = PackBits<T, Width>;
  using Native = typename P::native_type;
  // pi/2 in parts. All but the last have so few bits that their products with n are exact.
  constexpr T part[2][3] = {{T(0x1.92p0), T(0x1.fb4p-12), T(0x1.4442d2p-24)},
                            {T(0x1.921fb544p0), T(0x1.0b4611a6p-34), T(0x1.3198a2e037073p-69)}};
  constexpr int row = is_single<T> ? 0 : 1;
  const P shifted = x * 0x1.45f306dc9c883p-1 + rounder<T>;
  const P n = shifted - rounder<T>;
  const P r = x - n * part[row][0] - n * part[row][1] - n * part[row][2];
  const P square = -r * r;
  const P sine = r + r * square * factorial_series<3, 2, is_single<T> ? 4 : 8>(square);
  const P cosine = 1 + square * factorial_series<2, 2, is_single<T> ? 5 : 8>(square);
  const Bits quadrant = (Bits)shifted.native() + int{Cosine};
  const Bits odd = Bits{} - (quadrant & 1);
  const Bits chosen = ((Bits)cosine.native() & odd) | ((Bits)sine.native() & ~odd);
  const P result = P::fromNative((Native)(chosen ^ (quadrant >> 1 << (8 * sizeof(T) - 1))));
  // Close to a multiple of pi/2, r has lost too many of its bits.
  const auto fine = magnitude(x) <= (is_single<T> ? 0x1p12 : 0x1p20) &&
                    magnitude(r) >= magnitude(n) * (is_single<T> ? 0x1p-22 : 0x1p-60);
  return patched<T, Width>(Cosine ? result : aether::select(x == 0, x, result), fine, x,
                           [](T value) { return Cosine ? std::cos(value) : std::sin(value); });
}

}  // namespace aether::detail
