#include "round.h"

namespace aether::mpi::detail {

Round::Round(const Communicator& communicator, const Channel& channel, const char* function,
             std::string arguments, index_t number, Reach reach, const std::exception_ptr& failure)
    : communicator_(communicator),
      channel_(channel),
      function_(function),
      arguments_(std::move(arguments)),
      tag_(channel.firstTag + 1 +
           static_cast<int>((fingerprint(arguments_, fingerprint(function)) / 2 + number) %
                            (channel.tags - 1))),
      failure_(failure),
      failureText_(failure ? std::make_shared<std::string>(encode_failure(failure)) : nullptr) {
  if (reach == Reach::neighbours) {
    name_ = communicator.ballot().notices().begin(channel.number, number);
  } else {
    motion_.emplace(communicator.ballot(), channel.number, number, function, arguments_, failure);
  }
}

Round::~Round() {
  // A message that is still awaited has not been received, and never will be.
  channel_.carrier->balance +=
      std::ssize(sends_) - std::ranges::count(awaited_, true, &Message::ended);
  if (!motion_) communicator_.ballot().notices().end(name_);
}

void Round::receive(std::span<const Peer> peers, std::byte* data, index_t entry_bytes) {
  for (const auto& [rank, run] : peers) {
    awaited_.push_back({rank});
    if (data == nullptr) continue;
    awaited_.back().request = post_bytes(Post::receive, data + run.begin * entry_bytes,
                                         (run.end - run.begin) * entry_bytes, rank, tag_, handle());
  }
}

void Round::send(std::span<const Peer> peers, const BufferPtr& buffer, index_t entry_bytes) {
  outbox_ = buffer;
  for (const auto& [rank, run] : peers) {
    sends_.push_back(
        {rank, failure_ ? post_bytes(Post::send, reinterpret_cast<std::byte*>(failureText_->data()),
                                     std::ssize(*failureText_), rank, failureTag(), handle())
                        : post_bytes(Post::send, buffer->data() + run.begin * entry_bytes,
                                     (run.end - run.begin) * entry_bytes, rank, tag_, handle())});
  }
}

/// Ranks that disagree may be sending opposite ways. With one message each way between all peers,
/// none is left over.
void Round::pairUp() {
  for (const Message& awaited : awaited_) {
    if (std::ranges::count(sends_, awaited.rank, &Message::rank) > 0) continue;
    sends_.push_back(
        {awaited.rank, post_bytes(Post::send, nullptr, 0, awaited.rank, failureTag(), handle())});
  }
  for (const Message& sent : sends_) {
    if (std::ranges::count(awaited_, sent.rank, &Message::rank) == 0)
      awaited_.push_back({sent.rank});
  }
}

std::optional<Envelope> Round::unexpected(int peer) const {
  const auto first = probe(peer, MPI_ANY_TAG, handle());
  const int end = channel_.firstTag + channel_.tags;
  if (!first || (first->tag >= channel_.firstTag && first->tag < end)) return first;
  // That is another Halo's, and ours may lie behind it.
  for (const int likely : {tag_, failureTag()}) {
    if (const auto found = probe(peer, likely, handle())) return found;
  }
  for (int tag = channel_.firstTag; overdue_ && tag < end; ++tag) {
    if (const auto found = probe(peer, tag, handle())) return found;
  }
  return std::nullopt;
}

void Round::advance(Message& awaited) {
  const bool posted = awaited.request != MPI_REQUEST_NULL;
  awaited.ended = posted && test_all({&awaited.request, 1});
  const auto other = awaited.ended ? std::nullopt : unexpected(awaited.rank);
  if (!other) return;
  awaited.ended = true;
  // A receive that cannot be cancelled has its message, and the other is for a later round.
  if (posted && !cancel_receive(awaited.request)) return;
  std::string text;
  if (other->tag == failureTag()) {
    text.resize(static_cast<std::size_t>(other->bytes));
    complete(MPI_Irecv, text.data(), static_cast<int>(text.size()), MPI_BYTE, awaited.rank,
             failureTag(), handle());
  } else {
    discard(*other, handle());
  }
  if (!fault_ || awaited.rank < fault_->first) fault_ = {awaited.rank, text};
}

/// A peer that has ended this round looks absent too, so it must stay so until the next look, by
/// when its last messages have long come.
void Round::lookForAbsentPeer(bool blocked) {
  Ballot& ballot = communicator_.ballot();
  Notices& notices = ballot.notices();
  notices.listen();
  const std::optional<int> before = std::exchange(absent_, std::nullopt);
  for (const auto* messages : {&awaited_, &sends_}) {
    for (const Message& message : *messages) {
      const int peer = message.rank;
      if (message.ended) continue;
      if (blocked) notices.tellWaitingFor(peer, name_, tag_);
      if (!absent_ && (notices.hasLeft(peer) ||
                       (blocked && (ballot.waitsForVote(peer, name_) ||
                                    notices.waitsInOtherExchange(peer, name_, tag_))))) {
        absent_ = peer;
      }
    }
  }
  looks_ = absent_ && absent_ == before ? looks_ + 1 : 1;
  looks_ >= ballot.looksToBeSure() ? abandon() : ballot.help();
}

void Round::abandon() {
  abandoned_ = true;
  for (Message& awaited : awaited_) {
    if (awaited.request != MPI_REQUEST_NULL) awaited.ended = !cancel_receive(awaited.request);
  }
  for (Message& sent : sends_) {
    if (test_all({&sent.request, 1})) continue;
    check_mpi(MPI_Request_free(&sent.request));
    keep_for_good(failure_ ? std::shared_ptr<const void>(failureText_) : outbox_);
  }
}

bool Round::advanceMessages(bool blocked) {
  if (motion_ && motion_->unmatched() && !abandoned_) abandon();
  if (abandoned_) return true;
  if (motion_ && motion_->contested() && !std::exchange(paired_, true)) pairUp();
  for (Message& awaited : awaited_) {
    if (!awaited.ended) advance(awaited);
  }
  for (Message& sent : sends_) sent.ended = sent.ended || test_all({&sent.request, 1});
  if (std::ranges::all_of(awaited_, &Message::ended) &&
      std::ranges::all_of(sends_, &Message::ended))
    return true;
  if (overdue_ && !motion_) lookForAbsentPeer(blocked);
  overdue_ = patience_.overdue();
  return abandoned_;
}

bool Round::advance() {
  const bool decided = !motion_ || motion_->advance(Vote::Stance::asks);
  return advanceMessages(false) && decided;
}

void Round::wait() {
  if (motion_) motion_->wait();
  while (!advanceMessages(true)) patience_.rest();
}

void Round::conclude() const {
  if (motion_) motion_->conclude();
  if (failure_) throw_encoded(*failureText_, communicator_.rank(), communicator_.size());
  if (abandoned_ && absent_) {
    if (communicator_.ballot().notices().hasLeft(*absent_)) throw_deserted(function_, *absent_);
    refuse(function_, {"the ranks disagree: rank ", communicator_.rank(), " calls ", function_,
                       " with ", arguments_, ", but rank ", *absent_, " waits in another call"});
  }
  if (!fault_) return;
  const auto& [rank, text] = *fault_;
  if (!text.empty()) throw_encoded(text, rank, communicator_.size());
  refuse(function_,
         {"the ranks disagree: rank ", communicator_.rank(), " calls ", function_, " with ",
          arguments_, ", but the message of rank ", rank, " is of another call"});
}

}  // namespace aether::mpi::detail
