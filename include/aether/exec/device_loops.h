#pragma once

#include <aether/core/extents.h>
#include <aether/exec/divisor.h>

namespace aether::detail {

template <class Space>
using FlatPolicy = Kokkos::RangePolicy<Space, Kokkos::IndexType<index_t>>;

/// A loop nest on a GPU: one thread for each index, and neighbouring threads along the last loop.
template <class Loops, class Function>
class FlatNest {
  using Counters = typename Loops::Counters;
  static constexpr std::size_t rank = Counters::rank();

 public:
  FlatNest(const Loops& loops, const Function& function) : loops_(loops), function_(function) {
    for (std::size_t axis = 0; axis != rank; ++axis) {
      if (loops.counters.extent(axis) > 0) divisors_[axis] = Divisor(loops.counters.extent(axis));
    }
  }

  template <class Space>
  FlatPolicy<Space> policy(const Space& space) const {
    return FlatPolicy<Space>(space, 0, size_of(loops_.counters));
  }

  template <class... Extra>
  AETHER_INLINE void operator()(index_t flat, Extra&... extra) const {
    index_t counter[rank + 1] = {};
    split<rank>(flat, counter);
    call(Axes<rank>{}, counter, extra...);
  }

 private:
  template <std::size_t... Axis, class... Extra>
  AETHER_INLINE void call(std::index_sequence<Axis...>, [[maybe_unused]] const index_t* counter,
                          Extra&... extra) const {
    function_(loops_.template argument<Axis>(counter)..., extra...);
  }

  template <std::size_t Remaining>
  AETHER_INLINE void split(index_t flat, index_t* counter) const {
    if constexpr (Remaining <= 1) {
      counter[0] = flat;
    } else {
      constexpr std::size_t axis = Remaining - 1;
      constexpr std::size_t fixed = Counters::static_extent(axis);
      index_t rest = 0;
      if constexpr (fixed == dyn) {
        rest = divisors_[axis].quotient(flat);
      } else if constexpr (fixed > 0) {
        rest = static_cast<index_t>(static_cast<std::uint64_t>(flat) / fixed);
      }
      counter[axis] = flat - rest * loops_.counters.extent(axis);
      split<axis>(rest, counter);
    }
  }

  Loops loops_;
  Function function_;
  Divisor divisors_[rank + 1];
};

}  // namespace aether::detail
