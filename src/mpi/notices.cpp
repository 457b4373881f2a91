#include "notices.h"

#include <algorithm>
#include <limits>

namespace aether::mpi::detail {
namespace {

constexpr std::int64_t after_all_votes = std::numeric_limits<std::int64_t>::max();
/// An exchange's name has its round in so many low bits, and its Halo above.
constexpr int round_bits = 24;
constexpr std::int64_t round_mask = (std::int64_t{1} << round_bits) - 1;

}  // namespace

std::int64_t Notices::begin(std::int64_t halo, index_t round) {
  const std::int64_t exchange = halo << round_bits | (round & round_mask);
  pending_.insert(exchange);
  return begun_[halo] = exchange;
}

void Notices::tell(int peer, const Notice& notice) {
  const std::pair subject(notice.vote, notice.exchange);
  const auto [told, first] = told_.try_emplace(peer, subject);
  if (!first && std::exchange(told->second, subject) == subject) return;
  if (test_all(sends_)) {
    sends_.clear();
    sent_.clear();
  }
  auto& words = sent_.emplace_back(std::vector{notice.vote, notice.exchange, notice.tag});
  words.insert(words.end(), pending_.begin(), pending_.end());
  const std::span bytes = std::as_writable_bytes(std::span(words));
  sends_.push_back(
      post_bytes(Post::send, bytes.data(), std::ssize(bytes), peer, notice_tag, communicator_));
}

void Notices::tellWaitingForVote(std::int64_t vote) {
  listen();  // So that notices do not pile up in MPI.
  for (const auto& neighbour : heard_) tell(neighbour.first, {vote});
}

void Notices::tellWaitingFor(int peer, std::int64_t exchange, int tag) {
  tell(peer, {-1, exchange, tag});
}

void Notices::tellLeft() { tellWaitingForVote(after_all_votes); }

void Notices::listen() {
  while (const auto message = probe(MPI_ANY_SOURCE, notice_tag, communicator_)) {
    std::vector<std::int64_t> words(static_cast<std::size_t>(message->bytes) /
                                    sizeof(std::int64_t));
    complete(MPI_Irecv, words.data(), static_cast<int>(message->bytes), MPI_BYTE, message->peer,
             notice_tag, communicator_);
    heard_[message->peer] = {words[0], words[1], words[2], {words.begin() + 3, words.end()}};
  }
}

bool Notices::hasLeft(int peer) const { return heard_.at(peer).vote == after_all_votes; }

bool Notices::waitsForVote(int peer, std::int64_t exchange, std::int64_t vote) const {
  const Notice& notice = heard_.at(peer);
  return notice.vote >= std::max<std::int64_t>(vote, 0) &&
         !std::ranges::binary_search(notice.pending, exchange);
}

bool Notices::waitsInOtherExchange(int peer, std::int64_t exchange, int tag) const {
  const Notice& notice = heard_.at(peer);
  if (notice.exchange == 0) return false;
  if (notice.exchange == exchange) return notice.tag != tag;
  const auto last = begun_.find(notice.exchange >> round_bits);
  const bool begun =
      last != begun_.end() && ((last->second - notice.exchange) & round_mask) < round_mask / 2;
  return !begun && !std::ranges::binary_search(notice.pending, exchange);
}

bool Notices::ended() {
  listen();
  return test_all(sends_) && std::ranges::all_of(heard_, [&](const auto& neighbour) {
           return hasLeft(neighbour.first);
         });
}

}  // namespace aether::mpi::detail
