#include <aether/mpi/peers.h>

#include <map>
#include <numeric>
#include <thread>

#include "messages.h"

namespace aether::mpi::detail {
namespace {

Array<index_t> uploaded_positions(index_t count, FunctionRef<std::span<index_t>> fill) {
  Array<index_t> positions("aether::mpi::positions", count, uninitialized);
  fill({positions.hostView(write).data(), positions.samples()});
  positions.upload();
  return positions;
}

}  // namespace

ByRank group_by_rank(std::span<const index_t> ranks) {
  std::map<index_t, index_t> next;
  for (const index_t rank : ranks) ++next[rank];
  ByRank list{{}, std::vector<index_t>(ranks.size())};
  index_t begin = 0;
  for (auto& [rank, count] : next) {
    list.peers.push_back({static_cast<int>(rank), {begin, begin + count}});
    begin += std::exchange(count, begin);
  }
  for (std::size_t k = 0; k < ranks.size(); ++k) {
    list.order[next[ranks[k]]++] = static_cast<index_t>(k);
  }
  return list;
}

Array<index_t> positions_of(const ByRank& list, std::span<const index_t> values) {
  return uploaded_positions(std::ssize(list.order), [&](std::span<index_t> positions) {
    std::ranges::transform(list.order, positions.begin(),
                           [&](index_t entry) { return values.empty() ? entry : values[entry]; });
  });
}

Array<index_t> consecutive_positions(index_t first, index_t count) {
  return uploaded_positions(count, [&](std::span<index_t> positions) {
    std::iota(positions.begin(), positions.end(), first);
  });
}

// The non-blocking consensus of Hoefler, Siebert and Lumsdaine: a rank enters the barrier once its
// own messages have been taken, so when the barrier ends, none is on its way.
std::vector<Arrival> exchange_with_peers(const Communicator& communicator,
                                         std::span<const Peer> peers, const void* data,
                                         index_t entry_bytes, std::exception_ptr& failure) {
  auto* const bytes = static_cast<std::byte*>(const_cast<void*>(data));
  std::vector<MPI_Request> sends;
  for (const auto& [rank, run] : peers) {
    sends.push_back(post_bytes(Post::synchronous_send, bytes + run.begin * entry_bytes,
                               (run.end - run.begin) * entry_bytes, rank, unannounced_tag,
                               communicator.handle()));
  }
  std::vector<Arrival> arrivals;
  std::vector<MPI_Request> receives;
  std::optional<MPI_Request> barrier;
  while (!barrier || !test_all({&*barrier, 1})) {
    if (const auto message = probe(MPI_ANY_SOURCE, unannounced_tag, communicator.handle())) {
      const auto lacks_room = failure_of(
          [&] { arrivals.push_back({message->peer, std::vector<std::byte>(message->bytes)}); });
      if (lacks_room) {
        failure = lacks_room;
        discard(*message, communicator.handle());
      } else {
        receives.push_back(post_bytes(Post::receive, arrivals.back().bytes.data(), message->bytes,
                                      message->peer, unannounced_tag, communicator.handle()));
      }
    } else if (!barrier && test_all(sends)) {
      check_mpi(MPI_Ibarrier(communicator.handle(), &barrier.emplace(MPI_REQUEST_NULL)));
    } else {
      std::this_thread::yield();
    }
  }
  wait_all(receives);
  std::ranges::sort(arrivals, {}, &Arrival::rank);
  return arrivals;
}

}  // namespace aether::mpi::detail
