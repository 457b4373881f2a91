#pragma once

// Accumulators without their types. An Array owns the terms that are on their way to it, so that
// any call that touches it can first bring them in.

#include <aether/exec/stream.h>

#include <atomic>
#include <mutex>
#include <vector>

namespace aether::detail {

class Mirror;

/// What Accumulators of one kind have added to one destination.
class PendingTerms {
 public:
  virtual ~PendingTerms() = default;

  /// Whether a CPU's thread has added since the last `collect`. A GPU does not tell.
  virtual bool any() const = 0;
  /// Brings every term to the destination, and leaves none pending.
  virtual void collect(const DeviceExecutionSpace& space) const = 0;

  void closeAllRounds() {
    ++period;
    openRounds = 0;
  }

  /// Whether they lead nowhere any more, as after the Array has grown.
  std::atomic<bool> ended = false;
  std::atomic<int> openRounds = 0;
  std::atomic<std::uint64_t> period = 1;
};

/// One Accumulator's part in that. It is open from when kernels may have been given its view until
/// it, or every round of its Array, is finished.
struct SumRound {
  bool isOpen() const { return openIn == terms->period; }
  void open() {
    if (openIn.exchange(terms->period) != terms->period) ++terms->openRounds;
  }
  void close() {
    if (openIn.exchange(0) == terms->period) --terms->openRounds;
  }

  std::shared_ptr<PendingTerms> terms;
  std::atomic<std::uint64_t> openIn = 0;
  bool ofArray = false;
  std::weak_ptr<Mirror> array;
  /// That of its kernels' Stream, under the lock, since threads may capture one view at once.
  std::weak_ptr<Queue> queue;
  mutable std::mutex queueMutex;
};

using TermsOfArray = std::vector<std::shared_ptr<PendingTerms>>;

}  // namespace aether::detail
