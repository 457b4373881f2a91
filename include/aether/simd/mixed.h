#pragma once

// Operators between a Pack and another type, and shifts. Each lane gets the value that plain
// numbers give, converted to the type of the result. Integers compare by value.

#include <aether/simd/pack.h>

namespace aether {
namespace detail {

template <class A, class B>
concept UnlikePacks =
    AnyPack<A> && AnyPack<B> && width_of<A> == width_of<B> && !std::is_same_v<LaneOf<A>, LaneOf<B>>;

template <class A, class B>
concept IntegerPackAndNumber =
    std::integral<LaneOf<A>> && std::integral<LaneOf<B>> &&
    ((AnyPack<A> && std::integral<B>) || (std::integral<A> && AnyPack<B>));

template <class A, class B>
concept IntegerPackAndReal = (AnyPack<A> && std::integral<LaneOf<A>> && FloatOrDouble<B>) ||
                             (AnyPack<B> && std::integral<LaneOf<B>> && FloatOrDouble<A>);

template <class A, class B>
concept MixedOperands = UnlikePacks<A, B> || IntegerPackAndReal<A, B>;

template <class A, class B>
using JointPack = Pack<std::common_type_t<LaneOf<A>, LaneOf<B>>, width_of<A> | width_of<B>>;

/// The type of the one operand that is a Pack.
template <class A, class B>
using OwnPack = Pack<LaneOf<std::conditional_t<AnyPack<A>, A, B>>, width_of<A> | width_of<B>>;

template <class A, class B>
concept NarrowPackAndNumber =
    IntegerPackAndNumber<A, B> && sizeof(LaneOf<OwnPack<A, B>>) < sizeof(int);

/// Plain numbers would compute in another type, so what is defined for them may overflow the Pack.
template <class A, class B>
concept SignedPackAndLargerNumber =
    IntegerPackAndNumber<A, B> && !NarrowPackAndNumber<A, B> &&
    std::is_signed_v<LaneOf<OwnPack<A, B>>> && !std::is_same_v<OwnPack<A, B>, JointPack<A, B>>;

template <class A, class B>
AETHER_INLINE bool pack_holds_number(const A& a, const B& b) {
  using Own = LaneOf<OwnPack<A, B>>;
  if constexpr (AnyPack<A>) {
    return detail::holds<Own>(b);
  } else {
    return detail::holds<Own>(a);
  }
}

/// Whether an integer, or each lane, is below zero.
template <class T>
AETHER_INLINE auto is_negative([[maybe_unused]] const T& value) {
  if constexpr (std::is_signed_v<LaneOf<T>>) {
    return value < 0;
  } else {
    return false;
  }
}

/// As in NumPy, a count that is negative or too large shifts every bit out. C++ leaves that open.
template <bool Left, class A, class Count>
AETHER_INLINE auto shift(const A& a, const Count& count) {
  constexpr int width = width_of<A> | width_of<Count>;
  using T = decltype(+LaneOf<A>{});
  using Moved = std::conditional_t<Left, std::make_unsigned_t<T>, T>;
  constexpr int last = 8 * sizeof(T) - 1;
  const auto inside = !detail::is_negative(+count) && +count <= last;
  const auto steps = aether::select(inside, +count, last);
  const bool keeps_sign = !Left && std::is_signed_v<T>;
  if constexpr (width == 0) {
    const auto bits = static_cast<Moved>(+a);
    return keeps_sign || inside ? static_cast<T>(Left ? bits << steps : bits >> steps) : T{0};
  } else {
    using P = Pack<Moved, width>;
    const auto move = [&](const auto& by) {
      const P bits(a);
      P moved = P::fromNative(Left ? bits.native() << by : bits.native() >> by);
      LiveLanes::limit(moved, a, count);
      return moved;
    };
    if constexpr (width_of<Count> == 0) {
      return Pack<T, width>(
          aether::select(keeps_sign || inside, move(static_cast<Moved>(steps)), 0));
    } else {
      return Pack<T, width>(aether::select(keeps_sign || inside, move(P(steps).native()), 0));
    }
  }
}

template <class A, class B>
concept PackShift = std::integral<LaneOf<A>> && std::integral<LaneOf<B>> &&
                    (AnyPack<A> || AnyPack<B>) && !AnyMask<A> && !AnyMask<B>;

}  // namespace detail

#define AETHER_MIXED_ARITHMETIC(op)                                  \
  template <class A, class B>                                        \
    requires detail::MixedOperands<A, B>                             \
  AETHER_INLINE auto operator op(const A& a, const B& b) {           \
    return detail::JointPack<A, B>(a) op detail::JointPack<A, B>(b); \
  }

/// The sum, difference or product of two Packs of one width and different types, or of integer
/// lanes and a floating number. It has the `std::common_type` of their lanes.
/// @return A Pack.
/// @use{simd::mixed}
AETHER_MIXED_ARITHMETIC(+)
AETHER_MIXED_ARITHMETIC(-)
AETHER_MIXED_ARITHMETIC(*)

/// The quotient of two Packs of one width and different types, or of integer lanes and a floating
/// number. It has the `std::common_type` of their lanes.
/// @return A Pack.
/// @use{simd::mixed}
AETHER_MIXED_ARITHMETIC(/)

/// The remainder of two Packs of one width and different types, lane by lane. It has the
/// `std::common_type` of their lanes.
/// @return A Pack.
/// @needs Both hold integers.
/// @use{simd::mixed}
AETHER_MIXED_ARITHMETIC(%)

/// Bitwise and, or, or exclusive or of two Packs of one width and different types, lane by lane. It
/// has the `std::common_type` of their lanes.
/// @return A Pack.
/// @needs Both hold integers.
/// @use{simd::mixed}
AETHER_MIXED_ARITHMETIC(&)
AETHER_MIXED_ARITHMETIC(|)
AETHER_MIXED_ARITHMETIC(^)
#undef AETHER_MIXED_ARITHMETIC

#define AETHER_NARROW_ARITHMETIC(op)                       \
  template <class A, class B>                              \
    requires detail::NarrowPackAndNumber<A, B>             \
  AETHER_INLINE auto operator op(const A& a, const B& b) { \
    return +a op + b;                                      \
  }

/// The sum, difference or product of a Pack of narrow integers and an integer, as a Pack of `int`.
/// @return A Pack.
/// @use{simd::narrow}
AETHER_NARROW_ARITHMETIC(+)
AETHER_NARROW_ARITHMETIC(-)
AETHER_NARROW_ARITHMETIC(*)

/// Bitwise and, or, or exclusive or of a Pack of narrow integers and an integer, as a Pack of
/// `int`.
/// @return A Pack.
/// @use{simd::narrow}
AETHER_NARROW_ARITHMETIC(&)
AETHER_NARROW_ARITHMETIC(|)
AETHER_NARROW_ARITHMETIC(^)
#undef AETHER_NARROW_ARITHMETIC

#define AETHER_WRAPPING_ARITHMETIC(op)                                             \
  template <class A, class B>                                                      \
    requires detail::SignedPackAndLargerNumber<A, B>                               \
  AETHER_INLINE auto operator op(const A& a, const B& b) {                         \
    using Own = detail::OwnPack<A, B>;                                             \
    using Bits = Pack<std::make_unsigned_t<typename Own::value_type>, Own::width>; \
    return Own(Bits(a) op Bits(b));                                                \
  }

/// The sum, difference or product of a signed Pack and an integer of a larger type. It has the
/// Pack's type, and holds the low bits of what plain numbers give.
/// @return A Pack.
/// @use{Pack::arithmetic}
AETHER_WRAPPING_ARITHMETIC(+)
AETHER_WRAPPING_ARITHMETIC(-)
AETHER_WRAPPING_ARITHMETIC(*)
#undef AETHER_WRAPPING_ARITHMETIC

// The other operators give the same bits whether a number is cut to the Pack's type before or
// after.
#define AETHER_MIXED_DIVISION(op, Remainder)                                               \
  template <class A, class B>                                                              \
    requires detail::IntegerPackAndNumber<A, B>                                            \
  AETHER_INLINE auto operator op(const A& a, const B& b) {                                 \
    using Own = detail::OwnPack<decltype(+a), decltype(+b)>;                               \
    if (detail::pack_holds_number(+a, +b)) return Own(a) op Own(b);                        \
    if constexpr (std::is_signed_v<typename Own::value_type>) {                            \
      return Own(detail::each_lane(                                                        \
          [](auto x, auto y) { return detail::divide_by_value<Remainder>(x, y); }, a, b)); \
    } else {                                                                               \
      return Own(detail::JointPack<A, B>(a) op detail::JointPack<A, B>(b));                \
    }                                                                                      \
  }

/// The quotient or remainder of a Pack of integers and an integer, in either order. The result has
/// the Pack's promoted type, but the integer need not fit that. Beside a signed Pack it counts by
/// its value.
/// @return A Pack.
/// @use{simd::division}
AETHER_MIXED_DIVISION(/, false)
AETHER_MIXED_DIVISION(%, true)
#undef AETHER_MIXED_DIVISION

#define AETHER_MIXED_COMPARISON(op)                                                   \
  template <class A, class B>                                                         \
    requires detail::MixedOperands<A, B>                                              \
  AETHER_INLINE auto operator op(const A& a, const B& b) {                            \
    using Joint = detail::JointPack<A, B>;                                            \
    if constexpr (std::is_unsigned_v<typename Joint::value_type>) {                   \
      const typename Joint::mask_type below = detail::is_negative(a);                 \
      const typename Joint::mask_type above = detail::is_negative(b);                 \
      return aether::select(below || above, aether::select(below, 0 op 1, 1 op 0),    \
                            Joint(a) op Joint(b));                                    \
    } else {                                                                          \
      return Joint(a) op Joint(b);                                                    \
    }                                                                                 \
  }                                                                                   \
  template <class A, class B>                                                         \
    requires detail::IntegerPackAndNumber<A, B>                                       \
  AETHER_INLINE auto operator op(const A& a, const B& b) {                            \
    using Own = detail::OwnPack<A, B>;                                                \
    if (detail::pack_holds_number(a, b)) return Own(a) op Own(b);                     \
    return typename Own::mask_type(                                                   \
        detail::compare_by_value(detail::lane_of(a, 0), detail::lane_of(b, 0)) op 0); \
  }

/// Compares, lane by lane, two Packs of one width and different types, or a Pack of integers and an
/// integer. The result is a Mask. Integers compare by value, whatever their signs and sizes.
/// @return A Mask.
/// @use{simd::comparison}
AETHER_MIXED_COMPARISON(==)
AETHER_MIXED_COMPARISON(!=)
AETHER_MIXED_COMPARISON(<)
AETHER_MIXED_COMPARISON(<=)
AETHER_MIXED_COMPARISON(>)
AETHER_MIXED_COMPARISON(>=)
#undef AETHER_MIXED_COMPARISON

#define AETHER_SHIFT(op, Left)                                                 \
  template <class A, class B>                                                  \
    requires detail::PackShift<A, B>                                           \
  AETHER_INLINE auto operator op(const A& a, const B& b) {                     \
    return detail::shift<Left>(a, b);                                          \
  }                                                                            \
  template <class A, class B>                                                  \
    requires detail::PackShift<A, B> && std::same_as<A, detail::OwnPack<A, B>> \
  AETHER_INLINE A& operator op##=(A & a, const B & b) {                        \
    return a = a op b;                                                         \
  }

/// Shifts integers to the left, lane by lane; the value, the count or both are Packs. As in NumPy,
/// a count that is negative or too large shifts every bit out.
/// @return A Pack.
/// @use{simd::shift}
AETHER_SHIFT(<<, true)

/// Shifts integers to the right, lane by lane; the value, the count or both are Packs. Signed
/// values keep their sign. As in NumPy, a count that is negative or too large shifts every bit out,
/// which leaves 0 or -1.
/// @return A Pack.
/// @use{simd::shift}
AETHER_SHIFT(>>, false)
#undef AETHER_SHIFT

}  // namespace aether
