#pragma once

#include <aether/grid/bindings.h>
#include <aether/kernel/launcher.h>

namespace aether {
namespace detail {

/// Accumulates as `Reducer` does, but leaves the total unfinished, so that others can join it.
template <class Reducer>
struct Unfinished : IntoVariable<Unfinished<Reducer>, typename Reducer::value_type> {
  Reducer of;

  AETHER_INLINE void init(typename Reducer::value_type& total) const { total = identity_of(of); }
  AETHER_INLINE void join(typename Reducer::value_type& total,
                          const typename Reducer::value_type& other) const {
    of.join(total, other);
  }
};
template <class Reducer>
inline constexpr bool is_carried<Unfinished<Reducer>> = is_carried<Reducer>;

/// Runs `work`, and then joins the `total` of all ranks.
template <class Total, class Join>
void join_over_ranks(const char* function, std::string_view label, const Decomposition& domain,
                     FunctionRef<> work, Total& total, const Join& join) {
  if (!domain.ranks) return work();
  domain.ranks->combine(function, label, work,
                        {reinterpret_cast<std::byte*>(&total), sizeof(total)},
                        [&](void* into, const void* other) {
                          // MPI's buffers need not be aligned.
                          Total both[] = {total, total};
                          std::memcpy(static_cast<void*>(both), into, sizeof(Total));
                          std::memcpy(static_cast<void*>(both + 1), other, sizeof(Total));
                          join(both[0], both[1]);
                          std::memcpy(into, static_cast<void*>(both), sizeof(Total));
                        });
}

/// Refuses a box that is not within the Domain, and gives all of that for none.
CellBox checked_box(const char* function, const Decomposition& domain, const CellBox* box);

/// Calls `compute` for each of the boxes that make up this rank's `cells`, once it has its ghosts.
void compute_when_ready(GhostFill& ghosts, const CellBox& cells,
                        FunctionRef<const CellBox&> compute);

template <class Shape, std::size_t... Axis>
auto loops_over(const CellBox& box, std::index_sequence<Axis...>) {
  constexpr std::size_t skipped = most_cell_axes - sizeof...(Axis);
  const auto cells = aether::indices(Range{box.begin[skipped + Axis], box.end[skipped + Axis]}...);
  if constexpr (Shape::in_packs) {
    return lanes<typename Shape::lane_type, Shape::width>(cells);
  } else {
    return cells;
  }
}

inline namespace AETHER_DETAIL_BUILD {

template <std::size_t... Position, class... Reducer, class Run>
void reduce_cells(const char* name, const std::string& label, const Decomposition& domain,
                  const StreamRef& stream, std::index_sequence<Position...>, const Run& run,
                  const Reducer&... reducer) {
  using Totals = Several<typename Reducer::value_type...>;
  Totals totals{};
  const JointReducer<std::index_sequence<Position...>, Reducer...> joint{{&totals}, {{reducer}...}};
  joint.init(totals);
  const auto add = [&](const auto& over, const auto& loops) {
    Totals part{};
    over(loops, Unfinished<Reducer>{{&member<Position>(part)}, reducer}...);
    StreamAccess::settle(stream);
    joint.join(totals, part);
  };
  join_over_ranks(
      name, label, domain, [&] { run(add); }, totals,
      [&](Totals& into, const Totals& other) { joint.join(into, other); });
  joint.handOut(StreamAccess::space(stream));
}

template <std::size_t Count, class Function, class... Bound>
void run_on_cells(const char* name, const std::string& label, const CellBox* chosen,
                  const Function& function, const StreamRef& stream, Bound&&... bound) {
  using Call = Launcher<Function, Axes<Count - 1>, std::index_sequence_for<Bound...>, Bound...>;
  if constexpr (function_fits<Call>()) {
    const GridLayout* layouts[(Bound::views + ...)] = {};
    const GridLayout** next = layouts;
    (bound.layouts(std::exchange(next, next + Bound::views)), ...);
    const Decomposition& domain = common_domain(name, layouts);
    const CellBox box = checked_box(name, domain, chosen);
    const CellBox cells = domain.local(box);
    (bound.place(domain, cells), ...);
    Call call(name, label, bound...);
    const GhostNeeds needs[] = {bound.ghosts()...};
    GhostFill ghosts(name, label, domain, needs, box, stream);
    const auto run = [&](const auto& compute) {
      ghosts.begin();
      const auto enqueue = [&](const auto& over) {
        compute_when_ready(ghosts, cells, [&](const CellBox& ready) {
          compute(over, loops_over<typename Call::Shape>(ready, Axes<Count>{}));
        });
      };
      call.run(function, stream, enqueue, bound...);
    };
    if constexpr (constexpr std::size_t totals = (Bound::totals + ...); totals == 0) {
      run([](const auto& over, const auto& loops) { over(loops); });
    } else {
      std::apply(
          [&](const auto&... reducer) {
            reduce_cells(name, label, domain, stream, Axes<totals>{}, run, reducer...);
          },
          std::tuple_cat(bound.reducers()...));
    }
  }
}

/// `Given` is the number of axes of the box, or 0.
template <std::size_t Given, class All, std::size_t... Position>
void bind_cells(const char* name, const std::string& label, const CellBox* box, const All& all,
                std::index_sequence<Position...>) {
  constexpr std::size_t count =
      std::max({std::size_t{0},
                axes_of_operand<std::remove_cvref_t<std::tuple_element_t<Position, All>>>...});
  constexpr bool named = count > 0 && (CellArgument<std::tuple_element_t<Position, All>> && ...);
  static_assert(
      named,
      "aether::for_each_cell: give a label, perhaps a box, operands such as stencil<1>(u) "
      "or writes(next) of Grids, the function, and perhaps a stream");
  static_assert(Given == 0 || Given == count,
                "aether::for_each_cell: give the box one range for each axis");
  if constexpr (named) {
    detail::run_on_cells<count>(
        name, label, box, std::get<sizeof...(Position)>(all), stream_among(all),
        CellBinding<std::remove_cvref_t<std::tuple_element_t<Position, All>>, count>(
            std::get<Position>(all))...);
  }
}

}  // namespace AETHER_DETAIL_BUILD

template <class T>
inline constexpr bool is_box = false;
template <class Extents>
inline constexpr bool is_box<IndexBox<Extents>> = true;

template <class Extents>
CellBox to_cell_box(const IndexBox<Extents>& box) {
  static_assert(Extents::rank() <= most_cell_axes, "aether::for_each_cell: a box has 1 to 3 axes");
  CellBox cells{{}, {1, 1, 1}};
  for (std::size_t axis = 0; axis != Extents::rank(); ++axis) {
    const std::size_t own = most_cell_axes - Extents::rank() + axis;
    cells.begin[own] = box.begin[axis];
    cells.end[own] = box.begin[axis] + box.shape.extent(axis);
  }
  return cells;
}

}  // namespace detail

inline namespace AETHER_DETAIL_BUILD {

/// `for_each_sample` for [the cells of Grids](grids.md#apply-a-stencil). It also takes the operands
/// `stencil` and `cell_index`, and fills the ghosts that a stencil reads while it computes the
/// interior. `indices(range...)` before the operands limits it to that box of the Domain.
/// `reduces` covers all ranks, and waits for the stream. With a stencil or `reduces` it is
/// collective.
/// @needs The Grids have one Domain, and a box lies within it. A stencil's Grid is not also
/// written. There is no `with_team`. All ranks give the same label.
/// @throws std::runtime_error as `for_each_sample` does, and if a neighbour has failed.
/// @use{for_each_cell}
template <class First, class... Rest>
void for_each_cell(const std::string& label, First&& first, Rest&&... rest) {
  if constexpr (detail::is_box<std::remove_cvref_t<First>>) {
    const detail::CellBox box = detail::to_cell_box(first);
    detail::bind_cells<decltype(first.shape)::rank()>(
        "for_each_cell", label, &box, std::tie(rest...),
        detail::Axes<detail::function_position<Rest...>>{});
  } else {
    detail::bind_cells<0>("for_each_cell", label, nullptr, std::tie(first, rest...),
                          detail::Axes<detail::function_position<First, Rest...>>{});
  }
}

}  // namespace AETHER_DETAIL_BUILD
}  // namespace aether
