#pragma once

#include <aether/core/config.h>
#include <aether/core/function_ref.h>
#include <aether/core/share.h>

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

/// A point in a Stream, as `record` gives it. A default Event has been reached. An Event may
/// outlive its Stream.
/// @use{Event}
class Event {
 public:
  Event() = default;

  /// Whether all work before this point has finished. It does not wait.
  /// @throws std::runtime_error if a kernel has failed on the GPU.
  bool ready() const { return !queue_ || reached(); }
  /// Waits for the work before this point, and rethrows its exception if it failed. The Stream's
  /// own `sync` still reports that exception.
  /// @throws std::logic_error if the wait [could never end](execution.md#calls-from-parallel-code).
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

/// An ordered [queue of work](streams.md) that runs while the caller goes on: a native stream
/// on a GPU, and a worker thread on a CPU. Copies refer to the same queue. The last one waits for
/// its work, and prints an exception that no `sync` has seen.
/// @use{Stream}
class Stream {
 public:
  /// A new queue, with a Kokkos instance of its own.
  Stream();

  /// Adopts an instance, and with it the native stream that it wraps. A build for CUDA, HIP or SYCL
  /// also has a constructor from a `cudaStream_t`, a `hipStream_t` or an in-order `sycl::queue`.
  explicit Stream(const DeviceExecutionSpace& space);
#if defined(KOKKOS_ENABLE_CUDA)
  /// Adopts a CUDA stream, which stays yours to destroy.
  explicit Stream(cudaStream_t native);
#elif defined(KOKKOS_ENABLE_HIP)
  /// Adopts a HIP stream, which stays yours to destroy.
  explicit Stream(hipStream_t native);
#elif defined(KOKKOS_ENABLE_SYCL)
  /// Adopts a SYCL queue.
  /// @needs The queue is in order.
  explicit Stream(const sycl::queue& native);
#endif

  // A move copies, so that no Stream is ever empty.
  Stream(const Stream&) = default;
  Stream& operator=(const Stream&) = default;

  /// Waits for all work, then rethrows the first exception since the last `sync`. The work after
  /// the one that failed has still run.
  /// @throws std::logic_error if the wait [could never end](execution.md#calls-from-parallel-code),
  /// as in the stream's own work.
  void sync() const;
  /// Whether all work has finished. It does not wait, and leaves the work's exceptions to `sync`.
  /// @throws std::runtime_error if a kernel has failed on the GPU.
  bool ready() const;
  /// The point after the work enqueued so far.
  /// @use{Event}
  Event record() const;
  /// Makes later work wait for `event`, without blocking the caller. On a CPU, a failure before the
  /// event becomes this stream's too.
  /// @use{Event}
  void wait(const Event& event) const;

  /// Puts plain Kokkos code in order: `work(space)` launches on the instance that it is given. What
  /// `work` captured lives until its kernels have finished, and what it throws is rethrown by
  /// `sync`. On a GPU it is called at once, so give host code to `submitHost`.
  /// @use{Stream::submit}
  void submit(std::function<void(const DeviceExecutionSpace&)> work) const;
  /// Runs host code in order, on another thread. What it throws is rethrown by `sync`.
  /// @needs On a GPU, `work` does not call the GPU's runtime; unchecked.
  /// @use{Stream::submitHost}
  void submitHost(std::function<void()> work) const;

  /// The Kokkos instance on which the work runs. What you launch on it follows the stream's work.
  /// A CPU keeps that order by waiting, now and in every later call that gives this stream work, so
  /// use `submit` where that work should overlap with the caller's.
  /// @use{Stream::space}
  DeviceExecutionSpace space() const;

 private:
  friend class StreamRef;
  std::shared_ptr<detail::Queue> queue_;
};

/// The type of a stream argument: a Stream or what converts to one, a Kokkos execution space
/// instance, or nothing. Take `const StreamRef& stream = {}` last to give a function of your own
/// the same convention.
/// @use{StreamRef}
class StreamRef {
 public:
  /// No stream: kernels are ordered on the default instance.
  StreamRef() = default;
  /// Shares the queue of `stream`, as a copy of it would.
  StreamRef(const Stream& stream) : queue_(stream.queue_) {}
  /// Shares the queue of the Stream to which an object of yours converts.
  template <class Holder>
    requires std::is_convertible_v<const Holder&, const Stream&>
  StreamRef(const Holder& holder) : StreamRef(static_cast<const Stream&>(holder)) {}
  /// Runs work on the instance `space`. On a GPU that is deferred, and on a CPU it runs at once.
  StreamRef(const DeviceExecutionSpace& space);
  /// Takes an instance of any other execution space for a host one, which finishes its work before
  /// it returns. It is like no stream, except that it does the call's host work.
  template <detail::ExecutionSpace Space>
  StreamRef([[maybe_unused]] const Space& space) {
    if constexpr (std::is_same_v<Space, detail::HostExecutionSpace>) {
      hostSpace_ = space;
    } else {
      alone_ = true;  // Kokkos::Serial, beside a threaded back end.
    }
  }

