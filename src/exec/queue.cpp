#include "queue.h"

#include <aether/memory/thread_role.h>

#include <limits>

namespace aether::detail {

/// Known while one queue's work waits for another queue, so that a circle of waits throws.
class Queue::Wait {
 public:
  Wait(Queue& target, Ticket ticket) : waiter_(thread_role().queue) {
    if (waiter_ == nullptr) return;
    const std::lock_guard lock(mutex);
    Ticket needed = ticket;
    for (Queue* next = &target; next != nullptr && !next->reached(needed); next = next->awaited_) {
      if (next == waiter_) {
        throw std::logic_error("aether::Stream: work cannot wait for a stream that waits for it");
      }
      needed = next->awaitedTicket_;
    }
    waiter_->awaited_ = &target;
    waiter_->awaitedTicket_ = ticket;
  }
  Wait(const Wait&) = delete;
  Wait& operator=(const Wait&) = delete;
  ~Wait() {
    if (waiter_ == nullptr) return;
    const std::lock_guard lock(mutex);
    waiter_->awaited_ = nullptr;
  }

 private:
  static inline std::mutex mutex;
  Queue* waiter_;
};

void Queue::requireOutsideCallback() {
  if (!thread_role().inCallback) return;
  throw std::logic_error("aether::Stream: on a GPU, host work cannot wait for a stream or use one");
}

bool Queue::isCurrent() const { return thread_role().queue == this; }

void Queue::requireMayBlock() const {
  if (isCurrent()) throw std::logic_error("aether::Stream: work cannot wait for its own stream");
  if (thread_role().inKernel) {
    throw std::logic_error("aether::Stream: a kernel cannot wait for a stream; sync it beforehand");
  }
}

void Queue::await(Ticket ticket) {
  if (reached(ticket)) return;
  requireMayBlock();
  const Wait wait(*this, ticket);
  block(ticket);
}

void Queue::drain() {
  if (isCurrent() || (thread_role().inKernel && !idle())) requireMayBlock();
  requireOutsideCallback();
  const Wait wait(*this, std::numeric_limits<Ticket>::max());
  blockUntilIdle();
}

}  // namespace aether::detail
