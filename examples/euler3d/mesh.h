#pragma once

#include <vector>

#include "basis.h"
#include "cases.h"

namespace euler3d {

using aether::dyn;

/// u(variable, i, j, k, element). The degree is a run-time value until a kernel wants it static.
using Field = aether::Array<double, 5, dyn, dyn, dyn>;

/// One rank's run of the cube's elements, which are numbered along x, then y, then z. An element's
/// faces are numbered 2 * axis at the lower coordinate and 2 * axis + 1 at the upper.
struct Mesh {
  Mesh(const Case& problem, aether::Range run);

  /// Zeros for this rank's elements, then for the ghosts: copies of its neighbours on other ranks.
  Field makeField(const std::string& label) const;

  Case setup;
  Basis basis;
  double jacobian;  ///< Half an element's width.
  index_t elements;
  aether::Range interior;  ///< Elements that touch no ghost.
  aether::Array<double, 3> centre;
  aether::Array<index_t, 6> neighbour;
  /// For each face, the global numbers of the ghosts beyond it, and their place in a Field.
  std::array<std::vector<index_t>, 6> remote;
  std::array<aether::Range, 6> ghosts;
};

/// Where the nodes of a basis lie, for kernels.
struct Geometry {
  Geometry(const Mesh& mesh, const Basis& points)
      : centre(mesh.centre.deviceView(aether::read)), offset(mesh.jacobian * points.node) {}

  AETHER_INLINE Point operator()(int i, int j, int k, Lanes e) const {
    return centre[e] + aether::Item<double, 3>{offset[i], offset[j], offset[k]};
  }

  aether::View<const double, aether::extents<3, dyn>, aether::layout_soa, aether::DeviceSpace>
      centre;
  decltype(Basis::node) offset;
};

}  // namespace euler3d
