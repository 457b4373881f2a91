#pragma once

// An exchange among neighbours casts no vote. So a rank that leaves, or waits long for a vote,
// tells its neighbours, who may be waiting for it.

#include <list>
#include <map>
#include <set>

#include "messages.h"

namespace aether::mpi::detail {

class Notices {
 public:
  explicit Notices(MPI_Comm communicator) : communicator_(communicator) {}

  /// Each of two ranks adds the other.
  void addNeighbour(int rank) { heard_.try_emplace(rank); }
  /// The exchanges that this rank has begun and not ended.
  std::set<std::int64_t> pending;

  /// This rank waits for the vote of that number.
  void tellWaiting(std::int64_t vote);
  void tellLeft();

  /// Whether `peer` can never begin `exchange` before this rank has cast more than so many votes.
  bool holdsUp(int peer, std::int64_t exchange, std::int64_t votes_cast);
  bool hasLeft(int peer) const;
  /// Whether all neighbours have left too, and no notice is under way.
  bool ended();

 private:
  /// The number of a vote, and then the pending exchanges in order.
  using Notice = std::vector<std::int64_t>;

  void listen();

  MPI_Comm communicator_;
  std::map<int, Notice> heard_;
  std::int64_t told_ = -1;
  std::list<Notice> sent_;
  std::vector<MPI_Request> sends_;
};

}  // namespace aether::mpi::detail
