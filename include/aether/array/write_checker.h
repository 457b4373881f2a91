#pragma once

#include <aether/array/buffers.h>
#include <aether/array/sync_record.h>
#include <aether/array/work_log.h>

namespace aether::detail {

/// AETHER_MIRROR=check: finds writes that the record knows nothing of, since a side that is not the
/// newer one must keep its fingerprint. Unless it is active, its members do nothing.
class WriteChecker {
 public:
  WriteChecker(bool active, const Buffers& buffers, const SyncRecord& record, WorkLog& log)
      : active_(active), buffers_(buffers), record_(record), log_(log) {}

  bool active() const { return active_; }

  /// The other members do this too. A caller does it first, before it takes a lock.
  void waitForStreams() const {
    if (active_) log_.drain();
  }

  /// Takes a side's values as they are now to be right.
  void remember(Side side);
  void rememberBoth();
  /// Expects of the other side what is remembered of `side`.
  void expectBothLike(Side side);

  /// `consequence` completes the message "... was written through a view, and".
  void requireUnchanged(Side side, const char* function, const char* consequence);
  void requireBothUnchanged(const char* function, const char* consequence);

 private:
  struct Fingerprint {
    index_t samples = 0;
    std::uint64_t hash = 0;
  };
  std::uint64_t hash(Side side, index_t samples) const;

  bool active_;
  const Buffers& buffers_;
  const SyncRecord& record_;
  WorkLog& log_;
  std::array<Fingerprint, 2> fingerprints_;  // by Side
};

}  // namespace aether::detail
