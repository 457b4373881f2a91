#pragma once

#include <aether/core/config.h>

#include <functional>
#include <memory>
#include <optional>

namespace aether {

class StreamRef;

namespace detail {

class Queue;
class Marker;

/// Identifies the queue without keeping it alive; empty unless the stream defers its work.
std::weak_ptr<Queue> queue_of(const StreamRef& stream);

/// Waits for the work on `queue`, if it still exists, and leaves any exception to its `sync`.
void drain(const std::weak_ptr<Queue>& queue);

using Work = std::function<void(const DeviceExecutionSpace&)>;

template <class T>
concept ExecutionSpace = Kokkos::is_execution_space<T>::value;

}  // namespace detail

/// A point in a Stream. A default Event has been reached.
class Event {
 public:
  Event() = default;

  /// Whether all work before it has finished.
  bool ready() const;
  /// Waits for that work, and rethrows its exception if it failed.
  void sync() const;

 private:
  friend class Stream;
  friend class StreamRef;
  explicit Event(std::shared_ptr<detail::Marker> marker) : marker_(std::move(marker)) {}

  std::shared_ptr<detail::Marker> marker_;
};

/// An ordered queue of work that runs while the caller goes on: a native stream on a GPU, and a
/// worker thread on a CPU. Copies refer to the same queue, and the last one waits for its work.
class Stream {
 public:
  Stream();

  /// Adopts an instance, and with it the native stream that it wraps.
  explicit Stream(const DeviceExecutionSpace& space);
#if defined(KOKKOS_ENABLE_CUDA)
  explicit Stream(cudaStream_t native);
#elif defined(KOKKOS_ENABLE_HIP)
  explicit Stream(hipStream_t native);
#endif

  // A move copies, so that no Stream is ever empty.
  Stream(const Stream&) = default;
  Stream& operator=(const Stream&) = default;

  /// Waits for all work, then rethrows the first exception since the last sync.
  void sync() const;
  /// Whether all work has finished.
  bool ready() const;
  /// The point after the work enqueued so far.
  Event record() const;
  /// Makes later work wait for `event`, without blocking the caller.
  void wait(const Event& event) const;

  /// Puts plain Kokkos code in order: `work(space)` launches on the instance that it is given.
  /// What `work` captured lives until its kernels have finished.
  void submit(std::function<void(const DeviceExecutionSpace&)> work) const;
  /// Runs host code in order. On a GPU it must not call the GPU's runtime.
  void submitHost(std::function<void()> work) const;

  /// The instance. On a CPU, launching on it directly bypasses the queue; use `submit`.
  DeviceExecutionSpace space() const;

 private:
  friend class StreamRef;
  std::shared_ptr<detail::Queue> queue_;
};

/// The type of a stream argument: a Stream, a Kokkos execution space instance, or nothing. Take
/// `const StreamRef& stream = {}` last to give a function of your own the same convention.
class StreamRef {
 public:
  StreamRef() = default;
  StreamRef(const Stream& stream) : queue_(stream.queue_) {}
  StreamRef(const DeviceExecutionSpace& space);
  /// Any other instance is a host one, which finishes its work before it returns: like no stream.
  template <detail::ExecutionSpace Space>
  StreamRef(const Space&) {}

  /// Whether work may still be running when `submit` returns.
  bool deferred() const { return queue_ != nullptr; }

  /// Runs `work(space)` in order. Without a stream that is now, on the default instance, unfenced.
  template <class Function>
  void submit(Function&& work) const {
    if (queue_) {
      enqueue(std::forward<Function>(work));
    } else {
      work(space());
    }
  }
  void submitHost(std::function<void()> work) const;

  /// Without a stream, fences the default instance; a call ends with this if the host can see its
  /// result.
  void finish() const;
  /// Waits in any case.
  void sync() const;
  Event record() const;
  DeviceExecutionSpace space() const;

 private:
  friend std::weak_ptr<detail::Queue> detail::queue_of(const StreamRef& stream);
  void enqueue(detail::Work work) const;

  std::shared_ptr<detail::Queue> queue_;
  std::optional<DeviceExecutionSpace> space_;
};

}  // namespace aether
