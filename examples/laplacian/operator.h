#pragma once

// The Laplacian without a matrix, by sum factorisation. One kernel serves a CPU and a GPU.

#include "mesh.h"

namespace bp3 {

inline constexpr auto whole = aether::full_extent;

/// Between an element's nodes and its points, in place in one tile.
template <int P, int Q>
struct Interpolation {
  aether::Item<double, Q, P> forth;
  aether::Item<double, P, Q> back = transpose(forth);

  /// `tile` gets `value(i, j, k)` of the nodes, at the points.
  template <class Team, class Tile, class Value>
  AETHER_INLINE void toPoints(const Team& team, const Tile& tile, const Value& value) const {
    team.forEach(aether::extents<P, P, P>{},
                 [&](int i, int j, int k) { tile(i, j, k) = value(i, j, k); });
    aether::contract<0>(team, forth, corner<P, P, P>(tile), corner<Q, P, P>(tile));
    aether::contract<1>(team, forth, corner<Q, P, P>(tile), corner<Q, Q, P>(tile));
    aether::contract<2>(team, forth, corner<Q, Q, P>(tile), tile);
  }

  /// The transpose, which adds to the nodes `number(i, j, k)`.
  template <class Team, class Tile, class Sums, class Numbers>
  AETHER_INLINE void addToNodes(const Team& team, const Tile& tile, const Sums& sums,
                                const Numbers& number) const {
    aether::contract<2>(team, back, tile, corner<Q, Q, P>(tile));
    aether::contract<1>(team, back, corner<Q, Q, P>(tile), corner<Q, P, P>(tile));
    aether::contract<0>(team, back, corner<Q, P, P>(tile), corner<P, P, P>(tile));
    team.forEach(aether::extents<P, P, P>{},
                 [&](int i, int j, int k) { sums(number(i, j, k)) += tile(i, j, k); });
  }

  template <std::size_t... Extent, class Tile>
  AETHER_INLINE static auto corner(const Tile& tile) {
    return aether::slice(tile, aether::static_range<0, Extent>...);
  }
};

template <int Degree>
class Laplacian {
 public:
  static constexpr int p = Mesh<Degree>::p;
  static constexpr int q = Mesh<Degree>::q;
  using Tile = aether::Item<double, q, q, q>;

  /// `apply` writes `result`, which has a value for each node.
  Laplacian(const Mesh<Degree>& mesh, const Elements<double, 6, q, q, q>& factors, Vector& result)
      : mesh_(mesh), factors_(factors), result_(result), sums_(result) {}

  void apply(const Vector& values) {
    result_ = 0.0;
    const Interpolation<p, q> interpolation{mesh_.basis.interpolation};
    const auto slope = mesh_.basis.slope;
    const auto back = transpose(slope);
    aether::for_each_sample(
        "laplacian", aether::reads_any(values), aether::reads(mesh_.nodes), aether::reads(factors_),
        aether::adds_to(sums_), aether::with_team<Tile, Tile, Tile>(aether::team_workers<q * q>),
        AETHER_LAMBDA(auto u, auto nodes, auto factors, auto sums, auto team) {
          auto value = aether::scratch<0>(team);
          auto x = aether::scratch<1>(team);
          auto y = aether::scratch<2>(team);
          interpolation.toPoints(team, value,
                                 [&](int i, int j, int k) { return u(nodes(i, j, k)); });
          aether::contract<0>(team, slope, value, x);
          aether::contract<1>(team, slope, value, y);
          // The slopes along z stay in registers.
          team.forEach(aether::extents<q, q>{}, [&](int i, int j) {
            auto line = aether::slice(value, i, j, whole);
            aether::Item<Real, q> z = matmul(slope, line.load());
            AETHER_UNROLL
            for (int k = 0; k < q; ++k) {
              const auto g = [&](int entry) { return factors(entry, k, i, j); };
              Real dx = x(i, j, k);
              Real dy = y(i, j, k);
              x(i, j, k) = g(0) * dx + g(1) * dy + g(2) * z[k];
              y(i, j, k) = g(1) * dx + g(3) * dy + g(4) * z[k];
              z[k] = g(2) * dx + g(4) * dy + g(5) * z[k];
            }
            line = matmul(back, z);
          });
          team.forEach(aether::extents<q, q>{}, [&](int j, int k) {
            aether::slice(value, whole, j, k) += matmul(back, aether::slice(x, whole, j, k).load());
          });
          team.forEach(aether::extents<q, q>{}, [&](int i, int k) {
            aether::slice(value, i, whole, k) += matmul(back, aether::slice(y, i, whole, k).load());
          });
          interpolation.addToNodes(team, value, sums, nodes);
        });
  }

 private:
  const Mesh<Degree>& mesh_;
  const Elements<double, 6, q, q, q>& factors_;
  Vector& result_;
  aether::Accumulator<Vector> sums_;
};

}  // namespace bp3
