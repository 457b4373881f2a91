#pragma once

#include <aether/core/slice.h>
#include <aether/mpi/communicator.h>

#include <vector>

namespace aether::mpi {

class Partition;

namespace detail {
const std::shared_ptr<const Communicator>& communicator_of(const Partition& partition);
/// By which ranks compare their partitions.
std::string describe(const Partition& partition);
}  // namespace detail

/// Deals the samples out in order, one run for each rank. It stays usable after its communicator
/// has been freed. Its members are for the host: in a kernel, add `localRange().begin` to a local
/// index.
/// @use{mpi::Partition}
class Partition {
 public:
  /// Deals out `samples` evenly: the runs' lengths differ by at most one, and the longer ones come
  /// first. It is collective.
  /// @needs Every rank gives the same number, which is not negative. MPI is running, and the
  /// communicator is neither null nor an intercommunicator.
  Partition(index_t samples, MPI_Comm communicator);

  /// A Partition in which each rank gives the length of its own run, which may be 0. It is
  /// collective.
  /// @needs No rank's `samples` is negative; otherwise all throw.
  /// @use{mpi::Partition::fromLocal}
  template <detail::Integer Count>
  static Partition fromLocal(Count samples, MPI_Comm communicator) {
    return Partition(detail::Communicator::of("mpi::Partition::fromLocal", communicator),
                     static_cast<index_t>(samples));
  }

  // A move copies, so that no Partition is ever empty.
  Partition(const Partition&) = default;
  Partition& operator=(const Partition&) = default;

  /// This process's rank in the communicator.
  int rank() const { return communicator_->rank(); }
  /// The number of ranks in the communicator.
  int ranks() const { return communicator_->size(); }

  /// The number of samples on all ranks together.
  index_t globalSamples() const { return samples_; }
  /// The number of samples that this rank owns, which may be 0.
  index_t localSamples() const { return local_.end - local_.begin; }

  /// The global indices of this rank's samples.
  Range localRange() const { return local_; }
  /// The global indices of any rank's samples.
  /// @needs `rank` is from 0 to `ranks() - 1`.
  Range rangeOf(int rank) const;

  /// Whether this rank has the sample with that global index; false for one out of range.
  /// @use{mpi::Partition::owner}
  bool owns(index_t global) const { return global >= local_.begin && global < local_.end; }
  /// The rank that has the sample with that global index. It does not communicate.
  /// @needs `global` is from 0 to `globalSamples() - 1`.
  /// @use{mpi::Partition::owner}
  int owner(index_t global) const;

  /// The place of a sample among this rank's own, from its global index.
  /// @needs This rank owns it.
  /// @use{mpi::Partition::owner}
  index_t toLocal(index_t global) const;
  /// The global index of one of this rank's samples.
  /// @needs `local` is from 0 to `localSamples() - 1`.
  /// @use{mpi::Partition::owner}
  index_t toGlobal(index_t local) const;

 private:
  friend const std::shared_ptr<const detail::Communicator>& detail::communicator_of(
      const Partition& partition);
  friend std::string detail::describe(const Partition& partition);

  Partition(std::shared_ptr<const detail::Communicator> communicator, index_t local_samples);

  std::shared_ptr<const detail::Communicator> communicator_;
  /// Where each rank's run begins, and then the total. Null if the runs are the even ones.
  std::shared_ptr<const std::vector<index_t>> starts_;
  std::uint64_t startsPrint_ = 0;
  index_t samples_;
  Range local_;
};

}  // namespace aether::mpi
