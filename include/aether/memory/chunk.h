#pragma once

#include <aether/core/make_view.h>
#include <aether/memory/buffer.h>

namespace aether {

/// Untyped, move-only bytes on one device, owned or borrowed. `make_view` and its kin give them a
/// shape.
/// @use{Chunk}
class Chunk {
 public:
  /// An empty chunk on the host.
  Chunk() = default;

  /// Takes the other's memory, and leaves it empty. Views of that memory stay valid.
  Chunk(Chunk&& other) noexcept { swap(other); }

  /// Lets go of its own memory, takes the other's, and leaves that one empty.
  Chunk& operator=(Chunk&& other) noexcept {
    Chunk(std::move(other)).swap(*this);
    return *this;
  }

  /// Owns new, uninitialised memory, aligned for any element type, until the Chunk ends or
  /// `Kokkos::finalize`. Kokkos Tools and index errors show the label. It
  /// [starts Kokkos](execution.md#starting-and-stopping-kokkos) if that is not running.
  /// @needs `device.available()`.
  /// @use{Chunk::allocate}
  static Chunk allocate(Device device, std::size_t bytes,
                        const std::string& label = "aether::Chunk");

  /// Refers to memory that the caller owns and keeps alive, so that views of it are checked against
  /// its size.
  /// @needs `device.available()`, and `data` is not null unless `bytes` is 0. That the bytes exist
  /// on that device is unchecked.
  /// @use{Chunk::borrow}
  static Chunk borrow(Device device, void* data, std::size_t bytes);

  /// The address of the first byte, on `device()`.
  /// @throws std::logic_error if the Chunk owned its memory and `Kokkos::finalize` has freed it.
  void* data() const;

  /// The number of bytes.
  std::size_t size() const { return bytes_; }

  /// Where the memory lives.
  Device device() const { return device_; }

  /// Whether the memory came from `allocate`, so that this Chunk frees it.
  bool owning() const { return buffer_ != nullptr; }

 private:
  void swap(Chunk& other) noexcept;

  detail::BufferPtr buffer_;
  void* data_ = nullptr;
  std::size_t bytes_ = 0;
  Device device_;
};

namespace detail {

void* bind_chunk(const char* function, const Chunk& chunk, bool temporary, bool from_host,
                 const Footprint& footprint, std::size_t alignment);

template <>
struct MemoryOwner<Chunk> {
  template <class MemorySpace, class ChunkReference>
  static void* bind(const char* function, ChunkReference&& chunk, const Footprint& footprint,
                    std::size_t alignment) {
    return bind_chunk(function, chunk, !std::is_lvalue_reference_v<ChunkReference>,
                      std::is_same_v<MemorySpace, HostSpace>, footprint, alignment);
  }
};

}  // namespace detail
}  // namespace aether
