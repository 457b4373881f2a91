#pragma once

#include <aether/exec/device_launch.h>
#include <aether/exec/index_decoder.h>

namespace aether::detail {

/// A loop nest on a GPU: one thread for each index, and neighbouring threads along the last loop.
template <class Loops, class Function>
class FlatNest {
  using Counters = typename Loops::Counters;
  static constexpr std::size_t rank = Counters::rank();

  template <std::size_t... Axis>
  static SelectAxes<Counters, std::index_sequence<(rank - 1 - Axis)...>> reverse(
      std::index_sequence<Axis...>);
  using FastestFirst = decltype(reverse(Axes<rank>{}));

 public:
  FlatNest(const Loops& loops, const Function& function)
      : loops_(loops),
        function_(function),
        decoder_(shape_of(FastestFirst::from(loops.counters))) {}

  template <class Space>
  FlatPolicy<Space> policy(const Space& space) const {
    return FlatPolicy<Space>(space, 0, size_of(loops_.counters));
  }

  template <class... Extra>
  AETHER_INLINE void operator()(index_t flat, Extra&... extra) const {
    index_t counter[rank + 1] = {};
    decoder_.template decode<true>(
        flat, [&](std::size_t axis, index_t index) { counter[rank - 1 - axis] = index; });
    call(Axes<rank>{}, counter, extra...);
  }

 private:
  template <std::size_t... Axis, class... Extra>
  AETHER_INLINE void call(std::index_sequence<Axis...>, [[maybe_unused]] const index_t* counter,
                          Extra&... extra) const {
    function_(loops_.template argument<Axis>(counter)..., extra...);
  }

  Loops loops_;
  Function function_;
  IndexDecoder<typename FastestFirst::type> decoder_;
};

}  // namespace aether::detail
