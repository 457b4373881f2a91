#pragma once

// How the ranks of a communicator find out whether all have made a call. They cast one series of
// Votes, so all see the same results. A call proposes itself, and that decides it if all ranks
// propose the same, or have by then proposed the same Halos in any order. Otherwise those that need
// an answer vote again, and so search the undecided calls for one that all have made. If there is
// none and all are waiting, they disagree.

#include <atomic>
#include <deque>
#include <list>
#include <map>

#include "messages.h"
#include "notices.h"
#include "vote.h"

namespace aether::mpi::detail {

/// One call that the ranks must agree on. What it refers to must outlive it.
class Motion {
 public:
  /// That of a blocking call, of which a rank has only one at a time. A Halo has its number.
  static constexpr std::int64_t blocking = 0;

  /// Proposes it. `round` counts a Halo's.
  Motion(Ballot& ballot, std::int64_t key, index_t round, const char* function,
         std::string_view arguments, std::exception_ptr failure, const Figures& figures = {});
  Motion(const Motion&) = delete;
  Motion& operator=(const Motion&) = delete;
  ~Motion();

  /// Whether the ranks' verdict has come.
  bool advance(Vote::Stance stance);
  void wait();

  /// Whether the verdict is that all ranks have made calls of this key, but different ones.
  bool contested() const { return verdict_ == Verdict::disagreed && !unmatched_; }
  /// Whether it is that some rank has not made such a call, and never will.
  bool unmatched() const { return unmatched_; }
  /// Throws unless all have agreed, and gives the figures of all.
  const Figures& conclude() const;

 private:
  friend class Ballot;
  enum class Verdict { open, agreed, disagreed, failed, deserted };

  std::string call() const;

  Ballot& ballot_;
  std::int64_t key_;
  const char* function_;
  std::string_view arguments_;
  std::exception_ptr failure_;
  std::uint64_t print_;
  /// Its part in the rank's history, and the number of the vote that proposed it.
  std::uint64_t mark_ = 0;
  std::int64_t proposal_ = 0;
  Figures figures_;
  /// Its key before the ranks found that they wait for different calls.
  std::int64_t firstKey_;
  bool unmatched_ = false;
  Verdict verdict_ = Verdict::open;
  /// The ranks that the verdict names, and room for a text from each and from rank 0.
  std::pair<int, int> named_;
  std::vector<char> texts_;
  MPI_Request textsRequest_ = MPI_REQUEST_NULL;
};

/// The communicator of many Channels. MPI would hand a message that nobody took to whichever
/// communicator it makes next, so this is freed only once the ranks know that there is none.
struct Carrier {
  explicit Carrier(MPI_Comm original) : duplicate(original) {}

  Duplicate duplicate;
  /// This rank's messages sent, less those received.
  std::int64_t balance = 0;
};

class Ballot {
 public:
  /// Collective. The result lives on until every rank has left it, at the latest in MPI_Finalize.
  static std::shared_ptr<Ballot> open(MPI_Comm original);

  explicit Ballot(MPI_Comm original);

  MPI_Comm handle() const { return others_.handle(); }
  Notices& notices() { return notices_; }

  /// Collective. It frees the old ones that it can.
  std::shared_ptr<Carrier> newCarrier();

  /// Tells the other ranks that this one makes no more calls, without waiting for them.
  void leave();

  /// For a rank that waits in an exchange among neighbours: whether `peer` waits for its vote in
  /// place of beginning that exchange. It must stay so for `looksToBeSure` calls.
  bool waitsForVote(int peer, std::int64_t exchange);
  std::size_t looksToBeSure() const { return undecided_.empty() ? 2 : 2 * undecided_.size() + 4; }
  /// The peer may only be waiting for a vote that this rank can cast now.
  void help() { advance(Vote::Stance::asks, nullptr); }

 private:
  friend class Motion;

  struct Cast {
    Vote vote;
    MPI_Request request = MPI_REQUEST_NULL;
  };

  /// `motion` is null if this rank has none to name.
  void cast(const Motion* motion, Vote::Stance stance);
  /// Takes in the votes that have ended, and casts another if none is under way and one is needed.
  void advance(Vote::Stance stance, Motion* awaited);
  void count(const Vote& vote, Motion* awaited);
  void decide(Motion& motion, const Vote& vote);
  /// Agrees to the Halos that were proposed up to the vote being counted, and says if there were
  /// any.
  bool decideProposed();
  /// Takes in the votes that have ended, and says whether that was all.
  bool countEnded(Motion* awaited);
  /// After `leave`: whether all have left, and nothing is under way.
  bool advanceLeaving();
  static void leaveAll();

  /// The votes have a duplicate to themselves, since ranks cast them ahead of each other.
  Duplicate votes_;
  Duplicate others_;
  int rank_ = 0;
  int size_ = 1;
  Notices notices_;
  std::vector<std::shared_ptr<Carrier>> carriers_;
  std::deque<Cast> underWay_;
  std::int64_t counted_ = 0;
  std::map<std::int64_t, Motion*> undecided_;
  /// The keys of the Halos that may be among those, by the numbers of their proposals.
  std::map<std::int64_t, std::int64_t> proposals_;
  std::uint64_t history_ = 0;
  /// No lower key is undecided on all ranks.
  std::int64_t searchFrom_ = 0;
  /// Whether all ranks have been waiting since the search began.
  bool allWaited_ = true;
  int deserter_ = Vote::nobody;
  std::atomic<bool> left_ = false;
  bool allLeft_ = false;
};

}  // namespace aether::mpi::detail
