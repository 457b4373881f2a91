#pragma once

// The same formula in Kokkos, with all that can be done by hand on a CPU and on a GPU.

#include "kernels.h"

#if defined(__SSE2__) && !defined(KOKKOS_ENABLE_CUDA) && !defined(KOKKOS_ENABLE_HIP) && \
    !defined(KOKKOS_ENABLE_SYCL)
#define VOLUME_STREAMS
#include <immintrin.h>
#endif

namespace volume {

inline constexpr int lanes = aether::Lanes<float>::width;

/// The best form for a CPU. The elements lie in blocks that are one register wide. Each store goes
/// past the cache, and prefetches as much of the next block.
template <int N>
struct BlockedKernel {
  using Register [[gnu::vector_size(lanes * sizeof(float))]] = float;
  static constexpr int size = variables * N * N * N;

  aether::Item<float, N, N> d;
  const Register* u;
  Register* du;

  static void stream(Register* to, Register values) {
#if defined(VOLUME_STREAMS) && defined(__AVX512F__)
    _mm512_stream_ps(reinterpret_cast<float*>(to), values);
#elif defined(VOLUME_STREAMS) && defined(__AVX__)
    _mm256_stream_ps(reinterpret_cast<float*>(to), values);
#elif defined(VOLUME_STREAMS)
    _mm_stream_ps(reinterpret_cast<float*>(to), values);
#else
    *to = values;
#endif
  }

  void operator()(index_t block) const {
    const aether::Item<float, N, N> matrix = d;
    const Register* const in = u + block * size;
    Register* const out = du + block * size;
    const auto at = [](int v, int i, int j, int k) {
      return v + variables * (i + N * (j + N * k));
    };
    for (int k = 0; k < N; ++k) {
      for (int j = 0; j < N; ++j) {
        for (int i = 0; i < N; ++i) {
          AETHER_UNROLL
          for (int v = 0; v < variables; ++v) {
            Register sum = {};
            AETHER_UNROLL
            for (int m = 0; m < N; ++m) {
              sum = sum + matrix(i, m) * in[at(v, m, j, k)] + matrix(j, m) * in[at(v, i, m, k)] +
                    matrix(k, m) * in[at(v, i, j, m)];
            }
            __builtin_prefetch(in + size + at(v, i, j, k), 0, 2);
            stream(out + at(v, i, j, k), sum);
          }
        }
      }
    }
  }
};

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

template <bool StaticExtents, std::size_t N, class Field>
void with_kokkos_teams(const aether::Item<float, N, N>& d, Field& state, Field& rate) {
  const auto u = state.deviceView(aether::read);
  const auto du = rate.deviceView(aether::write);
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

using TunedLayout =
    std::conditional_t<lanes == 1, aether::layout_soa, aether::layout_blocked<lanes>>;

template <std::size_t N, class Field>
void with_tuning(const aether::Item<float, N, N>& d, Field& u, Field& du) {
  if constexpr (std::is_same_v<typename Field::layout_type, aether::layout_soa>) {
    with_kokkos_teams<true>(d, u, du);
  } else {
    using Register = typename BlockedKernel<N>::Register;
    Kokkos::parallel_for(
        "volume::tuned", (u.samples() + lanes - 1) / lanes,
        BlockedKernel<N>{d, reinterpret_cast<const Register*>(u.deviceView(aether::read).data()),
                         reinterpret_cast<Register*>(du.deviceView(aether::write).data())});
  }
}

}  // namespace volume
