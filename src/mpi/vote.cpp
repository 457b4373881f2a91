#include "vote.h"

#include <algorithm>
#include <bit>
#include <cstring>

#include "messages.h"

namespace aether::mpi::detail {
namespace {

static_assert(sizeof(Vote) == 72);
constexpr std::uint64_t rank_mask = (std::uint64_t{1} << Vote::rank_bits) - 1;

std::int64_t combine_words(Figures::Kind kind, std::int64_t a, std::int64_t b) {
  using enum Figures::Kind;
  const auto x = std::bit_cast<double>(a);
  const auto y = std::bit_cast<double>(b);
  // Each rank must get the same bits, in whichever order it meets the two: also of 0 and -0.
  const bool a_is_less = x == y ? a < b : x < y;
  switch (kind) {
    case sum:  // It wraps only for ranks that disagree.
      return static_cast<std::int64_t>(static_cast<std::uint64_t>(a) + b);
    case min:
      return std::min(a, b);
    case max:
      return std::max(a, b);
    case real_sum:
      return std::bit_cast<std::int64_t>(x + y);
    case real_min:
      return a_is_less ? a : b;
    case real_max:
      return a_is_less ? b : a;
    default:
      return 0;
  }
}

// NOLINTNEXTLINE(readability-non-const-parameter): MPI's signature
void combine_votes(void* from, void* into, int* count, MPI_Datatype*) {
  for (std::size_t k = 0; k < static_cast<std::size_t>(*count); ++k) {
    Vote a;
    Vote b;
    std::memcpy(&a, static_cast<const std::byte*>(from) + k * sizeof(Vote), sizeof(Vote));
    std::memcpy(&b, static_cast<const std::byte*>(into) + k * sizeof(Vote), sizeof(Vote));
    b.leastKey = std::min(a.leastKey, b.leastKey);
    b.negatedMostKey = std::min(a.negatedMostKey, b.negatedMostKey);
    for (const std::size_t end : {0, 1}) {
      b.prints[end] = std::min(a.prints[end], b.prints[end]);
      b.histories[end] = std::min(a.histories[end], b.histories[end]);
    }
    b.failedRank = std::min<unsigned>(a.failedRank, b.failedRank);
    b.leftRank = std::min<unsigned>(a.leftRank, b.leftRank);
    b.stance = std::min(a.stance, b.stance);
    for (std::size_t word = 0; b.kind != Figures::Kind::none && word < Figures::most; ++word) {
      b.words[word] = combine_words(b.kind, a.words[word], b.words[word]);
    }
    std::memcpy(static_cast<std::byte*>(into) + k * sizeof(Vote), &b, sizeof(Vote));
  }
}

struct VoteHandles {
  MPI_Datatype type = MPI_DATATYPE_NULL;
  MPI_Op operation = MPI_OP_NULL;
};

VoteHandles& vote_handles() {
  static VoteHandles handles = [] {
    VoteHandles made;
    check_mpi(MPI_Type_contiguous(sizeof(Vote), MPI_BYTE, &made.type));
    check_mpi(MPI_Type_commit(&made.type));
    check_mpi(MPI_Op_create(combine_votes, 1, &made.operation));
    return made;
  }();
  return handles;
}

}  // namespace

void Vote::describe(std::int64_t key, std::uint64_t print, int rank) {
  leastKey = key;
  negatedMostKey = -key;
  const auto own = static_cast<std::uint64_t>(rank);
  prints = {(print & ~rank_mask) | own, (~print & ~rank_mask) | own};
}

std::pair<int, int> Vote::dissenters() const {
  const auto a = static_cast<int>(prints[0] & rank_mask);
  const auto b = static_cast<int>(prints[1] & rank_mask);
  return {std::min(a, b), std::max(a, b)};
}

MPI_Request Vote::start(MPI_Comm communicator) {
  const VoteHandles& handles = vote_handles();
  MPI_Request request = MPI_REQUEST_NULL;
  check_mpi(MPI_Iallreduce(MPI_IN_PLACE, this, 1, handles.type, handles.operation, communicator,
                           &request));
  return request;
}

void Vote::finalize() {
  MPI_Type_free(&vote_handles().type);
  MPI_Op_free(&vote_handles().operation);
}

}  // namespace aether::mpi::detail