  /// Whether work may outlast `submit` and `finish`: true for a Stream, and for a GPU's instance.
  /// @use{StreamRef::deferred}
  bool deferred() const { return queue_ != nullptr; }

  /// Runs `work(space)` in order, as `Stream::submit` does. Without a stream that is now, on the
  /// default instance, unfenced.
  template <class Function>
  void submit(Function&& work) const {
    if constexpr (std::is_function_v<std::remove_reference_t<Function>>) {
      submit(&work);
    } else if (queue_) {
      auto* const kept = new auto(static_cast<Function&&>(work));
      enqueue(detail::share(kept), *kept);
    } else {
      runHere(work);
    }
  }
  /// Runs host code in order, as `Stream::submitHost` does. Unless `deferred()`, it calls
  /// `finish()` and then `work()`, on this thread.
  /// @use{StreamRef::deferred}
  void submitHost(std::function<void()> work) const;

  /// Waits for the submitted kernels, unless `deferred()`. A call ends with this if the host can
  /// see its result.
  void finish() const;
  /// Waits for all work, deferred or not, and rethrows as `Stream::sync` does.
  /// @use{StreamRef::deferred}
  void sync() const;
  /// The point after the work enqueued so far. Unless `deferred()`, it waits for that work, and the
  /// Event has been reached.
  /// @use{StreamRef::deferred}
  Event record() const;
  /// The Kokkos instance on which kernels run, as `Stream::space` gives it; without a stream, the
  /// default one.
  /// @use{Stream::space}
  DeviceExecutionSpace space() const;

 private:
  friend struct detail::StreamAccess;
  void enqueue(std::shared_ptr<const void> owner,
               detail::FunctionRef<const DeviceExecutionSpace&> work) const;
  void drain() const;
  DeviceExecutionSpace instance() const;
  void runHere(detail::FunctionRef<const DeviceExecutionSpace&> work) const;

  std::shared_ptr<detail::Queue> queue_;
  std::optional<DeviceExecutionSpace> space_;
  std::optional<detail::HostExecutionSpace> hostSpace_;
  bool alone_ = false;
};

namespace detail {

/// The default argument of calls that take a few nanoseconds, which building `{}` would double.
extern const StreamRef& no_stream;

/// What the library needs of a stream beyond its public interface.
struct StreamAccess {
  /// The queue in whose order calls on `stream` run, or null if they finish before they return.
  static Queue* queue(const StreamRef& stream);
  /// Whether a failure of its work surfaces at a later `sync`, as only a Stream's does.
  static bool reportsAtSync(const StreamRef& stream) { return stream.queue_ && !stream.space_; }
  static StreamRef of(Queue& queue);
  /// Its instance, for the library, which keeps the order by itself.
  static DeviceExecutionSpace space(const StreamRef& stream) { return stream.instance(); }
  /// The ticket of the last work that a deferred stream was given.
  static Ticket latest(const StreamRef& stream);

  /// Says that the work which `stream` has been given keeps these bytes alive, perhaps alone. Too
  /// many of them make a later call wait.
  static void holds(const StreamRef& stream, const void* address, index_t bytes);
  /// Keeps `owner` alive until that work has finished.
  static void keep(const StreamRef& stream, const std::shared_ptr<const void>& owner);
  /// An Event whose `sync` leaves failures to the stream's.
  static Event recordWithoutFailure(const StreamRef& stream);

  /// Makes later work on a deferred stream wait for `event`, whose failure it leaves alone.
  static void wait(const StreamRef& stream, const Event& event);

  /// Waits for the stream and rethrows its failure, as part of a call that has to wait.
  static void settle(const StreamRef& stream);

  /// `Queue::submitOwnHost` and `Queue::submitCheck`, for a deferred stream.
  static void submitOwnHost(const StreamRef& stream, std::function<void()> work);
  static void submitCheck(const StreamRef& stream, std::function<void()> check);

  /// Runs `work` on the calling thread, with the stream's instance or with its host instance.
  static void runHere(const StreamRef& stream, FunctionRef<const DeviceExecutionSpace&> work) {
    stream.runHere(work);
  }
  static void runHereOnHost(const StreamRef& stream, FunctionRef<const HostExecutionSpace&> work);
};

/// Runs `work(host instance)` in the order of `stream`. On a GPU's stream that may be a callback,
/// which must not launch on the instance.
template <class HostWork>
void submit_to_host(const StreamRef& stream, const HostWork& work) {
  if constexpr (!gpu_build) {
    stream.submit(work);
  } else if (stream.deferred()) {
    StreamAccess::submitOwnHost(stream, [work] { work(HostExecutionSpace()); });
  } else {
    StreamAccess::runHereOnHost(stream, work);
  }
}

}  // namespace detail
}  // namespace aether
