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
  KOKKOS_FORCEINLINE_FUNCTION Real nearest(const Real& distance) const {
    return aether::select(aether::abs(distance) > width / 2,
                          distance - aether::copysign(width, distance), distance);
  }

  KOKKOS_FUNCTION int cellAlong(double coordinate) const {
    return Kokkos::clamp(static_cast<int>(coordinate / width * cells), 0, cells - 1);
  }
};

/// Atom i has the neighbours `list(0, i)` to `list(counts(i) - 1, i)`. Later entries are any atoms.
struct Neighbours {
  aether::Array<int> counts;
  aether::Array<int, aether::dyn> list;
};

/// Brings the atoms back into the box, and groups them by cell.
aether::Bins bin_atoms(const Box& box, Vectors& x);

/// The atoms must be sorted by cell, with cell c starting at `offsets(c)`.
void find_neighbours(const Box& box, const Vectors& x, const aether::Array<index_t>& offsets,
                     Neighbours& neighbours);

}  // namespace lennard_jones
