#pragma once

// Functions that choose among values, and round nothing or next to nothing.

#include <aether/simd/math.h>

namespace aether {
inline namespace AETHER_DETAIL_BUILD {

/// Whether a number is infinite, as a bool, or each lane, as a Mask. It works under fast math too.
/// @return A bool, or a Mask for Packs.
/// @use{simd::sign}
template <detail::Real T>
AETHER_INLINE auto isinf(const T& x) {
  return !aether::isfinite(x) && !aether::isnan(x);
}

/// -1, 0 or 1 in the type of a number or a Pack, and NaN for NaN, as in NumPy.
/// @return A number, or a Pack for Packs.
/// @use{simd::sign}
template <detail::Real T>
AETHER_INLINE auto sign(const T& x) {
  const auto value = +detail::computed(x);
  using V = std::remove_const_t<decltype(value)>;
  if constexpr (std::is_floating_point_v<detail::LaneOf<V>>) {
    return aether::select(aether::isnan(value), value,
                          aether::select(value == 0, V(0), aether::copysign(V(1), value)));
  } else {
    return aether::select(value == 0, V(0),
                          aether::select(detail::is_negative(value), V(-1), V(1)));
  }
}

#define AETHER_IGNORING_NAN(name)                                \
  template <detail::Real A, detail::Real B>                      \
  AETHER_INLINE auto f##name(const A& a, const B& b) {           \
    using V = detail::FloatingOf<A, B>;                          \
    const V x = detail::convert<V>(a);                           \
    const V y = detail::convert<V>(b);                           \
    return aether::name(aether::select(aether::isnan(x), y, x),  \
                        aether::select(aether::isnan(y), x, y)); \
  }

/// The smaller or the larger of two numbers, or lane by lane. As in C, it passes over NaN unless
/// both are. Among plain numbers an integer counts as a double.
/// @return A number, or a Pack for Packs.
/// @needs If there are Packs among the operands, at least one of them is floating.
/// @use{simd::fmin}
AETHER_IGNORING_NAN(min)
AETHER_IGNORING_NAN(max)
#undef AETHER_IGNORING_NAN

/// `x` moved by whole periods into the range from `low` up to, but never including, `high`. A value
/// within it keeps its bits. Three integers give an integer.
/// @return A number, or a Pack for Packs.
/// @needs `low < high`. Otherwise floating values give NaN, as infinite ones do, and integers
/// `low`.
/// @use{simd::wrap}
template <detail::Real T, detail::Real Low, detail::Real High>
AETHER_INLINE auto wrap(const T& x, const Low& low, const High& high) {
  using detail::LaneOf;
  if constexpr (std::integral<LaneOf<T>> && std::integral<LaneOf<Low>> &&
                std::integral<LaneOf<High>>) {
    using Joint = LaneOf<decltype(detail::computed(x) + high - low)>;
    using Result = std::conditional_t<std::is_unsigned_v<Joint> && std::is_signed_v<LaneOf<Low>>,
                                      std::int64_t, Joint>;
    // Differences of 64 bits without a sign are right for any operands.
    const auto one = [](auto value, auto from, auto to) {
      using Bits = std::uint64_t;
      const Bits period = detail::compare_by_value(from, to) < 0 ? Bits(to) - Bits(from) : 1;
      return static_cast<Result>(detail::compare_by_value(value, from) >= 0
                                     ? Bits(from) + (Bits(value) - Bits(from)) % period
                                     : Bits(from) + period - 1 -
                                           (Bits(from) - Bits(value) - 1) % period);
    };
    return detail::each_lane(one, x, low, high);
  } else {
    using V = detail::FloatingOf<T, Low, High>;
    const V value = detail::convert<V>(x);
    const V from = detail::convert<V>(low);
    const V to = detail::convert<V>(high);
    const auto inside = detail::quietly_less(value, to) && !detail::quietly_less(value, from) &&
                        !aether::isnan(from);
    if (aether::all(inside)) return value;
    const V period =
        aether::select(detail::quietly_less(from, to), to - from, detail::not_a_number<V>());
    const V rest = aether::fmod(value - from, period);
    const V moved =
        detail::settled(aether::select(detail::quietly_less(rest, V(0)), to, from) + rest);
    const auto rounded_out =
        moved == to || detail::quietly_less(to, moved) || detail::quietly_less(moved, from);
    return aether::select(inside, value,
                          aether::select(rounded_out && !aether::isnan(moved), from, moved));
  }
}

}  // namespace AETHER_DETAIL_BUILD
}  // namespace aether
