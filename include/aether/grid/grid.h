#pragma once

#include <aether/grid/domain.h>
#include <aether/grid/walls.h>
#include <aether/interop/kokkos.h>

namespace aether {
namespace detail {

struct GhostLayers {
  index_t layers = 1;
};

struct WithGhosts {};

inline std::tuple<> unless_ghosts(WithGhosts) { return {}; }
template <class Argument>
std::tuple<const Argument&> unless_ghosts(const Argument& argument) {
  return {argument};
}

template <std::size_t... Component, std::size_t... Axis>
extents<Component..., (static_cast<void>(Axis), dyn)...> with_cell_axes(
    extents<Component...>, std::index_sequence<Axis...>);

void fill_ghosts(const GhostNeeds& grid, const StreamRef& stream);

template <class Owner>
GhostNeeds ghosts_of(const Owner& grid, index_t radius) {
  const auto& array = GridAccess::array(grid);
  return {&GridAccess::layout(grid), ArrayAccess::mirror(array).get(),
          footprint_of(ArrayAccess::deviceView(array)), &GridAccess::walls(grid), radius};
}

}  // namespace detail

/// For a Grid, how many layers of ghosts surround each rank's cells.
/// @return An option for the constructor of a Grid.
/// @use{Grid::fillGhosts}
template <detail::Integer Count>
detail::GhostLayers ghosts(Count layers) {
  return {detail::to_size("ghosts", layers)};
}

/// Among the arguments of a Grid's views: the view includes the ghosts, so the rank's first cell
/// has the index `ghosts()` on each axis.
/// @use{Grid::fillGhosts}
inline constexpr detail::WithGhosts with_ghosts{};

/// A sample of the shape `Component...` in [each cell of a Domain](grids.md), which has `Axes`
/// axes. It is move-only, and has an Array's mirror and order of work. Expressions, reductions,
/// `copy` and files take its own cells, never its ghosts.
/// @needs `T` is trivially copyable, and the components' extents are static.
/// @use{Grid}
template <class T, std::size_t Axes, std::size_t... Component>
class Grid {
  static_assert(((Component != dyn) && ...),
                "aether::Grid: the components' extents must be static");
  using Samples = Array<T, Component...>;

 public:
  /// The type of an element.
  using value_type = T;
  /// The shape of its views: the components, and then the cells.
  using extents_type =
      decltype(detail::with_cell_axes(aether::extents<Component...>{}, detail::Axes<Axes>{}));

  /// Allocates this rank's cells and their ghosts, as zeros. `uninitialized` or `pinned` may
  /// follow.
  /// @needs Every rank has at least as many cells on each axis as there are layers of ghosts.
  Grid(std::string label, const Domain<Axes>& domain, detail::GhostLayers layers = {},
       ArrayOptions options = {})
      : Grid(std::move(label),
             detail::make_layout(detail::GridAccess::shared(domain), layers.layers, sizeof(T)),
             options) {}

  /// With one layer of ghosts, and options.
  Grid(std::string label, const Domain<Axes>& domain, ArrayOptions options)
      : Grid(std::move(label), domain, {1}, options) {}

  // A compiler shows these lines with its error.
  Grid(const Grid&) = delete;             // Use u.clone().
  Grid& operator=(const Grid&) = delete;  // Use aether::assign(next, u).

  /// Takes the cells and the walls of `other`, so `std::swap` exchanges two Grids without copying.
  /// A moved-from Grid can only be assigned to, and other calls throw.
  Grid(Grid&& other) noexcept = default;
  /// As the move constructor.
  Grid& operator=(Grid&& other) = default;  // NOLINT(*-noexcept-move-*,*-exception-escape)

  /// Evaluates an expression of Grids cell by cell, or repeats a number or an Item.
  /// @needs The Grids have one Domain.
  /// @use{Grid::expressions}
  template <detail::Assignable Source>
  Grid& operator=(const Source& source) {
    assign(*this, source);
    return *this;
  }

  /// A new Grid of zeros, with the same label, Domain, ghosts and walls.
  Grid similar() const { return layout(), Grid(array_.similar(), layout_, walls_); }
  /// The same with this one's values.
  Grid clone() const { return layout(), Grid(array_.clone(), layout_, walls_); }

  /// The Grid's name in messages and in Kokkos Tools.
  const std::string& label() const { return array_.label(); }
  /// A copy of its Domain.
  Domain<Axes> domain() const { return detail::GridAccess::domain<Axes>(layout().domain); }
  /// The layers of ghosts.
  index_t ghosts() const { return layout().ghosts; }

  /// Gives the ghosts below and above an axis [their rules](grids.md#set-boundary-conditions):
  /// `fixed(value)`, `mirrored`, or an `AETHER_LAMBDA(auto cell, auto inside)` that returns a
  /// ghost's value from its global index and an `Inside`.
  /// @needs The axis is not periodic. All ranks give the same rules. For a function, ranks that
  /// share the axis have `ghosts() + 2` cells on it.
  /// @use{Grid::setWalls}
  template <class Lower, class Upper>
  void setWalls(index_t axis, const Lower& below, const Upper& above) {
    walls_[detail::wall_axis(layout(), axis,
                             detail::looks_around<Lower> || detail::looks_around<Upper>)] = {
        erased(below), erased(above)};
  }
  /// One rule for both walls of an axis.
  template <class Rule>
  void setWalls(index_t axis, const Rule& rule) {
    setWalls(axis, rule, rule);
  }

  /// Fills all ghosts on the device side, for a kernel of your own. It is collective.
  /// @needs Every wall has a rule.
  /// @use{Grid::fillGhosts}
  void fillGhosts(const StreamRef& stream = {}) {
    detail::fill_ghosts(detail::ghosts_of(*this, ghosts()), stream);
  }

