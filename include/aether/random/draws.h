#pragma once

// From Philox's words to numbers. docs/reference/formats.md states this mapping, which never
// changes.

#include <aether/random/box_muller.h>
#include <aether/random/philox.h>

namespace aether::detail {
inline namespace AETHER_DETAIL_BUILD {

/// The draws of type T that share one block of Philox, for an id or a Pack of them. The number
/// of a draw is a std::uint64_t, or a Pack like the ids.
template <class T, bool Normal, class Ids>
class DrawBlock {
  static constexpr bool single = std::is_same_v<T, float>;
  using Bits = Relaned<Ids, std::conditional_t<single, std::uint32_t, std::uint64_t>>;
  using Values = Relaned<Ids, T>;

 public:
  static constexpr std::uint64_t draws = 16 / sizeof(T);

  /// The block that holds `draw`.
  template <class Draw>
  AETHER_INLINE DrawBlock(std::uint64_t seed, const Ids& ids, const Draw& draw) {
    Draw high = draw >> (single ? 2 : 1) | std::uint64_t{Normal} << 63;
    PhiloxBlock<Ids> block = philox(seed, ids, high);
    AETHER_UNROLL
    for (std::uint64_t k = 0; k < draws; ++k) {
      if constexpr (single) {
        bits_[k] = static_cast<Bits>(block.words[k]);
      } else {
        bits_[k] = (block.words[2 * k] & 0xffffffff) | block.words[2 * k + 1] << 32;
      }
    }
  }

  template <class Draw>
  AETHER_INLINE Values operator()(const Draw& draw) const {
    if constexpr (Normal) {
      Draw pair = draw & (draws - 2);
      // The sine is the cosine of a quarter turn less.
      auto quarter = static_cast<Relaned<Draw, LaneOf<Bits>>>((draw & 1) << (8 * sizeof(T) - 2));
      return settled(radius(pair) *
                     apply_function<CosineOfTurns>(belowOne(bits(pair + 1) - quarter)));
    } else {
      return belowOne(bits(draw & (draws - 1)));
    }
  }

  /// sqrt(-2 log(u)), for a uniform u from that draw.
  template <class Draw>
  AETHER_INLINE Values radius(const Draw& draw) const {
    return apply_function<Radius>(aboveZero(bits(draw & (draws - 1))));
  }

 private:
  /// bits_[k], without the indexing that would keep them in memory.
  template <class Draw>
  AETHER_INLINE Bits bits(const Draw& k) const {
    Bits chosen = aether::select(k == 0, bits_[0], bits_[1]);
    if constexpr (single)
      chosen = aether::select(k < 2, chosen, aether::select(k == 2, bits_[2], bits_[3]));
    return chosen;
  }

  /// The highest 24 or 52 bits as a fraction. Nothing is rounded.
  AETHER_INLINE static Values belowOne(const Bits& bits) {
    if constexpr (single) {
      return settled(static_cast<Values>(recast<std::int32_t>(bits >> 8)) * 0x1p-24F);
    } else {
      return settled(recast<double>(bits >> 12 | 0x3ff0000000000000U) - 1.0);
    }
  }

  /// A fraction above 0 and at most 1. A float rounds 31 bits, so that its tail reaches further.
  AETHER_INLINE static Values aboveZero(const Bits& bits) {
    if constexpr (single) {
      return static_cast<Values>(recast<std::int32_t>(bits >> 1 | 1U)) * 0x1p-31F;
    } else {
      return 1.0 - belowOne(bits);
    }
  }

  Bits bits_[draws];
};

}  // namespace AETHER_DETAIL_BUILD
}  // namespace aether::detail
