#pragma once

#include <aether/core/view.h>

namespace aether {
namespace detail {

template <class T>
AETHER_INLINE T load_through_read_only_cache(const T* address) {
#ifdef __CUDA_ARCH__
  if constexpr (std::is_arithmetic_v<T> && requires { __ldg(address); }) {
    return __ldg(address);
  } else {
    return *address;
  }
#else
  return *address;
#endif
}

template <class T>
struct ReadOnlyAccessor {
  using offset_policy = ReadOnlyAccessor;
  using element_type = const T;
  using reference = T;
  using data_handle_type = const T*;

  AETHER_INLINE T access(const T* data, std::size_t offset) const {
    return load_through_read_only_cache(data + offset);
  }
  AETHER_INLINE const T* offset(const T* data, std::size_t offset) const { return data + offset; }
};

template <class T>
inline constexpr bool is_transparent<ReadOnlyAccessor<T>> = true;

}  // namespace detail

/// A const view that loads through the GPU's read-only cache, in expressions too. Only CUDA has
/// such loads; elsewhere they are plain ones. It works inside kernels too.
/// @return A View.
/// @needs Nothing writes its elements while a kernel reads them through it (unchecked).
/// @use{read_only}
template <detail::AnyView Source>
AETHER_INLINE auto read_only(const Source& view) {
  using T = typename Source::value_type;
  return detail::derived_from(
      view, View<const T, typename Source::extents_type, typename Source::layout_type,
                 typename Source::memory_space, detail::ReadOnlyAccessor<T>>(view));
}

}  // namespace aether
