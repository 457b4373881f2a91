#pragma once

#include <aether/array/mirror.h>

namespace aether::detail {

/// Keeps alive an Array whose device view is stored for later, as in an expression. On a GPU it is
/// inert, so that an expression can be captured by a kernel.
class ArrayLink {
 public:
  enum class Reader { library, kernels };

  ArrayLink() noexcept : held_() {}
  explicit ArrayLink(const std::shared_ptr<Mirror>& mirror, Reader reader = Reader::library);
  /// To no Array, but to what an owning view keeps alive.
  explicit ArrayLink(std::shared_ptr<const void> owner) noexcept;

  /// A copy is how a kernel captures an expression, so for `Reader::kernels` it does what
  /// `deviceView(read)` does, and refuses an Array that has been resized. The library orders its
  /// own work by itself, and passes links on by assignment or by moving them.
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
  const std::shared_ptr<const void>& memory() const { return held_.memory; }

  /// The Array, if any. Refuses one that has been resized since the link was made; `since` says
  /// when that was.
  Mirror* checked(const char* function, const char* since) const;

 private:
  struct Held {
    std::shared_ptr<Mirror> mirror;
    std::shared_ptr<const void> memory;
    index_t samples = 0;
    Reader reader = Reader::library;
    /// The number of the Capture that it has been made ready for.
    std::uint32_t capture = 0;
  };

  void copyFrom(const ArrayLink& other);
  void moveFrom(ArrayLink& other) noexcept;
  void destroy() noexcept;

  union {
    Held held_;
  };
};

inline constexpr const char* since_built = "after this expression was built; build it again";

}  // namespace aether::detail
