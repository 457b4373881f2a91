// Copies between host and device. The index space is cut into boxes that fit a staging buffer, and
// each box is packed, moved as one run and unpacked. Staged boxes keep the host side's order, so
// that any transposition falls to the device.

#include <aether/memory/buffer.h>

#include <algorithm>
#include <mutex>

#include "cursor.h"
#include "engine.h"

namespace aether::detail {
namespace {

/// Buffers for one stream at a time, whose order makes their reuse safe.
struct Staging {
  BufferPtr host;
  BufferPtr device;
  index_t bytes = 0;
  /// Only ever compared; `lastUse` keeps its address from being used again.
  const Queue* user = nullptr;
  Event lastUse;
};

const Queue* user_of(const StreamRef& stream) {
  return stream.deferred() ? StreamAccess::queue(stream) : nullptr;
}

/// Holds as many buffers as streams have ever staged at the same time.
class StagingPool {
 public:
  static StagingPool& instance() {
    static auto* const pool = new StagingPool;
    return *pool;
  }

  Staging take(const StreamRef& stream, index_t bytes) {
    Staging staging;
    {
      const std::lock_guard lock(mutex_);
      const Queue* const queue = user_of(stream);
      auto found = std::ranges::find_if(
          idle_, [&](const Staging& idle) { return queue != nullptr && idle.user == queue; });
      if (found == idle_.end()) {
        found =
            std::ranges::find_if(idle_, [](const Staging& idle) { return idle.lastUse.ready(); });
      }
      if (found != idle_.end()) {
        staging = std::move(*found);
        idle_.erase(found);
      }
    }
    if (staging.bytes < bytes) {
      const auto size = static_cast<std::size_t>(bytes);
      staging.host = allocate_bytes("copy", Device::pinned(), size, "aether::copy::staging");
      staging.device = allocate_bytes("copy", Device::current(), size, "aether::copy::staging");
      staging.bytes = bytes;
    }
    return staging;
  }

  void giveBack(Staging staging, const StreamRef& stream) {
    staging.user = user_of(stream);
    staging.lastUse = stream.record();
    const std::lock_guard lock(mutex_);
    idle_.push_back(std::move(staging));
  }

  index_t bytes() {
    const std::lock_guard lock(mutex_);
    index_t total = 0;
    for (const Staging& staging : idle_) total += 2 * staging.bytes;
    return total;
  }

 private:
  std::mutex mutex_;
  std::vector<Staging> idle_;
};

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
  Crossing(const CopyJob& job, const StreamRef& stream)
      : job_(std::make_shared<CopyJob>(job)),
        stream_(stream),
        upload_(route_of(job) == CopyRoute::upload),
        size_(job.movers->pack.destinationSize) {}

  void run(const CopyPlan& plan) {
    AxisList rest = plan.axes;
    rest.sortBy(upload_ ? &CopyAxis::source : &CopyAxis::destination);
    const index_t capacity = std::max<index_t>(job_->tuning.stagingBytes / size_, 1);
    // A long run that both sides share is a box of its own, which may need no packing at all.
    const bool long_rows =
        rest[0].source == 1 && rest[0].destination == 1 && rest[0].extent >= capacity / 64;
    AxisList box;
    while (rest.rank > 1 && !long_rows && box.size() * rest[0].extent <= capacity) {
      box.push(rest.take(0));
    }
    const CopyAxis cut = rest[0];
    const index_t block = std::min(cut.extent, capacity / box.size());
    rest[0] = in_blocks(cut, block);
    box.push({block, cut.source, cut.destination});
    stagingBytes_ = static_cast<index_t>(std::bit_ceil<std::uint64_t>(box.size() * size_));

    Cursor cursor(rest, 0);
    for (index_t left = rest.size(); left > 0; --left, cursor.advance()) {
      box[box.rank - 1].extent = std::min(block, cut.extent - cursor.index(0) * block);
      moveBox(box, plan.sourceOffset + cursor.source(),
              plan.destinationOffset + cursor.destination());
    }
    if (staging_) StagingPool::instance().giveBack(std::move(*staging_), stream_);
  }

 private:
  void moveBox(const AxisList& box, index_t source_offset, index_t destination_offset) {
    AxisList packing = box;
    AxisList unpacking = box;
    index_t dense = 1;
    for (int k = 0; k < box.rank; dense *= box[k++].extent) {
      packing[k].destination = unpacking[k].source = dense;
    }
    const CopyPlan pack = make_plan(packing, source_offset, 0);
    const CopyPlan unpack = make_plan(unpacking, 0, destination_offset);
    const Movers& movers = *job_->movers;

    const std::byte* from = inPlace(job_->source, pack, movers.pack, pack.sourceOffset, !upload_);
    if (from == nullptr) {
      from = staged(!upload_);
      submit(pack, movers.pack, job_->source.erased(), from, !upload_);
    }
    std::byte* const direct =
        inPlace(job_->destination, unpack, movers.unpack, unpack.destinationOffset, upload_);
    std::byte* const to = direct != nullptr ? direct : staged(upload_);
    stream_.submit([from, to, bytes = dense * size_, upload = upload_,
                    alive = alive()](const DeviceExecutionSpace& space) {
      if (upload) return move_run<DeviceSpace, HostSpace>(space, to, from, bytes);
      move_run<HostSpace, DeviceSpace>(space, to, from, bytes);
    });
    if (direct == nullptr) submit(unpack, movers.unpack, to, job_->destination.erased(), upload_);
  }

  /// The box's address in `side`, if it already is the run to be moved. Pageable memory would make
  /// the GPU's runtime block, so a stream always stages it.
  std::byte* inPlace(const CopySide& side, const CopyPlan& plan, const Mover& mover, index_t offset,
                     bool on_device) const {
    const bool blocks = gpu_build && !on_device && side.device == Device::host();
    if (plan.kernel != CopyKernel::flat || mover.kind != Mover::Kind::bitwise ||
        (blocks && stream_.deferred())) {
      return nullptr;
    }
    return static_cast<std::byte*>(const_cast<void*>(side.footprint.data)) + offset * size_;
  }

  std::byte* staged(bool on_device) {
    if (!staging_) staging_ = StagingPool::instance().take(stream_, stagingBytes_);
    return (on_device ? staging_->device : staging_->host)->data();
  }

  /// What enqueued work must keep alive.
  std::array<std::shared_ptr<const void>, 3> alive() const {
    return {job_, staging_ ? staging_->host : nullptr, staging_ ? staging_->device : nullptr};
  }

  void submit(const CopyPlan& plan, const Mover& mover, const void* source, const void* destination,
              bool on_device) const {
    if (on_device) {
      stream_.submit([=, alive = alive()](const DeviceExecutionSpace& space) {
        copy_on_device({plan, mover, source, destination}, space);
      });
    } else {
      submit_to_host(stream_,
                     [=, tuning = job_->tuning, alive = alive()](const HostExecutionSpace& space) {
                       copy_on_host({plan, mover, source, destination}, tuning, space);
                     });
    }
  }

  std::shared_ptr<const CopyJob> job_;
  const StreamRef& stream_;
  bool upload_;
  index_t size_;
  index_t stagingBytes_ = 0;
  std::optional<Staging> staging_;
};

}  // namespace

void copy_across(const CopyJob& job, const CopyPlan& plan, const StreamRef& stream) {
  Crossing(job, stream).run(plan);
}

index_t staging_bytes_held() { return StagingPool::instance().bytes(); }

}  // namespace aether::detail
