#pragma once

#include <aether/core/config.h>

namespace aether::detail {

/// An element, to be read. Any byte but 0 is a true `bool`, as in NumPy and DLPack.
template <class T>
AETHER_INLINE constexpr T&& read_element(T&& element) {
  return static_cast<T&&>(element);
}
AETHER_INLINE constexpr bool read_element(const bool& element) {
  if (__builtin_is_constant_evaluated()) return element;
  return reinterpret_cast<const unsigned char&>(element) != 0;
}
AETHER_INLINE constexpr bool read_element(bool& element) {
  return read_element(static_cast<const bool&>(element));
}

}  // namespace aether::detail
