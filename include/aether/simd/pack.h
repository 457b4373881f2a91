#pragma once

#include <aether/simd/mask.h>

namespace aether {

/// One T for each lane: a vector register on a CPU and a single value on a GPU. Like a plain
/// number, it is uninitialised by default. A scalar operand takes the Pack's type.
template <class T, int Width = detail::native_width<T>>
class Pack {
  static_assert(detail::Vectorisable<T>, "aether::Pack holds integers, float or double");
  static_assert(Width > 0 && (Width & (Width - 1)) == 0, "aether::Pack: Width is a power of two");
  using Unaligned = typename detail::Register<T, Width>::unaligned;

 public:
  using value_type = T;
  using mask_type = Mask<T, Width>;
  using native_type = typename detail::Register<T, Width>::type;
  static constexpr int width = Width;

  Pack() = default;

  /// The same value in every lane. A floating value never truncates implicitly.
  template <class U>
    requires std::is_arithmetic_v<U>
  AETHER_INLINE explicit(std::is_floating_point_v<U> && std::is_integral_v<T>) Pack(U value)
      : values_(static_cast<T>(value) - native_type{}) {}

  /// Converts each lane; implicit only towards the type that mixed arithmetic gives.
  template <class U>
  AETHER_INLINE explicit(!std::is_same_v<std::common_type_t<T, U>, T>)
      Pack(const Pack<U, Width>& other) {
    if constexpr (Width == 1) {
      values_ = static_cast<T>(other.native());
    } else {
      values_ = __builtin_convertvector(other.native(), native_type);
    }
  }

  AETHER_INLINE static Pack fromNative(const native_type& values) {
    Pack result;
    result.values_ = values;
    return result;
  }
  AETHER_INLINE const native_type& native() const { return values_; }

  /// Lane k holds `function(k)`.
  AETHER_DETAIL_ANY_CALLABLE
  template <class Function>
  AETHER_INLINE static Pack generate(const Function& function) {
    Pack result(T{});
    AETHER_UNROLL
    for (int lane = 0; lane < Width; ++lane) result.set(lane, static_cast<T>(function(lane)));
    return result;
  }

  /// Reads or writes `width` adjacent values, aligned as T.
  AETHER_INLINE static Pack load(const T* first) {
    Pack result;
    result.values_ = *reinterpret_cast<const Unaligned*>(first);
    return result;
  }
  AETHER_INLINE void store(T* first) const { *reinterpret_cast<Unaligned*>(first) = values_; }

  AETHER_INLINE T operator[]([[maybe_unused]] int lane) const {
    if constexpr (Width == 1) {
      return values_;
    } else {
      return values_[lane];
    }
  }

  AETHER_INLINE void set([[maybe_unused]] int lane, T value) {
    if constexpr (Width == 1) {
      values_ = value;
    } else {
      values_[lane] = value;
    }
  }

  AETHER_INLINE Pack operator+() const { return *this; }
  AETHER_INLINE Pack operator-() const { return fromNative(-values_); }

#define AETHER_PACK_ARITHMETIC(op)                                      \
  AETHER_INLINE friend Pack operator op(const Pack& a, const Pack& b) { \
    return fromNative(a.values_ op b.values_);                          \
  }                                                                     \
  AETHER_INLINE Pack& operator op##=(const Pack & other)& { return *this = *this op other; }
  AETHER_PACK_ARITHMETIC(+)
  AETHER_PACK_ARITHMETIC(-)
  AETHER_PACK_ARITHMETIC(*)
  AETHER_PACK_ARITHMETIC(/)
  AETHER_PACK_ARITHMETIC(%)
#undef AETHER_PACK_ARITHMETIC

#define AETHER_PACK_COMPARISON(op)                                           \
  AETHER_INLINE friend mask_type operator op(const Pack& a, const Pack& b) { \
    return mask_type::fromNative(a.values_ op b.values_);                    \
  }
  AETHER_PACK_COMPARISON(==)
  AETHER_PACK_COMPARISON(!=)
  AETHER_PACK_COMPARISON(<)
  AETHER_PACK_COMPARISON(<=)
  AETHER_PACK_COMPARISON(>)
  AETHER_PACK_COMPARISON(>=)
#undef AETHER_PACK_COMPARISON

 private:
  native_type values_;
};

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

template <class T>
concept Arithmetic = std::is_arithmetic_v<T>;

/// The type in which two operands, at least one of them a Pack, are combined.
template <class A, class B>
using CommonPack = decltype(std::declval<A>() + std::declval<B>());

}  // namespace detail

/// Lane by lane, `mask ? a : b`. Either of a and b may be a scalar.
template <class T, int Width, class A, class B>
AETHER_INLINE auto select(const Mask<T, Width>& mask, const A& a, const B& b) {
  if constexpr (detail::Arithmetic<A> && detail::Arithmetic<B>) {
    return aether::select(mask, Pack<std::common_type_t<A, B>, Width>(a), b);
  } else {
    using Result = detail::CommonPack<A, B>;
    return Result::fromNative(typename Result::mask_type(mask).native() ? Result(a).native()
                                                                        : Result(b).native());
  }
}

/// The scalar forms, so that one function template serves numbers and Packs.
template <std::same_as<bool> Bool, class A, class B>
AETHER_INLINE auto select(Bool condition, const A& a, const B& b) {
  if constexpr (detail::AnyPack<A> || detail::AnyPack<B>) {
    using Result = detail::CommonPack<A, B>;
    return condition ? Result(a) : Result(b);
  } else {
    return condition ? a : b;
  }
}
template <std::same_as<bool> Bool>
AETHER_INLINE bool any(Bool value) {
  return value;
}
template <std::same_as<bool> Bool>
AETHER_INLINE bool all(Bool value) {
  return value;
}

}  // namespace aether
