#pragma once

// The right-hand side and the error, for the exact solution sin(pi x) sin(pi y) sin(pi z).

#include "geometry.h"

namespace bp3 {

inline constexpr double pi = std::numbers::pi;

template <class Points>
AETHER_INLINE Real exact_at(const Points& x, int i, int j, int k, Lanes e) {
  Real product = 1;
  for (int axis = 0; axis < 3; ++axis) product *= aether::sin(pi * x(axis, i, j, k, e));
  return product;
}

/// The integral of each node's function times the source, which is 3 pi^2 times the solution.
template <int Degree, int P = Mesh<Degree>::p, int Q = Mesh<Degree>::q>
Vector load_vector(const Mesh<Degree>& mesh, const Geometry<Degree>& geometry) {
  using Tile = aether::Item<double, Q, Q, Q>;
  Vector load("load", mesh.inside.samples());
  aether::Accumulator accumulator(load);
  const auto sums = accumulator.view();
  const auto nodes = mesh.nodes.deviceView(aether::read);
  const auto x = geometry.point.deviceView(aether::read);
  const auto volume = geometry.volume.deviceView(aether::read);
  const Interpolation<P, Q> interpolation{mesh.basis.interpolation};
  aether::parallel_for(
      "load", aether::teams<double, Tile>(nodes.samples()),
      KOKKOS_LAMBDA(aether::Team<double, Tile> team) {
        Lanes e = team.lanes();
        auto source = aether::scratch<0>(team);
        team.forEach(source.extents(), [&](int i, int j, int k) {
          source(i, j, k) = 3 * pi * pi * exact_at(x, i, j, k, e) * volume(i, j, k, e);
        });
        interpolation.addToNodes(team, source, sums, nodes[e]);
      });
  accumulator.finish();
  return load;
}

/// The distance in L2 from the exact solution.
template <int Degree, int P = Mesh<Degree>::p, int Q = Mesh<Degree>::q>
double error_of(const Mesh<Degree>& mesh, const Geometry<Degree>& geometry, const Vector& values) {
  using Tile = aether::Item<double, Q, Q, Q>;
  const auto u = values.deviceView(aether::read);
  const auto nodes = mesh.nodes.deviceView(aether::read);
  const auto x = geometry.point.deviceView(aether::read);
  const auto volume = geometry.volume.deviceView(aether::read);
  const Interpolation<P, Q> interpolation{mesh.basis.interpolation};
  Vector squares("squares", nodes.samples());
  const auto square = squares.deviceView(aether::write);
  aether::parallel_for(
      "error", aether::teams<double, Tile>(nodes.samples()),
      KOKKOS_LAMBDA(aether::Team<double, Tile> team) {
        Lanes e = team.lanes();
        auto value = aether::scratch<0>(team);
        interpolation.toPoints(team, value,
                               [&](int i, int j, int k) { return u(nodes(i, j, k, e)); });
        Real total = team.sum(value.extents(), [&](int i, int j, int k) {
          Real distance = value(i, j, k) - exact_at(x, i, j, k, e);
          return distance * distance * volume(i, j, k, e);
        });
        team.once([&] { square(e) = total; });
      });
  return std::sqrt(sum(squares));
}

}  // namespace bp3
