#pragma once

// Assigning and reducing expressions of Grids.

#include <aether/expr/reduce.h>
#include <aether/grid/for_each_cell.h>

namespace aether {
namespace detail {

struct AssignCell {
  template <class From, class To>
  AETHER_INLINE void operator()(const From& from, const To& to) const {
    to = from;
  }
};

template <class Value>
struct FillCell {
  Value value;

  template <class To>
  AETHER_INLINE void operator()(const To& to) const {
    to = value;
  }
};

template <class Tree>
const GridLayout& layout_of_tree(const char* function, const Tree& tree) {
  const GridLayout* layouts[Tree::leaves];
  list_layouts(tree, layouts);
  common_domain(function, layouts);
  return *layouts[0];
}

/// A sweep of this rank's cells. Its operands are the index along a row, and then the others.
SweepPlan plan_cells(const Decomposition& domain, index_t weight, index_t* strides);

template <class Tree>
  requires(!is_grid<Tree>)
struct OverCells<Tree> {
  template <Name Call, class Kernel, bool DeviceKernel, std::size_t Arrays>
  static auto total(const Formula<Tree, Arrays>& source, const StreamRef& stream) {
    using Reducer = typename Kernel::reducer_type;
    const Decomposition& domain = *layout_of_tree(Call.text, source.tree).domain;
    SweepRoom<Tree::leaves> room;
    source.tree.collect(room.views);
    index_t strides[most_cell_axes * most_cell_axes];
    const SweepPlan plan = plan_cells(domain, 2 * Tree::leaves, strides);
    auto total = Kernel::template identity<typename Kernel::Total>();
    const auto own = [&] {
      Operand* const end =
          list_operands(Call.text, {room.views, source.arrays.span()}, room.operands);
      launch_and_wait(Call.text, {room.operands, end}, stream, [&] {
        total = reduce_sweep<Call, DeviceKernel>(Kernel{source.tree}, plan, room.views, stream);
      });
    };
    join_over_ranks(Call.text, "", domain, own, total,
                    [](auto& into, const auto& other) { Reducer::join(into, other); });
    return total;
  }
};

template <class T, std::size_t Axes, std::size_t... Component>
Grid<T, Axes, Component...> grid_of(extents<Component...>);

}  // namespace detail

inline namespace AETHER_DETAIL_BUILD {

/// Evaluates a Grid or an expression of Grids into each cell of `destination`, or repeats a number
/// or an Item there.
/// @needs The Grids have one Domain. The source has the destination's components, or is a scalar.
/// @use{Grid::expressions}
template <class T, std::size_t Axes, std::size_t... Component, detail::Assignable Source>
void assign(Grid<T, Axes, Component...>& destination, const Source& source,
            const StreamRef& stream = {}) {
  auto&& formula = detail::as_source<T>(source);
  using Tree = decltype(formula.tree);
  using Shape = typename Tree::components_type;
  constexpr bool fits = Shape::rank() == 0 || detail::matches<Shape, extents<Component...>>;
  static_assert(fits, "aether::assign: the destination has different static extents");
  static_assert(!(std::is_integral_v<T> && !std::is_integral_v<typename Tree::value_type>),
                "aether::assign: this would truncate floating values; use aether::cast");
  static_assert(Tree::leaves == 0 || detail::cell_axes<Tree> == Axes,
                "aether::assign: a Grid takes Grids of its own axes; for an Array, use copy");
  const auto run = [&](const auto&... arguments) {
    detail::bind_cells<0>("assign", detail::label<"assign">(), nullptr,
                          std::tie(arguments..., stream), detail::Axes<sizeof...(arguments) - 1>{});
  };
  if constexpr (!fits) {
    return;
  } else if constexpr (Tree::leaves == 0) {
    const auto filled =
        detail::map_components(detail::Cast<detail::Computed<T>>{},
                               detail::map_components(detail::Cast<T>{}, formula.tree.value));
    run(writes(destination), detail::FillCell<std::remove_const_t<decltype(filled)>>{filled});
  } else if constexpr (detail::cell_axes<Tree> == Axes) {
    run(reads(detail::apply_lazily("assign", detail::Cast<T>{}, source)), writes(destination),
        detail::AssignCell{});
  }
}

/// A new Grid with the values of a Grid or an expression of Grids. It has the ghosts of the first
/// of them, and no rules for its walls.
/// @return A new Grid.
/// @use{Grid::expressions}
template <detail::OnCells Source>
auto eval(const Source& source, const StreamRef& stream = {}) {
  auto&& formula = detail::formula_of(source);
  using Tree = decltype(formula.tree);
  constexpr std::size_t axes = detail::cell_axes<Tree>;
  const detail::GridLayout& layout = detail::layout_of_tree("eval", formula.tree);
  decltype(detail::grid_of<typename Tree::value_type, axes>(
      typename Tree::components_type{})) result("aether::eval",
                                                detail::GridAccess::domain<axes>(layout.domain),
                                                {layout.ghosts});
  aether::assign(result, source, stream);
  return result;
}

}  // namespace AETHER_DETAIL_BUILD
}  // namespace aether
