#pragma once

// Trees whose samples are the cells of a grid. Along one row, such a tree is an ordinary one.

#include <aether/expr/tree.h>

namespace aether::detail {

struct GridLayout;

/// Where a grid's own cells lie among the samples of its Array. The last step is 1.
template <std::size_t Axes>
struct CellSteps {
  index_t first;
  index_t steps[Axes];

  /// The sample of the cell `(outer..., 0)`.
  AETHER_INLINE index_t row([[maybe_unused]] const index_t* outer) const {
    index_t sample = first;
    AETHER_UNROLL
    for (std::size_t axis = 0; axis + 1 != Axes; ++axis) sample += outer[axis] * steps[axis];
    return sample;
  }
};

/// The own cells in a view of the grid's samples.
Footprint cells_of(const GridLayout& layout, const Footprint& samples);

inline namespace AETHER_DETAIL_BUILD {

/// `view` has all samples of the grid's Array. `sample` and `lazy` count its own cells in order.
template <class ViewType, std::size_t Axes>
struct CellLeaf : Leaf<ViewType> {
  template <std::size_t Rank>
  static constexpr bool flat = false;

  CellSteps<Axes> cells;
  index_t lengths[Axes];
  /// For the host. The Array keeps it alive.
  const GridLayout* layout;

  /// Ranks have different numbers, so a launch compares the Domains in their place.
  AETHER_INLINE static index_t samples() { return 1; }

  AETHER_INLINE auto sample(index_t number) const { return Leaf<ViewType>::sample(at(number)); }
  AETHER_INLINE auto lazy(index_t number) const { return Leaf<ViewType>::lazy(at(number)); }

  void collect(Footprint* out) const {
    new (out) Footprint(cells_of(*layout, footprint_of(this->view)));
  }

 private:
  AETHER_INLINE index_t at(index_t number) const {
    index_t sample = cells.first;
    for (std::size_t axis = Axes - 1; axis != 0; number /= lengths[axis--])
      sample += number % lengths[axis] * cells.steps[axis];
    return sample + number * cells.steps[0];
  }
};

/// A leaf whose sample 0 is `shift` of its view.
template <class ViewType>
struct RowLeaf : Leaf<ViewType> {
  index_t shift;

  template <class Index>
  AETHER_INLINE auto sample(const Index& index) const {
    return Leaf<ViewType>::sample(index + shift);
  }
};

}  // namespace AETHER_DETAIL_BUILD

template <class ViewType, std::size_t Axes>
inline constexpr std::size_t cell_axes<CellLeaf<ViewType, Axes>> = Axes;

/// The tree whose samples are the cells `(outer..., x)`.
template <class T>
AETHER_INLINE const Constant<T>& along_row(const Constant<T>& constant, const index_t*) {
  return constant;
}
template <class ViewType, std::size_t Axes>
AETHER_INLINE RowLeaf<ViewType> along_row(const CellLeaf<ViewType, Axes>& leaf,
                                          const index_t* outer) {
  return {{leaf.view}, leaf.cells.row(outer)};
}
template <class Operation, std::size_t... Position, class... Child>
AETHER_INLINE auto along_row(
    const Node<Operation, std::index_sequence<Position...>, Child...>& node, const index_t* outer) {
  return Node<Operation, std::index_sequence<Position...>,
              std::remove_cvref_t<decltype(along_row(std::declval<Child>(), outer))>...>{
      {along_row(static_cast<const Branch<Position, Child>&>(node).tree, outer)}...,
      node.operation};
}

/// Writes the layout of each leaf to `out`, in order.
template <class T>
void list_layouts(const Constant<T>&, const GridLayout**) {}
template <class ViewType, std::size_t Axes>
void list_layouts(const CellLeaf<ViewType, Axes>& leaf, const GridLayout** out) {
  *out = leaf.layout;
}
template <class Operation, std::size_t... Position, class... Child>
void list_layouts(const Node<Operation, std::index_sequence<Position...>, Child...>& node,
                  const GridLayout** out) {
  (list_layouts(static_cast<const Branch<Position, Child>&>(node).tree,
                std::exchange(out, out + Child::leaves)),
   ...);
}

/// Specialised in grid/, with what a Grid's expressions need: `formula(grid)` for a Grid, and
/// `total<Call, Kernel, DeviceKernel>(formula, stream)` for a tree.
template <class T>
struct OverCells;

template <class T>
inline constexpr bool is_grid = false;

}  // namespace aether::detail
