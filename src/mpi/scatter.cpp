#include <aether/mpi/scatter.h>

#include "messages.h"

namespace aether::mpi::detail {
namespace {

/// Moves runs of samples between ranks, through one host buffer.
class Courier {
 public:
  Courier(const char* function, const Communicator& communicator, const StorageFormat& format,
          index_t longest_run)
      : function_(function),
        communicator_(communicator),
        sampleBytes_(format.rows * format.cellBytes),
        piece_(std::max<index_t>(1, (index_t{64} << 20) / std::max<index_t>(1, sampleBytes_))),
        staging_(
            allocate_bytes(function, Device::host(),
                           static_cast<std::size_t>(std::min(piece_, longest_run) * sampleBytes_),
                           "aether::mpi::staging")) {}

  /// Sends the samples `run` of one side of an Array to `peer`, or receives them from it.
  void carry(bool sends, Mirror& array, Side side, Range run, int peer) const {
    for (index_t begin = run.begin; begin < run.end; begin += piece_) {
      const CopySide held = samples(array, side, {begin, std::min(run.end, begin + piece_)});
      const Shape<2> shape{held.footprint.extents[0], held.footprint.extents[1]};
      const CopySide staged{make_footprint<2>(staging_->data(), 1, shape, {shape[1], 1}),
                            Device::host(), 1, staging_};
      if (sends) copy_bytes(function_, held, staged, {});
      std::vector<MPI_Request> requests;
      post_bytes(sends, staging_->data(), shape[0] * shape[1], peer, communicator_, requests);
      wait_all(requests);
      if (!sends) copy_bytes(function_, staged, held, {});
    }
  }

  static CopySide samples(Mirror& array, Side side, Range run) {
    const BufferPtr& buffer = array.buffer(side);
    return {array.rows(*buffer, array.pitch(), run), buffer->device(), 1, buffer};
  }

 private:
  const char* function_;
  const Communicator& communicator_;
  index_t sampleBytes_;
  index_t piece_;
  BufferPtr staging_;
};

/// Refuses on every rank what is wrong on any, and returns the extents of this rank's result.
std::vector<index_t> agree_on_shape(const char* function, const Redistribution& job) {
  const Partition& partition = job.partition;
  const Communicator& communicator = communicator_of(partition);
  const bool is_root = partition.rank() == job.root;
  std::vector<index_t> shape = job.shape;
  const std::span components(shape.data(), shape.size() - 1);

  std::string sample =
      join({job.scatters ? std::span(job.staticShape) : std::span<const index_t>(components)});
  while (sample.find("-1") != std::string::npos) sample.replace(sample.find("-1"), 2, "dyn");
  const std::string arguments = join({partition.globalSamples(), " samples of ", job.format,
                                      " of shape ", sample, " and the root ", job.root});
  communicator.agree(function, arguments, [&] {
    if (job.root < 0 || job.root >= partition.ranks()) {
      refuse(function,
             {"the root, ", job.root, ", is not among the ", partition.ranks(), " ranks"});
    }
    const index_t expected = job.scatters ? partition.globalSamples() : partition.localSamples();
    if ((is_root || !job.scatters) && shape.back() != expected) {
      refuse(function,
             {"the Array has ", shape.back(), " samples, but the partition needs ", expected});
    }
  });
  if (job.scatters) {
    complete(MPI_Ibcast, components.data(), static_cast<int>(components.size()), MPI_INT64_T,
             job.root, communicator.handle());
  }
  shape.back() = job.scatters ? partition.localSamples() : is_root ? partition.globalSamples() : 0;
  return shape;
}

}  // namespace

void redistribute(const Redistribution& job) {
  const char* const function = job.scatters ? "mpi::scatter" : "mpi::gather";
  const Partition& partition = job.partition;
  const Communicator& communicator = communicator_of(partition);
  const std::vector<index_t> shape = agree_on_shape(function, job);

  Mirror* source = nullptr;
  Mirror* destination = nullptr;
  Side newest = Side::device;
  std::optional<Courier> courier;
  communicator.agree(function, "its buffers", [&] {
    source = &job.source();
    if (source->state() == MirrorState::host_newer) newest = Side::host;
    source->drainStreams();
    source->access(newest, Intent::read, {});
    destination = &job.destination(shape);
    destination->access(Side::device, Intent::write, {});
    courier.emplace(function, communicator, destination->format(), partition.rangeOf(0).end);
  });

  const auto carry = [&](bool sends, Range run, int peer) {
    courier->carry(sends, sends ? *source : *destination, sends ? newest : Side::device, run, peer);
  };
  const Range local{0, partition.localSamples()};
  if (partition.rank() != job.root) return carry(!job.scatters, local, job.root);
  for (int peer = 0; peer < partition.ranks(); ++peer) {
    if (peer != job.root) carry(job.scatters, partition.rangeOf(peer), peer);
  }
  const Range own = partition.localRange();
  copy_bytes(function, Courier::samples(*source, newest, job.scatters ? own : local),
             Courier::samples(*destination, Side::device, job.scatters ? local : own), {});
}

}  // namespace aether::mpi::detail
