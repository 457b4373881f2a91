#pragma once

// The same formula in plain Kokkos, with run-time extents.

#include "kernels.h"

namespace volume {

/// One value of du. `Values` is a view of Kokkos's or of Aether's.
template <class Values>
struct RunTimeNode {
  Kokkos::Array<float, 64> d;
  Values u;
  Values du;

  KOKKOS_FUNCTION void operator()(int v, int i, int j, int k, int e) const {
    const auto n = static_cast<int>(u.extent(1));
    float sum = 0;
    for (int m = 0; m < n; ++m) {
      sum += d[i + n * m] * u(v, m, j, k, e) + d[j + n * m] * u(v, i, m, k, e) +
             d[k + n * m] * u(v, i, j, m, e);
    }
    du(v, i, j, k, e) = sum;
  }
};

using KokkosNode = RunTimeNode<Kokkos::View<float*****, Kokkos::LayoutLeft>>;

/// For Arrays of `layout_left`.
template <std::size_t N, class Field>
KokkosNode node_of(const aether::Item<float, N, N>& d, Field& u, Field& du) {
  KokkosNode node{{}, u.kokkosView(), du.kokkosView()};
  std::copy_n(d.data(), d.size(), node.d.data());
  return node;
}

inline void over_flat_range(const KokkosNode& node) {
  const int count = node.u.extent_int(0);
  const int n = node.u.extent_int(1);
  Kokkos::parallel_for(
      "volume::flat", n * n * n * node.u.extent(4), KOKKOS_LAMBDA(int flat) {
        for (int v = 0; v < count; ++v) {
          node(v, flat % n, flat / n % n, flat / (n * n) % n, flat / (n * n * n));
        }
      });
}

template <std::size_t N, class Field>
void with_flat_range(const aether::Item<float, N, N>& d, Field& u, Field& du) {
  over_flat_range(node_of(d, u, du));
}

template <std::size_t N, class Field>
void with_md_range(const aether::Item<float, N, N>& d, Field& u, Field& du) {
  using Policy =
      Kokkos::MDRangePolicy<Kokkos::Rank<5, Kokkos::Iterate::Left, Kokkos::Iterate::Left>>;
  constexpr int n = N;
  Kokkos::parallel_for("volume::md_range",
                       Policy({0, 0, 0, 0, 0}, {variables, n, n, n, static_cast<int>(u.samples())}),
                       node_of(d, u, du));
}

}  // namespace volume
