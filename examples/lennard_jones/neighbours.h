#pragma once

#include <aether/aether.h>

namespace lennard_jones {

using aether::index_t;
using Vector = aether::Item<double, 3>;
using Vectors = aether::Array<double, 3>;

/// Pairs interact within `cutoff`, and are listed within `reach`.
inline constexpr double cutoff = 2.5;
inline constexpr double reach = 2.8;

/// A periodic cube, cut into cells that are at least `reach` wide.
struct Box {
  double width;
  int cells;

  /// The shortest of the images of a distance along one axis.
  template <class Real>
  AETHER_INLINE Real nearest(const Real& distance) const {
    return aether::select(aether::abs(distance) > width / 2,
                          distance - aether::copysign(width, distance), distance);
  }

  KOKKOS_FUNCTION int cellAlong(double coordinate) const {
    return Kokkos::clamp(static_cast<int>(coordinate / width * cells), 0, cells - 1);
  }

  /// Calls `visit(cell, image)` for each cell that lies within reach of an image of `point`.
  template <class Visit>
  AETHER_INLINE void forEachCellNear(const Vector& point, const Visit& visit) const {
    struct {
      int cell;
      double image, gap;
    } near[3][3];
    for (int axis = 0; axis < 3; ++axis) {
      const int own = cellAlong(point[axis]);
      const double above_face = point[axis] - own * width / cells;
      // Beyond a face of the box lie the cells of its far side.
      near[axis][0] = {own > 0 ? own - 1 : cells - 1, point[axis] + (own > 0 ? 0 : width),
                       above_face};
      near[axis][1] = {own, point[axis], 0};
      near[axis][2] = {own + 1 < cells ? own + 1 : 0, point[axis] - (own + 1 < cells ? 0 : width),
                       width / cells - above_face};
    }
    for (const auto& z : near[2]) {
      for (const auto& y : near[1]) {
        for (const auto& x : near[0]) {
          if (x.gap * x.gap + y.gap * y.gap + z.gap * z.gap >= reach * reach) continue;
          visit(x.cell + cells * (y.cell + cells * z.cell), Vector{x.image, y.image, z.image});
        }
      }
    }
  }
};

/// Atom i has the neighbours `list(0, i)` to `list(counts(i) - 1, i)`. Later entries are any atoms.
struct Neighbours {
  aether::Array<int> counts;
  aether::Array<int, aether::dyn> list;
};

/// Groups atoms of the box by cell, and within a cell by `id`.
aether::Bins bin_atoms(const Box& box, const Vectors& x, const aether::Array<index_t>& id);

/// Lists the neighbours of the first `own` atoms. Their order is that of `bins`, so the forces do
/// not depend on where an atom is stored.
void find_neighbours(const Box& box, const Vectors& x, const aether::Bins& bins, index_t own,
                     Neighbours& neighbours);

}  // namespace lennard_jones
