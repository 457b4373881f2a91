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

  template <class Elements>
  auto withoutGhosts(Elements&& field) const {
    constexpr auto whole = aether::full_extent;
    return aether::slice(field, whole, whole, whole, whole, aether::range(0, elements));
  }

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

/// Where the nodes of a basis lie from an element's centre.
struct Nodes {
  Nodes(const Mesh& mesh, const Basis& points)
      : count(points.nodes), offset(mesh.jacobian * points.node) {}

  AETHER_INLINE aether::Item<double, 3> operator()(int i, int j, int k) const {
    return {offset[i], offset[j], offset[k]};
  }

  int count;
  decltype(Basis::node) offset;
};

}  // namespace euler3d
