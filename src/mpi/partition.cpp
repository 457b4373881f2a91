#include <aether/exec/chunks.h>
#include <aether/memory/region.h>
#include <aether/mpi/partition.h>

#include "messages.h"

namespace aether::mpi {

const std::shared_ptr<const detail::Communicator>& detail::communicator_of(
    const Partition& partition) {
  return partition.communicator_;
}

std::string detail::describe(const Partition& partition) {
  if (!partition.starts_) return join({partition.globalSamples(), " samples"});
  return join({partition.globalSamples(), " samples in uneven runs (fingerprint ",
               partition.startsPrint_, ")"});
}

Partition::Partition(std::shared_ptr<const detail::Communicator> communicator,
                     index_t local_samples)
    : communicator_(std::move(communicator)), samples_(0) {
  const char* const function = "mpi::Partition::fromLocal";
  const detail::Region region(function);
  std::vector<index_t> starts;
  communicator_->agree(function, "its own samples", [&] {
    if (local_samples < 0) {
      detail::refuse(function, {"the number of samples, ", local_samples, ", is negative"});
    }
    starts.resize(ranks() + 1);
  });
  detail::complete(MPI_Iallgather, &local_samples, 1, MPI_INT64_T, starts.data() + 1, 1,
                   MPI_INT64_T, communicator_->handle());
  for (index_t& start : starts) start = samples_ = detail::checked_sum(function, samples_, start);
  bool even = true;
  for (int other = 0; other < ranks(); ++other)
    even = even && starts[other] == rangeOf(other).begin;
  startsPrint_ = detail::fingerprint(
      {reinterpret_cast<const char*>(starts.data()), starts.size() * sizeof(index_t)});
  if (!even) starts_ = std::make_shared<const std::vector<index_t>>(std::move(starts));
  local_ = rangeOf(rank());
}

Partition::Partition(index_t samples, MPI_Comm communicator)
    : communicator_(detail::Communicator::of("mpi::Partition", communicator)), samples_(samples) {
  const detail::Region region("mpi::Partition");
  communicator_->agree("mpi::Partition", detail::join({samples, " samples"}));
  if (samples < 0) {
    detail::refuse("mpi::Partition", {"the number of samples, ", samples, ", is negative"});
  }
  local_ = rangeOf(rank());
}

Range Partition::rangeOf(int rank) const {
  if (rank < 0 || rank >= ranks()) {
    detail::refuse("mpi::Partition::rangeOf", {"there is no rank ", rank, " among ", ranks()});
  }
  if (starts_) return {(*starts_)[rank], (*starts_)[rank + 1]};
  const auto first_of = [&](index_t r) {
    return samples_ / ranks() * r + std::min(r, samples_ % ranks());
  };
  return {first_of(rank), first_of(rank + 1)};
}

int Partition::owner(index_t global) const {
  if (global < 0 || global >= samples_) {
    detail::refuse("mpi::Partition::owner",
                   {"the index ", global, " is out of range for ", samples_, " samples"});
  }
  if (starts_)
    return static_cast<int>(std::ranges::upper_bound(*starts_, global) - starts_->begin()) - 1;
  const index_t shorter = samples_ / ranks();
  const index_t longer_ranks = samples_ % ranks();
  return static_cast<int>(global < longer_ranks * shorter + longer_ranks
                              ? global / (shorter + 1)
                              : (global - longer_ranks) / shorter);
}

index_t Partition::toLocal(index_t global) const {
  if (!owns(global)) {
    detail::refuse("mpi::Partition::toLocal",
                   {"rank ", rank(), " does not own the sample ", global, "; its samples run from ",
                    local_.begin, " to before ", local_.end});
  }
  return global - local_.begin;
}

index_t Partition::toGlobal(index_t local) const {
  if (local < 0 || local >= localSamples()) {
    detail::refuse("mpi::Partition::toGlobal", {"the index ", local, " is out of range for the ",
                                                localSamples(), " samples of rank ", rank()});
  }
  return local + local_.begin;
}

}  // namespace aether::mpi
