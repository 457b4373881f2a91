#include "picture.h"

namespace euler3d {

void add_picture(examples::hdf5::Series& series, double time, const Case& setup,
                 const Field& state) {
  const Basis basis(setup.degree);
  const int n = basis.nodes;
  aether::Array<double, dyn> weights(n, n);
  const auto weight = weights.hostView();
  for (int point = 0; point < n; ++point) {
    for (int node = 0; node < n; ++node)
      weight(point, node) = basis.value(node, (2 * point + 1.0) / n - 1);
  }

  const index_t edge = setup.side * n;
  aether::Grid<double, 3, 5> picture("picture", aether::Domain<3>({edge, edge, edge}));
  const auto shown = picture.hostView(aether::write);
  const auto u = state.hostView(aether::read);
  const auto at_point = [&](index_t z, index_t y, index_t x) {
    const index_t element = x / n + setup.side * (y / n + setup.side * (z / n));
    State<double> sum{};
    for (int k = 0; k < n * n * n; ++k) {
      const double share =
          weight(x % n, k % n) * weight(y % n, k / n % n) * weight(z % n, k / (n * n));
      for (int v = 0; v < 5; ++v) sum[v] += share * u(v, k % n, k / n % n, k / (n * n), element);
    }
    const Gas<double> gas(sum);
    const std::array values{gas.rho, gas.v1, gas.v2, gas.v3, gas.p};
    for (int v = 0; v < 5; ++v) shown(v, z, y, x) = values[v];
  };
  aether::parallel_for("picture", aether::indices(edge, edge, edge), at_point,
                       Kokkos::DefaultHostExecutionSpace());

  using examples::hdf5::field;
  const double spacing = (setup.upper - setup.lower) / static_cast<double>(edge);
  series.addGrid(time, {.spacing = spacing, .origin = setup.lower + spacing / 2},
                 field("density", aether::component<0>(picture)),
                 field("velocity", aether::components<1, 4>(picture)),
                 field("pressure", aether::component<4>(picture)));
}

}  // namespace euler3d
