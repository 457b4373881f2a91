#include "diagnostics.h"

namespace euler3d {

Field initial_state(const Mesh& mesh) {
  Field result = mesh.makeField("u");
  const Flow flow = mesh.setup.flow;
  const Nodes nodes(mesh, mesh.basis);
  aether::for_each_sample(
      "euler3d::initial_state", aether::reads(mesh.centre),
      aether::writes(mesh.withoutGhosts(result)), AETHER_LAMBDA(auto centre, auto u) {
        for (int k = 0; k < nodes.count; ++k) {
          for (int j = 0; j < nodes.count; ++j) {
            for (int i = 0; i < nodes.count; ++i)
              aether::slice(u, aether::full_extent, i, j, k) =
                  reference_state(flow, centre + nodes(i, j, k), 0);
          }
        }
      });
  return result;
}

double wave_speeds(const Mesh& mesh, const Field& state, aether::Array<double>& speeds) {
  const int n = mesh.basis.nodes;
  const double infinity = std::numeric_limits<double>::infinity();
  double largest = 0;
  aether::for_each_sample(
      "euler3d::wave_speeds", aether::reads(mesh.withoutGhosts(state)), aether::writes(speeds),
      aether::reduces(Kokkos::Max<double>(largest)), AETHER_LAMBDA(auto u, auto speed, auto& most) {
        Point fastest;
        for (int k = 0; k < n; ++k) {
          for (int j = 0; j < n; ++j) {
            for (int i = 0; i < n; ++i) {
              Gas<Pack> gas(
                  {u(0, i, j, k), u(1, i, j, k), u(2, i, j, k), u(3, i, j, k), u(4, i, j, k)});
              auto physical = gas.rho > 0 && gas.p > 0 && isfinite(gas.rho + gas.p);
              Point here = abs(Point{gas.v1, gas.v2, gas.v3}) + gas.soundSpeed();
              fastest = aether::max(fastest, where(physical, here, infinity));
            }
          }
        }
        speed = sum(fastest);
        most = aether::max(most, sum(fastest));
      });
  return aether::max(largest, 0);
}

Errors measure_errors(const Mesh& mesh, const Field& state, double time) {
  if (mesh.elements == 0) return {};
  const Basis fine(2 * mesh.setup.degree);
  const int n = mesh.basis.nodes;
  aether::Item<double, 2 * max_degree + 1, max_degree + 1> lagrange;
  for (int a = 0; a < fine.nodes; ++a) {
    for (int i = 0; i < n; ++i) lagrange(a, i) = mesh.basis.value(i, fine.node[a]);
  }
  const Nodes nodes(mesh, fine);
  const Flow flow = mesh.setup.flow;
  aether::Array<double, 5> squares("squares", mesh.elements);
  aether::Array<double, 5> extremes("extremes", mesh.elements);
  aether::for_each_sample(
      "euler3d::errors", aether::reads(mesh.centre), aether::reads(mesh.withoutGhosts(state)),
      aether::updates(squares), aether::updates(extremes),
      AETHER_LAMBDA(auto centre, auto u, auto squared, auto largest) {
        for (int bc = 0; bc < fine.nodes * fine.nodes; ++bc) {
          const int b = bc % fine.nodes;
          const int c = bc / fine.nodes;
          State<Pack> line[max_degree + 1];  // Interpolated in y and z.
          for (int jk = 0; jk < n * n; ++jk) {
            const double share = lagrange(b, jk % n) * lagrange(c, jk / n);
            for (int i = 0; i < n; ++i) {
              for (int v = 0; v < 5; ++v) line[i][v] += share * u(v, i, jk % n, jk / n);
            }
          }
          for (int a = 0; a < fine.nodes; ++a) {
            State<Pack> error = reference_state(flow, centre + nodes(a, b, c), time);
            for (int i = 0; i < n; ++i) error -= lagrange(a, i) * line[i];
            squared += fine.weight[a] * fine.weight[b] * fine.weight[c] * error * error;
            largest = aether::max(largest, abs(error));
          }
        }
      });
  return {std::pow(mesh.jacobian, 3) * sum_samples(squares), max_samples(extremes)};
}

}  // namespace euler3d
