#pragma once

// The same formula in plain Kokkos, with run-time extents.

#include "kernels.h"

namespace volume {

using KokkosField = Kokkos::View<float*****, Kokkos::LayoutLeft>;
using KokkosMatrix = Kokkos::View<float**, Kokkos::LayoutLeft>;
using KokkosNode = DynamicNode<KokkosMatrix, KokkosField, KokkosField>;

inline void with_flat_range(const KokkosNode& node) {
  const int count = node.u.extent_int(0);
  const int n = node.u.extent_int(1);
  Kokkos::parallel_for(
      "volume::flat", n * n * n * node.u.extent(4), KOKKOS_LAMBDA(int flat) {
        for (int v = 0; v < count; ++v) {
          node(v, flat % n, flat / n % n, flat / (n * n) % n, flat / (n * n * n));
        }
      });
}

inline void with_md_range(const KokkosNode& node) {
  using Policy =
      Kokkos::MDRangePolicy<Kokkos::Rank<5, Kokkos::Iterate::Left, Kokkos::Iterate::Left>>;
  const int n = node.u.extent_int(1);
  Kokkos::parallel_for(
      "volume::md_range",
      Policy({0, 0, 0, 0, 0}, {node.u.extent_int(0), n, n, n, node.u.extent_int(4)}), node);
}

}  // namespace volume
