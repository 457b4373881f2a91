#pragma once

// A loop nest on a CPU: each thread gets a box of the index space and runs plain nested loops.

#include <aether/core/extents.h>
#include <aether/exec/chunks.h>
#include <aether/simd/short_group.h>

#include <algorithm>

namespace aether::detail {

/// Cuts the axes whose bits are set in `divisible` into parts, at most `threads` in all, and
/// returns their number. It prefers the outermost axis that balances well.
int divide_among_threads(std::span<const index_t> shape, unsigned divisible, int threads,
                         std::span<int> parts);

/// How many steps of the last loop to run for all components before going on, so that kernels
/// that revisit a sample find it in cache. `width` is the number of samples in a step.
index_t cache_block(std::span<const index_t> shape, int width);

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

  struct Box {
    index_t begin[rank + 1];
    index_t end[rank + 1];
  };

 public:
  HostNest(const Loops& loops, int threads)
      : loops_(loops),
        shape_(shape_of(loops.counters)),
        chunks_(divide_among_threads(shape_, divisible, threads, parts_)) {}

  int chunks() const { return chunks_; }

  /// Calls `function(index..., extra...)` for each index of one chunk.
  template <class Function, class... Extra>
  [[gnu::flatten]] void run(int chunk, const Function& function, Extra&... extra) const {
    // With local copies the compiler knows that stores change no captured pointer or extent.
    std::conditional_t<std::is_trivially_copyable_v<Function>, Function, const Function&> local =
        function;
    const Function& body = local;
    Loops loops = loops_;
    Box box{};
    for (std::size_t axis = rank; axis-- > 0; chunk /= parts_[axis]) {
      box.begin[axis] = part_begin(shape_[axis], parts_[axis], chunk % parts_[axis]);
      box.end[axis] = part_begin(shape_[axis], parts_[axis], chunk % parts_[axis] + 1);
    }
    if constexpr (rank > 1 && (divisible >> (rank - 1) & 1U) != 0) {
      const index_t block = cache_block(shape_, Loops::width);
      const index_t end = box.end[rank - 1];
      for (index_t& begin = box.begin[rank - 1]; begin < end; begin = box.end[rank - 1]) {
        box.end[rank - 1] = begin + std::min(block, end - begin);
        nest<0>(loops, box, {}, body, extra...);
      }
    } else {
      nest<0>(loops, box, {}, body, extra...);
    }
  }

 private:
  // NOLINTBEGIN(performance-unnecessary-value-param)
  template <std::size_t... Axis, class Function, class... Extra>
  static void call([[maybe_unused]] std::index_sequence<Axis...> axes, const Loops& loops,
                   [[maybe_unused]] const Shape<rank>& counter, const Function& function,
                   Extra&... extra) {
    if constexpr (Loops::width > 1) {
      if (loops.remaining(counter.data()) < Loops::width) [[unlikely]] {
        // Only copies go out of line, so that the originals can stay in registers.
        return [&](Extra... copies) {
          callShort(axes, loops, counter, function, copies...);
          ((extra = copies), ...);
        }(extra...);
      }
    }
    function(loops.template argument<Axis>(counter.data())..., extra...);
  }

  template <std::size_t... Axis, class Function, class... Extra>
  [[gnu::noinline, gnu::cold, gnu::flatten]] static void callShort(std::index_sequence<Axis...>,
                                                                   Loops loops, Shape<rank> counter,
                                                                   Function function,
                                                                   Extra&... extra) {
    const auto count = static_cast<int>(loops.remaining(counter.data()));
    // Without branches at its loads, a short group has its products fused as a whole one has.
    if (count >= Loops::width) __builtin_unreachable();
    const ShortGroupScope scope({Loops::width, count});
    function(loops.template argument<Axis, true>(counter.data())..., extra...);
  }
  // NOLINTEND(performance-unnecessary-value-param)

  /// The loops from `Axis` inwards. `counter` has those of the outer ones.
  template <std::size_t Axis, class Function, class... Extra>
  static void nest(const Loops& loops, const Box& box, Shape<rank> counter,
                   const Function& function, Extra&... extra) {
    if constexpr (Axis == rank) {
      call(Axes<rank>{}, loops, counter, function, extra...);
    } else {
      constexpr bool whole = (divisible >> Axis & 1U) == 0;
      constexpr auto fixed = static_cast<index_t>(Counters::static_extent(Axis));
      const index_t begin = whole ? 0 : box.begin[Axis];
      const index_t end = whole ? fixed : box.end[Axis];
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
    }
  }

  Loops loops_;
  Shape<rank> shape_;
  std::array<int, rank> parts_{};
  int chunks_;
};

}  // namespace AETHER_DETAIL_BUILD
}  // namespace aether::detail
