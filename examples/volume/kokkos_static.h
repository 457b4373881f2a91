#pragma once

// The same formula in plain Kokkos with compile-time sizes, for a CPU. With Width 1 each element's
// values lie together. Otherwise the elements are blocked by hand, and the lanes are a loop.

#include "kernels.h"

namespace volume {

template <int N, int Width>
struct StaticKokkos {
  /// A line of nodes, with their variables and lanes.
  static constexpr int node = variables * Width;
  static constexpr int run = N * node;

  KOKKOS_FUNCTION void operator()(index_t group) const {
    const float* __restrict__ const in = u + group * N * N * run;
    float* __restrict__ const out = du + group * N * N * run;
    float matrix[N][N];
    for (int k = 0; k < N * N; ++k) matrix[k / N][k % N] = d(k / N, k % N);
    for (int k = 0; k < N; ++k) {
      for (int j = 0; j < N; ++j) {
        const int line = (j + N * k) * run;
        // Along j and k, a whole line is one run of values with the same factors.
        const auto across = [&](int at) {
          float sum = 0;
          AETHER_UNROLL
          for (int m = 0; m < N; ++m)
            sum = sum + matrix[j][m] * in[(m + N * k) * run + at] +
                  matrix[k][m] * in[(j + N * m) * run + at];
          return sum;
        };
        if constexpr (Width == 1) {
          for (int at = 0; at < run; ++at) out[line + at] = across(at);
        }
        AETHER_UNROLL
        for (int i = 0; i < N; ++i) {
          for (int at = 0; at < node; ++at) {
            float sum = Width == 1 ? out[line + i * node + at] : across(i * node + at);
            AETHER_UNROLL
            for (int m = 0; m < N; ++m) sum += matrix[i][m] * in[line + m * node + at];
            out[line + i * node + at] = sum;
          }
        }
      }
    }
  }

  aether::Item<float, N, N> d;
  const float* u;
  float* du;
};

/// For Arrays of `layout_left`, or of blocks that are `Width` wide.
template <int Width, std::size_t N, class Field>
void with_static_extents(const aether::Item<float, N, N>& d, Field& u, Field& du) {
  Kokkos::parallel_for("volume::static", (u.samples() + Width - 1) / Width,
                       StaticKokkos<N, Width>{d, u.deviceView(aether::read).data(),
                                              du.deviceView(aether::write).data()});
}

}  // namespace volume
