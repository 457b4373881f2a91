#pragma once

#include <aether/core/make_view.h>
#include <aether/memory/buffer.h>

namespace aether {

/// Untyped bytes on one device, owned or borrowed. make_view and its kin give them a shape.
class Chunk {
 public:
  Chunk() = default;
  Chunk(Chunk&& other) noexcept { swap(other); }
  Chunk& operator=(Chunk&& other) noexcept {
    Chunk(std::move(other)).swap(*this);
    return *this;
  }

  /// Uninitialised memory, aligned for any element type.
  static Chunk allocate(Device device, std::size_t bytes,
                        const std::string& label = "aether::Chunk");

  /// Memory that the caller owns and keeps alive.
  static Chunk borrow(Device device, void* data, std::size_t bytes);

  void* data() const;
  /// In bytes.
  std::size_t size() const { return bytes_; }
  Device device() const { return device_; }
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
