#include "queue.h"

#include <aether/memory/thread_role.h>

#include <cstdio>
#include <limits>

namespace aether::detail {

void Failure::set(Ticket ticket, std::exception_ptr error) {
  const std::lock_guard lock(mutex_);
  if (error_) return;
  ticket_ = ticket;
  error_ = std::move(error);
}

std::exception_ptr Failure::upTo(Ticket ticket) const {
  const std::lock_guard lock(mutex_);
  return ticket_ <= ticket ? error_ : nullptr;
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
  block(ticket);
}

void Queue::drain() {
  if (isCurrent() || (thread_role().inKernel && !idle())) requireMayBlock();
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
