#include "round.h"

#include <thread>

namespace aether::mpi::detail {
namespace {

constexpr int failure_tag = 0;

int highest_tag() {
  int* highest = nullptr;
  int found = 0;
  check_mpi(MPI_Comm_get_attr(MPI_COMM_WORLD, MPI_TAG_UB, static_cast<void*>(&highest), &found));
  return *highest;
}

}  // namespace

Round::Round(const Communicator& communicator, const char* function, const std::string& arguments,
             index_t number, Reach reach, const std::exception_ptr& failure)
    : communicator_(communicator),
      function_(function),
      arguments_(arguments),
      tag_(static_cast<int>(1 + (fingerprint(function + arguments) / 2 + number) % highest_tag())),
      failure_(failure),
      failureText_(failure ? encode_failure(failure) : "") {
  if (reach == Reach::neighbours) return;
  voting_ = communicator.startVote(function, arguments, failure, vote_.emplace());
}

void Round::receive(std::span<const Peer> peers, std::byte* data, index_t entry_bytes) {
  for (const auto& [rank, run] : peers) {
    awaited_.push_back({rank});
    if (data == nullptr) continue;
    awaited_.back().request =
        post_bytes(Post::receive, data + run.begin * entry_bytes,
                   (run.end - run.begin) * entry_bytes, rank, tag_, communicator_);
  }
}

void Round::send(std::span<const Peer> peers, std::byte* data, index_t entry_bytes) {
  for (const auto& [rank, run] : peers) {
    addressed_.push_back(rank);
    sends_.push_back(
        failure_ ? post_bytes(Post::send, reinterpret_cast<std::byte*>(failureText_.data()),
                              std::ssize(failureText_), rank, failure_tag, communicator_)
                 : post_bytes(Post::send, data + run.begin * entry_bytes,
                              (run.end - run.begin) * entry_bytes, rank, tag_, communicator_));
  }
}

/// Ranks that disagree may be sending opposite ways. With one message each way between all peers,
/// none is left over.
void Round::pairUp() {
  for (const Awaited& awaited : awaited_) {
    if (std::ranges::count(addressed_, awaited.rank) > 0) continue;
    sends_.push_back(post_bytes(Post::send, nullptr, 0, awaited.rank, failure_tag, communicator_));
  }
  for (const int rank : addressed_) {
    if (std::ranges::count(awaited_, rank, &Awaited::rank) == 0) awaited_.push_back({rank});
  }
}

void Round::advance(Awaited& awaited) {
  const bool posted = awaited.request != MPI_REQUEST_NULL;
  awaited.ended = posted && test_all({&awaited.request, 1});
  const auto other = awaited.ended ? std::nullopt : probe(awaited.rank, MPI_ANY_TAG, communicator_);
  if (!other) return;
  awaited.ended = true;
  if (posted) {
    // A receive that cannot be cancelled has its message, and the other is for a later round.
    MPI_Status status;
    int cancelled = 0;
    check_mpi(MPI_Cancel(&awaited.request));
    check_mpi(MPI_Wait(&awaited.request, &status));
    check_mpi(MPI_Test_cancelled(&status, &cancelled));
    if (cancelled == 0) return;
  }
  std::string text;
  if (other->tag == failure_tag) {
    text.resize(static_cast<std::size_t>(other->bytes));
    complete(MPI_Irecv, text.data(), static_cast<int>(text.size()), MPI_BYTE, awaited.rank,
             failure_tag, communicator_.handle());
  } else {
    discard(*other, communicator_);
  }
  if (!fault_ || awaited.rank < fault_->first) fault_ = {awaited.rank, text};
}

bool Round::advance() {
  if (voting_ != MPI_REQUEST_NULL && test_all({&voting_, 1}) && !vote_->unanimous()) pairUp();
  for (Awaited& awaited : awaited_) {
    if (!awaited.ended) advance(awaited);
  }
  return test_all(sends_) && voting_ == MPI_REQUEST_NULL &&
         std::ranges::all_of(awaited_, &Awaited::ended);
}

void Round::wait() {
  while (!advance()) std::this_thread::yield();
}

void Round::conclude() const {
  if (vote_) return communicator_.conclude(function_, arguments_, failure_, *vote_);
  if (failure_) throw_encoded(failureText_, communicator_.rank(), communicator_.size());
  if (!fault_) return;
  const auto& [rank, text] = *fault_;
  if (!text.empty()) throw_encoded(text, rank, communicator_.size());
  refuse(function_,
         {"the ranks disagree: rank ", communicator_.rank(), " calls ", function_, " with ",
          arguments_, ", but the message of rank ", rank, " is of another call"});
}

}  // namespace aether::mpi::detail
