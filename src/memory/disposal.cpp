#include <aether/memory/disposal.h>
#include <aether/memory/runtime.h>
#include <aether/memory/thread_role.h>

#include <atomic>
#include <future>
#include <mutex>
#include <vector>

namespace aether::detail {
namespace {

constexpr std::size_t most_waiting_bytes = std::size_t{1} << 30;
constexpr std::size_t most_waiting_captures = 32;

using Objects = std::vector<std::shared_ptr<const void>>;

/// Nothing is destroyed under the lock, since one object's end can dispose of others.
struct Waiting {
  std::mutex mutex;
  Objects allocations;
  Objects captures;
  std::size_t bytes = 0;
  Objects foreign;
  std::atomic<bool> anyForeign = false;
  std::atomic<bool> any = false;
  /// Frees on behalf of a parallel region that would otherwise exhaust the memory.
  std::future<void> sweeper;

  Objects takeAll() {
    const std::lock_guard lock(mutex);
    Objects all = std::exchange(captures, {});
    all.insert(all.end(), allocations.begin(), allocations.end());
    allocations.clear();
    bytes = 0;
    any = false;
    return all;
  }
};

/// Never destroyed, since objects with static storage may end at any time during exit.
Waiting& waiting() {
  static auto* const instance = new Waiting;
  return *instance;
}

bool must_not_free() {
  return exiting_from_work() || in_parallel_code() || thread_role().inCallback;
}

bool freeing_may_block() { return must_not_free() || any_queue_busy(); }

}  // namespace

void dispose_of_memory(std::shared_ptr<const void> allocation, std::size_t bytes) noexcept {
  if (!freeing_may_block()) {
    allocation.reset();
    return free_waiting_memory();
  }
  const std::lock_guard lock(waiting().mutex);
  waiting().allocations.push_back(std::move(allocation));
  waiting().bytes += bytes;
  waiting().any = true;
}

void dispose_of_captures(std::shared_ptr<const void> captures) noexcept {
  if (!freeing_may_block()) return captures.reset();
  Objects too_many;
  const std::lock_guard lock(waiting().mutex);
  waiting().captures.push_back(std::move(captures));
  waiting().any = true;
  if (waiting().captures.size() > most_waiting_captures && !must_not_free()) {
    too_many.swap(waiting().captures);
  }
}

std::shared_ptr<const void> foreign_owner(std::shared_ptr<const void> owner) {
  release_foreign_owners();
  if (owner.use_count() == 0) return owner;
  const void* const address = owner.get();
  return {address, [held = std::move(owner)](const void*) mutable {
            if (thread_role().queue == nullptr) return held.reset();
            const std::lock_guard lock(waiting().mutex);
            waiting().foreign.push_back(std::move(held));
            waiting().anyForeign = true;
          }};
}

void release_foreign_owners() noexcept {
  if (!waiting().anyForeign || !is_free_caller()) return;
  Objects released;
  const std::lock_guard lock(waiting().mutex);
  released.swap(waiting().foreign);
  waiting().anyForeign = false;
}

void free_waiting_memory() noexcept {
  if (waiting().any && !freeing_may_block()) waiting().takeAll();
}

void limit_waiting_memory() {
  free_waiting_memory();
  std::unique_lock lock(waiting().mutex);
  if (waiting().bytes <= most_waiting_bytes) return;
  std::future<void>& sweeper = waiting().sweeper;
  if (!must_not_free()) {
    lock.unlock();
    force_waiting_memory_free();
  } else if (!sweeper.valid() ||
             sweeper.wait_for(std::chrono::seconds(0)) == std::future_status::ready) {
    sweeper = std::async(std::launch::async, [] { waiting().takeAll(); });
  }
}

bool force_waiting_memory_free() {
  if (must_not_free()) return false;
  std::unique_lock lock(waiting().mutex);
  const std::future<void> sweeper = std::move(waiting().sweeper);
  lock.unlock();
  if (sweeper.valid()) sweeper.wait();
  // The first round's captures may leave allocations for the second.
  const bool freed = !waiting().takeAll().empty();
  waiting().takeAll();
  return freed || sweeper.valid();
}

}  // namespace aether::detail
