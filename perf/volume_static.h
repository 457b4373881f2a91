#pragma once

// The volume term in plain Kokkos with compile-time sizes, for a CPU. With Width 1 each element's
// values lie together. Otherwise the elements are blocked by hand, and the lanes are a loop.

#include <volume/kernels.h>

#include "support/pages.h"

namespace volume {

template <int N, int Width>
struct StaticKokkos {
  /// A line of nodes, with their variables and lanes.
  static constexpr int node = variables * Width;
  static constexpr int run = N * node;
  using Values = Kokkos::View<float* [N][N][run], Kokkos::LayoutRight>;

  /// The number of elements is a multiple of the width.
  StaticKokkos(const aether::Item<float, N, N>& matrix, const Field<N>& state)
      : u(perf::like_an_array<Values>(state.samples() / Width)),
        du(perf::like_an_array<Values>(u.extent(0))) {
    aether::copy(state, viewOf(u));
    for (int k = 0; k < N * N; ++k) d[k / N][k % N] = matrix(k / N, k % N);
  }

  static auto viewOf(const Values& values) {
    return aether::make_device_view<float, variables, N, N, N, dyn>(
        values.data(), aether::layout_blocked<Width>{}, values.extent(0) * Width);
  }

  void operator()() const { Kokkos::parallel_for("volume::static", u.extent(0), *this); }

  KOKKOS_FUNCTION void operator()(int group) const {
    const float* __restrict__ const in = &u(group, 0, 0, 0);
    float* __restrict__ const out = &du(group, 0, 0, 0);
    float matrix[N][N];
    for (int k = 0; k < N * N; ++k) matrix[k / N][k % N] = d[k / N][k % N];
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
          AETHER_DETAIL_INDEPENDENT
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

  Values u, du;
  float d[N][N];
};

}  // namespace volume
