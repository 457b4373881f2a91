// A Stream on a CPU back end: one thread that takes work from a queue and launches it.

#include "queue.h"

#ifndef AETHER_DETAIL_HAS_GPU

#include <aether/memory/runtime.h>
#include <aether/memory/thread_role.h>

#include <condition_variable>
#include <deque>
#include <thread>

namespace aether::detail {
namespace {

/// Beyond so many unfinished entries, their caller waits for half of them.
constexpr Ticket most_entries = Ticket{1} << 20;

class WorkerQueue final : public Queue, Resource {
 public:
  explicit WorkerQueue(const DeviceExecutionSpace& space)
      : Queue(Role::stream), Resource(Kind::queue), space_(space) {}

  /// The worker shares the queue, which it outlives if its own work drops the last Stream.
  void start() {
    worker_ = std::thread([this, alive = shared_from_this()] { serve(); });
    enlist();
  }

  void submit(Work work, const DeviceExecutionSpace&) override { push({std::move(work), true}); }

  void submitHost(std::function<void()> work, const DeviceExecutionSpace&) override {
    push({[host = std::move(work)](const DeviceExecutionSpace&) { host(); }, false});
  }

  void wait(Queue& other, Ticket ticket, const DeviceExecutionSpace& space) override {
    submitHost([awaited = other.shared_from_this(), ticket] { awaited->await(ticket); }, space);
  }

  void keep(std::shared_ptr<const void> object) override {
    if (inherited_) return;
    const std::lock_guard lock(mutex_);
    if (finished_ == issued_) return;
    entries_.push_back({[kept = std::move(object)](const DeviceExecutionSpace&) {}, false});
    ++issued_;
  }

  Ticket latest() override { return issued_; }
  Ticket recordOwn() override { return issued_; }

  /// An empty entry, so that what earlier ones captured is gone when it is reached.
  Ticket record(const DeviceExecutionSpace&) override {
    if (!idle()) push({[](const DeviceExecutionSpace&) {}, false});
    return issued_;
  }

  bool reached(Ticket ticket) override { return finished_ >= ticket; }
  bool idle() override { return cleared_ == issued_; }

  DeviceExecutionSpace space() override {
    requireWorker();
    const std::lock_guard lock(mutex_);
    return space_.value();
  }

  /// Kokkos launches at once, so only a queue that is always empty stays ahead of that.
  void handOutSpace() override {
    if (isCurrent()) return;
    inStep_ = true;
    drain();
  }

  void close() noexcept override {
    if (inherited_) return;
    delist();
    std::unique_lock lock(mutex_);
    if (std::exchange(closing_, true)) return;
    changed_.notify_all();
    lock.unlock();
    isCurrent() || exiting_from_work() ? worker_.detach() : worker_.join();
  }

  bool closed() const override { return closed_; }

 private:
  struct Entry {
    Work work;
    bool launchesKernels;
  };

  void requireWorker() const {
    if (!inherited_) return;
    throw std::logic_error("aether::Stream: its thread did not survive fork; make a new Stream");
  }

  void push(Entry entry) {
    requireWorker();
    std::unique_lock lock(mutex_);
    if (closed_) throw std::logic_error("aether::Stream: the stream has ended");
    entries_.push_back(std::move(entry));
    const Ticket ticket = ++issued_;
    changed_.notify_all();
    lock.unlock();
    if (inStep_ && thread_role().queue == nullptr && !thread_role().inKernel) {
      await(ticket);
    } else if (ticket > finished_ + most_entries && is_free_caller()) {
      await(ticket - most_entries / 2);
    }
  }

  void serve() {
    const RoleScope role({.queue = this});
    std::unique_lock lock(mutex_);
    while (true) {
      changed_.wait(lock, [&] { return !entries_.empty() || closing_; });
      if (entries_.empty()) break;
      Entry entry = std::move(entries_.front());
      entries_.pop_front();
      lock.unlock();
      run(entry);
      advance(finished_);
      entry.work = nullptr;  // This may have to wait for a fence, or for Python's lock.
      advance(cleared_);
      lock.lock();
    }
    closed_ = true;
    const auto last = std::exchange(space_, std::nullopt);
    lock.unlock();
    faults()->printLost();
  }

  void run(const Entry& entry) noexcept {
    launching_ = entry.launchesKernels;
    if (launching_ && !std::exchange(teamWatched_, true))
      watch_team_for_exit(space_->concurrency());
    try {
      entry.work(*space_);
    } catch (...) {
      fail(finished_ + 1, std::current_exception());
    }
    launching_ = false;
  }

  void advance(std::atomic<Ticket>& count) {
    const std::lock_guard lock(mutex_);
    ++count;
    progressed_.notify_all();
  }

  void block(Ticket ticket) override {
    requireWorker();
    std::unique_lock lock(mutex_);
    progressed_.wait(lock, [&] { return reached(ticket); });
  }

  void blockUntilIdle() override {
    if (idle()) return;
    requireWorker();
    std::unique_lock lock(mutex_);
    progressed_.wait(lock, [&] { return idle(); });
  }

  void release() noexcept override { close(); }
  bool busy() const override { return launching_ && !isCurrent(); }
  bool atWork() const override { return cleared_ != issued_; }
  /// The worker's share keeps this from ever being destroyed, which would wait for that thread.
  void inheritAfterFork() noexcept override { inherited_ = true; }

  std::mutex mutex_;
  std::condition_variable changed_;
  std::condition_variable progressed_;
  std::deque<Entry> entries_;
  // Entries that were enqueued, that have run, and whose captures are gone too.
  std::atomic<Ticket> issued_ = 0;
  std::atomic<Ticket> finished_ = 0;
  std::atomic<Ticket> cleared_ = 0;
  std::atomic<bool> launching_ = false;
  std::atomic<bool> closed_ = false;
  std::atomic<bool> inStep_ = false;
  bool inherited_ = false;
  bool closing_ = false;
  bool teamWatched_ = false;
  std::optional<DeviceExecutionSpace> space_;
  std::thread worker_;
};

}  // namespace

std::shared_ptr<Queue> make_queue(const DeviceExecutionSpace& space) {
  auto queue = std::make_shared<WorkerQueue>(space);
  queue->start();
  return queue;
}

std::shared_ptr<Queue> queue_of_instance(const DeviceExecutionSpace&) { return nullptr; }
Queue* default_queue() { return nullptr; }

}  // namespace aether::detail

#endif
