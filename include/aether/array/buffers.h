#pragma once

// An Array's memory without its types. It knows nothing of which side is newer, nor of queued work.

#include <aether/array/options.h>
#include <aether/copy/job.h>
#include <aether/core/slice.h>
#include <aether/memory/buffer.h>

#include <vector>

namespace aether::detail {

/// Every layout stores `rows` rows of `pitch` cells, one cell for each sample. With a `block`, it
/// stores so many cells of each row, and then the next.
struct StorageFormat {
  index_t rows = 1;
  index_t cellBytes = 1;
  bool pads = false;
  index_t block = 0;
  /// Those of the Kokkos::View, in which the pitch takes the place of `extents[sampleAxis]`.
  Shape<max_rank> extents{};
  std::size_t sampleAxis = 0;
  BufferPtr (*allocate)(const std::string& label, Side, bool pin, const Shape<max_rank>&) = nullptr;
};

class Buffers {
 public:
  using Pair = std::array<BufferPtr, 2>;

  /// Allocates the device side, uninitialised. Unless `separate`, that is the host side too.
  Buffers(std::string label, const StorageFormat& format, index_t samples, ArrayOptions options,
          bool separate);
  /// Adopts buffers. `host` may be null.
  Buffers(std::string label, const StorageFormat& format, index_t samples, index_t pitch,
          BufferPtr device, BufferPtr host, bool separate);

  const std::string& label() const { return label_; }
  const StorageFormat& format() const { return format_; }
  ArrayOptions options() const { return options_; }
  index_t samples() const { return samples_; }
  index_t capacity() const { return capacity_; }
  index_t pitch() const { return pitch_; }
  bool separate() const { return separate_; }

  /// Notes a call that can leave spare capacity, or one that removes it.
  void setMayHaveSpare(bool may) { mayHaveSpare_ = may; }
  /// Refuses components that could lie apart, whether or not they do at this size.
  void requirePacked(const char* function) const;

  /// Null for a host side that has not been used.
  const BufferPtr& held(Side side) const { return held_[static_cast<std::size_t>(side)]; }
  const Pair& both() const { return held_; }
  void allocateHost();
  /// Makes these `samples` uninitialised samples, within the capacity. Returns the old host side,
  /// which must be separate.
  BufferPtr startOver(index_t samples);

  /// Some samples of a buffer in this format, as bytes with the axes (row, byte of a cell, sample).
  Footprint cells(const Buffer& buffer, index_t pitch, Range range) const;
  CopySide cells(Side side, Range range) const;
  /// The same as whole rows of `samples` cells, whatever the format.
  Footprint plainCells(const Buffer& buffer, index_t samples) const;

  /// Zeroes a side, with its padding, and waits.
  void zero(Side side) const;
  /// Copies `range` from the other side.
  void copyTo(Side to, Range range, const StreamRef& stream) const;
  /// Repeats `element` in every sample of the host side, now or when that is allocated.
  void fillHost(std::span<const std::byte> element, const StreamRef& stream);
  /// Takes the values of equally many samples. With one buffer it takes those of `newest`.
  void copyFrom(const Buffers& source, Side newest);

  /// Throws for a number of samples that cannot be stored.
  void requireCount(const char* function, index_t samples) const;
  index_t grownCapacity(index_t needed) const { return std::max(needed, 2 * samples_); }
  /// New buffers that hold the same values.
  struct Reallocation {
    Pair buffers;
    index_t capacity = 0;
    index_t pitch = 0;
  };
  Reallocation reallocated(const char* function, index_t capacity) const;
  /// Returns the old buffers.
  Pair take(Reallocation fresh) noexcept;
  /// Within the capacity. New samples are zero.
  void resize(index_t samples);
  /// Within the capacity. The caller writes the new sample.
  void append() { ++samples_; }

 private:
  bool isPadded() const { return has(options_, padded) && !has(options_, packed); }
  BufferPtr allocate(const char* function, Side side, index_t pitch) const;
  index_t pitchFor(const char* function, index_t capacity) const;
  void zero(const Buffer& buffer, Range range) const;
  void repeatOnHost(const BufferPtr& buffer, const StreamRef& stream) const;

  Pair held_;  // by Side; the same one twice unless separate_
  index_t samples_ = 0;
  index_t capacity_ = 0;
  index_t pitch_ = 0;
  bool separate_ = false;
  bool mayHaveSpare_ = false;
  ArrayOptions options_{};
  std::string label_;
  StorageFormat format_;
  // What a host side that is not yet allocated holds: this element in so many samples, then zeros.
  std::vector<std::byte> hostFill_;
  index_t hostFillSamples_ = 0;
};

}  // namespace aether::detail
