#pragma once

#include <aether/core/config.h>
#include <aether/core/function_ref.h>

#include <functional>
#include <memory>
#include <optional>

namespace aether {

class StreamRef;

namespace detail {

class Queue;
class Failure;
struct StreamAccess;

/// Numbers the work of a Queue.
using Ticket = std::uint64_t;

using Work = std::function<void(const DeviceExecutionSpace&)>;

template <class T>
concept ExecutionSpace = Kokkos::is_execution_space<T>::value;

}  // namespace detail

/// A point in a Stream. A default Event has been reached.
class Event {
 public:
  Event() = default;

  /// Whether all work before it has finished.
  bool ready() const { return !queue_ || reached(); }
  /// Waits for that work, and rethrows its exception if it failed.
  void sync() const;

 private:
  friend class Stream;
  friend class StreamRef;
  friend struct detail::StreamAccess;

  bool reached() const;

  std::shared_ptr<detail::Queue> queue_;
  detail::Ticket ticket_ = 0;
  std::shared_ptr<const detail::Failure> failure_;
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
#elif defined(KOKKOS_ENABLE_SYCL)
  explicit Stream(const sycl::queue& native);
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
  /// Any other instance is a host one, which finishes its work before it returns. It is like no
  /// stream, except that it does the call's host work.
  template <detail::ExecutionSpace Space>
  StreamRef([[maybe_unused]] const Space& space) {
    if constexpr (std::is_same_v<Space, detail::HostExecutionSpace>) {
      hostSpace_ = space;
    } else {
      alone_ = true;  // Kokkos::Serial, beside a threaded back end.
    }
  }

  /// Whether work may still be running when `submit` returns.
  bool deferred() const { return queue_ != nullptr; }

  /// Runs `work(space)` in order. Without a stream that is now, on the default instance, unfenced.
  template <class Function>
  void submit(Function&& work) const {
    if (queue_) {
      enqueue(std::forward<Function>(work));
    } else {
      runHere([&](const DeviceExecutionSpace& space) { work(space); });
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
  friend struct detail::StreamAccess;
  void enqueue(detail::Work work) const;
  void drain() const;
  void runHere(detail::FunctionRef<const DeviceExecutionSpace&> work) const;

  std::shared_ptr<detail::Queue> queue_;
  std::optional<DeviceExecutionSpace> space_;
  std::optional<detail::HostExecutionSpace> hostSpace_;
  bool alone_ = false;
};

namespace detail {

/// The default argument of calls that take a few nanoseconds, which building `{}` would double.
extern const StreamRef& no_stream;

template <class T>
concept ConvertsToStream = std::is_convertible_v<const T&, const Stream&>;

/// What the library needs of a stream beyond its public interface.
struct StreamAccess {
  /// The queue in whose order calls on `stream` run, or null if they finish before they return.
  static Queue* queue(const StreamRef& stream);
  /// Whether a failure of its work surfaces at a later `sync`, as only a Stream's does.
  static bool reportsAtSync(const StreamRef& stream) { return stream.queue_ && !stream.space_; }
  static StreamRef of(Queue& queue);
  /// An Event whose `sync` leaves failures to the stream's.
  static Event recordWithoutFailure(const StreamRef& stream);

  /// Makes later work on a deferred stream wait for `event`, whose failure it leaves alone.
  static void wait(const StreamRef& stream, const Event& event);

  /// Waits for the stream and rethrows its failure, as part of a call that has to wait.
  static void settle(const StreamRef& stream);

  /// Runs `work` on the calling thread, with the stream's instance or with its host instance.
  static void runHere(const StreamRef& stream, FunctionRef<const DeviceExecutionSpace&> work) {
    stream.runHere(work);
  }
  static void runHereOnHost(const StreamRef& stream, FunctionRef<const HostExecutionSpace&> work);
};

/// Runs `work(host instance)` in the order of `stream`. On a GPU's stream that is a callback, which
/// must not launch on the instance.
template <class HostWork>
void submit_to_host(const StreamRef& stream, const HostWork& work) {
  if constexpr (!gpu_build) {
    stream.submit(work);
  } else if (stream.deferred()) {
    stream.submitHost([work] { work(HostExecutionSpace()); });
  } else {
    StreamAccess::runHereOnHost(stream, work);
  }
}

}  // namespace detail
}  // namespace aether
