#pragma once

// The rules that give values to the ghosts beyond a wall.

#include <aether/grid/ghosts.h>
#include <aether/kernel/functor.h>

namespace aether {
namespace detail {

template <class ViewType, class Rule, class AllAxes>
struct WallKernel;

/// The cells from `begin` to `end - 1` are known.
struct AxisInside {
  index_t step, begin, end, ghost;
};

}  // namespace detail

/// What a wall's rule sees of the cells inside, from one ghost. A scalar arrives as a number, and
/// components as an Item.
/// @use{Inside}
template <class ViewType, std::size_t Axes>
class Inside {
  using T = typename ViewType::value_type;

 public:
  /// For `setWalls`, whose rule receives one.
  Inside(const ViewType& view, const detail::WallJob& job) : view_(view) {
    const detail::GridLayout& layout = job.layout;
    constexpr std::size_t skipped = detail::most_cell_axes - Axes;
    wall_ = job.axis - skipped;
    mirrorSum_ = job.side == 0 ? -1 : 2 * layout.domain->own.length(job.axis) - 1;
    first_ = layout.first;
    ghosts_ = layout.ghosts;
    for (std::size_t axis = 0; axis != Axes; ++axis) {
      axes_[axis] = {layout.steps[skipped + axis], job.known.begin[skipped + axis],
                     job.known.end[skipped + axis], 0};
    }
  }

  /// The ghost's image in the wall: cell 0 for ghost -1, and cell 1 for ghost -2.
  /// @return A number or an Item.
  AETHER_INLINE auto mirror() const {
    index_t sample = own();
    AETHER_UNROLL
    for (std::size_t axis = 0; axis != Axes; ++axis) {
      if (axis == wall_) sample += (mirrorSum_ - 2 * axes_[axis].ghost) * axes_[axis].step;
    }
    return valuesAt(sample);
  }

  /// The cell at these offsets from the ghost, one for each axis. It is NaN, or 0 for integers,
  /// [beyond what the rule can see](grids.md#set-boundary-conditions).
  /// @return A number or an Item.
  template <detail::Integer... Offset>
  AETHER_INLINE auto at(Offset... offset) const {
    static_assert(sizeof...(Offset) == Axes, "aether::Inside::at: give one offset for each axis");
    const index_t offsets[] = {offset...};
    index_t sample = own();
    bool known = true;
    AETHER_UNROLL
    for (std::size_t axis = 0; axis != Axes; ++axis) {
      const index_t cell = axes_[axis].ghost + offsets[axis];
      known = known && cell >= axes_[axis].begin && cell < axes_[axis].end &&
              (axis == wall_ || Kokkos::abs(offsets[axis]) <= ghosts_);
      sample += offsets[axis] * axes_[axis].step;
    }
    if (known) return valuesAt(sample);
    decltype(valuesAt(sample)) unknown{};
    if constexpr (detail::Number<T> && !std::is_integral_v<T>) {
      return detail::map_components([](const T&) { return T(detail::not_a_number<float>()); },
                                    unknown);
    } else {
      return unknown;
    }
  }

 private:
  template <class, class, class>
  friend struct detail::WallKernel;

  AETHER_INLINE index_t own() const {
    index_t sample = first_;
    AETHER_UNROLL
    for (std::size_t axis = 0; axis != Axes; ++axis)
      sample += axes_[axis].ghost * (axis + 1 == Axes ? 1 : axes_[axis].step);
    return sample;
  }

  AETHER_INLINE auto valuesAt(index_t sample) const {
    return detail::Leaf<ViewType>{view_}.sample(sample);
  }

  ViewType view_;
  std::size_t wall_;
  /// A ghost's index on that axis, plus its image's.
  index_t mirrorSum_;
  index_t first_;
  index_t ghosts_;
  detail::AxisInside axes_[Axes];
};

namespace detail {

template <class Value>
struct FixedRule {
  Value value;

  template <class Index, class Cells>
  AETHER_INLINE const Value& operator()(const Index&, const Cells&) const {
    return value;
  }
};

struct MirrorRule {
  template <class Index, class Cells>
  AETHER_INLINE auto operator()(const Index&, const Cells& inside) const {
    return inside.mirror();
  }
};

template <class Rule>
inline constexpr bool looks_around = !std::is_same_v<Rule, MirrorRule>;
template <class Value>
inline constexpr bool looks_around<FixedRule<Value>> = false;

template <class ViewType, class Rule, std::size_t... Axis>
struct WallKernel<ViewType, Rule, std::index_sequence<Axis...>> {
  static constexpr std::size_t axes = sizeof...(Axis);
  static constexpr std::size_t skipped = most_cell_axes - axes;
  using Index = Item<index_t, axes>;
#if AETHER_DETAIL_SEES_LAMBDAS
  static_assert(CallableWith<Rule, Index, Inside<ViewType, axes>>,
                "aether::Grid::setWalls: give fixed(value), mirrored, or an AETHER_LAMBDA(auto "
                "cell, auto inside) that returns the ghost's value");
#endif

  Rule rule;
  Inside<ViewType, axes> cells;
  index_t origin[axes];
  /// The length of a periodic axis, or else 0.
  index_t period[axes];

  AETHER_DETAIL_FLATTEN void operator()([[maybe_unused]] IndexFor<Axis>... ghost) const {
#if AETHER_DETAIL_SEES_LAMBDAS
    Inside<ViewType, axes> inside = cells;
    ((inside.axes_[Axis].ghost = ghost), ...);
    const auto values = rule(Index{wrapped(origin[Axis] + ghost, period[Axis])...}, inside);
    static_assert(!std::is_integral_v<typename ViewType::value_type> ||
                      std::is_integral_v<ComponentOf<decltype(values)>>,
                  "aether::Grid::setWalls: this would truncate floating values; use aether::cast");
    cells.view_[inside.own()] = values;
#endif
  }

  AETHER_INLINE static index_t wrapped(index_t cell, index_t length) {
    return cell < 0 ? cell + length : cell >= length ? cell - length : cell;
  }

  static void enqueue(const Rule& rule, const WallJob& job, const StreamRef& stream) {
    const Decomposition& domain = *job.layout.domain;
    const WallKernel kernel{
        rule,
        {view_of_footprint<ViewType>(job.samples,
                                     typename ViewType::extents_type(job.layout.samples)),
         job},
        {domain.own.begin[skipped + Axis]...},
        {(domain.periodic[skipped + Axis] ? domain.extents[skipped + Axis] : 0)...}};
    aether::parallel_for(
        label<"wall">(),
        aether::indices(Range{job.ghosts.begin[skipped + Axis], job.ghosts.end[skipped + Axis]}...),
        kernel, stream);
  }
};

/// The index of `axis` among three. Refuses one that has no walls or, for a rule that
/// `looks_around`, whose ranks are too thin for it.
std::size_t wall_axis(const GridLayout& layout, index_t axis, bool looks_around);

}  // namespace detail

/// The rule for a wall whose ghosts all have `value`: a number, or an Item of the cell's shape.
/// @return A rule for `setWalls`.
/// @use{Grid::setWalls}
template <class Value>
detail::FixedRule<Value> fixed(const Value& value) {
  return {value};
}

/// The rule for a wall whose ghost -1 has the value of cell 0, and ghost -2 that of cell 1.
/// @use{Grid::setWalls}
inline constexpr detail::MirrorRule mirrored{};

}  // namespace aether
