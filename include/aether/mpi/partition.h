#pragma once

#include <aether/core/slice.h>
#include <aether/mpi/communicator.h>

#include <vector>

namespace aether::mpi {

class Partition;

namespace detail {
const Communicator& communicator_of(const Partition& partition);
/// By which ranks compare their partitions.
std::string describe(const Partition& partition);
}  // namespace detail

/// Deals the samples out in order, one run for each rank. It stays usable after its communicator
/// has been freed.
class Partition {
 public:
  /// Collective. Every rank gives the same number of samples. The runs' lengths differ by at most
  /// one, and the longer ones come first.
  Partition(index_t samples, MPI_Comm communicator);

  /// Collective. Each rank gives the length of its own run, which may be 0.
  template <detail::Integer Count>
  static Partition fromLocal(Count samples, MPI_Comm communicator) {
    return Partition(detail::Communicator::of("mpi::Partition::fromLocal", communicator),
                     static_cast<index_t>(samples));
  }

  // A move copies, so that no Partition is ever empty.
  Partition(const Partition&) = default;
  Partition& operator=(const Partition&) = default;

  int rank() const { return communicator_->rank(); }
  int ranks() const { return communicator_->size(); }

  index_t globalSamples() const { return samples_; }
  index_t localSamples() const { return local_.end - local_.begin; }

  /// The global indices of this rank's samples, and of any rank's.
  Range localRange() const { return local_; }
  Range rangeOf(int rank) const;

  bool owns(index_t global) const { return global >= local_.begin && global < local_.end; }
  int owner(index_t global) const;

  /// These refuse a sample that this rank does not own.
  index_t toLocal(index_t global) const;
  index_t toGlobal(index_t local) const;

 private:
  friend const detail::Communicator& detail::communicator_of(const Partition& partition);
  friend std::string detail::describe(const Partition& partition);

  Partition(std::shared_ptr<const detail::Communicator> communicator, index_t local_samples);

  std::shared_ptr<const detail::Communicator> communicator_;
  /// Where each rank's run begins, and then the total. Null if the runs are the even ones.
  std::shared_ptr<const std::vector<index_t>> starts_;
  index_t samples_;
  Range local_;
};

}  // namespace aether::mpi
