#include <aether/exec/chunks.h>
#include <aether/mpi/partition.h>

namespace aether::mpi {

const detail::Communicator& detail::communicator_of(const Partition& partition) {
  return *partition.communicator_;
}

Partition::Partition(index_t samples, MPI_Comm communicator)
    : communicator_(detail::Communicator::of("mpi::Partition", communicator)), samples_(samples) {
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
  return {detail::part_begin(samples_, ranks(), rank),
          detail::part_begin(samples_, ranks(), rank + 1)};
}

int Partition::owner(index_t global) const {
  if (global < 0 || global >= samples_) {
    detail::refuse("mpi::Partition::owner",
                   {"the index ", global, " is out of range for ", samples_, " samples"});
  }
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
