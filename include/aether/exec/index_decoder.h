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
    index_t size = 1;
    for (const index_t extent : shape) size *= extent;
    narrowBelow_ = size < narrow_limit ? narrow_limit : 0;
    for (std::size_t axis = 0; axis + 1 < shape.size(); ++axis) {
      extents_[axis] = shape[axis];
      if (shape[axis] > 0) divisors_[axis] = Divisor(shape[axis]);
    }
  }

  /// Whether every flat index fits an `int`.
  AETHER_INLINE bool narrow() const { return narrowBelow_ > 0; }

  /// Calls `visit(axis, index)` for each axis, computing in 32 bits if it can. `Exact` promises
  /// that no axis was left out.
  template <bool Exact = false, class Visit>
  AETHER_INLINE void decode(index_t flat, const Visit& visit) const {
    if constexpr (Exact && static_inner > 0 && static_inner < narrow_limit) {
      const auto slowest = static_cast<std::uint64_t>(flat) / static_inner;
      const auto rest = static_cast<int>(flat - slowest * static_inner);
      decodeAs<true>(rest, [&](std::size_t axis, int index) {
        visit(axis, axis + 1 == most_axes ? static_cast<index_t>(slowest) : index);
      });
    } else if (flat < narrowBelow_) {
      // On a condition that is the same for all threads, nvcc would compile the kernel twice.
      decodeAs<Exact>(static_cast<int>(flat), visit);
    } else {
      decodeAs<Exact>(flat, visit);
    }
  }

  /// The same in the type of `flat`, which is index_t unless `narrow()`.
  template <bool Exact = false, std::size_t Axis = 0, class Index, class Visit>
  AETHER_INLINE void decodeAs([[maybe_unused]] Index flat,
                              [[maybe_unused]] const Visit& visit) const {
    if constexpr (Axis + 1 == most_axes) {
      visit(Axis, flat);
    } else if constexpr (Axis < most_axes) {
      if (!Exact && static_cast<int>(Axis) + 1 >= rank_) return visit(Axis, flat);
      constexpr std::size_t fixed = Extents::static_extent(Axis);
      Index rest = 0;
      if constexpr (fixed == dyn) {
        rest = divisors_[Axis].quotient(flat);
        visit(Axis, flat - rest * static_cast<Index>(extents_[Axis]));
      } else if constexpr (fixed > 0) {
        rest = static_cast<Index>(static_cast<std::make_unsigned_t<Index>>(flat) / fixed);
        visit(Axis, flat - rest * static_cast<Index>(fixed));
      }
      decodeAs<Exact, Axis + 1>(rest, visit);
    }
  }

 private:
  template <std::size_t... Axis>
  static constexpr index_t staticSize(std::index_sequence<Axis...>) {
    return (index_t{1} * ... *
            (Extents::static_extent(Axis) == dyn ? 0 : index_t(Extents::static_extent(Axis))));
  }
  /// The size of all axes but the slowest, or 0 unless they are static.
  static constexpr index_t static_inner = staticSize(Axes<(most_axes > 0 ? most_axes - 1 : 0)>{});

  // The slowest axis takes what is left, and needs neither.
  static constexpr std::size_t divided = most_axes > 1 ? most_axes - 1 : 1;
  index_t extents_[divided] = {};
  Divisor divisors_[divided];
  int rank_ = 0;
  index_t narrowBelow_ = narrow_limit;
};

}  // namespace aether::detail
