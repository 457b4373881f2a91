#pragma once

#include <memory>

namespace aether::detail {

std::shared_ptr<const void> share(const void* object, void (*destroy)(const void*));

template <class T>
void delete_as(const void* object) {
  delete static_cast<const T*>(object);
}

/// Owns what `new` gave, and spares each type its own instantiation of std::shared_ptr.
template <class T>
std::shared_ptr<const void> share(const T* object) {
  return detail::share(object, delete_as<T>);
}

}  // namespace aether::detail
