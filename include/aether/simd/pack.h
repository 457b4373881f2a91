#pragma once

#include <aether/simd/division.h>
#include <aether/simd/mask.h>
#include <aether/simd/own_numbers.h>
#include <aether/simd/short_group.h>

namespace aether {
inline namespace AETHER_DETAIL_VECTORS {

/// One T for each lane: vector registers on a CPU and a single value on a GPU. Like a plain
/// number, it is uninitialised by default. A scalar operand takes the Pack's type;
/// [Arithmetic](arithmetic.md#types) has the rules for types.
/// @needs T is an integer type other than `bool`, or `float` or `double`. Width is a power of two.
/// @use{Pack}
template <class T, int Width = detail::native_width<T>>
class Pack : detail::LiveCount<std::is_integral_v<T> && (Width > 1)> {
  static_assert(detail::Vectorisable<T>, "aether::Pack holds integers, float or double");
  static_assert(Width > 0 && (Width & (Width - 1)) == 0, "aether::Pack: Width is a power of two");
  friend struct detail::LiveLanes;
  /// What the operators give: as in C++, `int` for narrower integers.
  using Promoted = Pack<decltype(+T{}), Width>;
  static constexpr bool narrow = sizeof(T) < sizeof(int);

 public:
  /// The type of one lane.
  using value_type = T;
  /// What a comparison of two such Packs gives.
  using mask_type = Mask<T, Width>;
  /// The compiler's vector of `width` values, or T itself if there is one lane. If a register
  /// cannot hold them, it is a struct of two halves, `low` and `high`.
  using native_type = typename detail::Registers<T, Width>::type;
  /// The number of lanes. By default they fill a CPU's register, and a GPU build has one.
  static constexpr int width = Width;

  Pack() = default;

  /// The same value in every lane. It is explicit for a floating value and integer lanes, so that
  /// nothing truncates unseen.
  template <class U>
    requires std::is_arithmetic_v<U>
  AETHER_INLINE constexpr explicit(std::is_floating_point_v<U> && std::is_integral_v<T>)
      Pack(U value)
      : values_(detail::repeated<native_type>(static_cast<T>(value))) {}

  /// Converts each lane. That is implicit towards the type that mixed arithmetic gives, and back
  /// from the `int` or the 64 bits in which Aether computes narrower integers; otherwise it is
  /// explicit.
  /// @use{simd::mixed}
  template <class U>
  AETHER_INLINE explicit(!std::is_same_v<std::common_type_t<T, U>, T> && !std::is_same_v<U, int> &&
                         !(std::is_integral_v<T> && std::is_same_v<U, detail::SumOf<T>>))
      Pack(const Pack<U, Width>& other)
      : values_(detail::converted<T, Width>(other.native())) {
    detail::LiveLanes::limit(*this, other);
  }

  /// The Pack that holds a compiler's vector, such as an intrinsic returns.
  /// @use{Pack::native}
  AETHER_INLINE static Pack fromNative(const native_type& values) {
    Pack result;
    result.values_ = values;
    return result;
  }

  /// The compiler's vector inside, to give to an intrinsic.
  /// @use{Pack::native}
  AETHER_INLINE const native_type& native() const { return values_; }

  /// The Pack whose lane k holds `function(k)`, converted to T.
  /// @use{Pack::generate}
  AETHER_DETAIL_ANY_CALLABLE
  template <class Function>
  AETHER_INLINE static Pack generate(const Function& function) {
    return fromNative(
        detail::generated<native_type, T>(function, std::make_integer_sequence<int, Width>{}));
  }

  /// Reads `width` adjacent values, which need only be aligned as T.
  /// @needs `width` elements from `first` on (unchecked).
  /// @use{Pack::load}
  AETHER_INLINE static Pack load(const T* first) {
    return fromNative(detail::load_registers<native_type>(first));
  }

  /// Writes the lanes to `width` adjacent elements, which need only be aligned as T.
  /// @needs Room for `width` elements from `first` on (unchecked).
  /// @use{Pack::load}
  AETHER_INLINE void store(T* first) const { detail::store_registers(first, values_); }

  /// The value of one lane.
  /// @needs `0 <= lane < width` (unchecked).
  AETHER_INLINE T operator[]([[maybe_unused]] int lane) const {
    if constexpr (Width == 1) {
      return values_;
    } else {
      return values_[lane];
    }
  }

  /// Changes one lane, and leaves the others.
  /// @needs `0 <= lane < width` (unchecked).
  AETHER_INLINE void set([[maybe_unused]] int lane, T value) {
    if constexpr (Width == 1) {
      values_ = value;
    } else {
      detail::set_lane(values_, lane, value);
      detail::LiveLanes::set(*this, detail::LiveLanes::unknown);
    }
  }

  /// A copy. As all the operators do, it promotes narrow integers to `int`.
  AETHER_INLINE Promoted operator+() const { return *this; }

  /// Each lane negated.
  AETHER_INLINE Promoted operator-() const { return from(-Promoted(*this).native(), *this); }

  /// Each lane with its bits inverted.
  /// @needs T is an integer type.
  AETHER_INLINE Promoted operator~() const { return from(~Promoted(*this).native(), *this); }

#define AETHER_PACK_ARITHMETIC(op)                                                           \
  AETHER_INLINE friend Promoted operator op(const Pack& a, const Pack& b) {                  \
    if constexpr (narrow) {                                                                  \
      return +a op + b;                                                                      \
    } else if constexpr (std::is_floating_point_v<T>) {                                      \
      return fromNative(a.values_ op b.values_);                                             \
    } else if constexpr (*#op == '/' || *#op == '%') {                                       \
      return from(detail::divide_safely < *#op == '%', T > (a.values_, b.values_), a, b);    \
    } else {                                                                                 \
      return from(a.values_ op b.values_, a, b);                                             \
    }                                                                                        \
  }                                                                                          \
  AETHER_INLINE Pack& operator op##=(const Pack & other)& { return *this = *this op other; } \
  template <std::integral U>                                                                 \
    requires std::integral<T>                                                                \
  AETHER_INLINE Pack& operator op##=(U other)& {                                             \
    return *this = *this op other;                                                           \
  }                                                                                          \
  template <std::integral U>                                                                 \
    requires std::integral<T>                                                                \
  AETHER_INLINE Pack& operator op##=(const Pack<U, Width>& other)& {                         \
    return *this = Pack(*this op other);                                                     \
  }

  /// The sum, difference or product, lane by lane.
  /// @use{Pack::arithmetic}
  AETHER_PACK_ARITHMETIC(+)
  AETHER_PACK_ARITHMETIC(-)
  AETHER_PACK_ARITHMETIC(*)

  /// The quotient, lane by lane. Integers round towards zero, and give 0 for a divisor of 0.
  /// @use{Pack::arithmetic}
  AETHER_PACK_ARITHMETIC(/)

  /// The remainder, lane by lane, with the sign of the dividend; 0 for a divisor of 0.
  /// @needs T is an integer type.
  /// @use{Pack::integers}
  AETHER_PACK_ARITHMETIC(%)

  /// Bitwise and, or, or exclusive or, lane by lane.
  /// @needs T is an integer type.
  /// @use{Pack::integers}
  AETHER_PACK_ARITHMETIC(&)
  AETHER_PACK_ARITHMETIC(|)
  AETHER_PACK_ARITHMETIC(^)
#undef AETHER_PACK_ARITHMETIC

#define AETHER_PACK_COMPARISON(op)                                           \
  AETHER_INLINE friend mask_type operator op(const Pack& a, const Pack& b) { \
    return mask_type::fromNative(a.values_ op b.values_);                    \
  }

  /// Compares lane by lane, and gives a Mask. Either side may be a number.
  /// @use{Mask}
  AETHER_PACK_COMPARISON(==)
  AETHER_PACK_COMPARISON(!=)
  AETHER_PACK_COMPARISON(<)
  AETHER_PACK_COMPARISON(<=)
  AETHER_PACK_COMPARISON(>)
  AETHER_PACK_COMPARISON(>=)
#undef AETHER_PACK_COMPARISON

 private:
  template <class Native, class... Source>
  AETHER_INLINE static Promoted from(const Native& values, const Source&... sources) {
    Promoted result = Promoted::fromNative(values);
    detail::LiveLanes::limit(result, sources...);
    return result;
  }

  native_type values_;
};

}  // namespace AETHER_DETAIL_VECTORS

