#pragma once

// Fetching memory before a kernel needs it. Addresses are integers, since they may lie past an
// array.

#include <aether/core/view.h>

namespace aether::detail {

/// Whether a sample has more components than the CPU's prefetcher can follow.
template <class ViewType>
AETHER_INLINE constexpr bool has_many_streams() {
  std::size_t components = 1;
  for (std::size_t axis = 0; axis + 1 < ViewType::rank(); ++axis) {
    if (ViewType::static_extent(axis) != dyn) components *= ViewType::static_extent(axis);
  }
  return components >= 16 && LayoutTraits<typename ViewType::layout_type>::pitched;
}

/// Fetches what one such component will need after `element`.
AETHER_INLINE void fetch_ahead(const volatile void* element) {
  [[maybe_unused]] const auto ahead = reinterpret_cast<std::uintptr_t>(element) + 2 * cache_line;
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  KOKKOS_IF_ON_HOST((__builtin_prefetch(reinterpret_cast<const void*>(ahead));))
}

/// Memory that is fetched a few lines at a time. Unless a kernel sets it, the compiler drops all of
/// this.
struct SlowFetch {
  std::uintptr_t next = 0;
  std::uintptr_t end = 0;
  int lines = 0;

  /// Whether a group's samples of such a view lie together.
  template <class Tag>
  static constexpr bool suits =
      !is_loose<Tag> && (block_of<Tag> > 0 || order_of<Tag> == AxisOrder::first_fastest);

  /// For the next `width` samples whose memory differs from that of the group at `first`.
  template <class ViewType>
  AETHER_INLINE static SlowFetch after(const ViewType& view, index_t first, int width, int lines) {
    constexpr index_t block = block_of<typename ViewType::layout_type>;
    const index_t bytes = sample_size(view) * index_t{sizeof(typename ViewType::value_type)};
    const std::uintptr_t next = reinterpret_cast<std::uintptr_t>(view.data()) +
                                (first + (block > width ? block : width)) * bytes;
    return {next, next + width * bytes, lines};
  }

  AETHER_INLINE void step() {
    if (lines == 0 || next >= end) return;
    for (int line = 0; line < lines; ++line, next += cache_line) {
      // NOLINTNEXTLINE(performance-no-int-to-ptr)
      KOKKOS_IF_ON_HOST((__builtin_prefetch(reinterpret_cast<const void*>(next), 0, 2);))
    }
  }
};

}  // namespace aether::detail
