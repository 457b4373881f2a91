#include "notices.h"

#include <algorithm>
#include <limits>

namespace aether::mpi::detail {
namespace {

constexpr std::int64_t after_all_votes = std::numeric_limits<std::int64_t>::max();

}  // namespace

void Notices::tellWaiting(std::int64_t vote) {
  if (heard_.empty() || std::exchange(told_, vote) == vote) return;
  listen();
  if (test_all(sends_)) {
    sends_.clear();
    sent_.clear();
  }
  Notice& notice = sent_.emplace_back(Notice{vote});
  notice.insert(notice.end(), pending.begin(), pending.end());
  const std::span bytes = std::as_writable_bytes(std::span(notice));
  for (const auto& neighbour : heard_) {
    sends_.push_back(post_bytes(Post::send, bytes.data(), std::ssize(bytes), neighbour.first,
                                notice_tag, communicator_));
  }
}

void Notices::tellLeft() { tellWaiting(after_all_votes); }

void Notices::listen() {
  while (const auto message = probe(MPI_ANY_SOURCE, notice_tag, communicator_)) {
    Notice& notice = heard_[message->peer];
    notice.resize(static_cast<std::size_t>(message->bytes) / sizeof(std::int64_t));
    complete(MPI_Irecv, notice.data(), static_cast<int>(message->bytes), MPI_BYTE, message->peer,
             notice_tag, communicator_);
  }
}

bool Notices::holdsUp(int peer, std::int64_t exchange, std::int64_t votes_cast) {
  listen();
  const Notice& notice = heard_.at(peer);
  return !notice.empty() && notice[0] >= votes_cast &&
         !std::binary_search(notice.begin() + 1, notice.end(), exchange);
}

bool Notices::hasLeft(int peer) const {
  const Notice& notice = heard_.at(peer);
  return !notice.empty() && notice[0] == after_all_votes;
}

bool Notices::ended() {
  listen();
  return test_all(sends_) && std::ranges::all_of(heard_, [&](const auto& neighbour) {
           return hasLeft(neighbour.first);
         });
}

}  // namespace aether::mpi::detail
