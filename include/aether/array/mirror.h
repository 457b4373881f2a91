#pragma once

// An Array without its types. It keeps its buffers, the record of the newer side, the checker and
// the log of queued work in step.

#include <aether/array/write_checker.h>

namespace aether::detail {

class Mirror {
 public:
  Mirror(std::string label, const StorageFormat& format, index_t samples, ArrayOptions options);

  /// Adopts buffers. `host` may be null. Without a `record`, it is the same memory as `device`.
  Mirror(std::string label, const StorageFormat& format, index_t samples, index_t pitch,
         BufferPtr device, const BufferPtr& host, std::unique_ptr<SharedRecord> record);

  Mirror(const Mirror&) = delete;
  Mirror& operator=(const Mirror&) = delete;
  ~Mirror();

  const Buffers& buffers() const { return buffers_; }
  const SyncRecord& record() const { return record_; }

  /// The side's buffer, allocated if need be. Records nothing.
  const BufferPtr& buffer(Side side) {
    const BufferPtr& held = buffers_.held(side);
    if (!held || held->released()) [[unlikely]] {
      allocateHost();
    }
    return held;
  }

  /// Before work on `stream`: brings the side up to date if the intent needs that, orders the
  /// stream after conflicting work, and records a write.
  void prepare(const char* function, Side side, Intent intent, const StreamRef& stream) {
    if (!markIfClean(side, intent, stream)) prepareSlowly(function, side, intent, stream);
  }
  /// After that work has been enqueued.
  void enqueued(Side side, Intent intent, const StreamRef& stream) {
    if (gpu_build || stream.deferred()) log_.note(useOf(side, intent), stream);
  }

  /// A view by intent, for work of the user's own on `stream`.
  void lend(Side side, Intent intent, const StreamRef& stream) {
    if ((side == Side::host && log_.hasStreams()) || !markIfClean(side, intent, stream))
        [[unlikely]] {
      lendSlowly(side, intent, stream);
    }
  }

  /// A plain view, which never moves data or waits, and leaves a stale side stale.
  void look(Side side, bool writable);

  /// Copies `range` to side `to`, whatever the record says.
  void transfer(const char* function, Side to, Range range, const StreamRef& stream);

  /// Brings the device side up to date for a call whose stream is not known yet. If queued work is
  /// in the way, the upload follows it on its stream. Returns whether one may still be queued.
  bool uploadEarly() {
    if (!record_.stale(Side::device) && !checker_.active() && earlyUpload_.ready()) return false;
    return uploadEarlySlowly();
  }
  const Event& earlyUpload() const { return earlyUpload_; }

  /// Gives the host side the value that the caller has filled the device side with.
  void fillHost(std::span<const std::byte> element, const StreamRef& stream);

  /// These change all the Arrays or, if they throw, none.
  static void reserve(const char* function, std::span<Mirror* const> arrays, index_t capacity);
  static void resize(const char* function, std::span<Mirror* const> arrays, index_t samples);
  /// The part of `resize` that can fail, which changes no sample.
  static void prepareResize(const char* function, std::span<Mirror* const> arrays, index_t samples);
  /// Adds one sample, which the caller writes on the host side.
  void append();
  void shrinkToFit();
  /// Drops the samples of an Array that is being replaced.
  void abandon();

  /// The same values on each side, and the same record.
  std::shared_ptr<Mirror> clone();

  /// Makes this as a new, uninitialised Array within its capacity for a call on `stream`, unless
  /// that would have to wait for another stream. Nothing else may refer to it.
  bool recycle(index_t samples, const StreamRef& stream);

  /// Waits for the streams that the Array has been used with.
  void drainStreams() { log_.drain(); }

 private:
  /// The whole of `prepare`, where that is only to record a write.
  bool markIfClean(Side side, Intent intent, const StreamRef& stream) {
    if (gpu_build || stream.deferred() || log_.hasWork() || checker_.active() || record_.shared() ||
        record_.stale(side)) {
      return false;
    }
    if (intent != Intent::read) record_.set(newer(side));
    return true;
  }

  ArrayUse useOf(Side side, Intent intent, Range samples = all_samples_ever) const {
    return {buffers_.separate() ? side : Side::device, intent != Intent::read, samples, side};
  }

  void allocateHost();
  void prepareSlowly(const char* function, Side side, Intent intent, const StreamRef& stream);
  void lendSlowly(Side side, Intent intent, const StreamRef& stream);
  bool uploadEarlySlowly();
  void move(const char* function, Side to, Range range, const StreamRef& stream);
  void beginGrowth(const char* function);
  /// Gives room for `needed` samples to those that lack it, and to spare if `amortised`.
  static void makeRoom(const char* function, std::span<Mirror* const> arrays, index_t needed,
                       bool amortised);
  void take(Buffers::Reallocation fresh) noexcept;

  Buffers buffers_;
  SyncRecord record_;
  WorkLog log_;
  WriteChecker checker_;
  Event earlyUpload_;
};

/// That of a new Array.
std::shared_ptr<Mirror> make_mirror(std::string label, const StorageFormat& format, index_t samples,
                                    ArrayOptions options);

}  // namespace aether::detail
