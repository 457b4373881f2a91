#pragma once

// A kernel's code for one box of a CPU's loops: plain nested loops with constant bounds where the
// range has them.

#include <aether/exec/host_loops.h>
#include <aether/simd/short_group.h>

#include <algorithm>

namespace aether::detail {

/// Gives other views to a kernel, which may be the `function` of another.
template <class Kernel>
void redirect(Kernel& kernel, const Footprint* views) {
  if constexpr (requires { kernel.redirect(views); }) {
    kernel.redirect(views);
  } else {
    detail::redirect(kernel.function, views);
  }
}

/// Loops without what only the engine needs.
template <class Loops>
Loops steps_of(const Loops&);
template <class Loops>
  requires requires { typename Loops::Steps; }
typename Loops::Steps steps_of(const Loops&);

inline namespace AETHER_DETAIL_BUILD {

template <class Loops>
class HostNest {
  using Counters = typename Loops::Counters;
  static constexpr std::size_t rank = Counters::rank();

  /// Short static loops keep their constant bounds.
  static constexpr unsigned divisible = [] {
    unsigned axes = 0;
    for (std::size_t axis = 0; axis != rank; ++axis) {
      if (Counters::static_extent(axis) > 32) axes |= 1U << axis;
    }
    return axes == 0 ? 1U : axes;
  }();

  static constexpr bool unrolls(std::size_t axis) {
    std::size_t steps = 1;
    for (; axis != rank; ++axis) {
      if ((divisible >> axis & 1U) != 0) return false;
      steps *= Counters::static_extent(axis);
    }
    return steps <= 32;
  }

  static_assert(rank <= max_rank, "aether: the highest rank is 8");
  static constexpr bool in_blocks = rank > 1 && (divisible >> (rank + !rank - 1) & 1U) != 0;

 public:
  HostNest(const Loops& loops, int threads) : HostNest(loops, shape_of(loops.counters), threads) {}

  int chunks() const { return engine_.parts(); }

  /// Calls `function(index..., extra...)` for each index of one chunk.
  template <class Function, class... Extra>
  void run(int chunk, const Function& function, Extra&... extra) const {
    if constexpr (requires { loops_.relay(); }) {
      engine_.run(chunk, loops_.relay(), [&](const LoopBox& box, const Footprint* views) {
        Function moved = function;
        if (views != nullptr) detail::redirect(moved, views);
        runBox(box, moved, extra...);
      });
    } else {
      engine_.run(chunk, {},
                  [&](const LoopBox& box, const Footprint*) { runBox(box, function, extra...); });
    }
  }

 private:
  using Steps = decltype(detail::steps_of(std::declval<Loops>()));

  HostNest(const Loops& loops, const Shape<rank>& shape, int threads)
      : loops_(loops),
        engine_(shape, {threads, divisible, 1, in_blocks ? cache_block(shape, Loops::width) : 0}) {}

  // NOLINTBEGIN(performance-unnecessary-value-param)
  template <class Function, class... Extra>
  [[gnu::flatten]] void runBox(const LoopBox& box, const Function& function,
                               Extra&... extra) const {
    // With local copies the compiler knows that stores change no captured pointer or extent, and
    // keeps the accumulators in registers.
    std::conditional_t<std::is_trivially_copyable_v<Function>, Function, const Function&> local =
        function;
    const Function& body = local;
    Steps loops = loops_;
    [&](LoopBox own, Extra... copies) {
      nest<0>(loops, own, {}, body, copies...);
      ((extra = copies), ...);
    }(box, extra...);
  }

  template <bool Short, std::size_t... Axis, class Function, class... Extra>
  static void call(std::index_sequence<Axis...>, const Steps& loops,
                   [[maybe_unused]] const Shape<rank>& counter, const Function& function,
                   Extra&... extra) {
    if constexpr (Short) {
      const auto count = static_cast<int>(loops.remaining(counter.data()));
      // Without branches at its loads, a short group has its products fused as a whole one has.
      if (count >= Loops::width) __builtin_unreachable();
      const ShortGroupScope scope({Loops::width, count});
      function(loops.template argument<Axis, true>(counter.data())..., extra...);
    } else {
      function(loops.template argument<Axis>(counter.data())..., extra...);
    }
  }

  /// A single loop has one short group in all, which is not worth the compiler's time.
  template <class Function, class... Extra>
  [[gnu::noinline, gnu::cold, gnu::flatten]] static void callOnlyShort(Steps loops,
                                                                       Shape<rank> counter,
                                                                       Function function,
                                                                       Extra&... extra) {
    call<true>(Axes<rank>{}, loops, counter, function, extra...);
  }

  template <class Function, class... Extra>
  static void callShort(const Steps& loops, const Shape<rank>& counter, const Function& function,
                        Extra&... extra) {
    if constexpr (rank > 1) {
      call<true>(Axes<rank>{}, loops, counter, function, extra...);
    } else {
      // Only copies go out of line, so that the originals can stay in registers.
      [&](Extra... copies) {
        callOnlyShort(loops, counter, function, copies...);
        ((extra = copies), ...);
      }(extra...);
    }
  }
  // NOLINTEND(performance-unnecessary-value-param)

  /// The loops from `Axis` inwards. `counter` has those of the outer ones.
  template <std::size_t Axis, class Function, class... Extra>
  static void nest(const Steps& loops, const LoopBox& box, Shape<rank> counter,
                   const Function& function, Extra&... extra) {
    if constexpr (Axis == rank) {
      call<false>(Axes<rank>{}, loops, counter, function, extra...);
    } else {
      constexpr bool whole = (divisible >> Axis & 1U) == 0;
      constexpr auto fixed = static_cast<index_t>(Counters::static_extent(Axis));
      const index_t begin = whole ? 0 : box.begin[Axis];
      constexpr bool groups = Axis + 1 == rank && Loops::width > 1;
      index_t end = whole ? fixed : box.end[Axis];
      if constexpr (groups) end = std::min(end, loops.samples / Loops::width);
      if constexpr (unrolls(Axis)) {
        AETHER_UNROLL
        for (index_t k = 0; k < fixed; ++k) {
          counter[Axis] = k;
          nest<Axis + 1>(loops, box, counter, function, extra...);
        }
      } else if constexpr (!whole && Axis + 1 == rank && sizeof...(Extra) == 0) {
        AETHER_DETAIL_INDEPENDENT
        for (index_t k = begin; k < end; ++k) {
          counter[Axis] = k;
          nest<Axis + 1>(loops, box, counter, function);
        }
      } else {
        for (index_t k = begin; k < end; ++k) {
          counter[Axis] = k;
          nest<Axis + 1>(loops, box, counter, function, extra...);
        }
      }
      if constexpr (groups) {
        counter[Axis] = end;
        if (end < box.end[Axis]) callShort(loops, counter, function, extra...);
      }
    }
  }

  Loops loops_;
  HostLoops engine_;
};

}  // namespace AETHER_DETAIL_BUILD
}  // namespace aether::detail
