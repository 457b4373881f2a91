#include "diagnostics.h"

namespace euler3d {

Field initial_state(const Mesh& mesh) {
  Field result = mesh.makeField("u");
  const auto u = result.deviceView(aether::read_write);
  const Geometry position(mesh, mesh.basis);
  const Flow flow = mesh.setup.flow;
  const int n = mesh.basis.nodes;
  aether::parallel_for(
      "euler3d::initial_state",
      aether::lanes<double>(aether::extents<dyn, dyn, dyn, dyn>(n, n, n, mesh.elements)),
      KOKKOS_LAMBDA(int k, int j, int i, Lanes e) {
        State<Pack> state = reference_state(flow, position(i, j, k, e), 0);
        for (int v = 0; v < 5; ++v) u(v, i, j, k, e) = state[v];
      });
  return result;
}

double wave_speeds(const Mesh& mesh, const Field& state, aether::Array<double>& speeds) {
  const index_t nodes = state.extent(1) * state.extent(2) * state.extent(3);
  const auto u =
      aether::reshape<5, dyn, dyn>(state.deviceView(aether::read), nodes, state.samples());
  const auto speed = speeds.deviceView(aether::write);
  const double infinity = std::numeric_limits<double>::infinity();
  aether::parallel_for(
      "euler3d::wave_speeds", aether::lanes<double>(mesh.elements), KOKKOS_LAMBDA(Lanes e) {
        Point fastest;
        for (int node = 0; node < nodes; ++node) {
          Gas<Pack> gas(
              {u(0, node, e), u(1, node, e), u(2, node, e), u(3, node, e), u(4, node, e)});
          auto physical = gas.rho > 0 && gas.p > 0 && isfinite(gas.rho + gas.p);
          Point here = abs(Point{gas.v1, gas.v2, gas.v3}) + gas.soundSpeed();
          fastest = aether::max(fastest, where(physical, here, infinity));
        }
        speed(e) = sum(fastest);
      });
  return speeds.empty() ? 0 : aether::max(speeds);
}

Errors measure_errors(const Mesh& mesh, const Field& state, double time) {
  if (mesh.elements == 0) return {};
  const Basis fine(2 * mesh.setup.degree);
  const int n = mesh.basis.nodes;
  aether::Item<double, 2 * max_degree + 1, max_degree + 1> lagrange;
  for (int a = 0; a < fine.nodes; ++a) {
    for (int i = 0; i < n; ++i) lagrange(a, i) = mesh.basis.value(i, fine.node[a]);
  }
  const Geometry position(mesh, fine);
  const Flow flow = mesh.setup.flow;
  aether::Array<double, 5> squares("squares", mesh.elements);
  aether::Array<double, 5> extremes("extremes", mesh.elements);
  const auto u = state.deviceView(aether::read);
  const auto squared = squares.deviceView(aether::read_write);
  const auto largest = extremes.deviceView(aether::read_write);
  aether::parallel_for(
      "euler3d::errors", aether::lanes<double>(mesh.elements), KOKKOS_LAMBDA(Lanes e) {
        for (int bc = 0; bc < fine.nodes * fine.nodes; ++bc) {
          const int b = bc % fine.nodes;
          const int c = bc / fine.nodes;
          State<Pack> line[max_degree + 1];  // Interpolated in y and z.
          for (int jk = 0; jk < n * n; ++jk) {
            const double share = lagrange(b, jk % n) * lagrange(c, jk / n);
            for (int i = 0; i < n; ++i) {
              for (int v = 0; v < 5; ++v) line[i][v] += share * u(v, i, jk % n, jk / n, e);
            }
          }
          for (int a = 0; a < fine.nodes; ++a) {
            State<Pack> error = reference_state(flow, position(a, b, c, e), time);
            for (int i = 0; i < n; ++i) error -= lagrange(a, i) * line[i];
            squared[e] += fine.weight[a] * fine.weight[b] * fine.weight[c] * error * error;
            largest[e] = aether::max(largest[e], abs(error));
          }
        }
      });
  return {std::pow(mesh.jacobian, 3) * sum_samples(squares), max_samples(extremes)};
}

}  // namespace euler3d