  /// This rank's cells on the host, indexed `(components..., z, y, x)`. It takes the arguments of
  /// an Array's `hostView`, and `with_ghosts`.
  /// @return A View.
  template <class... Argument>
  auto hostView(const Argument&... arguments) & {
    return lent<detail::Side::host>(array_, arguments...);
  }
  /// As `hostView(read)`, for a const Grid.
  /// @return A View.
  template <class... Argument>
  auto hostView(const Argument&... arguments) const& {
    return lent<detail::Side::host>(array_, arguments...);
  }
  /// The same of a temporary Grid, as an OwningView.
  /// @return An OwningView.
  template <class... Argument>
  auto hostView(const Argument&... arguments) const&& {
    return lent<detail::Side::host>(std::move(array_), arguments...);
  }

  /// As `hostView`, for the device side.
  /// @return A View.
  /// @use{Grid::fillGhosts}
  template <class... Argument>
  auto deviceView(const Argument&... arguments) & {
    return lent<detail::Side::device>(array_, arguments...);
  }
  /// As `deviceView(read)`, for a const Grid.
  /// @return A View.
  template <class... Argument>
  auto deviceView(const Argument&... arguments) const& {
    return lent<detail::Side::device>(array_, arguments...);
  }
  /// The same of a temporary Grid, as an OwningView.
  /// @return An OwningView.
  template <class... Argument>
  auto deviceView(const Argument&... arguments) const&& {
    return lent<detail::Side::device>(std::move(array_), arguments...);
  }

  /// `deviceView` as an unmanaged `Kokkos::View` of `LayoutStride`, with the same indices. It lasts
  /// as long as the Grid's memory.
  /// @return A `Kokkos::View`.
  /// @use{Grid::fillGhosts}
  template <class... Argument>
  auto kokkosView(const Argument&... arguments) & {
    return aether::to_kokkos(deviceView(arguments...));
  }
  /// As `kokkosView(read)`, for a const Grid.
  /// @return A `Kokkos::View`.
  template <class... Argument>
  auto kokkosView(const Argument&... arguments) const& {
    return aether::to_kokkos(deviceView(arguments...));
  }
  template <class... Argument>
  void kokkosView(const Argument&...) const&& = delete;  // The View would outlive the Grid.

 private:
  friend struct detail::GridAccess;
  using Layout = std::shared_ptr<const detail::GridLayout>;

  Grid(std::string label, const Layout& layout, ArrayOptions options)
      : Grid(Samples(std::move(label), layout->samples, options | padded), layout, {}) {}
  Grid(Samples array, Layout layout, detail::WallRules walls)
      : array_(std::move(array)), layout_(std::move(layout)), walls_(std::move(walls)) {
    detail::ArrayAccess::mirror(array_)->companion = layout_;
  }

  const detail::GridLayout& layout() const {
    if (!layout_) detail::refuse("Grid", {"this one has been moved from; assign another to it"});
    return *layout_;
  }

  template <class Rule>
  static detail::WallRule erased(const Rule& rule) {
    using Kernel = detail::WallKernel<typename Samples::device_view_type, Rule, detail::Axes<Axes>>;
    return {std::bind_front(Kernel::enqueue, rule), detail::looks_around<Rule>};
  }

  template <detail::Side Of, class Owner, class... Argument>
  auto lent(Owner&& array, const Argument&... arguments) const {
    const index_t layers = (std::is_same_v<Argument, detail::WithGhosts> || ...) ? ghosts() : 0;
    const detail::CellBox box = layout().box(layers);
    const auto lend = [&](const auto&... others) {
      if constexpr (Of == detail::Side::host) {
        return std::forward<Owner>(array).hostView(others...);
      } else {
        return std::forward<Owner>(array).deviceView(others...);
      }
    };
    const auto samples = std::apply(lend, std::tuple_cat(detail::unless_ghosts(arguments)...));
    const detail::Footprint cells = cells_of(*layout_, detail::footprint_of(samples), box);
    detail::Shape<extents_type::rank()> shape{};
    std::ranges::copy(cells.shape(), shape.begin());
    return detail::remap<layout_stride>(samples, layout_->sample(box.begin), extents_type(shape),
                                        cells.strides.data());
  }

  Samples array_;
  Layout layout_;
  detail::WallRules walls_;
};

namespace detail {

template <class T, std::size_t Axes, std::size_t... Component>
inline constexpr bool is_grid<Grid<T, Axes, Component...>> = true;

template <class T>
concept AnyGrid = is_grid<std::remove_cvref_t<T>>;

template <std::size_t Axes>
CellSteps<Axes> cell_steps(const GridLayout& layout) {
  CellSteps<Axes> cells{layout.first, {}};
  std::ranges::copy(last_axes<Axes>(layout.steps), cells.steps);
  return cells;
}

template <class T, std::size_t Axes, std::size_t... Component>
struct OverCells<Grid<T, Axes, Component...>> {
  static auto formula(const Grid<T, Axes, Component...>& grid) {
    const GridLayout& layout = GridAccess::layout(grid);
    auto samples = detail::formula_of(GridAccess::array(grid));
    using Tree = CellLeaf<decltype(samples.tree.view), Axes>;
    Formula<Tree, 1> cells{{samples.tree, cell_steps<Axes>(layout), {}, &layout},
                           std::move(samples.arrays)};
    for (std::size_t axis = 0; axis != Axes; ++axis)
      cells.tree.lengths[axis] = layout.domain->own.length(most_cell_axes - Axes + axis);
    return cells;
  }
};

}  // namespace detail
}  // namespace aether
