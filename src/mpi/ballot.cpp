#include "ballot.h"

#include <algorithm>
#include <mutex>

namespace aether::mpi::detail {
namespace {

using Stance = Vote::Stance;

/// What waiting ranks propose once they know that they wait for different calls.
constexpr std::int64_t stalemate_key = -1;
constexpr std::size_t longest_text = 8192;

struct Ballots {
  std::mutex mutex;
  std::list<std::shared_ptr<Ballot>> all;
};

/// Never destroyed, since MPI may be finalized during exit.
Ballots& ballots() {
  static auto* const instance = new Ballots;
  return *instance;
}

}  // namespace

Motion::Motion(Ballot& ballot, std::int64_t key, index_t round, const char* function,
               std::string_view arguments, std::exception_ptr failure, const Figures& figures)
    : ballot_(ballot),
      key_(key),
      function_(function),
      arguments_(arguments),
      failure_(std::move(failure)),
      print_(fingerprint(arguments, fingerprint(function))),
      figures_(figures),
      firstKey_(key) {
  if (ballot.deserter_ != Vote::nobody) {
    verdict_ = Verdict::deserted;
    unmatched_ = true;
    return;
  }
  if (key != blocking) {
    // A failure makes the history this rank's own.
    const std::array<std::int64_t, 3> parts{key, round, failure_ ? ballot.rank_ : -1};
    mark_ = fingerprint({reinterpret_cast<const char*>(parts.data()), sizeof(parts)}, print_);
    ballot.history_ += mark_;
    proposal_ = ballot.counted_ + std::ssize(ballot.underWay_);
    ballot.proposals_[proposal_] = key;
  }
  ballot.cast(this, Stance::proposes);
  ballot.undecided_[key] = this;
}

Motion::~Motion() {
  if (verdict_ != Verdict::open) return;
  ballot_.undecided_.erase(key_);
  if (firstKey_ != blocking) ballot_.proposals_.erase(proposal_);
}

bool Motion::advance(Stance stance) {
  if (verdict_ == Verdict::open) ballot_.advance(stance, this);
  return verdict_ != Verdict::open &&
         (textsRequest_ == MPI_REQUEST_NULL || test_all({&textsRequest_, 1}));
}

void Motion::wait() {
  for (Patience patience; !advance(Stance::waits);) {
    if (patience.pause()) ballot_.notices_.tellWaitingForVote(ballot_.counted_);
  }
}

std::string Motion::call() const {
  const bool numbered = unmatched_ && firstKey_ != blocking;
  return join({function_, " with ", arguments_, numbered ? join({" on Halo ", firstKey_}) : ""});
}

const Figures& Motion::conclude() const {
  if (verdict_ == Verdict::deserted) throw_deserted(function_, ballot_.deserter_);
  if (verdict_ == Verdict::failed) throw_encoded(texts_.data(), named_.first, ballot_.size_);
  if (verdict_ == Verdict::disagreed) {
    const std::string_view of_rank_0 = texts_.data() + 2 * longest_text;
    const bool first_differs = of_rank_0 != texts_.data();
    refuse(function_, {"the ranks disagree: rank 0 calls ", of_rank_0, ", but rank ",
                       first_differs ? named_.first : named_.second, " calls ",
                       texts_.data() + (first_differs ? 0 : longest_text)});
  }
  return figures_;
}

Ballot::Ballot(MPI_Comm original) : votes_(original), others_(original), notices_(handle()) {
  MPI_Comm_rank(handle(), &rank_);
  MPI_Comm_size(handle(), &size_);
}

std::shared_ptr<Ballot> Ballot::open(MPI_Comm original) {
  // MPI_Finalize deletes the attributes of MPI_COMM_SELF while MPI still works.
  [[maybe_unused]] static const bool hooked = [] {
    const auto at_finalize = [](MPI_Comm, int, void*, void*) {
      return failure_of(leaveAll) ? MPI_ERR_OTHER : MPI_SUCCESS;
    };
    int key = MPI_KEYVAL_INVALID;
    check_mpi(MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, at_finalize, &key, nullptr));
    check_mpi(MPI_Comm_set_attr(MPI_COMM_SELF, key, nullptr));
    return true;
  }();
  auto ballot = std::make_shared<Ballot>(original);
  const std::lock_guard lock(ballots().mutex);
  ballots().all.remove_if([](const auto& old) { return old->left_ && old->advanceLeaving(); });
  return ballots().all.emplace_back(std::move(ballot));
}

void Ballot::leaveAll() {
  const std::lock_guard lock(ballots().mutex);
  for (const auto& ballot : ballots().all) ballot->leave();
  for (Patience patience; !ballots().all.empty(); patience.pause()) {
    ballots().all.remove_if([](const auto& ballot) { return ballot->advanceLeaving(); });
  }
  Vote::finalize();
}

std::shared_ptr<Carrier> Ballot::newCarrier() {
  std::vector<std::int64_t> in_use;
  for (const auto& carrier : carriers_) {
    in_use.insert(in_use.end(), {carrier.use_count() - 1, carrier->balance});
  }
  if (!in_use.empty()) {
    complete(MPI_Iallreduce, MPI_IN_PLACE, in_use.data(), static_cast<int>(in_use.size()),
             MPI_INT64_T, MPI_SUM, handle());
  }
  for (std::size_t k = 0; k < carriers_.size(); ++k) {
    if (in_use[2 * k] == 0 && in_use[2 * k + 1] == 0) carriers_[k].reset();
  }
  std::erase(carriers_, nullptr);
  return carriers_.emplace_back(std::make_shared<Carrier>(handle()));
}

