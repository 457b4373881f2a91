#include <aether/mpi/scatter.h>

#include "messages.h"

namespace aether::mpi::detail {
namespace {

CopySide run_of(CopySide side, Range run) {
  side.footprint = samples_in(side.footprint, run.begin, run.end);
  return side;
}

/// Of those that this rank carries.
index_t longest_run(const Partition& partition, int root) {
  if (partition.rank() != root) return partition.localSamples();
  index_t longest = 0;
  for (int rank = 0; rank < partition.ranks(); ++rank) {
    longest = std::max(longest, partition.rangeOf(rank).end - partition.rangeOf(rank).begin);
  }
  return longest;
}

/// Moves runs of samples between ranks, through one host buffer.
class Courier {
 public:
  Courier(const Redistribution& job, const Footprint& result, const StreamRef& stream)
      : job_(job),
        stream_(stream),
        movers_(bitwise_movers(result.elementSize)),
        sampleBytes_(checked_size(job.function, result.shape().first(result.rank - 1)) *
                     result.elementSize),
        piece_(std::max<index_t>(1, (index_t{64} << 20) / std::max<index_t>(1, sampleBytes_))),
        staging_(allocate_bytes(
            job.function, Device::host(),
            static_cast<std::size_t>(std::min(piece_, longest_run(job.partition, job.root)) *
                                     sampleBytes_),
            "aether::mpi::staging")) {}

  /// Sends the samples `run` to `peer`, or receives them from it. The root asks for each piece, so
  /// that it is never sent those of all ranks at once.
  void carry(bool sends, const CopySide& samples, Range run, int peer) {
    for (index_t begin = run.begin; begin < run.end; begin += piece_) {
      const index_t count = std::min(run.end - begin, piece_);
      const CopySide held = run_of(samples, {begin, begin + count});
      const CopySide staged = stagedLike(held.footprint);
      if (sends) copy(held, staged);
      if (!job_.scatters) move(sends ? Post::receive : Post::send, 0, peer);
      move(sends ? Post::send : Post::receive, count * sampleBytes_, peer);
      if (!sends) copy(staged, held);
    }
  }

  /// It keeps a failure for later, since other ranks wait for the messages.
  void copy(const CopySide& from, const CopySide& to) {
    if (failure) return;
    failure = failure_of([&] { copy_and_wait(job_.function, {from, to, &movers_, {}}, stream_); });
  }

  std::exception_ptr failure;

 private:
  void move(Post post, index_t bytes, int peer) const {
    MPI_Request request = post_bytes(post, staging_->data(), bytes, peer, samples_tag,
                                     communicator_of(job_.partition)->handle());
    wait_all({&request, 1});
  }

  /// Dense, in an order that is the same on every rank.
  CopySide stagedLike(Footprint elements) const {
    elements.data = staging_->data();
    elements.blocks = {};
    index_t stride = 1;
    for (std::size_t k = 0; k < elements.rank; ++k) {
      const std::size_t axis = job_.wholeSamples ? k : (k + elements.rank - 1) % elements.rank;
      elements.strides[axis] = std::exchange(stride, stride * elements.extents[axis]);
    }
    return {elements, Device::host(), 1, staging_};
  }

  const Redistribution& job_;
  const StreamRef& stream_;
  Movers movers_;
  index_t sampleBytes_;
  index_t piece_;
  BufferPtr staging_;
};

/// Refuses on every rank what is wrong on any, and returns the extents of this rank's result.
std::vector<index_t> agree_on_shape(const Redistribution& job) {
  const char* const function = job.function;
  const Partition& partition = job.partition;
  const Communicator& communicator = *communicator_of(partition);
  const bool is_root = partition.rank() == job.root;
  std::vector<index_t> shape = job.shape;
  const std::span components(shape.data(), shape.size() - 1);

  const std::string arguments =
      join({describe(partition), " of ", job.format, " of shape ",
            describe_extents(job.scatters ? std::span(job.staticShape)
                                          : std::span<const index_t>(components)),
            " and the root ", job.root});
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

void redistribute(const Redistribution& job, const StreamRef& stream) {
  const Region region(job.function);
  const Partition& partition = job.partition;
  const bool is_root = partition.rank() == job.root;
  const std::vector<index_t> shape = agree_on_shape(job);

  Samples source;
  Samples result;
  std::optional<Courier> courier;
  communicator_of(partition)->agree(job.function, "its buffers", [&] {
    if (is_root || !job.scatters) source = job.source();
    result = job.destination(shape);
    courier.emplace(job, result.elements.footprint, stream);
    // Each copy below ends before the next begins.
    launch_and_wait(
        job.function,
        std::array{is_root || !job.scatters ? source.checked("source") : Operand{}, result.operand},
        stream, [] {});
  });

  const auto carry = [&](bool sends, Range run, int peer) {
    courier->carry(sends, sends ? source.elements : result.elements, run, peer);
  };
  const Range local{0, partition.localSamples()};
  if (is_root) {
    for (int peer = 0; peer < partition.ranks(); ++peer) {
      if (peer != job.root) carry(job.scatters, partition.rangeOf(peer), peer);
    }
    const Range own = partition.localRange();
    courier->copy(run_of(source.elements, job.scatters ? own : local),
                  run_of(result.elements, job.scatters ? local : own));
  } else {
    carry(!job.scatters, local, job.root);
  }
  communicator_of(partition)->agree(job.function, "its samples", [&] {
    if (courier->failure) std::rethrow_exception(courier->failure);
  });
}

}  // namespace aether::mpi::detail
