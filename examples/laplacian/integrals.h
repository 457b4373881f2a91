#pragma once

// The right-hand side and the error, for the exact solution sin(pi x) sin(pi y) sin(pi z).

#include "geometry.h"

namespace bp3 {

inline constexpr double pi = std::numbers::pi;

template <class Points>
AETHER_INLINE Real exact_at(const Points& x, int i, int j, int k) {
  Real product = 1;
  for (int axis = 0; axis < 3; ++axis) product *= aether::sin(pi * x(axis, i, j, k));
  return product;
}

/// The integral of each node's function times the source, which is 3 pi^2 times the solution.
template <int Degree, int P = Mesh<Degree>::p, int Q = Mesh<Degree>::q>
Vector load_vector(const Mesh<Degree>& mesh, const Geometry<Degree>& geometry) {
  using Tile = aether::Item<double, Q, Q, Q>;
  Vector load("load", mesh.inside.samples());
  const Interpolation<P, Q> interpolation{mesh.basis.interpolation};
  aether::for_each_sample(
      "load", aether::reads(mesh.nodes), aether::reads(geometry.point),
      aether::reads(geometry.volume), aether::adds_to(load), aether::with_team<Tile>,
      AETHER_LAMBDA(auto nodes, auto x, auto volume, auto sums, auto team) {
        auto source = aether::scratch<0>(team);
        team.forEach(source.extents(), [&](int i, int j, int k) {
          source(i, j, k) = 3 * pi * pi * exact_at(x, i, j, k) * volume(i, j, k);
        });
        interpolation.addToNodes(team, source, sums, nodes);
      });
  return load;
}

/// The distance in L2 from the exact solution.
template <int Degree, int P = Mesh<Degree>::p, int Q = Mesh<Degree>::q>
double error_of(const Mesh<Degree>& mesh, const Geometry<Degree>& geometry, const Vector& values) {
  using Tile = aether::Item<double, Q, Q, Q>;
  const Interpolation<P, Q> interpolation{mesh.basis.interpolation};
  double squares = 0;
  aether::for_each_sample(
      "error", aether::reads(mesh.nodes), aether::reads(geometry.point),
      aether::reads(geometry.volume), aether::reads_any(values), aether::with_team<Tile>,
      aether::reduces(squares),
      AETHER_LAMBDA(auto nodes, auto x, auto volume, auto u, auto team, auto& total) {
        auto value = aether::scratch<0>(team);
        interpolation.toPoints(team, value, [&](int i, int j, int k) { return u(nodes(i, j, k)); });
        total += team.sum(value.extents(), [&](int i, int j, int k) {
          Real distance = value(i, j, k) - exact_at(x, i, j, k);
          return distance * distance * volume(i, j, k);
        });
      });
  return std::sqrt(squares);
}

}  // namespace bp3
