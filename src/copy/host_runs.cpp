// Moving one run of elements on the host.

#include <cstring>

#include "host.h"

namespace aether::detail {
namespace {

/// Elements of Piece to 2 Piece - 1 bytes, as two moves that overlap.
template <index_t Piece>
void move_small(const std::byte* from, std::byte* to, CopyAxis axis, index_t size) {
  if constexpr (Piece > 1) {
    if (size < Piece) return move_small<Piece / 2>(from, to, axis, size);
  }
  const auto [count, from_step, to_step] = axis;
  if (size > Piece) {
    for (index_t k = 0; k < count; ++k) {
      std::memcpy(to + k * to_step, from + k * from_step, Piece);
      std::memcpy(to + k * to_step + size - Piece, from + k * from_step + size - Piece, Piece);
    }
  } else if (to_step == Piece && from_step == -Piece) {
    // Constant strides let the compiler vectorise reversals and broadcasts.
    for (index_t k = 0; k < count; ++k) std::memcpy(to + k * Piece, from - k * Piece, Piece);
  } else if (to_step == Piece && from_step == 0) {
    std::byte value[Piece];
    std::memcpy(value, from, Piece);
    for (index_t k = 0; k < count; ++k) std::memcpy(to + k * Piece, value, Piece);
  } else {
    for (index_t k = 0; k < count; ++k) std::memcpy(to + k * to_step, from + k * from_step, Piece);
  }
}

}  // namespace

void move_elements(const HostCopy& copy, const std::byte* from, std::byte* to,
                   const CopyAxis& axis) {
  const index_t size = copy.sourceSize;
  if (!copy.bitwise()) {
    copy.mover->row(
        from, to, {0, axis.source / size, 0, axis.destination / copy.destinationSize, axis.extent});
  } else if (axis.source == size && axis.destination == size) {
    std::memcpy(to, from, axis.extent * size);
  } else if (size < 64) {
    const auto& shape = copy.respacing;
    const bool shuffles =
        shape && shape->sourceStride == axis.source && shape->destinationStride == axis.destination;
    const index_t done = shuffles ? copy.kernels->respace(from, to, axis.extent, *shape) : 0;
    move_small<32>(from + done * axis.source, to + done * axis.destination,
                   {axis.extent - done, axis.source, axis.destination}, size);
  } else {
    for (index_t k = 0; k < axis.extent; ++k) {
      std::memcpy(to + k * axis.destination, from + k * axis.source, size);
    }
  }
}

void RunWriter::write(std::byte* to, const std::byte* from, index_t stride, index_t count) {
  constexpr index_t buffer_bytes = 2048;
  const index_t size = copy_.destinationSize;
  if (!copy_.streaming || size > buffer_bytes) {
    move_elements(copy_, from, to, {count, stride, size});
  } else if (copy_.bitwise() && stride == size) {
    copy_.kernels->stream(lines_, to, from, count * size, ahead_);
  } else {
    alignas(cache_line) std::byte buffer[buffer_bytes];
    const index_t piece = buffer_bytes / size;
    for (index_t done = 0; done < count; done += piece) {
      const index_t now = std::min(piece, count - done);
      move_elements(copy_, from + done * stride, buffer, {now, stride, size});
      copy_.kernels->stream(lines_, to + done * size, buffer, now * size, ahead_);
    }
  }
}

}  // namespace aether::detail
