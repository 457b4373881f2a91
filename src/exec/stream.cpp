#include <aether/exec/stream.h>
#include <aether/memory/disposal.h>
#include <aether/memory/runtime.h>
#include <aether/memory/thread_role.h>

#include "default_instance.h"
#include "queue.h"

namespace aether {
namespace {

DeviceExecutionSpace new_instance() {
  detail::require_kokkos("Stream");
#if defined(KOKKOS_ENABLE_OPENMP) && !defined(AETHER_DETAIL_HAS_GPU)
  // Kokkos 5 would partition into the default instance itself, whose kernels take turns.
  return Kokkos::OpenMP(Kokkos::OpenMP().concurrency());
#else
  return Kokkos::Experimental::partition_space(DeviceExecutionSpace(), std::vector<int>{1}).front();
#endif
}

detail::Queue& live(const std::shared_ptr<detail::Queue>& queue) {
  detail::require_kokkos("Stream");
  return *queue;
}

/// The queue, once it may be given more work.
detail::Queue& paced(const std::shared_ptr<detail::Queue>& queue) {
  detail::require_kokkos("Stream");
  if (detail::is_free_caller()) queue->backlog().limit(*queue);
  detail::release_foreign_owners();
  return *queue;
}

template <class Space>
void run_with(const Space& space, bool alone, detail::FunctionRef<const Space&> work) {
  if (!alone) return work(space);
  detail::ThreadRole role = detail::thread_role();
  role.alone = true;
  const detail::RoleScope scope(role);
  work(space);
}

}  // namespace

bool Event::reached() const {
  const bool done = queue_->reached(ticket_);
  detail::release_foreign_owners();
  return done;
}

void Event::sync() const {
  if (!queue_) return;
  queue_->await(ticket_);
  detail::release_foreign_owners();
  if (const auto fault = failure_ ? failure_->upTo(ticket_) : nullptr)
    std::rethrow_exception(fault->error);
}

Stream::Stream() : Stream(new_instance()) {}

Stream::Stream(const DeviceExecutionSpace& space) {
  detail::require_kokkos("Stream");
  // The copies of a Stream count apart from the Events and Arrays that know its queue.
  const std::shared_ptr<detail::Queue> queue = detail::make_queue(space);
  queue_ = {queue.get(), [queue](detail::Queue*) {
              queue->close();
              detail::free_waiting_memory();
              detail::release_foreign_owners();
            }};
}

#if defined(KOKKOS_ENABLE_CUDA)
Stream::Stream(cudaStream_t native)
    : Stream((detail::require_kokkos("Stream"), DeviceExecutionSpace(native))) {}
#elif defined(KOKKOS_ENABLE_HIP)
Stream::Stream(hipStream_t native)
    : Stream((detail::require_kokkos("Stream"), DeviceExecutionSpace(native))) {}
#elif defined(KOKKOS_ENABLE_SYCL)
Stream::Stream(const sycl::queue& native)
    : Stream([&] {
        if (!native.is_in_order()) {
          detail::refuse("Stream", {"the queue needs sycl::property::queue::in_order"});
        }
        detail::require_kokkos("Stream");
        return DeviceExecutionSpace(native);
      }()) {}
#endif

void Stream::sync() const { StreamRef(*this).sync(); }
bool Stream::ready() const {
  const bool idle = live(queue_).idle();
  detail::release_foreign_owners();
  return idle;
}
Event Stream::record() const { return StreamRef(*this).record(); }

void Stream::wait(const Event& event) const {
  if (!event.queue_) return;
  if constexpr (detail::gpu_build) {
    live(queue_).wait(*event.queue_, event.ticket_, queue_->space());
  } else {
    submitHost([event] { event.sync(); });  // This passes the event's failure on, too.
  }
}

void Stream::submit(detail::Work work) const {
  detail::Queue& queue = paced(queue_);
  queue.submit(std::move(work), queue.space());
}
void Stream::submitHost(std::function<void()> work) const {
  StreamRef(*this).submitHost(std::move(work));
}
DeviceExecutionSpace Stream::space() const { return StreamRef(*this).space(); }

StreamRef::StreamRef(const DeviceExecutionSpace& space)
    : queue_(detail::queue_of_instance(space)), space_(space) {}

void StreamRef::enqueue(std::shared_ptr<const void> owner,
                        detail::FunctionRef<const DeviceExecutionSpace&> work) const {
  paced(queue_).submit([owner = std::move(owner), work](const auto& on) { work(on); }, instance());
}

void StreamRef::runHere(detail::FunctionRef<const DeviceExecutionSpace&> work) const {
  run_with(instance(), alone_, work);
}

void StreamRef::submitHost(std::function<void()> work) const {
  if (queue_) return paced(queue_).submitHost(std::move(work), instance());
  finish();
  work();
}

void StreamRef::finish() const {
  if (detail::gpu_build && !queue_) instance().fence("aether::finish");
}

void StreamRef::drain() const {
  // A borrowed queue knows only of Aether's own work.
  if (space_) space_->fence("aether::Stream::sync");
  live(queue_).drain();
}

void StreamRef::sync() const {
  if (!queue_) return finish();
  const detail::Ticket given = queue_->latest();
  drain();
  queue_->backlog().forgetUpTo(given);
  detail::free_waiting_memory();
  detail::release_foreign_owners();
  queue_->faults()->rethrow();
}

Event StreamRef::record() const {
  finish();
  Event event;
  if (!queue_) return event;
  event.failure_ = live(queue_).faults()->current();
  event.ticket_ = queue_->record(instance());
  event.queue_ = queue_->shared_from_this();
  return event;
}

DeviceExecutionSpace StreamRef::space() const {
  if (queue_) live(queue_).handOutSpace();
  return instance();
}

DeviceExecutionSpace StreamRef::instance() const {
  if (space_) return *space_;
  return queue_ ? live(queue_).space() : detail::default_instance<DeviceExecutionSpace>();
}

namespace detail {
namespace {

/// Usable before and after `main`, like an Array with static storage.
union EverlastingStream {
  constexpr EverlastingStream() : stream() {}
  ~EverlastingStream() {}  // NOLINT(modernize-use-equals-default): that would be deleted
  StreamRef stream;
};
constinit const EverlastingStream everlasting;

}  // namespace

constinit const StreamRef& no_stream = everlasting.stream;

Queue* StreamAccess::queue(const StreamRef& stream) {
  return stream.queue_ ? stream.queue_.get() : default_queue();
}

StreamRef StreamAccess::of(Queue& queue) {
  StreamRef stream;
  stream.queue_ = queue.shared_from_this();
  return stream;
}

Ticket StreamAccess::latest(const StreamRef& stream) { return stream.queue_->latest(); }

void StreamAccess::holds(const StreamRef& stream, const void* address, index_t bytes) {
  if (stream.queue_) stream.queue_->backlog().add(address, bytes, stream.queue_->latest());
}

void StreamAccess::keep(const StreamRef& stream, const std::shared_ptr<const void>& owner) {
  if (stream.queue_ && owner) stream.queue_->keep(owner);
}

Event StreamAccess::recordWithoutFailure(const StreamRef& stream) {
  Event event = stream.record();
  event.failure_.reset();
  return event;
}

void StreamAccess::wait(const StreamRef& stream, const Event& event) {
  if (event.queue_ && event.queue_.get() != stream.queue_.get()) {
    live(stream.queue_).wait(*event.queue_, event.ticket_, stream.instance());
  }
}

void StreamAccess::settle(const StreamRef& stream) {
  if (!stream.queue_) return;
  stream.drain();
  stream.queue_->faults()->rethrow();
}

void StreamAccess::submitOwnHost(const StreamRef& stream, std::function<void()> work) {
  paced(stream.queue_).submitOwnHost(std::move(work), stream.instance());
}

void StreamAccess::submitCheck(const StreamRef& stream, std::function<void()> check) {
  live(stream.queue_).submitCheck(std::move(check), stream.instance());
}

void StreamAccess::runHereOnHost(const StreamRef& stream,
                                 FunctionRef<const HostExecutionSpace&> work) {
#ifdef AETHER_DETAIL_HAS_GPU
  stream.finish();
  run_with(stream.hostSpace_.value_or(default_instance<HostExecutionSpace>()), stream.alone_, work);
#else
  stream.runHere(work);
#endif
}

}  // namespace detail
}  // namespace aether
