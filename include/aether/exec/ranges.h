#pragma once

// What parallel_for and parallel_reduce run over. Each range becomes a loop nest: extents listed
// from the slowest loop to the fastest, and `argument<Axis>`, the index for given counters.

#include <aether/exec/axis_plan.h>
#include <aether/exec/index_box.h>
#include <aether/simd/masked_index.h>

#include <algorithm>

namespace aether {
namespace detail {

/// Loop k runs over axis Order[k].
template <class Extents, class Order>
struct OrderedLoops;
template <class Extents, std::size_t... Order>
struct OrderedLoops<Extents, std::index_sequence<Order...>> {
  using Selected = SelectAxes<Extents, std::index_sequence<Order...>>;
  using Counters = typename Selected::type;
  static constexpr int width = 1;

  Counters counters;

  AETHER_INLINE static constexpr std::size_t loopOf(std::size_t axis) {
    constexpr std::size_t order[] = {Order..., 0};
    std::size_t loop = 0;
    while (order[loop] != axis) ++loop;
    return loop;
  }

  template <std::size_t Axis>
  AETHER_INLINE index_t argument(const index_t* counter) const {
    constexpr std::size_t loop = loopOf(Axis);
    return counter[loop];
  }
};

/// The order of the loops is known only at run time.
template <std::size_t Rank>
struct SortedLoops {
  using Counters = DynamicExtents<Rank>;
  static constexpr int width = 1;

  Counters counters;
  Kokkos::Array<std::uint8_t, Rank> loopOf;

  template <std::size_t Axis>
  AETHER_INLINE index_t argument(const index_t* counter) const {
    return pick(counter, loopOf[Axis], Axes<Rank>{});
  }

  /// counter[loop], without the indexing that would force a GPU to keep them in memory.
  template <std::size_t... Loop>
  AETHER_INLINE static index_t pick(const index_t* counter, std::size_t loop,
                                    std::index_sequence<Loop...>) {
    return ((loop == Loop ? counter[Loop] : 0) + ...);
  }
};

inline namespace AETHER_DETAIL_VECTORS {

/// The last loop counts groups of `Width` samples.
template <class T, int Width, class Extents>
struct LaneLoops {
  static constexpr std::size_t last = Extents::rank() - 1;
  template <std::size_t... Axis>
  static extents<(Axis == last ? dyn : Extents::static_extent(Axis))...> countersOf(
      std::index_sequence<Axis...>);
  using Counters = decltype(countersOf(Axes<Extents::rank()>{}));
  using Group = Lanes<T, Width>;
  static constexpr int width = Width;

  Counters counters;
  index_t samples;
  index_t first = 0;

  /// Samples from this group on. Only the last group can have fewer than Width, and is `Short`.
  AETHER_INLINE index_t remaining(const index_t* counter) const {
    return samples - counter[last] * Width;
  }

  template <std::size_t Axis, bool Short = false>
  AETHER_INLINE auto argument(const index_t* counter) const {
    if constexpr (Axis == last) {
      return Group(first + counter[last] * Width,
                   Short ? static_cast<int>(remaining(counter)) : Width);
    } else {
      return counter[Axis];
    }
  }
};

}  // namespace AETHER_DETAIL_VECTORS

/// The same from sample 0, which lets the compiler see that each group starts at a multiple of
/// `Width`.
template <class Loops>
struct FromZero : Loops {
  template <std::size_t Axis, bool Short = false>
  AETHER_INLINE auto argument(const index_t* counter) const {
    return Loops{this->counters, this->samples, 0}.template argument<Axis, Short>(counter);
  }
};

/// Loops whose indices start at `begin`.
template <class Loops>
struct ShiftedLoops : Loops {
  Kokkos::Array<index_t, Loops::Counters::rank()> begin;

