#pragma once

// An Array without its types: the two buffers, and the record of which is newer.

#include <aether/array/options.h>
#include <aether/copy/job.h>
#include <aether/core/slice.h>
#include <aether/memory/buffer.h>

#include <vector>

namespace aether::detail {

enum class Side { host, device };

constexpr Side other(Side side) { return side == Side::host ? Side::device : Side::host; }
constexpr MirrorState newer(Side side) {
  return side == Side::host ? MirrorState::host_newer : MirrorState::device_newer;
}

/// Every layout stores `rows` rows of `pitch` cells, one cell for each sample.
struct StorageFormat {
  index_t rows = 1;
  index_t cellBytes = 1;
  bool pads = false;
  std::function<BufferPtr(const std::string& label, Side side, bool pin, index_t pitch)> allocate;
};

/// A record of the newer side that someone else keeps too: an adopted DualView's.
class SharedRecord {
 public:
  virtual ~SharedRecord() = default;
  virtual MirrorState get() const = 0;
  virtual void set(MirrorState state) = 0;
};

class Mirror {
 public:
  Mirror(std::string label, StorageFormat format, index_t samples, ArrayOptions options);

  /// Adopts buffers. `host` and `record` are null unless there are two.
  Mirror(std::string label, StorageFormat format, index_t samples, index_t pitch, BufferPtr device,
         BufferPtr host, std::unique_ptr<SharedRecord> record);

  const std::string& label() const { return label_; }
  const StorageFormat& format() const { return format_; }
  ArrayOptions options() const { return options_; }
  index_t samples() const { return samples_; }
  index_t capacity() const { return capacity_; }
  index_t pitch() const { return pitch_; }
  MirrorState state() const { return record_ ? record_->get() : state_; }
  const TransferStats& stats() const { return stats_; }

  /// The side's buffer, allocated if need be. Records nothing.
  const BufferPtr& buffer(Side side) {
    const BufferPtr& held = buffers_[static_cast<std::size_t>(side)];
    if (!held || held->released()) [[unlikely]] {
      provide(side);
    }
    return held;
  }

  /// Access by intent.
  void access(Side side, Intent intent, const StreamRef& stream) {
    if (state_ == newer(other(side)) || watched_ || stream.deferred()) [[unlikely]] {
      return accessSlowly(side, intent, stream);
    }
    if (intent != Intent::read) state_ = newer(side);
  }

  /// Access without an intent, which never moves data and leaves a stale side stale.
  void look(Side side, bool writable);

  /// Copies `range` to side `to`, whatever the record says.
  void transfer(const char* function, Side to, Range range, const StreamRef& stream);

  /// Gives the host side the value that the caller has filled the device side with.
  void fillHost(std::span<const std::byte> element, const StreamRef& stream);

  void reserve(const char* function, index_t capacity);
  void resize(const char* function, index_t samples);
  /// Adds one sample, which the caller writes on the host side.
  void append();
  void shrinkToFit();

  /// The same values on each side, and the same record.
  std::shared_ptr<Mirror> clone() const;

  /// Some samples of a buffer in this format, as rows of bytes.
  Footprint rows(const Buffer& buffer, index_t pitch, Range range) const;

  /// Waits for the streams that were given work on this Array.
  void drainStreams() const;

 private:
  void copyRows(const BufferPtr& from, index_t from_pitch, const BufferPtr& to, index_t to_pitch,
                Range range, const StreamRef& stream) const;
  void zero(const Buffer& buffer, index_t pitch, Range range) const;
  void repeatOnHost(const BufferPtr& buffer, const StreamRef& stream) const;
  BufferPtr allocate(const char* function, Side side, index_t pitch) const;
  index_t bytesOfRow(const char* function, index_t samples) const;
  index_t pitchFor(const char* function, index_t capacity) const;
  index_t grownCapacity(index_t needed) const;
  void reallocate(const char* function, index_t capacity);
  void provide(Side side);
  void accessSlowly(Side side, Intent intent, const StreamRef& stream);
  void setState(MirrorState state);
  void noteStream(const StreamRef& stream);

  // AETHER_MIRROR=check: a side that is not the newer one must keep its fingerprint.
  struct Fingerprint {
    index_t samples = 0;
    std::uint64_t hash = 0;
  };
  std::uint64_t hash(Side side, index_t samples) const;
  void remember(Side side);
  void requireUnchanged(Side side, const char* function, const char* consequence);

  std::array<BufferPtr, 2> buffers_;  // by Side; the same one twice unless separate_
  MirrorState state_ = MirrorState::synced;
  bool separate_ = false;
  bool checked_ = false;
  bool watched_ = false;  // checked_, or has a record_
  index_t samples_ = 0;
  index_t capacity_ = 0;
  index_t pitch_ = 0;
  std::string label_;
  StorageFormat format_;
  ArrayOptions options_{};
  TransferStats stats_;
  std::unique_ptr<SharedRecord> record_;
  mutable std::vector<std::weak_ptr<Queue>> streams_;
  std::array<Fingerprint, 2> fingerprints_;
  // What a host side that is not yet allocated holds: this element in so many samples, then zeros.
  std::shared_ptr<const std::vector<std::byte>> hostFill_;
  index_t hostFillSamples_ = 0;
};

}  // namespace aether::detail
