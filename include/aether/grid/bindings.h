#pragma once

// The operands of for_each_cell as the launcher takes them, and the parameters that its kernel
// holds.

#include <aether/grid/stencil.h>
#include <aether/kernel/bindings.h>

namespace aether::detail {

/// A parameter for samples, at the cells of a Site.
template <class Samples, std::size_t Axes>
struct OwnCells {
  Samples samples;
  CellSteps<Axes> cells;

  template <class Site, class... Accumulator>
  AETHER_INLINE auto at(const Site& site, Accumulator&...) const {
    return samples.template sample<true>(site, site.index + cells.row(site.outer));
  }
};

template <class Tree>
struct CellValues {
  Tree tree;

  template <class Site, class... Accumulator>
  AETHER_INLINE auto at(const Site& site, Accumulator&...) const {
    return along_row(tree, site.outer).sample(site.index);
  }
};

inline namespace AETHER_DETAIL_BUILD {

template <class ViewType, std::size_t Axes, int Radius>
struct NearCells {
  ViewType view;
  CellSteps<Axes> cells;

  template <class Site, class... Accumulator>
  AETHER_INLINE auto at(const Site& site, Accumulator&...) const {
    return Neighbours<ViewType, Axes, Radius, decltype(site.index)>(
        view, cells, site.index + cells.row(site.outer));
  }
};

}  // namespace AETHER_DETAIL_BUILD

/// Each component from its own neighbour.
template <class ViewType, std::size_t Axes, std::size_t Count>
struct PulledCells {
  ViewType view;
  CellSteps<Axes> cells;
  index_t shifts[Count];

  template <class Site, class... Accumulator>
  AETHER_INLINE auto at(const Site& site, Accumulator&...) const {
    auto centre = site.index + cells.row(site.outer);
    Item<typename ValueAt<typename ViewType::value_type, decltype(centre)>::type, Count> values(
        Unset{});
    AETHER_UNROLL
    for (std::size_t q = 0; q != Count; ++q) values(q) = read_sample(view, centre + shifts[q])(q);
    return values;
  }
};

/// The global index of the cells or, if `Flat`, their number in the Domain's order.
template <std::size_t Axes, bool Flat>
struct CellNumbers {
  index_t origin[Axes];
  index_t lengths[Axes];

  template <class Site, class... Accumulator>
  AETHER_INLINE auto at(const Site& site, Accumulator&...) const {
    auto along = SampleNumbers::at(site) + origin[Axes - 1];
    Item<decltype(along), Axes> cell(Unset{});
    index_t row = 0;
    AETHER_UNROLL
    for (std::size_t axis = 0; axis + 1 != Axes; ++axis) {
      cell(axis) = site.outer[axis] + origin[axis];
      LiveLanes::limit(cell(axis), along);
      row = (row + site.outer[axis] + origin[axis]) * lengths[axis + 1];
    }
    cell(Axes - 1) = along;
    if constexpr (Flat) {
      return along + row;
    } else {
      return cell;
    }
  }
};

/// What a CellBinding has unless it says otherwise.
struct NoCells {
  static constexpr std::size_t axes = 0;

  static void layouts(const GridLayout**) {}
  static GhostNeeds ghosts() { return {}; }
  /// Before the launcher's own calls. `box` is this rank's part of the call's.
  static void place(const Decomposition&, const CellBox&) {}
};

/// Operands without cells work as they do for samples.
template <class Operand, std::size_t Axes>
struct CellBinding : Binding<Operand>, NoCells {
  static_assert(std::is_void_v<typename Binding<Operand>::Layout>,
                "aether::for_each_cell: reads, writes and updates take Grids; for an Array, write "
                "reads_any or adds_to");
  static_assert(std::is_void_v<typename Binding<Operand>::template TeamOf<double>>,
                "aether::for_each_cell: a cell has no team");
  static_assert(
      !requires { &Binding<Operand>::staged; },
      "aether::for_each_cell takes no appends; mark the cells in a Grid");
  using Binding<Operand>::Binding;
};

template <bool Flat, std::size_t Axes>
struct CellNumbersBinding : PlainBinding, NoCells {
  template <class Operand>
  explicit CellNumbersBinding(const Operand&) {}

  void place(const Decomposition& domain, const CellBox&) {
    std::ranges::copy(last_axes<Axes>(domain.own.begin), numbers.origin);
    std::ranges::copy(last_axes<Axes>(domain.extents), numbers.lengths);
  }
  template <class Shape, std::size_t Totals>
  auto parameter(bool, const StreamRef&) const {
    return numbers;
  }