namespace detail {

template <class T, int Width>
Pack<T, Width> base_pack(const Pack<T, Width>&);
template <class T, int Width>
Mask<T, Width> base_mask(const Mask<T, Width>&);

/// A Pack or a Mask, or a reference to view elements that derives from one.
template <class T>
concept AnyPack = requires(const T& value) { detail::base_pack(value); };
template <class T>
concept AnyMask = requires(const T& value) { detail::base_mask(value); };

template <class A, class B>
auto common_pack(const A& a, const B& b) -> decltype(a + b);
template <AnyPack A, AnyPack B>
  requires std::is_same_v<typename A::value_type, typename B::value_type>
auto common_pack(const A& a, const B& b) -> decltype(detail::base_pack(a));

/// The type of `?:` between two operands, at least one of them a Pack.
template <class A, class B>
using CommonPack = decltype(detail::common_pack(std::declval<A>(), std::declval<B>()));

template <class T, int Width>
struct LanesHolder {
  using type = Pack<T, Width>;
};
template <int Width>
struct LanesHolder<bool, Width> {
  using type = Mask<std::int8_t, Width>;
};
template <int Width>
struct LanesHolder<Half, Width> {
  using type = Pack<float, Width>;
};

/// What holds a T for each lane.
template <class T, int Width>
using PackOrMask = typename LanesHolder<T, Width>::type;

template <class T>
auto lane_type_of() {
  if constexpr (AnyPack<T>) {
    return std::type_identity<typename T::value_type>{};
  } else {
    return std::type_identity<std::conditional_t<AnyMask<T>, bool, T>>{};
  }
}

/// The number type behind a Pack, a Mask or a plain number.
template <class T>
using LaneOf = typename decltype(lane_type_of<T>())::type;

template <class T, int Width>
std::integral_constant<int, Width> count_lanes(const Pack<T, Width>*);
template <class T, int Width>
std::integral_constant<int, Width> count_lanes(const Mask<T, Width>*);
std::integral_constant<int, 0> count_lanes(const void*);

/// Its lanes, or 0 for a plain number.
template <class T>
inline constexpr int width_of = decltype(detail::count_lanes(static_cast<T*>(nullptr)))::value;

/// One lane; a plain number stands for all.
template <class T>
AETHER_INLINE LaneOf<T> lane_of(const T& value, [[maybe_unused]] int lane) {
  if constexpr (width_of<T> == 0) {
    return value;
  } else {
    return value[lane];
  }
}

/// `function` of plain numbers, called once for each lane.
AETHER_DETAIL_ANY_CALLABLE
template <class Function, class... Operand>
AETHER_INLINE auto each_lane(const Function& function, const Operand&... operands) {
  constexpr int width = (0 | ... | width_of<Operand>);
  if constexpr (width == 0) {
    return function(operands...);
  } else {
    using Result = std::remove_cvref_t<decltype(function(detail::lane_of(operands, 0)...))>;
    PackOrMask<Result, width> result(LaneOf<PackOrMask<Result, width>>{});
    for (int k = 0; k < width; ++k) result.set(k, function(detail::lane_of(operands, k)...));
    LiveLanes::limit(result, operands...);
    return result;
  }
}

/// What can be chosen between without looking at components.
template <class A, class B>
concept Selectable =
    !requires { typename A::extents_type; } && !requires { typename B::extents_type; };

}  // namespace detail

