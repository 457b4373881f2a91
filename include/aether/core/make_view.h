#pragma once

#include <aether/core/footprint.h>

namespace aether {
namespace detail {

/// Specialised by owners of memory, such as Chunk, with
/// `template <class MemorySpace> static void* bind(function, owner, footprint, alignment)`,
/// which checks that the footprint fits and returns the address.
template <class Owner>
struct MemoryOwner;

template <class T, class MemorySpace, class Memory, class Mapping>
auto bind_view(const char* function, Memory&& memory, const Mapping& mapping) {
  using Result =
      View<T, typename Mapping::extents_type, typename Mapping::layout_type, MemorySpace>;
  const Footprint footprint = footprint_of(Result(nullptr, mapping));
  if constexpr (std::is_convertible_v<Memory, T*>) {
    byte_range(function, footprint);
    return Result(memory, mapping);
  } else {
    static_assert(std::is_class_v<std::remove_cvref_t<Memory>>,
                  "aether::make_view: pass a Chunk or a pointer to the element type");
    void* data = MemoryOwner<std::remove_cvref_t<Memory>>::template bind<MemorySpace>(
        function, std::forward<Memory>(memory), footprint, alignof(T));
    return Result(static_cast<T*>(data), mapping);
  }
}

template <class Extents, Layout LayoutTag, Integer... Size>
auto make_mapping(const char* function, LayoutTag, Size... sizes) {
  static_assert(!is_loose<LayoutTag>,
                "aether::make_view: layout_stride needs strides; use make_strided_view");
  return typename LayoutTag::template mapping<Extents>(make_extents<Extents>(function, sizes...));
}

template <class Extents, Integer... Size>
auto make_mapping(const char* function, Size... sizes) {
  return make_mapping<Extents>(function, layout_soa{}, sizes...);
}

template <class Extents>
auto make_mapping(const char* function, const Shape<Extents::rank()>& shape,
                  const Shape<Extents::rank()>& strides) {
  return layout_stride::mapping<Extents>(checked_extents<Extents>(function, shape), strides);
}

}  // namespace detail

/// A host view of a pointer or a Chunk, without padding. The arguments are an optional layout tag
/// (`layout_soa` by default), then one size for each `dyn` axis, or one for every axis.
/// @return A View.
/// @needs No size is negative or contradicts a static extent. The layout is `layout_soa`,
/// `layout_left`, `layout_right` or `layout_blocked`. A Chunk is large enough, aligned for T,
/// within the host's reach, and not a temporary that owns its memory. What a pointer points to is
/// unchecked.
/// @use{make_view}
template <class T, std::size_t... Extent, class Memory, class... LayoutAndSizes>
auto make_view(Memory&& memory, const LayoutAndSizes&... arguments) {
  return detail::bind_view<T, HostSpace>(
      "make_view", std::forward<Memory>(memory),
      detail::make_mapping<extents<Extent...>>("make_view", arguments...));
}

/// A `layout_stride` host view of a pointer or a Chunk. `memory` is the element of index zero, and
/// `shape` lists every axis. The strides count elements, and may be zero or negative.
/// @return A View.
/// @needs As for `make_view`. No stride reaches before the start of a Chunk; pass a pointer for
/// that.
/// @use{make_strided_view}
template <class T, std::size_t... Extent, class Memory>
auto make_strided_view(Memory&& memory, const std::array<index_t, sizeof...(Extent)>& shape,
                       const std::array<index_t, sizeof...(Extent)>& strides) {
  return detail::bind_view<T, HostSpace>(
      "make_strided_view", std::forward<Memory>(memory),
      detail::make_mapping<extents<Extent...>>("make_strided_view", shape, strides));
}

/// As `make_view`, for memory in `DeviceSpace`. Call it on the host.
/// @return A View.
/// @needs As for `make_view`, but a Chunk's device is `deviceAccessible()`.
/// @use{make_device_view}
template <class T, std::size_t... Extent, class Memory, class... LayoutAndSizes>
auto make_device_view(Memory&& memory, const LayoutAndSizes&... arguments) {
  return detail::bind_view<T, DeviceSpace>(
      "make_device_view", std::forward<Memory>(memory),
      detail::make_mapping<extents<Extent...>>("make_device_view", arguments...));
}

/// As `make_strided_view`, for memory in `DeviceSpace`. Call it on the host.
/// @return A View.
/// @needs As for `make_strided_view`, but a Chunk's device is `deviceAccessible()`.
template <class T, std::size_t... Extent, class Memory>
auto make_device_view(Memory&& memory, const std::array<index_t, sizeof...(Extent)>& shape,
                      const std::array<index_t, sizeof...(Extent)>& strides) {
  return detail::bind_view<T, DeviceSpace>(
      "make_device_view", std::forward<Memory>(memory),
      detail::make_mapping<extents<Extent...>>("make_device_view", shape, strides));
}

}  // namespace aether
