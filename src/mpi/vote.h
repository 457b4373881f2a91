#pragma once

// The one message with which every call starts, so that it is safe whatever other ranks are
// calling.

#include <aether/mpi/communicator.h>

#include <limits>

namespace aether::mpi::detail {

/// A few numbers that are combined over the ranks along with a vote.
struct Figures {
  enum class Kind : std::uint8_t { none, sum, min, max, real_sum, real_min, real_max };
  static constexpr std::size_t most = 2;

  Kind kind = Kind::none;
  /// The bits of doubles, for the real kinds.
  std::array<std::int64_t, most> words{};
};

/// Of each member but the figures, the least of all ranks remains. At 88 bytes it would outgrow the
/// messages that UCX sends inline, and take a quarter longer.
struct Vote {
  enum class Stance : std::uint8_t {
    proposes,  ///< It has just made the call.
    asks,      ///< It tries again, and may still make other calls.
    waits,     ///< It tries again, and can do nothing else.
    has_left,
  };
  static constexpr std::int64_t no_key = std::numeric_limits<std::int64_t>::max();
  static constexpr int rank_bits = 24;
  static constexpr int nobody = (1 << rank_bits) - 1;

  std::int64_t leastKey = no_key;
  std::int64_t negatedMostKey = -no_key;
  /// A fingerprint of the call, and its complement, each above the number of a rank that has it.
  std::array<std::uint64_t, 2> prints{};
  /// A fingerprint of all that the rank has proposed, in whichever order, and its complement.
  std::array<std::uint64_t, 2> histories{};
  unsigned failedRank : rank_bits = nobody;
  Stance stance = Stance::proposes;
  unsigned leftRank : rank_bits = nobody;
  Figures::Kind kind = Figures::Kind::none;
  decltype(Figures::words) words{};

  void describe(std::int64_t key, std::uint64_t print, int rank);

  bool sameKey() const { return leastKey == -negatedMostKey && leastKey != no_key; }
  bool samePrint() const { return prints[0] >> rank_bits == ~prints[1] >> rank_bits; }
  bool sameHistory() const { return histories[0] == ~histories[1]; }
  /// Two ranks whose prints differ, the lower first.
  std::pair<int, int> dissenters() const;

  /// Starts to combine it with those of all ranks, in place.
  MPI_Request start(MPI_Comm communicator);
  /// Frees what that has needed of MPI.
  static void finalize();
};

}  // namespace aether::mpi::detail
