#pragma once

#include <aether/simd/register.h>

namespace aether {
inline namespace AETHER_DETAIL_VECTORS {

/// One truth value for each lane of a Pack<T, Width>. It does not convert to bool: use `select`,
/// `any` or `all`.
template <class T, int Width = detail::native_width<T>>
class Mask {
  using Lane = detail::SignedOfSize<sizeof(T)>;

 public:
  /// Every bit of a lane is set, or none; a single lane is a bool.
  using native_type =
      std::conditional_t<Width == 1, bool, typename detail::Register<Lane, Width>::type>;

  Mask() = default;

  template <std::same_as<bool> Truth>
  AETHER_INLINE Mask(Truth value) {
    if constexpr (Width == 1) {
      bits_ = value;
    } else {
      bits_ = native_type{} - static_cast<Lane>(value);
    }
  }

  template <class U>
  AETHER_INLINE Mask(const Mask<U, Width>& other) {
    if constexpr (Width == 1) {
      bits_ = other.native();
    } else {
      bits_ = __builtin_convertvector(other.native(), native_type);
    }
  }

  template <class Bits>
  AETHER_INLINE static Mask fromNative(const Bits& bits) {
    Mask result;
    result.bits_ = (native_type)bits;  // Comparisons give a vector of some integer of this size.
    return result;
  }
  AETHER_INLINE const native_type& native() const { return bits_; }

  AETHER_INLINE bool operator[]([[maybe_unused]] int lane) const {
    if constexpr (Width == 1) {
      return bits_;
    } else {
      return bits_[lane] != 0;
    }
  }

  AETHER_INLINE void set([[maybe_unused]] int lane, bool value) {
    if constexpr (Width == 1) {
      bits_ = value;
    } else {
      bits_[lane] = static_cast<Lane>(-static_cast<int>(value));
    }
  }

  AETHER_INLINE Mask operator!() const { return fromNative(bits_ == native_type{}); }
  AETHER_INLINE Mask operator&&(const Mask& other) const { return fromNative(bits_ & other.bits_); }
  AETHER_INLINE Mask operator||(const Mask& other) const { return fromNative(bits_ | other.bits_); }
  AETHER_INLINE Mask operator&(const Mask& other) const { return *this && other; }
  AETHER_INLINE Mask operator|(const Mask& other) const { return *this || other; }
  AETHER_INLINE Mask operator^(const Mask& other) const { return fromNative(bits_ ^ other.bits_); }
  template <std::same_as<bool> Truth>
  AETHER_INLINE friend Mask operator&&(Truth a, const Mask& b) {
    return b && a;
  }
  template <std::same_as<bool> Truth>
  AETHER_INLINE friend Mask operator||(Truth a, const Mask& b) {
    return b || a;
  }

 private:
  native_type bits_;
};

}  // namespace AETHER_DETAIL_VECTORS

template <class T, int Width>
AETHER_INLINE bool any(const Mask<T, Width>& mask) {
  if constexpr (Width == 1) {
    return mask.native();
  } else {
    return detail::any_bit(mask.native());
  }
}

template <class T, int Width>
AETHER_INLINE bool all(const Mask<T, Width>& mask) {
  return !aether::any(!mask);
}

}  // namespace aether
