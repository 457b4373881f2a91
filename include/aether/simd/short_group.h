#pragma once

// How a Pack of indices tells its spare lanes from real repeats. One that comes from Lanes carries
// their count. For any other, the loop that calls the kernel for a short last group says so here.

#include <aether/core/config.h>

#include <utility>

namespace aether::detail {

struct ShortGroup {
  /// 0 outside such a call.
  int width = 0;
  int count = 0;
};
extern constinit thread_local ShortGroup short_group;

/// Sets this thread's ShortGroup while it lives.
class ShortGroupScope {
 public:
  explicit ShortGroupScope(ShortGroup group) : outer_(std::exchange(short_group, group)) {}
  ShortGroupScope(const ShortGroupScope&) = delete;
  ShortGroupScope& operator=(const ShortGroupScope&) = delete;
  ~ShortGroupScope() { short_group = outer_; }

 private:
  ShortGroup outer_;
};

/// A base of every Pack, which only several integers need.
template <bool Counts>
struct LiveCount {};
template <>
struct LiveCount<true> {
  unsigned live = ~0U;
};

struct LiveLanes {
  static constexpr unsigned unknown = ~0U;

  template <class T>
  static constexpr bool counts = std::is_base_of_v<LiveCount<true>, T>;

  template <class T>
  AETHER_INLINE static unsigned of([[maybe_unused]] const T& value) {
    if constexpr (counts<T>) {
      return value.live;
    } else {
      return unknown;
    }
  }

  template <class T>
  AETHER_INLINE static void set([[maybe_unused]] T& value, [[maybe_unused]] unsigned count) {
    if constexpr (counts<T>) value.live = count;
  }

  /// Gives `result` no more live lanes than any of `sources` has.
  template <class T, class... Source>
  AETHER_INLINE static void limit([[maybe_unused]] T& result,
                                  [[maybe_unused]] const Source&... sources) {
    if constexpr (counts<T>) {
      ((result.live = of(sources) < result.live ? of(sources) : result.live), ...);
    }
  }

  /// How many lanes of a Pack of indices stand for samples.
  template <class Indices>
  AETHER_INLINE static int inUse([[maybe_unused]] const Indices& indices) {
    if constexpr (Indices::width > 1) {
      if (indices.live <= Indices::width) return static_cast<int>(indices.live);
      KOKKOS_IF_ON_HOST((if (short_group.width == Indices::width) return short_group.count;))
    }
    return Indices::width;
  }
};

}  // namespace aether::detail
