// A Stream on CUDA or HIP: the native stream orders the work, and events tell when it is done.

#include "../memory/gpu_api.h"

#ifdef AETHER_GPU

#include <aether/memory/runtime.h>

#include <deque>
#include <mutex>

#include "queue.h"

namespace aether::detail {
namespace {

/// The first exception of a stream's host work, set on the runtime's callback thread.
class Failure {
 public:
  std::exception_ptr get() const {
    const std::lock_guard lock(mutex_);
    return error_;
  }
  std::exception_ptr take() {
    const std::lock_guard lock(mutex_);
    return std::exchange(error_, nullptr);
  }
  void capture() {
    const std::lock_guard lock(mutex_);
    if (!error_) error_ = std::current_exception();
  }

 private:
  mutable std::mutex mutex_;
  std::exception_ptr error_;
};

class GpuMarker final : public Marker {
 public:
  GpuMarker(const DeviceExecutionSpace& space, std::shared_ptr<Failure> failure)
      : failure_(std::move(failure)) {
    check_gpu(AETHER_GPU(EventCreateWithFlags)(&event_, AETHER_GPU(EventDisableTiming)),
              "creating an event");
    check_gpu(AETHER_GPU(EventRecord)(event_, native_stream(space)), "recording an event");
  }
  ~GpuMarker() override { static_cast<void>(AETHER_GPU(EventDestroy)(event_)); }

  bool ready() const override {
    return AETHER_GPU(EventQuery)(event_) != AETHER_GPU(ErrorNotReady);
  }

  void sync() const override {
    check_gpu(AETHER_GPU(EventSynchronize)(event_), "waiting for an event");
    if (const auto error = failure_->get()) std::rethrow_exception(error);
  }

  AETHER_GPU(Event_t) native() const { return event_; }

 private:
  AETHER_GPU(Event_t) event_ {};
  std::shared_ptr<Failure> failure_;
};

class GpuQueue final : public Queue, Resource {
 public:
  /// A bare instance has no `sync` to report to, so `synced` is false and its launches throw at
  /// once.
  GpuQueue(const DeviceExecutionSpace& space, bool synced)
      : Resource(Kind::queue), space_(space), synced_(synced) {
    enlist();
  }

  ~GpuQueue() override {
    delist();
    release();
  }

  void submit(Work work) override {
    auto kept = std::make_shared<Work>(std::move(work));
    try {
      (*kept)(*space_);
    } catch (...) {
      failure_->capture();
    }
    retain(std::move(kept));
    if (!synced_) rethrow();
  }

  void submitHost(std::function<void()> work) override {
    // Retained like any work: freeing memory inside the callback would call the runtime.
    auto kept = std::make_shared<HostCall>(HostCall{std::move(work), failure_});
    check_gpu(AETHER_GPU(LaunchHostFunc)(native_stream(*space_), &HostCall::run, kept.get()),
              "enqueuing host work");
    retain(std::move(kept));
  }

  std::shared_ptr<Marker> record() override {
    return std::make_shared<GpuMarker>(*space_, failure_);
  }

  void wait(std::shared_ptr<Marker> marker) override {
    check_gpu(AETHER_GPU(StreamWaitEvent)(native_stream(*space_),
                                          static_cast<const GpuMarker&>(*marker).native(), 0),
              "enqueuing a wait");
  }

  bool ready() override {
    reap();
    return AETHER_GPU(StreamQuery)(native_stream(*space_)) != AETHER_GPU(ErrorNotReady);
  }

  void drain() override {
    if (space_) space_->fence("aether::Stream::sync");
    reap();
  }

  void rethrow() override {
    if (const auto error = failure_->take()) std::rethrow_exception(error);
  }

  DeviceExecutionSpace space() override { return *space_; }

  /// Frees what finished work captured, and tells whether nothing is left.
  bool reap() {
    while (true) {
      Retained finished;  // Destroyed after the lock is gone.
      const std::lock_guard lock(mutex_);
      if (retained_.empty() || !retained_.front().done->ready()) return retained_.empty();
      finished = std::move(retained_.front());
      retained_.pop_front();
    }
  }

 private:
  struct HostCall {
    std::function<void()> work;
    std::shared_ptr<Failure> failure;

    static void run(void* erased) noexcept {
      const auto& call = *static_cast<HostCall*>(erased);
      try {
        call.work();
      } catch (...) {
        call.failure->capture();
      }
    }
  };

  struct Retained {
    std::shared_ptr<Marker> done;
    std::shared_ptr<void> work;
  };

  void retain(std::shared_ptr<void> work) {
    reap();
    const std::lock_guard lock(mutex_);
    retained_.push_back({record(), std::move(work)});
  }

  void release() noexcept override {
    if (!reap()) drain();
    report_lost(failure_->take());
    space_.reset();
  }

  std::optional<DeviceExecutionSpace> space_;
  bool synced_;
  std::shared_ptr<Failure> failure_ = std::make_shared<Failure>();
  std::mutex mutex_;
  std::deque<Retained> retained_;
};

}  // namespace

std::shared_ptr<Queue> make_queue(const DeviceExecutionSpace& space) {
  return std::make_shared<GpuQueue>(space, true);
}

std::shared_ptr<Queue> queue_of_instance(const DeviceExecutionSpace& space) {
  // Each instance's queue stays here while it has work, so that no call waits for that.
  static std::mutex mutex;
  static auto& queues = *new std::vector<std::shared_ptr<GpuQueue>>;
  require_kokkos("Stream");
  const std::lock_guard lock(mutex);
  std::erase_if(queues, [&](const auto& queue) {
    return queue.use_count() == 1 && queue->space() != space && queue->reap();
  });
  for (const auto& queue : queues) {
    if (queue->space() == space) return queue;
  }
  return queues.emplace_back(std::make_shared<GpuQueue>(space, false));
}

}  // namespace aether::detail

#endif
