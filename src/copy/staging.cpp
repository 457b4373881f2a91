// Copies between host and device. The index space is cut into boxes that fit a staging buffer, and
// each box is packed, moved as one run and unpacked. Staged boxes keep the host side's order, so
// that any transposition falls to the device. The host works on one box while the next or the last
// one travels.

#include <algorithm>

#include "cursor.h"
#include "engine.h"
#include "staging_pool.h"

namespace aether::detail {
namespace {

template <class To, class From>
void move_run(const DeviceExecutionSpace& space, std::byte* to, const std::byte* from,
              index_t bytes) {
  using Unmanaged = Kokkos::MemoryTraits<Kokkos::Unmanaged>;
  const auto count = static_cast<std::size_t>(bytes);
  Kokkos::deep_copy(
      space, Kokkos::View<char*, To, Unmanaged>(reinterpret_cast<char*>(to), count),
      Kokkos::View<const char*, From, Unmanaged>(reinterpret_cast<const char*>(from), count));
}

class Crossing {
 public:
  /// Without a deferred stream, the calling thread does the host's work, on `host_space`.
  Crossing(const CopyJob& job, const StreamRef& stream, const HostExecutionSpace* host_space)
      : job_(std::make_shared<CopyJob>(job)),
        stream_(stream),
        hostSpace_(host_space),
        upload_(route_of(job) == CopyRoute::upload),
        size_(job.movers->pack.destinationSize) {}

  void run(const StridedPlan& plan) {
    AxisList rest = plan.axes;
    rest.sortBy(upload_ ? &CopyAxis::source : &CopyAxis::destination);
    const index_t capacity = std::max<index_t>(job_->tuning.stagingBytes / 2 / size_, 1);
    // A long run that both sides share is a box of its own, which may need no packing at all.
    const bool long_rows =
        rest[0].source == 1 && rest[0].destination == 1 && rest[0].extent >= capacity / 32;
    AxisList box;
    while (rest.rank > 1 && !long_rows && box.size() * rest[0].extent <= capacity) {
      box.push(rest.take(0));
    }
    const CopyAxis cut = rest[0];
    const index_t block = std::min(cut.extent, capacity / box.size());
    rest[0] = in_blocks(cut, block);
    box.push({block, cut.source, cut.destination});
    boxBytes_ = static_cast<index_t>(std::bit_ceil<std::uint64_t>(box.size() * size_));
    // A user's assignment may throw, and that belongs to their stream.
    const Mover& on_host = upload_ ? job_->movers->pack : job_->movers->unpack;
    wantsHelper_ = stream_.deferred() && rest.size() > 1 && on_host.kind != Mover::Kind::opaque;

    Cursor cursor(rest, 0);
    for (index_t left = rest.size(); left > 0; --left, cursor.advance()) {
      box[box.rank - 1].extent = std::min(block, cut.extent - cursor.index(0) * block);
      moveBox(box, plan.sourceOffset + cursor.source(),
              plan.destinationOffset + cursor.destination());
    }
    unpackArrived();
    if (!staging_) return;
    if (!upload_) deviceWaits(halves_[half_].free);
    give_back(std::move(*staging_), stream_);
  }

 private:
  /// One of the two boxes in the host's buffer.
  struct Half {
    /// After which it may be overwritten.
    Event free;
    std::byte* data = nullptr;
  };

  struct Arrival {
    Event done;
    Half* half;
    StridedPlan unpack;
  };

  void moveBox(const AxisList& box, index_t source_offset, index_t destination_offset) {
    AxisList packing = box;
    AxisList unpacking = box;
    index_t dense = 1;
    for (int k = 0; k < box.rank; dense *= box[k++].extent) {
      packing[k].destination = unpacking[k].source = dense;
    }
    const StridedPlan pack = make_plan(packing, source_offset, 0);
    const StridedPlan unpack = make_plan(unpacking, 0, destination_offset);
    upload_ ? upload(pack, unpack, dense * size_) : download(pack, unpack, dense * size_);
  }

  void upload(const StridedPlan& pack, const StridedPlan& unpack, index_t bytes) {
    const Movers& movers = *job_->movers;
    std::byte* const direct =
        inPlace(job_->destination, unpack, movers.unpack, unpack.destinationOffset, true);
    std::byte* const to = direct != nullptr ? direct : staging().device->data();
    if (const auto* from = inPlace(job_->source, pack, movers.pack, pack.sourceOffset, false)) {
      transfer<DeviceSpace, HostSpace>(to, from, bytes);
    } else {
      Half& half = nextHalf();
      deviceWaits(onHost(half.free, pack, movers.pack, job_->source.erased(), half.data));
      transfer<DeviceSpace, HostSpace>(to, half.data, bytes);
      half.free = deviceSoFar();
    }
    if (direct == nullptr) onDevice(unpack, movers.unpack, to, job_->destination.erased());
  }

