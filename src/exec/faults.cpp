#include "faults.h"

#include <cstdio>
#include <limits>

namespace aether::detail {
namespace {

constexpr Ticket last_ticket = std::numeric_limits<Ticket>::max();
/// Only a stream that keeps failing and is never synced reaches this.
constexpr std::size_t most_unclaimed = 1024;

}  // namespace

void Failure::set(Ticket ticket, FaultPtr fault) {
  const std::lock_guard lock(mutex_);
  if (fault_ && ticket_ <= ticket) return;
  ticket_ = ticket;
  fault_ = std::move(fault);
}

FaultPtr Failure::upTo(Ticket ticket) const {
  const std::lock_guard lock(mutex_);
  return ticket_ <= ticket ? fault_ : nullptr;
}

void FaultLog::add(Ticket ticket, FaultPtr fault) {
  const std::lock_guard lock(mutex_);
  current_->set(ticket, fault);
  if (unclaimed_.size() == most_unclaimed) unclaimed_.pop_front();
  unclaimed_.emplace_back(ticket, std::move(fault));
}

FaultPtr FaultLog::claim(Ticket after, Ticket last) {
  const std::lock_guard lock(mutex_);
  FaultPtr first;
  std::erase_if(unclaimed_, [&](const auto& entry) {
    const bool within = entry.first > after && entry.first <= last;
    if (within && !first) first = entry.second;
    return within;
  });
  return first;
}

FaultPtr FaultLog::unclaimed(Ticket after, Ticket last) const {
  const std::lock_guard lock(mutex_);
  for (const auto& [ticket, fault] : unclaimed_) {
    if (ticket > std::min(after, widenedTo_) && ticket <= last && !fault->reported) return fault;
  }
  return nullptr;
}

void FaultLog::widenRanges(Ticket after) {
  const std::lock_guard lock(mutex_);
  widenedTo_ = std::min(widenedTo_, after);
}

std::shared_ptr<const Failure> FaultLog::current() const {
  const std::lock_guard lock(mutex_);
  return current_;
}

void FaultLog::rethrow() {
  const std::lock_guard lock(mutex_);
  widenedTo_ = last_ticket;
  const FaultPtr fault = current_->upTo(last_ticket);
  if (!fault) return;
  current_ = std::make_shared<Failure>();  // Events that were recorded before keep the old one.
  fault->reported = true;
  // Nobody knows which of the user's kernels wrote what, so one report must do for them all.
  for (const auto& entry : std::exchange(unclaimed_, {})) entry.second->reported = true;
  std::rethrow_exception(fault->error);
}

void FaultLog::printLost() const noexcept {
  const char* const prefix = "aether::Stream: work failed and the stream was never synced";
  try {
    if (const FaultPtr fault = current()->upTo(last_ticket)) std::rethrow_exception(fault->error);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s: %s\n", prefix, error.what());
  } catch (...) {
    std::fprintf(stderr, "%s\n", prefix);
  }
}

}  // namespace aether::detail
