#pragma once

#include <aether/exec/stream.h>

#include <atomic>
#include <mutex>
#include <unordered_map>

namespace aether::detail {

/// The memory that a queue's work may be alone in keeping alive. A caller who runs ahead of the
/// queue would otherwise pile it up without end.
class Backlog {
 public:
  /// Work up to `ticket` holds the `bytes` at `address`.
  void add(const void* address, index_t bytes, Ticket ticket);
  /// If that is too much, waits until `queue` has let go of half of it.
  void limit(Queue& queue) {
    if (full_) shrink(queue);
  }
  void forgetUpTo(Ticket ticket);

 private:
  struct Held {
    index_t bytes = 0;
    Ticket ticket = 0;
  };

  void shrink(Queue& queue);

  std::mutex mutex_;
  std::unordered_map<const void*, Held> held_;
  index_t bytes_ = 0;
  std::atomic<bool> full_ = false;
};

}  // namespace aether::detail
