#pragma once

#include <aether/core/view.h>

namespace aether {
namespace detail {

template <class T>
struct StreamingAccessor : Kokkos::default_accessor<T> {
  using offset_policy = StreamingAccessor;
};

template <class T>
inline constexpr bool is_transparent<StreamingAccessor<T>> = true;

template <class Accessor>
inline constexpr bool is_streaming = false;
template <class T>
inline constexpr bool is_streaming<StreamingAccessor<T>> = true;

}  // namespace detail

/// A view for an output that is larger than the cache, and that the kernel does not read. An x86
/// CPU then stores [whole, aligned Packs](views.md#take-a-part) past its cache, without reading
/// their lines first. Only the speed depends on this. It works inside kernels too.
/// @return A View.
/// @needs The view is not const.
/// @use{write_only}
template <detail::AnyView Source>
AETHER_INLINE auto write_only(const Source& view) {
  using T = typename Source::element_type;
  static_assert(!std::is_const_v<T>, "aether::write_only: the view is const");
  return detail::derived_from(
      view, View<T, typename Source::extents_type, typename Source::layout_type,
                 typename Source::memory_space, detail::StreamingAccessor<T>>(view));
}

}  // namespace aether
