#pragma once

#include <aether/core/view.h>
#include <aether/simd/pow.h>

namespace aether {
namespace detail {
struct LanesAccess;
}

inline namespace AETHER_DETAIL_VECTORS {

/// A register's worth of consecutive samples on a CPU, and one sample on a GPU. As the last index
/// of a view it [reads and writes Packs](packs.md). In a short last group, the
/// spare lanes read the last sample again and write nothing.
/// @use{Lanes}
template <class T, int Width = detail::native_width<T>>
class Lanes {
 public:
  /// The number of lanes, spare ones included.
  static constexpr int width = Width;

  /// The samples `first` to `first + count - 1`.
  /// @needs `1 <= count <= width` (unchecked).
  /// @use{Lanes::first}
  AETHER_INLINE constexpr explicit Lanes(index_t first, int count = Width)
      : first_(first), count_(count) {}

  /// The sample of lane 0.
  /// @use{Lanes::first}
  AETHER_INLINE constexpr index_t first() const { return first_; }

  /// How many lanes hold samples: `width`, or fewer in a short group.
  /// @use{Lanes::first}
  AETHER_INLINE constexpr int count() const { return Width == 1 ? 1 : count_; }

  /// The sample that lane `lane` stands for; a spare lane gives the last one.
  /// @use{Lanes::first}
  AETHER_INLINE constexpr index_t operator[](int lane) const {
    return first_ + (lane < count() ? lane : count() - 1);
  }

  /// Each lane's sample number. A Pack of integers can index a view too, to reach any samples.
  /// @use{Lanes}
  AETHER_INLINE Pack<index_t, Width> indices() const {
    auto steps = Pack<index_t, Width>::generate([](int lane) { return lane; });
    auto result = (count() == Width ? steps : aether::min(steps, index_t{count() - 1})) + first_;
    detail::LiveLanes::set(result, count());
    return result;
  }

  /// The neighbours `shift` samples further on, in a group of the same count.
  /// @use{Lanes::neighbours}
  AETHER_INLINE constexpr Lanes operator+(index_t shift) const {
    return Lanes(first_ + shift, count_);
  }

  /// As `lanes + shift`.
  /// @use{Lanes::neighbours}
  AETHER_INLINE friend constexpr Lanes operator+(index_t shift, const Lanes& lanes) {
    return lanes + shift;
  }

  /// The neighbours `shift` samples back, in a group of the same count.
  /// @use{Lanes::neighbours}
  AETHER_INLINE constexpr Lanes operator-(index_t shift) const { return *this + -shift; }

  /// The sum of `pack` over the lanes that hold samples. Integers add up in 64 bits.
  /// @return A number.
  /// @use{Lanes::sum}
  template <class U>
  AETHER_INLINE auto sum(const Pack<U, Width>& pack) const {
    detail::SumOf<U> result = +pack[0];
    for (int lane = 1; lane < count(); ++lane) result += pack[lane];
    return result;
  }

  /// The smallest of `pack` over the lanes that hold samples, and NaN if one of them is.
  /// @use{Lanes::sum}
  template <class U>
  AETHER_INLINE U min(const Pack<U, Width>& pack) const {
    U result = pack[0];
    for (int lane = 1; lane < count(); ++lane) result = aether::min(result, pack[lane]);
    return result;
  }

  /// The largest of `pack` over the lanes that hold samples, and NaN if one of them is.
  /// @use{Lanes::sum}
  template <class U>
  AETHER_INLINE U max(const Pack<U, Width>& pack) const {
    U result = pack[0];
    for (int lane = 1; lane < count(); ++lane) result = aether::max(result, pack[lane]);
    return result;
  }

 private:
  friend struct detail::LanesAccess;
  index_t first_;
  int count_;
  bool readsOnce_ = false;
};

}  // namespace AETHER_DETAIL_VECTORS

namespace detail {

/// Loads that touch each component once can prefetch, as stores do. Others may repeat, and so would
/// their prefetches.
struct LanesAccess {
  template <class T, int Width>
  AETHER_INLINE static Lanes<T, Width> readingOnce(Lanes<T, Width> lanes) {
    lanes.readsOnce_ = true;
    return lanes;
  }
  template <class T, int Width>
  AETHER_INLINE static bool readsOnce(const Lanes<T, Width>& lanes) {
    return lanes.readsOnce_;
  }
};

}  // namespace detail

}  // namespace aether