void Ballot::leave() {
  if (left_) return;
  notices_.tellLeft();
  cast(nullptr, Stance::has_left);
  left_ = true;
}

bool Ballot::advanceLeaving() {
  advance(Stance::has_left, nullptr);
  return notices_.ended() && allLeft_;
}

void Ballot::cast(const Motion* motion, Stance stance) {
  Cast& next = underWay_.emplace_back();
  Vote& vote = next.vote;
  vote.stance = stance;
  vote.histories = {history_, ~history_};
  if (stance == Stance::has_left) {
    vote.leftRank = rank_;
    vote.kind = Figures::Kind::sum;
    for (const auto& carrier : carriers_) vote.words[0] += carrier->balance;
  }
  if (motion != nullptr) {
    vote.describe(motion->key_, motion->print_, rank_);
    if (motion->failure_) vote.failedRank = rank_;
    vote.kind = motion->figures_.kind;
    vote.words = motion->figures_.words;
  }
  next.request = vote.start(votes_.handle());
}

bool Ballot::countEnded(Motion* awaited) {
  for (; !underWay_.empty(); underWay_.pop_front(), ++counted_) {
    if (!test_all({&underWay_.front().request, 1})) return false;
    count(underWay_.front().vote, awaited);
  }
  return true;
}

void Ballot::advance(Stance stance, Motion* awaited) {
  if (!countEnded(awaited)) return;
  if (stance == Stance::has_left) {
    if (!allLeft_) cast(nullptr, stance);
  } else if (awaited != nullptr ? awaited->verdict_ == Motion::Verdict::open
                                : !undecided_.empty()) {
    const auto next = undecided_.lower_bound(searchFrom_);
    cast(next != undecided_.end() ? next->second : nullptr, stance);
  }
}

void Ballot::count(const Vote& vote, Motion* awaited) {
  const bool all_waited = std::exchange(allWaited_, true) && vote.stance == Stance::waits;
  searchFrom_ = 0;
  if (vote.leftRank != Vote::nobody) {
    if (deserter_ == Vote::nobody) deserter_ = static_cast<int>(vote.leftRank);
    allLeft_ = vote.stance == Stance::has_left;
    if (allLeft_ && vote.words[0] != 0) std::ranges::for_each(carriers_, keep_for_good);
    proposals_.clear();
    for (const auto& [key, motion] : std::exchange(undecided_, {})) {
      motion->verdict_ = Motion::Verdict::deserted;
      motion->unmatched_ = true;
    }
  } else if (vote.sameKey()) {
    if (const auto found = undecided_.extract(vote.leastKey)) decide(*found.mapped(), vote);
    if (vote.sameHistory()) decideProposed();
  } else if (vote.sameHistory() && decideProposed()) {
    return;
  } else if (vote.stance != Stance::proposes && -vote.negatedMostKey != Vote::no_key) {
    searchFrom_ = -vote.negatedMostKey;
    allWaited_ = all_waited;
  } else if (all_waited) {
    undecided_.erase(awaited->key_);
    if (awaited->key_ != Motion::blocking) proposals_.erase(awaited->proposal_);
    awaited->key_ = searchFrom_ = stalemate_key;
    awaited->unmatched_ = true;
    awaited->print_ = fingerprint(awaited->call());
    undecided_[stalemate_key] = awaited;
  }
}

bool Ballot::decideProposed() {
  bool any = false;
  for (; !proposals_.empty() && proposals_.begin()->first <= counted_; any = true) {
    const std::int64_t key = proposals_.extract(proposals_.begin()).mapped();
    undecided_.extract(key).mapped()->verdict_ = Motion::Verdict::agreed;
  }
  return any;
}

void Ballot::decide(Motion& motion, const Vote& vote) {
  if (motion.firstKey_ != Motion::blocking) proposals_.erase(motion.proposal_);
  if (vote.samePrint() && vote.failedRank == Vote::nobody) {
    motion.verdict_ = Motion::Verdict::agreed;
    motion.figures_.words = vote.words;
    return;
  }
  history_ -= motion.mark_;
  const bool failed = vote.samePrint();
  motion.verdict_ = failed ? Motion::Verdict::failed : Motion::Verdict::disagreed;
  motion.named_ =
      failed ? std::pair(static_cast<int>(vote.failedRank), Vote::nobody) : vote.dissenters();
  motion.texts_.assign(3 * longest_text, '\0');
  const std::array speakers{motion.named_.first, motion.named_.second, failed ? Vote::nobody : 0};
  for (std::size_t k = 0; k < speakers.size(); ++k) {
    if (speakers[k] != rank_) continue;
    const std::string text = failed ? encode_failure(motion.failure_) : motion.call();
    text.copy(motion.texts_.data() + k * longest_text, longest_text - 1);
  }
  check_mpi(MPI_Iallreduce(MPI_IN_PLACE, motion.texts_.data(), 3 * longest_text, MPI_BYTE, MPI_BOR,
                           handle(), &motion.textsRequest_));
}

bool Ballot::waitsForVote(int peer, std::int64_t exchange) {
  // While this rank helps, the peer's notice may be a vote behind.
  return countEnded(nullptr) &&
         notices_.waitsForVote(peer, exchange, counted_ - (undecided_.empty() ? 0 : 1));
}

}  // namespace aether::mpi::detail
