#include <aether/exec/stream.h>
#include <aether/memory/runtime.h>

#include <cstdio>

#include "queue.h"

namespace aether {
namespace {

DeviceExecutionSpace new_instance() {
  detail::require_kokkos("Stream");
  return Kokkos::Experimental::partition_space(DeviceExecutionSpace(), std::vector<int>{1}).front();
}

detail::Queue& live(const std::shared_ptr<detail::Queue>& queue) {
  detail::require_kokkos("Stream");
  return *queue;
}

}  // namespace

bool Event::ready() const { return !marker_ || marker_->ready(); }

void Event::sync() const {
  if (marker_) marker_->sync();
}

Stream::Stream() : Stream(new_instance()) {}

Stream::Stream(const DeviceExecutionSpace& space) {
  detail::require_kokkos("Stream");
  queue_ = detail::make_queue(space);
}

#if defined(KOKKOS_ENABLE_CUDA)
Stream::Stream(cudaStream_t native)
    : Stream((detail::require_kokkos("Stream"), Kokkos::Cuda(native))) {}
#elif defined(KOKKOS_ENABLE_HIP)
Stream::Stream(hipStream_t native)
    : Stream((detail::require_kokkos("Stream"), Kokkos::HIP(native))) {}
#endif

void Stream::sync() const { StreamRef(*this).sync(); }
bool Stream::ready() const { return live(queue_).ready(); }
Event Stream::record() const { return Event(live(queue_).record()); }

void Stream::wait(const Event& event) const {
  if (event.marker_) live(queue_).wait(event.marker_);
}

void Stream::submit(detail::Work work) const { live(queue_).submit(std::move(work)); }
void Stream::submitHost(std::function<void()> work) const {
  live(queue_).submitHost(std::move(work));
}
DeviceExecutionSpace Stream::space() const { return live(queue_).space(); }

StreamRef::StreamRef(const DeviceExecutionSpace& space)
    : queue_(detail::queue_of_instance(space)), space_(space) {}

void StreamRef::enqueue(detail::Work work) const { live(queue_).submit(std::move(work)); }

void StreamRef::submitHost(std::function<void()> work) const {
  if (queue_) return live(queue_).submitHost(std::move(work));
  finish();
  work();
}

void StreamRef::finish() const {
  if (detail::gpu_build && !queue_) space().fence("aether::finish");
}

void StreamRef::sync() const {
  if (!queue_) return finish();
  live(queue_).drain();
  queue_->rethrow();
}

Event StreamRef::record() const {
  finish();
  return queue_ ? Event(live(queue_).record()) : Event();
}

DeviceExecutionSpace StreamRef::space() const {
  if (queue_) return live(queue_).space();
  return space_ ? *space_ : DeviceExecutionSpace();
}

namespace detail {

std::weak_ptr<Queue> queue_of(const StreamRef& stream) { return stream.queue_; }

void drain(const std::weak_ptr<Queue>& queue) {
  if (const auto alive = queue.lock()) alive->drain();
}

void report_lost(const std::exception_ptr& error) noexcept {
  const char* const prefix = "aether::Stream: work failed and the stream was never synced";
  try {
    if (error) std::rethrow_exception(error);
  } catch (const std::exception& failure) {
    std::fprintf(stderr, "%s: %s\n", prefix, failure.what());
  } catch (...) {
    std::fprintf(stderr, "%s\n", prefix);
  }
}

}  // namespace detail
}  // namespace aether
