#pragma once

#include <aether/array/mirror.h>

namespace aether::detail {

/// Keeps alive an Array whose device view is stored for later, as in an expression. On a GPU it is
/// inert, so that an expression can be captured by a kernel.
class ArrayLink {
 public:
  ArrayLink() noexcept : held_() {}
  /// `uploading` says that the Array's early upload may still be queued.
  explicit ArrayLink(const std::shared_ptr<Mirror>& mirror, bool uploading = false);

  /// A copy is how a kernel captures an expression, so this waits for that upload. The library
  /// orders its own work by itself, and passes links on by assignment or by moving them.
  KOKKOS_FUNCTION ArrayLink([[maybe_unused]] const ArrayLink& other) {
    KOKKOS_IF_ON_HOST((copyFrom(other);))
  }
  KOKKOS_FUNCTION ArrayLink([[maybe_unused]] ArrayLink&& other) noexcept {
    KOKKOS_IF_ON_HOST((moveFrom(other);))
  }
  ArrayLink& operator=(const ArrayLink& other) noexcept;
  KOKKOS_FUNCTION ~ArrayLink() { KOKKOS_IF_ON_HOST((destroy();)) }

  /// Assigns, and leaves `other` empty.
  void take(ArrayLink& other) noexcept { held_ = std::move(other.held_); }

  explicit operator bool() const { return held_.mirror != nullptr; }

  /// Refuses an Array that has been resized since the link was made; `since` says when that was.
  Mirror& checked(const char* function, const char* since) const;

 private:
  struct Held {
    std::shared_ptr<Mirror> mirror;
    BufferPtr buffer;
    index_t samples = 0;
    bool uploading = false;
  };

  void copyFrom(const ArrayLink& other);
  void moveFrom(ArrayLink& other) noexcept;
  void destroy() noexcept;

  union {
    Held held_;
  };
};

}  // namespace aether::detail
