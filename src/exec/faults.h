#pragma once

// What has gone wrong in a queue's work, for its `sync`, its Events and the Arrays that it writes.

#include <aether/exec/stream.h>

#include <atomic>
#include <deque>
#include <limits>
#include <mutex>

namespace aether::detail {

/// The exception of one piece of work.
struct Fault {
  explicit Fault(std::exception_ptr thrown) : error(std::move(thrown)) {}

  std::exception_ptr error;
  /// Whether a stream has thrown it, after which Arrays no longer do.
  std::atomic<bool> reported = false;
};
using FaultPtr = std::shared_ptr<Fault>;

/// The fault of a queue's earliest work that failed between two calls of `sync`.
class Failure {
 public:
  void set(Ticket ticket, FaultPtr fault);
  /// The fault, if it came no later than `ticket`.
  FaultPtr upTo(Ticket ticket) const;

 private:
  mutable std::mutex mutex_;
  Ticket ticket_ = 0;
  FaultPtr fault_;
};

class FaultLog {
 public:
  void add(Ticket ticket, FaultPtr fault);

  /// The first fault of one of Aether's calls, whose work came after `after` and ended at `last`.
  FaultPtr claim(Ticket after, Ticket last);
  /// The first in such a range that no call has claimed, and which is so of the user's own work.
  FaultPtr unclaimed(Ticket after, Ticket last) const;
  /// The user's work may read what has failed after `after`, so every such range starts there.
  void widenRanges(Ticket after);

  std::shared_ptr<const Failure> current() const;
  /// Throws, once, what failed since the last call.
  void rethrow();
  /// Says on stderr what failed, since no `sync` will.
  void printLost() const noexcept;

 private:
  mutable std::mutex mutex_;
  std::shared_ptr<Failure> current_ = std::make_shared<Failure>();
  std::deque<std::pair<Ticket, FaultPtr>> unclaimed_;
  Ticket widenedTo_ = std::numeric_limits<Ticket>::max();
};

}  // namespace aether::detail
