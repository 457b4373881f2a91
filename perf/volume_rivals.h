#pragma once

// What the demo's team kernel is measured against.

#include <volume/kernels.h>

namespace volume {

/// The best form for a CPU. Each call reads one variable of its elements once, into an Item.
template <std::size_t N, class In, class Out>
void with_lanes(const aether::Item<float, N, N>& d, const In& u, const Out& du) {
  using aether::full_extent;
  constexpr int n = N;
  for (int v = 0; v < variables; ++v) {
    const auto in = aether::slice(u, v, full_extent, full_extent, full_extent, full_extent);
    const auto out = aether::slice(du, v, full_extent, full_extent, full_extent, full_extent);
    aether::parallel_for(
        "volume::lanes", aether::lanes<float>(u.samples()), KOKKOS_LAMBDA(aether::Lanes<float> e) {
          const aether::Item<aether::Pack<float>, N, N, N> q = in[e];
          // With every index a constant, a GPU keeps q in registers.
          AETHER_UNROLL
          for (int k = 0; k < n; ++k) {
            AETHER_UNROLL
            for (int j = 0; j < n; ++j) {
              AETHER_UNROLL
              for (int i = 0; i < n; ++i) {
                aether::Pack<float> sum = 0.0F;
                AETHER_UNROLL
                for (int m = 0; m < n; ++m) {
                  sum += d(i, m) * q(m, j, k) + d(j, m) * q(i, m, k) + d(k, m) * q(i, j, m);
                }
                out(i, j, k, e) = sum;
              }
            }
          }
        });
  }
}

/// The best form for a GPU, in plain Kokkos, for one variable of a layout_soa field. A warp holds
/// one line of nodes of 32 elements, so loads are coalesced and scratch has no bank conflicts. N is
/// 0 for run-time extents.
template <int N>
struct KokkosTeamKernel {
  static constexpr int threads = 256;
  using Policy = Kokkos::TeamPolicy<Kokkos::LaunchBounds<threads>>;
  static constexpr int together = 32;
  static constexpr int largest = N > 0 ? N : 8;

  Kokkos::Array<float, largest * largest> d;
  const float* u;
  float* du;
  index_t stride;  // From node to node.
  index_t elements;
  int size;

  KOKKOS_FUNCTION void operator()(const typename Policy::member_type& member) const {
    const int n = N > 0 ? N : size;
    const int step = N > 0 ? threads / together : member.team_size() / together;
    const int slot = member.team_rank() % together;
    const int worker = member.team_rank() / together;
    const index_t e = index_t{member.league_rank()} * together + slot;
    float* const q = static_cast<float*>(member.team_scratch(0).get_shmem(0)) + slot;
    const auto at = [&](int i, int j, int k) { return q[(i + n * (j + n * k)) * together]; };
    for (int first = 0; first < n * n * n && e < elements; first += step) {
      if (const int node = first + worker; node < n * n * n)
        q[node * together] = u[node * stride + e];
    }
    member.team_barrier();
    for (int line = worker; line < n * n && e < elements; line += step) {
      const int j = line % n;
      const int k = line / n;
      for (int i = 0; i < n; ++i) {
        float sum = 0;
        for (int m = 0; m < n; ++m) {
          sum +=
              d[i + n * m] * at(m, j, k) + d[j + n * m] * at(i, m, k) + d[k + n * m] * at(i, j, m);
        }
        du[(i + n * line) * stride + e] = sum;
      }
    }
  }
};

template <bool StaticExtents, std::size_t N, class In, class Out>
void with_kokkos_teams(const aether::Item<float, N, N>& d, const In& u, const Out& du) {
  using Kernel = KokkosTeamKernel<StaticExtents ? N : 0>;
  const index_t elements = u.extent(4);
  typename Kernel::Policy policy((elements + Kernel::together - 1) / Kernel::together,
                                 Kernel::threads);
  policy.set_scratch_size(0, Kokkos::PerTeam(N * N * N * Kernel::together * sizeof(float)));
  for (int v = 0; v < variables; ++v) {
    Kernel kernel{
        {}, u.data() + v * u.stride(0), du.data() + v * du.stride(0), u.stride(1), elements, N};
    std::copy_n(d.data(), d.size(), kernel.d.data());
    Kokkos::parallel_for("volume::kokkos_teams", policy, kernel);
  }
}

}  // namespace volume
