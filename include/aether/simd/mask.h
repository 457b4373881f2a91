#pragma once

#include <aether/simd/register.h>

namespace aether {
inline namespace AETHER_DETAIL_VECTORS {

/// One truth value for each lane of a `Pack<T, Width>`, as its comparisons give. It is
/// uninitialised by default, and does not convert to bool: use `select`, `any` or `all`.
/// @use{Mask}
template <class T, int Width = detail::native_width<T>>
class Mask {
  using Lane = detail::SignedOfSize<sizeof(T)>;

 public:
  /// The compiler's vector of integers of T's size, in which every bit of a lane is set or none. A
  /// single lane is a bool, and more than a register holds are two halves, as in a Pack.
  using native_type =
      std::conditional_t<Width == 1, bool, typename detail::Registers<Lane, Width>::type>;

  Mask() = default;

  /// The same truth value in every lane.
  template <std::same_as<bool> Truth>
  AETHER_INLINE Mask(Truth value) {
    if constexpr (Width == 1) {
      bits_ = value;
    } else {
      bits_ = detail::repeated<native_type>(static_cast<Lane>(-static_cast<int>(value)));
    }
  }

  /// The truth values of a Mask for another type, so that a comparison of one type can choose
  /// between Packs of another.
  template <class U>
  AETHER_INLINE Mask(const Mask<U, Width>& other) {
    if constexpr (Width == 1) {
      bits_ = other.native();
    } else {
      bits_ = detail::converted<Lane, Width>(other.native());
    }
  }

  /// The Mask that holds a compiler's vector, such as a comparison of two gives.
  /// @needs `bits` has the size of `native_type`, and every bit of a lane is set or none
  /// (unchecked). For a single lane it is a truth value.
  /// @use{Mask::native}
  template <class Bits>
  AETHER_INLINE static Mask fromNative(const Bits& bits) {
    Mask result;
    // Comparisons give a vector of some integer of this size.
    result.bits_ = detail::same_bits<native_type>(bits);
    return result;
  }

  /// The compiler's vector inside, to give to an intrinsic.
  /// @use{Mask::native}
  AETHER_INLINE const native_type& native() const { return bits_; }

  /// The truth value of one lane.
  /// @needs `0 <= lane < Width` (unchecked).
  AETHER_INLINE bool operator[]([[maybe_unused]] int lane) const {
    if constexpr (Width == 1) {
      return bits_;
    } else {
      return bits_[lane] != 0;
    }
  }

  /// Changes one lane, and leaves the others.
  /// @needs `0 <= lane < Width` (unchecked).
  AETHER_INLINE void set([[maybe_unused]] int lane, bool value) {
    if constexpr (Width == 1) {
      bits_ = value;
    } else {
      detail::set_lane(bits_, lane, static_cast<Lane>(-static_cast<int>(value)));
    }
  }

  /// True in the lanes where this is false.
  AETHER_INLINE Mask operator!() const { return fromNative(bits_ == native_type{}); }
  /// True in the lanes where both are. Both sides are always computed.
  AETHER_INLINE Mask operator&&(const Mask& other) const { return fromNative(bits_ & other.bits_); }
  /// True in the lanes where either is. Both sides are always computed.
  AETHER_INLINE Mask operator||(const Mask& other) const { return fromNative(bits_ | other.bits_); }
  /// True in the lanes where both are, as `&&`.
  AETHER_INLINE Mask operator&(const Mask& other) const { return *this && other; }
  /// True in the lanes where either is, as `||`.
  AETHER_INLINE Mask operator|(const Mask& other) const { return *this || other; }
  /// True in the lanes where exactly one of the two is.
  AETHER_INLINE Mask operator^(const Mask& other) const { return fromNative(bits_ ^ other.bits_); }

  /// Keeps the lanes that are true in `other` too.
  /// @use{Mask::compound}
  AETHER_INLINE Mask& operator&=(const Mask& other) & { return *this = *this & other; }
  /// Adds the lanes that are true in `other`.
  /// @use{Mask::compound}
  AETHER_INLINE Mask& operator|=(const Mask& other) & { return *this = *this | other; }
  /// Flips the lanes that are true in `other`.
  /// @use{Mask::compound}
  AETHER_INLINE Mask& operator^=(const Mask& other) & { return *this = *this ^ other; }

  /// `b` if `a` is true, and otherwise false in every lane.
  template <std::same_as<bool> Truth>
  AETHER_INLINE friend Mask operator&&(Truth a, const Mask& b) {
    return b && a;
  }

  /// True in every lane if `a` is true, and otherwise `b`.
  template <std::same_as<bool> Truth>
  AETHER_INLINE friend Mask operator||(Truth a, const Mask& b) {
    return b || a;
  }

 private:
  native_type bits_;
};

}  // namespace AETHER_DETAIL_VECTORS

/// Whether at least one lane is true.
/// @use{simd::any}
template <class T, int Width>
AETHER_INLINE bool any(const Mask<T, Width>& mask) {
  if constexpr (Width == 1) {
    return mask.native();
  } else {
    return detail::any_bit(mask.native());
  }
}

/// Whether every lane is true.
/// @use{simd::any}
template <class T, int Width>
AETHER_INLINE bool all(const Mask<T, Width>& mask) {
  return !aether::any(!mask);
}

}  // namespace aether
