#pragma once

// How a copy kernel reaches the element at an offset.

#include <aether/core/read_element.h>

namespace aether::detail {

/// Elements that are plain objects in memory.
template <class T>
struct PlainAccess {
  using value_type = std::remove_cv_t<T>;
  using reference = T&;

  T* data;

  AETHER_INLINE T& operator[](index_t offset) const { return data[offset]; }
};

/// Elements behind an mdspan accessor.
template <class Accessor>
struct CustomAccess {
  using value_type = std::remove_cv_t<typename Accessor::element_type>;
  using reference = typename Accessor::reference;

  typename Accessor::data_handle_type handle;
  Accessor accessor;

  // Instantiated for the device only where the accessor names a device memory space.
  AETHER_DETAIL_ANY_CALLABLE
  AETHER_INLINE reference operator[](index_t offset) const {
    return accessor.access(handle, static_cast<std::size_t>(offset));
  }
};

template <class Access>
inline constexpr bool is_plain = false;
template <class T>
inline constexpr bool is_plain<PlainAccess<T>> = true;

/// An Access without its type: the elements' address if they are plain, else that of the Access.
template <class Access>
Access restore_access(const void* erased) {
  if constexpr (is_plain<Access>) {
    return {static_cast<decltype(Access::data)>(const_cast<void*>(erased))};
  } else {
    return *static_cast<const Access*>(erased);
  }
}

}  // namespace aether::detail
