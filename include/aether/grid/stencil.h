#pragma once

// The operands that only cells have, and what the function receives for them.

#include <aether/grid/grid.h>

namespace aether {
namespace detail {

/// `Offsets` is empty, or has a Cell for each component.
template <class Source, int Radius, std::size_t Offsets>
struct StencilOperand {
  Source grid;
  std::array<Cell, Offsets> offsets;
};

struct CellIndexOperand {};

template <class Source, int Radius>
constexpr void require_stencil() {
  static_assert(AnyGrid<Source>, "aether::stencil: give a Grid; eval an expression first");
  static_assert(Radius >= 0, "aether::stencil: the radius is negative");
}

}  // namespace detail

inline namespace AETHER_DETAIL_BUILD {

/// What the function of `for_each_cell` receives for `stencil<Radius>(u)`.
/// @use{stencil}
template <class ViewType, std::size_t Axes, int Radius, class Index>
class Neighbours {
 public:
  /// For `for_each_cell`, whose function receives one.
  AETHER_INLINE Neighbours(const ViewType& view, const detail::CellSteps<Axes>& cells,
                           const Index& centre)
      : view_(view), cells_(cells), centre_(centre) {}

  /// The cell at these offsets, one for each axis, as `reads` would give it.
  /// @return A read-only sample.
  /// @needs No offset exceeds the radius (unchecked, except in a checked build).
  template <detail::Integer... Offset>
  AETHER_INLINE auto at(Offset... offset) const {
    static_assert(sizeof...(Offset) == Axes, "aether::stencil: give at one offset for each axis");
    const index_t offsets[] = {static_cast<index_t>(offset)...};
    if constexpr (detail::check_bounds) {
      for (const index_t one : offsets) {
        if (one >= -Radius && one <= Radius) continue;
        AETHER_DETAIL_REFUSE_ANYWHERE(
            detail::refuse("stencil", {"the offset ", one, " is beyond the radius ", Radius}),
            "aether::stencil: an offset is beyond the radius")
      }
    }
    const index_t shift = cells_.row(offsets) - cells_.first + offsets[Axes - 1];
    return detail::read_sample(view_, centre_ + shift);
  }

 private:
  ViewType view_;
  detail::CellSteps<Axes> cells_;
  Index centre_;
};

}  // namespace AETHER_DETAIL_BUILD

/// An operand of `for_each_cell` whose function reads the cells of a Grid up to `Radius` steps away
/// on each axis, through `Neighbours`. The call fills those ghosts first.
/// @return An operand for `for_each_cell`.
/// @needs The Grid has `Radius` layers of ghosts, and a rule for each wall that is reached.
/// @use{stencil}
template <int Radius, class Source>
auto stencil(Source&& grid) {
  detail::require_stencil<Source, Radius>();
  return detail::StencilOperand<Source, Radius, 0>{std::forward<Source>(grid), {}};
}

/// As `stencil`, for a Grid of vectors whose component `q` is read only at the offsets in row `q`.
/// The function receives those values as an Item, and
/// [only the components that cross a face](grids.md#stream-a-lattice) travel.
/// @return An operand for `for_each_cell`.
/// @needs Also, no offset exceeds `Radius`.
/// @use{stencil_offsets}
template <int Radius, class Source, detail::Integer Offset, std::size_t Count, std::size_t Axes>
auto stencil(Source&& grid, const Item<Offset, Count, Axes>& offsets) {
  detail::require_stencil<Source, Radius>();
  static_assert(std::is_same_v<std::remove_cvref_t<Source>,
                               Grid<typename std::remove_cvref_t<Source>::value_type, Axes, Count>>,
                "aether::stencil: give a Grid of vectors, and a row of offsets for each component");
  detail::StencilOperand<Source, Radius, Count> operand{std::forward<Source>(grid), {}};
  for (std::size_t q = 0; q != Count; ++q) {
    for (std::size_t axis = 0; axis != Axes; ++axis)
      operand.offsets[q][detail::most_cell_axes - Axes + axis] = offsets(q, axis);
  }
  return operand;
}

/// An operand of `for_each_cell` whose function receives the cell's global `(z, y, x)`, as an Item
/// of Packs of `index_t`.
/// @use{for_each_cell}
inline constexpr detail::CellIndexOperand cell_index{};

}  // namespace aether
