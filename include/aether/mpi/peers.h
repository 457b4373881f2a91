#pragma once

// Which samples go to which rank, and messages between ranks that do not know of each other.

#include <aether/algorithm/input.h>
#include <aether/array/copy.h>
#include <aether/core/make_view.h>
#include <aether/mpi/communicator.h>

#include <initializer_list>
#include <ranges>
#include <vector>

namespace aether::mpi::detail {

/// A list of integers of any type, since mesh partitioners often give `int`.
struct IndexList {
  IndexList() = default;  // Without it, nvcc turns an argument `{}` into `{{}}`, a list of one 0.
  IndexList(std::initializer_list<index_t> indices) : values(indices) {}
  template <std::ranges::input_range Indices, class Index = std::ranges::range_value_t<Indices>>
    requires(std::integral<Index> && !std::same_as<Index, bool>)
  IndexList(Indices&& indices) {
    for (const Index index : indices) values.push_back(static_cast<index_t>(index));
  }
  template <Batch Indices>
  IndexList(const Indices& indices) : values(indices.samples()) {
    static_assert(rank_of<Indices> == 1, "aether::mpi: give one integer for each sample");
    require_indices<Indices>();
    aether::copy(in_memory(indices, {}), make_view<index_t, dyn>(values.data(), values.size()));
  }

  std::vector<index_t> values;
};

/// Another rank, or this one, and its run of a list.
struct Peer {
  int rank;
  Range entries;
};

/// A list in the order of its entries' ranks, and otherwise as it was.
struct ByRank {
  std::vector<Peer> peers;
  /// Entry k is the entry `order[k]` of the list as it was.
  std::vector<index_t> order;
};
ByRank group_by_rank(std::span<const index_t> ranks);

/// `values[order[k]]`, or `order[k]` if there are no values, as an Array that is on the device.
Array<index_t> positions_of(const ByRank& list, std::span<const index_t> values = {});
/// `first`, `first + 1` and so on, likewise.
Array<index_t> consecutive_positions(index_t first, index_t count);

/// A message in host memory.
struct Arrival {
  int rank;
  std::vector<std::byte> bytes;
};

/// Collective. Sends each peer its entries of `data` in one message, and returns what has come, by
/// rank. Beside those messages it takes one barrier. If there is no memory for a message, it sets
/// `failure` and goes on. A call of `agree` must lie between two of these.
std::vector<Arrival> exchange_with_peers(const Communicator& communicator,
                                         std::span<const Peer> peers, const void* data,
                                         index_t entry_bytes, std::exception_ptr& failure);

}  // namespace aether::mpi::detail
