// A Stream on a CPU back end: one thread that takes work from a queue and launches it.

#include "../memory/gpu_api.h"

#ifndef AETHER_GPU

#include <aether/memory/runtime.h>

#include <condition_variable>
#include <deque>
#include <future>
#include <mutex>
#include <thread>

#include "queue.h"

namespace aether::detail {
namespace {

class FutureMarker final : public Marker {
 public:
  explicit FutureMarker(std::shared_future<void> reached) : reached_(std::move(reached)) {}
  bool ready() const override {
    return reached_.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
  }
  void sync() const override { reached_.get(); }

 private:
  std::shared_future<void> reached_;
};

/// Shared with the worker, which outlives the queue if its own work drops the last Stream.
struct Backlog {
  struct Entry {
    Work work;
    std::optional<std::promise<void>> marker;
  };

  void serve() {
    std::unique_lock lock(mutex);
    while (true) {
      changed.wait(lock, [&] { return !entries.empty() || closing; });
      if (entries.empty()) break;
      Entry& entry = entries.front();  // Stays in the queue until it is done.
      if (entry.marker) {
        error ? entry.marker->set_exception(error) : entry.marker->set_value();
      } else {
        std::exception_ptr failure;
        lock.unlock();
        try {
          entry.work(*space);
        } catch (...) {
          failure = std::current_exception();
        }
        entry.work = nullptr;
        lock.lock();
        if (!error) error = std::move(failure);
      }
      entries.pop_front();
      changed.notify_all();
    }
    report_lost(error);
    space.reset();
  }

  std::mutex mutex;
  std::condition_variable changed;
  std::deque<Entry> entries;
  std::exception_ptr error;
  std::optional<DeviceExecutionSpace> space;
  bool closing = false;
};

class WorkerQueue final : public Queue, Resource {
 public:
  explicit WorkerQueue(const DeviceExecutionSpace& space) : Resource(Kind::queue) {
    backlog_->space = space;
    worker_ = std::thread([backlog = backlog_] { backlog->serve(); });
    enlist();
  }

  ~WorkerQueue() override {
    delist();
    close();
  }

  void submit(Work work) override { push({std::move(work), {}}); }

  void submitHost(std::function<void()> work) override {
    submit([host = std::move(work)](const DeviceExecutionSpace&) { host(); });
  }

  std::shared_ptr<Marker> record() override {
    std::promise<void> promise;
    auto marker = std::make_shared<FutureMarker>(promise.get_future().share());
    push({{}, std::move(promise)});
    return marker;
  }

  void wait(std::shared_ptr<Marker> marker) override {
    submitHost([awaited = std::move(marker)] { awaited->sync(); });
  }

  bool ready() override {
    const std::lock_guard lock(backlog_->mutex);
    return backlog_->entries.empty();
  }

  void drain() override {
    if (onWorker()) throw std::logic_error("aether::Stream: work cannot wait for its own stream");
    std::unique_lock lock(backlog_->mutex);
    backlog_->changed.wait(lock, [&] { return backlog_->entries.empty(); });
  }

  void rethrow() override {
    std::unique_lock lock(backlog_->mutex);
    const std::exception_ptr error = std::exchange(backlog_->error, nullptr);
    lock.unlock();
    if (error) std::rethrow_exception(error);
  }

  DeviceExecutionSpace space() override { return backlog_->space.value(); }

 private:
  bool onWorker() const { return std::this_thread::get_id() == worker_.get_id(); }

  void push(Backlog::Entry entry) {
    const std::lock_guard lock(backlog_->mutex);
    backlog_->entries.push_back(std::move(entry));
    backlog_->changed.notify_all();
  }

  void release() noexcept override { close(); }

  void close() noexcept {
    if (!worker_.joinable()) return;
    {
      const std::lock_guard lock(backlog_->mutex);
      backlog_->closing = true;
      backlog_->changed.notify_all();
    }
    onWorker() ? worker_.detach() : worker_.join();
  }

  std::shared_ptr<Backlog> backlog_ = std::make_shared<Backlog>();
  std::thread worker_;
};

}  // namespace

std::shared_ptr<Queue> make_queue(const DeviceExecutionSpace& space) {
  return std::make_shared<WorkerQueue>(space);
}

std::shared_ptr<Queue> queue_of_instance(const DeviceExecutionSpace&) { return nullptr; }

}  // namespace aether::detail

#endif