/// Lane by lane, `mask ? a : b`. Each of a and b is a Pack or a number, and the result is a Pack;
/// between Masks or bools it is a Mask.
/// @return A Pack.
/// @needs Packs and Masks have the mask's width.
/// @use{simd::select}
template <class T, int Width, class A, class B>
  requires detail::Selectable<A, B>
AETHER_INLINE auto select(const Mask<T, Width>& mask, const A& a, const B& b) {
  if constexpr (detail::AnyMask<A> || detail::AnyMask<B> ||
                (std::is_same_v<A, bool> && std::is_same_v<B, bool>)) {
    return (mask && a) || (!mask && b);
  } else if constexpr (detail::Arithmetic<A> && detail::Arithmetic<B>) {
    return aether::select(mask, Pack<std::common_type_t<A, B>, Width>(a), b);
  } else if constexpr (detail::OwnNumber<A> || detail::OwnNumber<B>) {
    using Own = typename detail::OwnNumberAmong<A, B>::type;
    return detail::each_part(
        [&](const auto& x, const auto& y) { return aether::select(mask, x, y); },
        detail::as_number<Own>(a), detail::as_number<Own>(b));
  } else if constexpr (!detail::AnyPack<A> && !detail::AnyPack<B>) {
    static_assert(detail::AnyPack<A>,
                  "aether::select: give numbers, Packs, or a type for which aether::NumberTraits "
                  "is specialised");
    return a;
  } else {
    using Result = detail::CommonPack<A, B>;
    Result result = Result::fromNative(detail::blend(typename Result::mask_type(mask).native(),
                                                     Result(a).native(), Result(b).native()));
    detail::LiveLanes::limit(result, a, b);
    return result;
  }
}

/// `condition ? a : b`, so that one function template serves numbers and Packs. Both a and b are
/// computed.
/// @return A number, or a Pack for Packs.
/// @use{simd::select}
template <std::same_as<bool> Truth, class A, class B>
  requires(detail::Selectable<A, B> || requires(const A& a, const B& b) { true ? a : b; })
AETHER_INLINE auto select(Truth condition, const A& a, const B& b) {
  if constexpr (detail::OwnNumber<A> || detail::OwnNumber<B>) {
    using Own = typename detail::OwnNumberAmong<A, B>::type;
    return condition ? detail::as_number<Own>(a) : detail::as_number<Own>(b);
  } else if constexpr (detail::AnyPack<A> || detail::AnyPack<B>) {
    using Result = detail::CommonPack<A, B>;
    return condition ? Result(a) : Result(b);
  } else if constexpr (std::is_same_v<A, Half> != std::is_same_v<B, Half>) {
    return condition ? +a : +b;
  } else {
    return condition ? a : b;
  }
}

/// The bool itself, so that one function template serves numbers and Packs.
/// @use{simd::any}
template <std::same_as<bool> Truth>
AETHER_INLINE bool any(Truth value) {
  return value;
}

/// The bool itself, so that one function template serves numbers and Packs.
/// @use{simd::any}
template <std::same_as<bool> Truth>
AETHER_INLINE bool all(Truth value) {
  return value;
}

}  // namespace aether
