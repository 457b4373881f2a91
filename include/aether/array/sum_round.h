#pragma once

#include <aether/exec/stream.h>

#include <atomic>
#include <mutex>
#include <vector>

namespace aether::detail {

class Mirror;

/// One Accumulator's way into its destination, without the types. An Array owns its own, so that
/// any call that touches it can first bring in the terms.
class SumRound {
 public:
  virtual ~SumRound() = default;

  /// Whether a CPU's thread has added since the last `collect`. A GPU does not tell.
  virtual bool hasTerms() const = 0;
  /// Brings every term to the destination, and leaves none pending.
  virtual void collect(const DeviceExecutionSpace& space) const = 0;

  bool ofArray = false;
  std::weak_ptr<Mirror> array;
  /// That of its kernels' Stream, under the lock, since threads may capture one view at once.
  std::weak_ptr<Queue> queue;
  mutable std::mutex queueMutex;
  /// Whether kernels may have been given its view since it was last finished.
  std::atomic<bool> open = false;
  /// Whether its view leads nowhere any more, as after the Array has grown.
  std::atomic<bool> ended = false;
};

using SumRounds = std::vector<std::shared_ptr<SumRound>>;

}  // namespace aether::detail
