#include <aether/array/work_log.h>
#include <aether/memory/thread_role.h>

#include <algorithm>

#include "../exec/queue.h"

namespace aether::detail {
namespace {

bool conflict(const ArrayUse& a, const ArrayUse& b) {
  return a.buffer == b.buffer && (a.writes || b.writes) &&
         std::max(a.samples.begin, b.samples.begin) < std::min(a.samples.end, b.samples.end);
}

bool spans(const ArrayUse& a, const ArrayUse& b) {
  return a.buffer == b.buffer && a.samples.begin <= b.samples.begin &&
         a.samples.end >= b.samples.end;
}

/// With more entries than this, some are merged, so that a call's time stays bounded.
constexpr std::size_t most_logged = 32;

/// A caller's instance may have ended, with its native stream, so it cannot be asked for an event.
void fence_for_loans_to_instances() {
  Queue::requireOutsideCallback();
  Kokkos::fence("aether::Array: a view was lent to an instance");
}

/// Null where the work is done by the time that the call returns.
Queue* queue_for(const ArrayUse& use, const StreamRef& stream) {
  return use.side == Side::host && !stream.deferred() ? nullptr : StreamAccess::queue(stream);
}

}  // namespace

WorkLog::WorkLog() {
  if (gpu_build) entries_.reserve(4);  // The default instance's, so that calls allocate nothing.
}

/// Needs the lock.
void WorkLog::forgetFinished() {
  if (thread_role().inCallback) return;  // It could not ask the events.
  drop_if(entries_, [](const Entry& entry) {
    Queue& queue = *entry.queue;
    if (entry.loan) return queue.closed();
    // Asking the default instance would cost an event.
    return queue.role() != Queue::Role::default_instance && queue.reached(entry.ticket);
  });
  drop_if(streams_, [](const auto& queue) {
    return queue->closed() ||
           (queue->role() == Queue::Role::borrowed && queue->reached(queue->latest()));
  });
  hasWork_ = !entries_.empty();
  hasStreams_ = !streams_.empty() || lentToInstance_;
}

std::vector<WorkLog::Entry> WorkLog::conflicts(const ArrayUse& use, const Queue* except) {
  const std::lock_guard lock(mutex_);
  const auto matters = [&](const Entry& entry) {
    return entry.queue.get() != except && conflict(entry.use, use);
  };
  std::vector<Entry> found;
  // A GPU's events are asked only when there is a reason.
  if (!gpu_build || std::ranges::any_of(entries_, matters)) forgetFinished();
  std::ranges::copy_if(entries_, std::back_inserter(found), matters);
  return found;
}

void WorkLog::order(const ArrayUse& use, const StreamRef& stream) {
  if (hasWork()) orderOn(queue_for(use, stream), use, stream);
}

void WorkLog::orderOn(Queue* queue, const ArrayUse& use, const StreamRef& stream) {
  for (const Entry& entry : conflicts(use, queue)) {
    Queue& earlier = *entry.queue;
    if (queue == nullptr && earlier.isCurrent()) continue;  // That work is in order already.
    if (entry.loan && earlier.role() == Queue::Role::borrowed) {
      fence_for_loans_to_instances();
      continue;
    }
    if (entry.loan && !gpu_build && earlier.idle()) continue;
    const Ticket ticket = entry.loan ? earlier.recordOwn() : entry.ticket;
    if (queue == nullptr) {
      earlier.await(ticket);
    } else {
      queue->wait(earlier, ticket, StreamAccess::space(stream));
    }
  }
}

void WorkLog::endLoans() noexcept {
  const std::lock_guard lock(mutex_);
  std::erase_if(entries_, [](const Entry& entry) {
    return entry.loan && entry.queue->role() != Queue::Role::default_instance;
  });
  lentToInstance_ = false;
}

/// Needs the lock. Gives a later entry of the same kind the samples of an earlier one too.
void WorkLog::mergeOldest() {
  for (auto old = entries_.begin(); old != entries_.end(); ++old) {
    const auto later = std::find_if(old + 1, entries_.end(), [&](const Entry& entry) {
      return entry.queue == old->queue && entry.loan == old->loan &&
             entry.use.buffer == old->use.buffer && entry.use.writes == old->use.writes;
    });
    if (later == entries_.end()) continue;
    Range& samples = later->use.samples;
    samples = {std::min(samples.begin, old->use.samples.begin),
               std::max(samples.end, old->use.samples.end)};
    later->ticket = std::max(later->ticket, old->ticket);
    entries_.erase(old);
    return;
  }
}

void WorkLog::note(const ArrayUse& use, const StreamRef& stream) { enter(use, stream, false); }
void WorkLog::lend(const ArrayUse& use, const StreamRef& stream) { enter(use, stream, true); }

void WorkLog::enter(const ArrayUse& use, const StreamRef& stream, bool loan) {
  Queue* const queue = queue_for(use, stream);
  if (queue == nullptr) return;
  Entry entry{use, queue->shared_from_this(), loan ? 0 : queue->latest(), loan};

  const std::lock_guard lock(mutex_);
  // Whoever waits for the new entry has then waited for these too.
  std::erase_if(entries_, [&](const Entry& old) {
    if (!spans(use, old.use) || old.loan != loan) return false;
    if (old.queue.get() != queue) return use.writes && !loan;
    return use.writes || !old.use.writes;
  });
  if (queue->role() != Queue::Role::default_instance &&
      std::ranges::find(streams_, entry.queue) == streams_.end()) {
    forgetFinished();
    streams_.push_back(entry.queue);
    hasStreams_ = true;
  } else if (entries_.size() == entries_.capacity()) {
    forgetFinished();
  }
  lentToInstance_ = lentToInstance_ || (loan && queue->role() == Queue::Role::borrowed);
  entries_.push_back(std::move(entry));
  if (entries_.size() > most_logged) mergeOldest();
  hasWork_ = true;
}

bool WorkLog::usedByOtherStream(const StreamRef& stream) {
  return std::ranges::any_of(
      conflicts({Side::device, true}, StreamAccess::queue(stream)),
      [](const Entry& entry) { return entry.queue->role() != Queue::Role::default_instance; });
}

void WorkLog::drain() {
  if (hasStreams()) {
    std::unique_lock lock(mutex_);
    forgetFinished();
    const bool fence = lentToInstance_;
    for (std::size_t k = 0; k < streams_.size(); ++k) {
      const std::shared_ptr<Queue> queue = streams_[k];
      lock.unlock();
      if (!queue->isCurrent()) queue->drain();
      lock.lock();
    }
    lock.unlock();
    if (fence) fence_for_loans_to_instances();
  }
  // The default instance, passed as a stream, may have work for the host side.
  if (gpu_build) order({Side::host, true}, {});
}

void WorkLog::drainBeforeUse() {
  if (thread_role().queue == nullptr) drain();
}

void WorkLog::keep(const Buffers::Pair& buffers) noexcept {
  std::unique_lock lock(mutex_);
  const std::vector<std::shared_ptr<Queue>> streams = streams_;
  lock.unlock();
  for (const auto& queue : streams) {
    for (const BufferPtr& buffer : buffers) {
      if (!buffer) continue;
      queue->keep(buffer);
      queue->backlog().add(buffer->data(), static_cast<index_t>(buffer->bytes()), queue->latest());
    }
  }
}

}  // namespace aether::detail
