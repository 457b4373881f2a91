// Each form of the volume term beside plain Kokkos in that form, with static and run-time extents.

#include <volume/problem.h>

#include "counted.h"

namespace counts {

using aether::dyn;
using volume::variables;

inline constexpr int nodes = 4;
inline constexpr int elements = 1024;
using Matrix = aether::Item<float, nodes, nodes>;

/// All variables of one node. `u(v, i, j, k, e)` is either library's.
template <class In, class Out>
AETHER_INLINE void volume_at(const Matrix& d, const In& u, const Out& du, int i, int j, int k,
                             int e) {
  for (int v = 0; v < variables; ++v) {
    float sum = 0;
    for (int m = 0; m < nodes; ++m) {
      sum += d(i, m) * u(v, m, j, k, e) + d(j, m) * u(v, i, m, k, e) + d(k, m) * u(v, i, j, m, e);
    }
    du(v, i, j, k, e) = sum;
  }
}

/// Kokkos has static extents only after the dynamic ones, so layout_left is its LayoutRight.
struct ReversedView {
  Kokkos::View<float* [nodes][nodes][nodes][variables], Kokkos::LayoutRight> view;

  AETHER_INLINE float& operator()(int v, int i, int j, int k, int e) const {
    return view(e, k, j, i, v);
  }
};

inline void count_flat_forms(const Matrix& d) {
  using Left = aether::BasicArray<float, aether::extents<variables, nodes, nodes, nodes, dyn>,
                                  aether::layout_left>;
  Left state(elements), rate(elements);
  const auto u = state.deviceView(aether::read);
  const auto du = rate.deviceView(aether::write);
  const auto ours = KOKKOS_LAMBDA(int e, int k, int j, int i) { volume_at(d, u, du, i, j, k, e); };
  count("volume, flat, static", [&] {
    aether::parallel_for("flat", aether::extents<dyn, nodes, nodes, nodes>(elements), ours);
  });
  const ReversedView a{decltype(a.view)("u", elements)}, b{decltype(a.view)("du", elements)};
  const auto theirs = KOKKOS_LAMBDA(int flat) {
    volume_at(d, a, b, flat % nodes, flat / nodes % nodes, flat / (nodes * nodes) % nodes,
              flat / (nodes * nodes * nodes));
  };
  count("  by hand", [&] { Kokkos::parallel_for(nodes * nodes * nodes * elements, theirs); });

  using RunTime = aether::View<float, aether::extents<dyn, dyn, dyn, dyn, dyn>, aether::layout_left,
                               aether::DeviceSpace>;
  const volume::RunTimeNode<RunTime> node{{}, state.deviceView(), du};
  const auto each_variable = KOKKOS_LAMBDA(int e, int k, int j, int i) {
    for (int v = 0; v < node.u.extent(0); ++v) node(v, i, j, k, e);
  };
  count("volume, flat, run-time", [&] {
    aether::parallel_for("flat", aether::extents<dyn, dyn, dyn, dyn>(elements, nodes, nodes, nodes),
                         each_variable);
  });
  count("  by hand", [&] { volume::with_flat_range(d, state, rate); });
}

void count_volume_terms() {
  const Matrix d;
  count_flat_forms(d);
  aether::Array<float, variables, nodes, nodes, nodes> u(elements), du(elements);
  count("volume, teams, static", [&] { volume::with_teams(d, u, du); });
  count("  by hand", [&] { volume::with_kokkos_teams<true>(d, u, du); });
  count("  by hand, run-time", [&] { volume::with_kokkos_teams<false>(d, u, du); });

  aether::BlockedArray<float, variables, nodes, nodes, nodes> blocked(elements),
      blocked_rate(elements);
  count("volume, teams on blocks, static", [&] { volume::with_teams(d, blocked, blocked_rate); });
  count("volume, plain loops on blocks, static",
        [&] { volume::with_plain_loops(d, blocked, blocked_rate); });
}

}  // namespace counts