  CellNumbers<Axes, Flat> numbers{};
};
template <std::size_t Axes>
struct CellBinding<CellIndexOperand, Axes> : CellNumbersBinding<false, Axes> {
  using CellNumbersBinding<false, Axes>::CellNumbersBinding;
};
template <std::size_t Axes>
struct CellBinding<IndexOperand, Axes> : CellNumbersBinding<true, Axes> {
  using CellNumbersBinding<true, Axes>::CellNumbersBinding;
};

/// A Grid or an expression of Grids.
template <Access How, class Source, std::size_t Axes>
struct GridBinding : PlainBinding, NoCells {
  using Plain = std::remove_cvref_t<Source>;
  using Held = decltype(detail::formula_of(std::declval<const Plain&>()));
  using Tree = decltype(std::remove_cvref_t<Held>::tree);
  static constexpr bool writes = How == Access::writes || How == Access::updates;
  static_assert(cell_axes<Tree> == Axes, "aether::for_each_cell: the Grids have different axes");
  static_assert(How != Access::reads_any,
                "aether::for_each_cell: for a Grid's neighbours, write stencil<Radius>(grid)");
  static_assert(is_grid<Plain> || !writes,
                "aether: an expression cannot be written; give reads(...)");
  static_assert(!writes || !std::is_const_v<std::remove_reference_t<Source>>,
                "aether: the output is const");

  using Element = typename Tree::value_type;
  using Layout = layout_soa;
  static constexpr std::size_t views = Tree::leaves;
  static constexpr bool in_packs = takes_lanes<Tree>;
  static constexpr bool wants_lines = How == Access::writes;

  explicit GridBinding(const Plain& of) : source(of), formula(detail::formula_of(of)) {}

  void layouts(const GridLayout** out) const { list_layouts(formula.tree, out); }
  void place(const Decomposition&, const CellBox& cells) { box = cells; }

  template <class Shape>
  KernelOperand describe(Footprint* room) const {
    formula.tree.collect(room);
    bool part = false;
    if constexpr (How == Access::writes) {
      part = box != formula.tree.layout->box();
      if (part) *room = cells_of(*formula.tree.layout, footprint_of(formula.tree.view), box);
    }
    return {
        .access = How,
        .elements = {{room, views}, formula.arrays.span()},
        .samples = 1,
        .copied = How == Access::reads && (!is_grid<Plain> || Tree::components_type::rank() == 0),
        .part = part,
        .floating = !std::is_integral_v<Element> && Number<Element>};
  }

  auto view() const {
    if constexpr (writes) {
      return ArrayAccess::deviceView(GridAccess::array(source));
    } else if constexpr (gpu_build) {
      return aether::read_only(formula.tree.view);
    } else {
      return formula.tree.view;
    }
  }

  template <class Shape, std::size_t Totals>
  auto parameter([[maybe_unused]] bool streams, const StreamRef&) const {
    if constexpr (is_grid<Plain>) {
      return OwnCells<OwnSamples<decltype(view())>, Axes>{
          {view(), How == Access::writes && streams}, formula.tree.cells};
    } else {
      return CellValues<Tree>{formula.tree};
    }
  }

  const Plain& source;
  Held formula;
  CellBox box;
};

template <Access How, class Source, std::size_t Axes>
  requires OnCells<std::remove_cvref_t<Source>>
struct CellBinding<DataOperand<How, Source>, Axes> : GridBinding<How, Source, Axes> {
  explicit CellBinding(const DataOperand<How, Source>& operand)
      : GridBinding<How, Source, Axes>(operand.source) {}
};

template <class Source, int Radius, std::size_t Offsets, std::size_t Axes>
struct CellBinding<StencilOperand<Source, Radius, Offsets>, Axes>
    : GridBinding<Access::stencil, Source, Axes> {
  explicit CellBinding(const StencilOperand<Source, Radius, Offsets>& operand)
      : GridBinding<Access::stencil, Source, Axes>(operand.grid), offsets(operand.offsets) {}

  GhostNeeds ghosts() const {
    GhostNeeds needs = ghosts_of(this->source, Radius);
    needs.offsets = offsets;
    return needs;
  }

  template <class Shape, std::size_t Totals>
  auto parameter(bool, const StreamRef&) const {
    using Read = decltype(this->view());
    const auto& leaf = this->formula.tree;
    if constexpr (Offsets == 0) {
      return NearCells<Read, Axes, Radius>{this->view(), leaf.cells};
    } else {
      PulledCells<Read, Axes, Offsets> pulled{this->view(), leaf.cells, {}};
      for (std::size_t q = 0; q != Offsets; ++q)
        pulled.shifts[q] = leaf.layout->sample(offsets[q]) - leaf.layout->first;
      return pulled;
    }
  }

  std::span<const Cell> offsets;
};

template <class Source, int Radius, std::size_t Offsets>
inline constexpr std::size_t axes_of_operand<StencilOperand<Source, Radius, Offsets>> =
    cell_axes_of<std::remove_cvref_t<Source>>;

template <class T>
concept CellArgument =
    axes_of_operand<std::remove_cvref_t<T>> > 0 ||
    std::is_same_v<std::remove_cvref_t<T>, CellIndexOperand> || KernelArgument<T>;

}  // namespace aether::detail
