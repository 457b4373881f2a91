#pragma once

// An exchange among neighbours casts no vote. So a rank that leaves, or waits long, tells its
// neighbours, who may be waiting for it.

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

  /// Returns the name of this exchange, which is the same on all ranks.
  std::int64_t begin(std::int64_t halo, index_t round);
  void end(std::int64_t exchange) { pending_.erase(exchange); }

  void tellWaitingForVote(std::int64_t vote);
  void tellWaitingFor(int peer, std::int64_t exchange, int tag);
  void tellLeft();

  /// Takes in the notices that have come, on which the next three rest.
  void listen();
  bool hasLeft(int peer) const;
  /// Whether `peer` waits for that vote or a later one, with `exchange` not pending.
  bool waitsForVote(int peer, std::int64_t exchange, std::int64_t vote) const;
  /// Whether it waits for this rank: in `exchange` with another tag, or with that not pending, in
  /// one that this rank has not begun.
  bool waitsInOtherExchange(int peer, std::int64_t exchange, int tag) const;

  /// Whether all neighbours have left too, and no notice is under way.
  bool ended();

 private:
  /// It travels as these three, and then the pending exchanges in order.
  struct Notice {
    std::int64_t vote = -1;
    std::int64_t exchange = 0;
    std::int64_t tag = 0;
    std::vector<std::int64_t> pending = {};
  };

  void tell(int peer, const Notice& notice);

  MPI_Comm communicator_;
  std::set<std::int64_t> pending_;
  /// The last exchange of each Halo.
  std::map<std::int64_t, std::int64_t> begun_;
  std::map<int, Notice> heard_;
  /// The vote and the exchange of which each neighbour has last been told.
  std::map<int, std::pair<std::int64_t, std::int64_t>> told_;
  std::list<std::vector<std::int64_t>> sent_;
  std::vector<MPI_Request> sends_;
};

}  // namespace aether::mpi::detail