  void download(const StridedPlan& pack, const StridedPlan& unpack, index_t bytes) {
    const Movers& movers = *job_->movers;
    const std::byte* from = inPlace(job_->source, pack, movers.pack, pack.sourceOffset, true);
    if (from == nullptr) {
      from = staging().device->data();
      onDevice(pack, movers.pack, job_->source.erased(), from);
    }
    if (auto* to =
            inPlace(job_->destination, unpack, movers.unpack, unpack.destinationOffset, false)) {
      return transfer<HostSpace, DeviceSpace>(to, from, bytes);
    }
    Half& half = nextHalf();
    deviceWaits(half.free);
    transfer<HostSpace, DeviceSpace>(half.data, from, bytes);
    const Event done = deviceSoFar();
    // A calling thread turns to the box before only now that this one is under way.
    unpackArrived();
    arrived_ = Arrival{done, &half, unpack};
  }

  void unpackArrived() {
    if (!arrived_) return;
    const auto& [done, half, unpack] = *arrived_;
    half->free = onHost(done, unpack, job_->movers->unpack, half->data, job_->destination.erased());
  }

  /// The box's address in `side`, if it already is the run to be moved. Pageable memory would make
  /// the GPU's runtime block, so a stream always stages it.
  std::byte* inPlace(const CopySide& side, const StridedPlan& plan, const Mover& mover,
                     index_t offset, bool on_device) const {
    const bool blocks = gpu_build && !on_device && side.device == Device::host();
    if (plan.kernel != CopyKernel::flat || mover.kind != Mover::Kind::bitwise ||
        (blocks && stream_.deferred())) {
      return nullptr;
    }
    return static_cast<std::byte*>(const_cast<void*>(side.footprint.data)) + offset * size_;
  }

  Staging& staging() {
    if (!staging_) staging_ = take_staging(stream_, boxBytes_);
    return *staging_;
  }

  Half& nextHalf() {
    if (halves_[0].data == nullptr) {
      std::byte* const first = staging().host->data();
      const Event start = deviceSoFar();
      halves_ = {Half{start, first}, Half{start, first + boxBytes_}};
    }
    return halves_[half_ ^= 1];
  }

  /// What enqueued work must keep alive.
  std::array<std::shared_ptr<const void>, 3> alive() const {
    return {job_, staging_ ? staging_->host : nullptr, staging_ ? staging_->device : nullptr};
  }

  template <class To, class From>
  void transfer(std::byte* to, const std::byte* from, index_t bytes) const {
    stream_.submit([=, alive = alive()](const DeviceExecutionSpace& space) {
      move_run<To, From>(space, to, from, bytes);
    });
  }

  void onDevice(const StridedPlan& plan, const Mover& mover, const void* source,
                const void* destination) const {
    stream_.submit([=, alive = alive()](const DeviceExecutionSpace& space) {
      copy_on_device({plan, mover, source, destination}, space);
    });
  }

  /// Runs after `start`, and returns what the stream must then wait for.
  Event onHost(const Event& start, const StridedPlan& plan, const Mover& mover, const void* source,
               const void* destination) {
    const auto work = [=, tuning = job_->tuning, alive = alive()](const HostExecutionSpace& space) {
      copy_on_host({plan, mover, source, destination}, tuning, space);
    };
    if (wantsHelper_) {
      if (!staging_->helper) staging_->helper = std::make_unique<Stream>();
      const StreamRef helper = *staging_->helper;
      StreamAccess::wait(helper, start);
      submit_to_host(helper, work);
      return helper.record();
    }
    if (stream_.deferred()) {
      submit_to_host(stream_, work);
    } else {
      start.sync();
      work(*hostSpace_);
    }
    return {};
  }

  /// What host work must wait for, unless it runs in the stream itself.
  Event deviceSoFar() const {
    if (stream_.deferred()) return wantsHelper_ ? stream_.record() : Event();
    Queue* const queue = StreamAccess::queue(stream_);
    return queue != nullptr ? StreamAccess::recordWithoutFailure(StreamAccess::of(*queue))
                            : Event();
  }

  void deviceWaits(const Event& event) const {
    if (wantsHelper_) StreamAccess::wait(stream_, event);
  }

  std::shared_ptr<const CopyJob> job_;
  const StreamRef& stream_;
  const HostExecutionSpace* hostSpace_;
  bool upload_;
  index_t size_;
  index_t boxBytes_ = 0;
  bool wantsHelper_ = false;
  std::optional<Staging> staging_;
  std::array<Half, 2> halves_;
  std::size_t half_ = 0;
  /// A downloaded box that the host has yet to unpack.
  std::optional<Arrival> arrived_;
};

}  // namespace

void copy_across(const CopyJob& job, const StridedPlan& plan, const StreamRef& stream) {
  if (stream.deferred()) return Crossing(job, stream, nullptr).run(plan);
  StreamAccess::runHereOnHost(
      stream, [&](const HostExecutionSpace& space) { Crossing(job, stream, &space).run(plan); });
}

}  // namespace aether::detail
