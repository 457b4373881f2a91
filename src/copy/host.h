#pragma once

#include "cursor.h"
#include "engine.h"
#include "kernels.h"

namespace aether::detail {

/// A copy as the host drivers see it. Where elements are plain, strides count bytes and the
/// pointers are those of index zero. An opaque mover keeps element strides, and `origin`.
struct HostCopy {
  AxisList axes;
  CopyKernel kernel = CopyKernel::none;
  const Mover* mover = nullptr;
  const std::byte* source = nullptr;
  std::byte* destination = nullptr;
  Offsets origin{0, 0};
  /// Bytes in an element, which may be a short run of the caller's elements.
  index_t sourceSize = 1;
  index_t destinationSize = 1;
  const HostKernels* kernels = nullptr;
  bool streaming = false;
  Tiling tiling;
  /// For the first axis, if shuffles can move it.
  std::optional<Respacing> respacing;

  bool bitwise() const { return mover->kind == Mover::Kind::bitwise; }
};

/// Fetches `count` rows, at the pace of a copy that reads `stride` bytes for each element.
inline Lookahead look_ahead(const HostCopy& copy, SourceRows rows, index_t count, index_t row_bytes,
                            index_t stride) {
  const index_t pace = stride == copy.destinationSize ? 1 : ceil_div(stride, copy.destinationSize);
  return {rows, count, row_bytes, pace, 0, nullptr, nullptr};
}

/// Writes contiguous runs of the destination, converting and streaming as the copy asks.
class RunWriter {
 public:
  explicit RunWriter(const HostCopy& copy) : copy_(copy) {}
  RunWriter(const RunWriter&) = delete;
  ~RunWriter() {
    if (copy_.streaming) copy_.kernels->finish(lines_);
  }

  /// What to fetch while the next runs are written.
  void lookAhead(const Lookahead& ahead) { ahead_ = ahead; }

  /// `count` elements, `stride` bytes apart in the source.
  void write(std::byte* to, const std::byte* from, index_t stride, index_t count);

 private:
  LineWriter lines_{};
  const HostCopy& copy_;
  Lookahead ahead_{};
};

/// Assigns the plain elements along `axis`, without any buffer.
void move_elements(const HostCopy& copy, const std::byte* from, std::byte* to,
                   const CopyAxis& axis);

/// Each does part `part` of `parts` of the copy.
void copy_rows(const HostCopy& copy, int part, int parts);
void copy_tiles(const HostCopy& copy, int part, int parts);
void copy_strips(const HostCopy& copy, int part, int parts);

/// Whether copy_strips can do this transposition, which copy_tiles always can.
bool takes_strips(const HostCopy& copy);

/// Has `run` do each element of `copy` once, in pieces whose tilings this chooses.
void race_tilings(HostCopy copy, index_t least_trial_bytes, FunctionRef<const HostCopy&> run);

}  // namespace aether::detail