  template <std::size_t Axis, bool... Short>
  AETHER_INLINE auto argument(const index_t* counter) const {
    return Loops::template argument<Axis, Short...>(counter) + begin[Axis];
  }
};

template <class Tag, std::size_t... Loop>
auto memory_order(std::index_sequence<Loop...>) {
  [[maybe_unused]] constexpr std::size_t last = sizeof...(Loop) - 1;
  if constexpr (order_of<Tag> == AxisOrder::first_fastest) {
    return std::index_sequence<(last - Loop)...>{};
  } else if constexpr (order_of<Tag> == AxisOrder::samples_fastest) {
    return std::index_sequence<(Loop == last ? last : last - 1 - Loop)...>{};
  } else {
    return std::index_sequence<Loop...>{};
  }
}

template <class Loops>
concept LoopNest = requires { typename Loops::Counters; };

template <LoopNest Loops>
const Loops& to_loops(const char*, const Loops& loops) {
  return loops;
}

template <class Index, std::size_t... Extent>
auto to_loops(const char* function, const Kokkos::extents<Index, Extent...>& shape) {
  using Extents = extents<Extent...>;
  return OrderedLoops<Extents, Axes<Extents::rank()>>{
      checked_extents<Extents>(function, shape_of(shape))};
}

template <Integer Count>
auto to_loops(const char* function, Count count) {
  return to_loops(function, make_extents<extents<dyn>>(function, count));
}

template <class Extents>
auto to_loops(const char* function, const IndexBox<Extents>& box) {
  const auto from_zero = to_loops(function, box.shape);
  return ShiftedLoops<std::remove_const_t<decltype(from_zero)>>{from_zero, box.begin};
}

inline auto to_loops(const char* function, Range range) {
  return to_loops(function, aether::indices(range));
}

/// Refuses a run of samples that no view has.
inline void check_samples(const char* function, Range part) {
  if (part.begin < 0 || part.end < part.begin) {
    refuse(function, {"the range from ", part.begin, " to ", part.end,
                      " must not begin below zero or run backwards"});
  }
}

}  // namespace detail

/// A kernel's range of every index of `view`, visited in its memory order and passed in its index
/// order.
/// @return A range for `parallel_for` and `parallel_reduce`.
/// @use{indices_of_view}
template <detail::AnyView Source>
auto indices(const Source& view) {
  constexpr std::size_t rank = Source::rank();
  using Tag = typename Source::layout_type;
  if constexpr (detail::order_of<Tag> == detail::AxisOrder::by_strides && rank > 1) {
    const detail::AxisPlan fastest_first =
        detail::order_axes(detail::shape_of(view.extents()), detail::strides_of(view).data());
    detail::SortedLoops<rank> loops{};
    detail::Shape<rank> shape{};
    for (std::size_t loop = 0; loop < rank; ++loop) {
      const auto [axis, extent] = fastest_first.loops[rank - 1 - loop];
      shape[loop] = extent;
      loops.loopOf[axis] = static_cast<std::uint8_t>(loop);
    }
    loops.counters = detail::DynamicExtents<rank>(shape);
    return loops;
  } else {
    using Loops = detail::OrderedLoops<typename Source::extents_type,
                                       decltype(detail::memory_order<Tag>(detail::Axes<rank>{}))>;
    return Loops{Loops::Selected::from(view.extents())};
  }
}

/// A kernel's range of every index of `shape`, with `Lanes<T, Width>` in place of the last. Those
/// are [groups of consecutive samples](packs.md): by default a register's worth
/// of `T` on a CPU, and one on a GPU.
/// @return A range for `parallel_for` and `parallel_reduce`.
/// @needs `shape` has at least one axis, and no negative extent. `Width` is a power of two, and 1
/// in a GPU build.
/// @use{lanes_of_extents}
template <class T, int Width = detail::native_width<T>, std::size_t... Extent>
auto lanes(const extents<Extent...>& shape) {
  static_assert(sizeof...(Extent) > 0, "aether::lanes: the extents need a sample axis");
  static_assert(Width == 1 || !detail::gpu_build, "aether::lanes: a GPU build has one lane");
  using Loops = detail::LaneLoops<T, Width, extents<Extent...>>;
  auto counters = detail::shape_of(shape);
  detail::checked_size("lanes", counters);
  const index_t samples = counters.back();
  counters.back() = samples / Width + index_t{samples % Width != 0};
  return detail::FromZero<Loops>{{typename Loops::Counters(counters), samples}};
}

/// A kernel's range of the samples 0 to `samples - 1`, in groups of `Lanes<T, Width>`.
/// @return A range for `parallel_for` and `parallel_reduce`.
/// @needs `samples` is not negative.
/// @use{lanes}
template <class T, int Width = detail::native_width<T>, detail::Integer Count>
auto lanes(Count samples) {
  return lanes<T, Width>(detail::make_extents<extents<dyn>>("lanes", samples));
}

/// A kernel's range of the samples `part.begin` to `part.end - 1`, in groups of `Lanes<T, Width>`.
/// @return A range for `parallel_for` and `parallel_reduce`.
/// @needs `0 <= part.begin <= part.end`.
/// @use{lanes_of_range}
template <class T, int Width = detail::native_width<T>>
auto lanes(Range part) {
  detail::check_samples("lanes", part);
  detail::LaneLoops<T, Width, extents<dyn>> loops = lanes<T, Width>(part.end - part.begin);
  loops.first = part.begin;
  return loops;
}

/// The range `indices(range...)`, with `Lanes<T, Width>` in place of the last index.
/// @return A range for `parallel_for` and `parallel_reduce`.
template <class T, int Width = detail::native_width<T>, class Extents>
auto lanes(const detail::IndexBox<Extents>& box) {
  const auto from_zero = lanes<T, Width>(box.shape);
  return detail::ShiftedLoops<std::remove_const_t<decltype(from_zero)>>{from_zero, box.begin};
}

}  // namespace aether
