#pragma once

// What the curved elements give each Gauss point.

#include "operator.h"

namespace bp3 {

template <int Degree>
struct Geometry {
  static constexpr int p = Mesh<Degree>::p;
  static constexpr int q = Mesh<Degree>::q;

  explicit Geometry(const Mesh<Degree>& mesh)
      : point("point", mesh.nodes.samples()),
        volume("volume", point.samples()),
        factors("factors", point.samples()) {
    compute(mesh);
  }

  void compute(const Mesh<Degree>& mesh) {
    const Basis<p, q> basis = mesh.basis;
    const Interpolation<p, q> interpolation{basis.interpolation};
    using Coordinates = aether::Item<double, 3, q, q, q>;
    aether::for_each_sample(
        "geometry", aether::reads_any(mesh.position), aether::reads(mesh.nodes),
        aether::writes(point), aether::writes(volume), aether::writes(factors),
        aether::with_team<Coordinates>,
        AETHER_LAMBDA(auto position, auto nodes, auto points, auto volumes, auto entries,
                      auto team) {
          auto x = aether::scratch<0>(team);
          for (int c = 0; c < 3; ++c) {
            interpolation.toPoints(
                team, aether::slice(x, c, whole, whole, whole),
                [&](int i, int j, int k) { return position(c, nodes(i, j, k)); });
          }
          team.forEach(aether::extents<q, q, q>{}, [&](int i, int j, int k) {
            aether::Item<Real, 3, 3> jacobian;
            for (int c = 0; c < 3; ++c) {
              points(c, i, j, k) = x(c, i, j, k);
              for (int m = 0; m < q; ++m) {
                jacobian(c, 0) += basis.slope(i, m) * x(c, m, j, k);
                jacobian(c, 1) += basis.slope(j, m) * x(c, i, m, k);
                jacobian(c, 2) += basis.slope(k, m) * x(c, i, j, m);
              }
            }
            Real size = basis.weight[i] * basis.weight[j] * basis.weight[k] * det(jacobian);
            volumes(i, j, k) = size;
            aether::Item<Real, 3, 3> back = inverse(jacobian);
            aether::Item<Real, 3, 3> metric = size * matmul(back, transpose(back));
            for (int r = 0, entry = 0; r < 3; ++r) {
              for (int c = r; c < 3; ++c) entries(entry++, k, i, j) = metric(r, c);
            }
          });
        });
  }

  Elements<double, 3, q, q, q> point;
  /// The weight times the Jacobian's determinant.
  Elements<double, q, q, q> volume;
  /// The upper triangle of `volume J^-1 J^-T`, at (entry, k, i, j): the order in which it is read.
  Elements<double, 6, q, q, q> factors;
};

}  // namespace bp3
