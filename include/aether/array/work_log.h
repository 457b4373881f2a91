#pragma once

#include <aether/array/buffers.h>
#include <aether/core/slice.h>
#include <aether/exec/stream.h>

#include <atomic>
#include <limits>
#include <mutex>
#include <vector>

namespace aether::detail {

inline constexpr Range all_samples_ever{0, std::numeric_limits<index_t>::max()};

/// What some work does to an Array. Two conflict if they share a sample of a buffer and one writes.
struct ArrayUse {
  Side buffer;
  bool writes;
  Range samples = all_samples_ever;
  /// The side through which it is used, since one buffer may serve both.
  Side side = buffer;
};

/// The work on one Array that may not have finished, and the streams that it has been used with.
class WorkLog {
 public:
  WorkLog();

  bool hasWork() const { return hasWork_.load(std::memory_order_acquire); }
  bool hasStreams() const { return hasStreams_.load(std::memory_order_acquire); }

  /// Puts later work on `stream` after all that conflicts with `use`. That blocks only if the
  /// caller itself is going to do the work.
  void order(const ArrayUse& use, const StreamRef& stream);
  /// Enters the work that has just been given to `stream`.
  void note(const ArrayUse& use, const StreamRef& stream);
  /// Enters whatever the user enqueues on `stream` from now on.
  void lend(const ArrayUse& use, const StreamRef& stream);

  /// Whether work is still queued elsewhere than on `stream` and the default instance.
  bool usedByOtherStream(const StreamRef& stream);

  /// Waits for all work on the Array's streams, whatever it is.
  void drain();
  /// The same, for a caller that goes on to `order` its use. A stream's own work settles for that,
  /// since another of the streams may be waiting for it.
  void drainBeforeUse();
  /// Keeps buffers alive until the Array's streams have done what they have been given.
  void keep(const Buffers::Pair& buffers) noexcept;
  /// The views that were lent have ended.
  void endLoans() noexcept;

 private:
  struct Entry {
    ArrayUse use;
    std::shared_ptr<Queue> queue;
    Ticket ticket;
    bool loan;
  };

  void enter(const ArrayUse& use, const StreamRef& stream, bool loan);
  std::vector<Entry> conflicts(const ArrayUse& use, const Queue* except);
  void orderOn(Queue* queue, const ArrayUse& use, const StreamRef& stream);
  void mergeOldest();
  void forgetFinished();

  // Threads may read one Array at the same time. The lock is never held while waiting.
  std::mutex mutex_;
  std::vector<Entry> entries_;
  std::vector<std::shared_ptr<Queue>> streams_;
  bool lentToInstance_ = false;
  std::atomic<bool> hasWork_ = false;
  std::atomic<bool> hasStreams_ = false;
};

}  // namespace aether::detail
