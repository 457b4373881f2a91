#include "queue.h"

#include <aether/memory/thread_role.h>

#include <cstdio>
#include <limits>

namespace aether::detail {

void Failure::set(Ticket ticket, std::exception_ptr error) {
  const std::lock_guard lock(mutex_);
  if (error_ && ticket_ <= ticket) return;
  ticket_ = ticket;
  error_ = std::move(error);
}

std::exception_ptr Failure::upTo(Ticket ticket) const {
  const std::lock_guard lock(mutex_);
  return ticket_ <= ticket ? error_ : nullptr;
}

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

std::shared_ptr<const Failure> Queue::failure() const {
  const std::lock_guard lock(failureMutex_);
  return failure_;
}

void Queue::fail(Ticket ticket, std::exception_ptr error) {
  const std::lock_guard lock(failureMutex_);
  failure_->set(ticket, std::move(error));
}

std::exception_ptr Queue::takeFailure() {
  const std::lock_guard lock(failureMutex_);
  std::exception_ptr error = failure_->upTo(std::numeric_limits<Ticket>::max());
  // Events that were recorded before keep the old one.
  if (error) failure_ = std::make_shared<Failure>();
  return error;
}

void Queue::rethrow() {
  if (const std::exception_ptr error = takeFailure()) std::rethrow_exception(error);
}

void Queue::reportLostFailure() noexcept {
  const char* const prefix = "aether::Stream: work failed and the stream was never synced";
  try {
    rethrow();
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s: %s\n", prefix, error.what());
  } catch (...) {
    std::fprintf(stderr, "%s\n", prefix);
  }
}

}  // namespace aether::detail
