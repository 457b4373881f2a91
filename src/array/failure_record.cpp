#include <aether/array/failure_record.h>
#include <aether/memory/thread_role.h>

#include <algorithm>
#include <limits>

#include "../exec/queue.h"

namespace aether::detail {

struct Outcome {
  std::weak_ptr<Queue> queue;
  /// It is known once the queue has reached this.
  Ticket ticket = 0;
  /// For the user's own work, the log in which to look from `after` on.
  std::shared_ptr<const FaultLog> log;
  Ticket after = 0;
  /// For a call, what its check has found.
  FaultPtr found;
  std::atomic<bool> checked = false;

  FaultPtr fault() const {
    if (log) return log->unclaimed(after, ticket);
    return checked ? found : nullptr;
  }
};

namespace {

bool unreported(const FaultPtr& fault) { return fault && !fault->reported; }

/// In a queue's check, which comes after all of `inputs`.
FaultPtr first_fault(const Outcomes& inputs) {
  for (const OutcomePtr& input : inputs) {
    if (const auto queue = input->checked ? nullptr : input->queue.lock()) {
      queue->runChecks(input->ticket);
    }
    if (FaultPtr fault = input->fault()) return fault;
  }
  return nullptr;
}

}  // namespace

OutcomePtr outcome_of_call(const StreamRef& stream, Ticket after, Outcomes inputs) {
  Queue& queue = *StreamAccess::queue(stream);
  if (inputs.empty() && queue.lastFallible() <= after) return nullptr;
  const auto outcome = std::make_shared<Outcome>();
  outcome->queue = queue.weak_from_this();
  const Ticket last = std::max(queue.latest(), after + 1);
  StreamAccess::submitCheck(stream, [=, inputs = std::move(inputs), log = queue.faults()] {
    if (FaultPtr inherited = first_fault(inputs)) log->add(last, std::move(inherited));
    outcome->found = log->claim(after, last);
    outcome->checked = true;
  });
  outcome->ticket = queue.latest();
  return outcome;
}

void pass_failures_on(const StreamRef& stream, Outcomes inputs) {
  if (inputs.empty()) return;
  Queue& queue = *StreamAccess::queue(stream);
  queue.faults()->widenRanges(queue.latest());
  StreamAccess::submitCheck(
      stream, [inputs = std::move(inputs), log = queue.faults(), ticket = queue.latest() + 1] {
        if (FaultPtr inherited = first_fault(inputs)) log->add(ticket, std::move(inherited));
      });
}

void rethrow_failures(const Outcomes& outcomes) {
  for (const OutcomePtr& outcome : outcomes) {
    const auto queue = outcome->checked ? nullptr : outcome->queue.lock();
    if (queue && !queue->isCurrent()) queue->await(outcome->ticket);
    const FaultPtr fault = outcome->fault();
    if (unreported(fault)) std::rethrow_exception(fault->error);
  }
}

bool FailureRecord::empty() const {
  const std::lock_guard lock(mutex_);
  return !latest_ && loans_.empty();
}

void FailureRecord::list(Outcomes& doubts, const Queue* borrower) {
  const std::lock_guard lock(mutex_);
  if (latest_ && latest_->checked && !unreported(latest_->found)) latest_.reset();
  if (latest_) doubts.push_back(latest_);
  drop_if(loans_, [&](const Loan& loan) {
    Queue& queue = *loan.queue;
    if (&queue == borrower) {
      queue.faults()->widenRanges(loan.after);
      return false;
    }
    const bool closed = queue.closed();
    const Ticket fallible = loan.onHost ? queue.latest() : queue.lastFallible();
    const bool known = thread_role().inCallback || queue.reached(fallible);
    const Ticket last = known ? std::numeric_limits<Ticket>::max() : fallible;
    if (known && !queue.faults()->unclaimed(loan.after, last)) return closed;
    const auto outcome = std::make_shared<Outcome>();
    if (!known) outcome->queue = loan.queue;
    outcome->ticket = last;
    outcome->log = queue.faults();
    outcome->after = loan.after;
    doubts.push_back(outcome);
    return false;
  });
}

void FailureRecord::write(OutcomePtr outcome, bool whole) {
  const std::lock_guard lock(mutex_);
  latest_ = std::move(outcome);
  if (!whole) return;
  for (Loan& loan : loans_) loan.after = loan.queue->latest();
}

void FailureRecord::lend(const StreamRef& stream, bool on_host) {
  const std::shared_ptr<Queue> queue = StreamAccess::queue(stream)->shared_from_this();
  const std::lock_guard lock(mutex_);
  const auto loan = std::ranges::find(loans_, queue, &Loan::queue);
  (loan != loans_.end() ? *loan : loans_.emplace_back(Loan{queue, queue->latest()})).onHost |=
      on_host;
}

}  // namespace aether::detail
