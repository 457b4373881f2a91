#pragma once

#include <aether/core/extents.h>
#include <aether/exec/divisor.h>

namespace aether::detail {

/// Splits a GPU thread's flat index into one index for each axis, without a division instruction.
/// The first axis runs fastest.
template <class Extents>
class IndexDecoder {
  static constexpr std::size_t most_axes = Extents::rank();

 public:
  IndexDecoder() = default;

  /// `shape` may leave out trailing axes if all are dynamic.
  explicit IndexDecoder(std::span<const index_t> shape) : rank_(static_cast<int>(shape.size())) {
    for (std::size_t axis = 0; axis + 1 < shape.size(); ++axis) {
      extents_[axis] = shape[axis];
      if (shape[axis] > 0) divisors_[axis] = Divisor(shape[axis]);
    }
  }

  /// Calls `visit(axis, index)` for each axis. `Exact` promises that none was left out.
  template <bool Exact = false, std::size_t Axis = 0, class Visit>
  AETHER_INLINE void decode([[maybe_unused]] index_t flat,
                            [[maybe_unused]] const Visit& visit) const {
    if constexpr (Axis + 1 == most_axes) {
      visit(Axis, flat);
    } else if constexpr (Axis < most_axes) {
      if (!Exact && static_cast<int>(Axis) + 1 >= rank_) return visit(Axis, flat);
      constexpr std::size_t fixed = Extents::static_extent(Axis);
      index_t rest = 0;
      if constexpr (fixed == dyn) {
        rest = divisors_[Axis].quotient(flat);
        visit(Axis, flat - rest * extents_[Axis]);
      } else if constexpr (fixed > 0) {
        rest = static_cast<index_t>(static_cast<std::uint64_t>(flat) / fixed);
        visit(Axis, flat - rest * static_cast<index_t>(fixed));
      }
      decode<Exact, Axis + 1>(rest, visit);
    }
  }

 private:
  // The slowest axis takes what is left, and needs neither.
  static constexpr std::size_t divided = most_axes > 1 ? most_axes - 1 : 1;
  index_t extents_[divided] = {};
  Divisor divisors_[divided];
  int rank_ = 0;
};

}  // namespace aether::detail
