#include <aether/memory/chunk.h>

namespace aether {

Chunk Chunk::allocate(Device device, std::size_t bytes, const std::string& label) {
  auto buffer = detail::allocate_bytes("Chunk::allocate", device, bytes, label);
  Chunk chunk = borrow(device, buffer->data(), bytes);
  chunk.buffer_ = std::move(buffer);
  return chunk;
}

Chunk Chunk::borrow(Device device, void* data, std::size_t bytes) {
  detail::require_available("Chunk::borrow", device);
  if (data == nullptr && bytes > 0) {
    detail::refuse("Chunk::borrow", {"data is null but the size is ", bytes, " bytes"});
  }
  Chunk chunk;
  chunk.data_ = data;
  chunk.bytes_ = bytes;
  chunk.device_ = device;
  return chunk;
}

void* Chunk::data() const {
  if (buffer_ && buffer_->released()) detail::throw_finalized("Chunk::data");
  return data_;
}

void Chunk::swap(Chunk& other) noexcept {
  std::swap(buffer_, other.buffer_);
  std::swap(data_, other.data_);
  std::swap(bytes_, other.bytes_);
  std::swap(device_, other.device_);
}

void* detail::bind_chunk(const char* function, const Chunk& chunk, bool temporary, bool from_host,
                         const Footprint& footprint, std::size_t alignment) {
  if (temporary && chunk.owning()) {
    refuse(function,
           {"the chunk is a temporary and would be freed at once; keep it in a variable"});
  }
  require_accessible(function, chunk.device(), from_host);
  const ByteRange range = byte_range(function, footprint);
  if (range.begin < 0) {
    refuse(function, {"the strides ", footprint.steps(),
                      " reach before the chunk; pass a pointer to the element of index zero"});
  }
  if (static_cast<std::size_t>(range.end) > chunk.size()) {
    refuse(function, {"the chunk is too small: it has ", chunk.size(), " bytes, and a view of ",
                      footprint.shape(), " needs ", range.end});
  }
  if (reinterpret_cast<std::uintptr_t>(chunk.data()) % alignment != 0) {
    refuse(function, {"the chunk is not aligned to ", alignment, " bytes, as the elements need"});
  }
  return chunk.data();
}

}  // namespace aether
