#include <aether/mpi/exchange.h>

#include <numeric>

#include "messages.h"

namespace aether::mpi::detail {
namespace {

constexpr const char* halo_name = "mpi::Halo";

/// Where each rank's run begins, and after them the total.
std::vector<index_t> run_starts(const std::vector<index_t>& counts) {
  std::vector<index_t> starts(counts.size() + 1);
  std::partial_sum(counts.begin(), counts.end(), starts.begin() + 1);
  return starts;
}

}  // namespace

Exchange::Exchange(const Partition& partition, std::span<const index_t> needed,
                   const std::string& type, index_t element_size,
                   std::span<const index_t> components, Route route)
    : route_(route), sourceShape_(components.begin(), components.end()) {
  const Communicator& shared = communicator_of(partition);
  const auto arguments =
      join({partition.globalSamples(), " samples of ", type, " of shape ", components});
  shared.agree(halo_name, arguments, [&] {
    sampleBytes_ = checked_product(halo_name, checked_size(halo_name, components), element_size);
    for (std::size_t k = 0; k < needed.size(); ++k) {
      if (needed[k] >= 0 && needed[k] < partition.globalSamples()) continue;
      refuse(halo_name, {"the index ", needed[k], " at position ", k, " is out of range for ",
                         partition.globalSamples(), " samples"});
    }
  });
  sourceShape_.push_back(partition.localSamples());
  communicator_.emplace(halo_name, shared.handle());
  plan(partition, needed);
}

void Exchange::plan(const Partition& partition, std::span<const index_t> needed) {
  const auto ranks = static_cast<std::size_t>(partition.ranks());
  std::vector<index_t> wanted(ranks);
  std::vector<index_t> asked(ranks);
  for (const index_t global : needed) ++wanted[partition.owner(global)];
  complete(MPI_Ialltoall, wanted.data(), 1, MPI_INT64_T, asked.data(), 1, MPI_INT64_T,
           communicator_->handle());

  const auto allocate = [&](Direction& direction, const std::vector<index_t>& counts) {
    const auto starts = run_starts(counts);
    for (int rank = 0; rank < partition.ranks(); ++rank) {
      if (counts[rank] > 0) direction.peers.push_back({rank, {starts[rank], starts[rank + 1]}});
    }
    direction.positions = Array<index_t>("aether::mpi::Halo::positions", starts.back());
    direction.buffer =
        Array<std::byte>("aether::mpi::Halo::buffer",
                         checked_product(halo_name, starts.back(), sampleBytes_), pinned);
    const Side handed = route_ == Route::gpu_aware ? Side::device : Side::host;
    direction.handed = ArrayAccess::mirror(direction.buffer)->buffer(handed)->data();
    return direction.positions.hostView(write).data();
  };
  // Each owner is told which of its samples to send, by their local indices.
  std::vector<index_t> at_owner;
  index_t* to_send = nullptr;
  communicator_->agree(halo_name, "its buffers", [&] {
    to_send = allocate(outgoing_, asked);
    index_t* const to_place = allocate(incoming_, wanted);
    at_owner.resize(needed.size());
    auto next = run_starts(wanted);
    for (std::size_t k = 0; k < needed.size(); ++k) {
      const int owner = partition.owner(needed[k]);
      at_owner[next[owner]] = needed[k] - partition.rangeOf(owner).begin;
      to_place[next[owner]++] = static_cast<index_t>(k);
    }
  });
  post(outgoing_, reinterpret_cast<std::byte*>(to_send), sizeof(index_t), false);
  post(incoming_, reinterpret_cast<std::byte*>(at_owner.data()), sizeof(index_t), true);
  wait_all(requests_);
  requests_.clear();
}

Exchange::~Exchange() {
  if (pending_ && !mpi_finalized()) {
    for (MPI_Request& request : requests_) MPI_Wait(&request, MPI_STATUS_IGNORE);
  }
}

void Exchange::post(const Direction& direction, std::byte* data, index_t sample_bytes, bool sends) {
  for (const auto& [rank, run] : direction.peers) {
    post_bytes(sends, data + run.begin * sample_bytes, (run.end - run.begin) * sample_bytes, rank,
               *communicator_, requests_);
  }
}

void Exchange::checkShapes(const Footprint& source, const Footprint& ghosts) const {
  const char* const function = "mpi::Halo::begin";
  const auto require = [&](const char* name, const Footprint& given, index_t samples) {
    std::vector<index_t> expected = sourceShape_;
    expected.back() = samples;
    if (!std::ranges::equal(given.shape(), expected)) {
      refuse(function, {"the shape of the ", name, " is ", given.shape(), ", but must be ",
                        std::span<const index_t>(expected)});
    }
  };
  require("source", source, sourceShape_.back());
  require("ghosts", ghosts, this->ghosts());
}

void Exchange::begin(const std::function<Packer(const Parcel&)>& prepare, const StreamRef& stream) {
  require_mpi("mpi::Halo::begin");
  require_kokkos("mpi::Halo::begin");
  if (pending_) refuse("mpi::Halo::begin", {"an exchange is pending; call end first"});
  try {
    unpack_ = prepare({outgoing_.buffer, outgoing_.positions});
    if (route_ == Route::through_host) outgoing_.buffer.download(stream);
    StreamAccess::settle(stream);
    stream.finish();
  } catch (...) {
    failure_ = std::current_exception();
  }
  // MPI writes the buffer next, which the last unpacking may still be reading.
  Mirror& inbox = *ArrayAccess::mirror(incoming_.buffer);
  inbox.prepare("mpi::Halo::begin", route_ == Route::through_host ? Side::host : Side::device,
                Intent::write, {});
  if (route_ == Route::gpu_aware) StreamRef().finish();
  // A rank that failed still sends and receives, so the others finish, and then learn of it.
  pending_ = true;
  post(incoming_, incoming_.handed, sampleBytes_, false);
  post(outgoing_, outgoing_.handed, sampleBytes_, true);
  firstFailed_ = failure_ ? communicator_->rank() : communicator_->size();
  check_mpi(MPI_Iallreduce(MPI_IN_PLACE, &firstFailed_, 1, MPI_INT, MPI_MIN,
                           communicator_->handle(), &requests_.emplace_back(MPI_REQUEST_NULL)));
}

bool Exchange::ready() {
  require_mpi("mpi::Halo::ready");
  return test_all(requests_);
}

void Exchange::end(const StreamRef& stream) {
  require_mpi("mpi::Halo::end");
  if (!pending_) refuse("mpi::Halo::end", {"no exchange is pending; call begin first"});
  wait_all(requests_);
  requests_.clear();
  pending_ = false;
  const Packer unpack = std::exchange(unpack_, {});
  const std::exception_ptr failure = std::exchange(failure_, nullptr);
  if (firstFailed_ < communicator_->size()) communicator_->throwEverywhere(firstFailed_, failure);
  unpack({incoming_.buffer, incoming_.positions}, stream);
  stream.finish();
}

HaloTraffic Exchange::traffic() const {
  const auto messages = [&](const Direction& direction) {
    index_t count = 0;
    for (const auto& [rank, run] : direction.peers) {
      count += ((run.end - run.begin) * sampleBytes_ + max_message_bytes - 1) / max_message_bytes;
    }
    return static_cast<std::size_t>(count);
  };
  return {messages(outgoing_), messages(incoming_), outgoing_.buffer.size(),
          incoming_.buffer.size()};
}

TransferStats Exchange::transferStats() const {
  const TransferStats up = incoming_.buffer.transferStats();
  const TransferStats down = outgoing_.buffer.transferStats();
  return {up.uploads, down.downloads, up.bytesUploaded, down.bytesDownloaded};
}

}  // namespace aether::mpi::detail
