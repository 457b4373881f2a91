#pragma once

// The operator of examples/laplacian in plain Kokkos, blocked by hand for its SIMD type, with the
// same steps in the same order, and the same prefetch of the next geometry.

#include <laplacian/geometry.h>

#include <Kokkos_ScatterView.hpp>

#include "support/fetch_ahead.h"
#include "support/kokkos_simd.h"
#include "support/pages.h"

namespace perf {

template <int Degree>
struct BlockedLaplacian {
  static constexpr int p = Degree + 1;
  static constexpr int q = Degree + 2;
  static constexpr int width = Simd::size();
  using Values = Kokkos::View<double*>;

  double forth[q][p], back[p][q], slope[q][q], slopeBack[q][q];
  Kokkos::View<int * [p * p * p][width], Kokkos::LayoutRight> nodes;
  Kokkos::View<Simd* [q][q][q][6], Kokkos::LayoutRight> factors;
  Values u, result;
  Kokkos::Experimental::ScatterView<double*> scatter;

  /// The spare lanes of the last block add zeros to node 0.
  BlockedLaplacian(const bp3::Mesh<Degree>& mesh, const bp3::Geometry<Degree>& geometry)
      : nodes(like_an_array<decltype(nodes)>((mesh.nodes.samples() + width - 1) / width)),
        factors(like_an_array<decltype(factors)>(nodes.extent(0))),
        u(like_an_array<Values>(mesh.inside.samples())),
        result(like_an_array<Values>(u.size())),
        scatter(result) {
    for (int k = 0; k < q; ++k) {
      for (int m = 0; m < p; ++m) forth[k][m] = back[m][k] = mesh.basis.interpolation(k, m);
      for (int m = 0; m < q; ++m) slope[k][m] = slopeBack[m][k] = mesh.basis.slope(k, m);
    }
    using Blocks = aether::layout_blocked<width>;
    const auto elements = mesh.nodes.samples();
    aether::copy(mesh.nodes,
                 aether::make_view<int, p, p, p, aether::dyn>(nodes.data(), Blocks{}, elements));
    aether::copy(geometry.factors,
                 aether::make_view<double, 6, q, q, q, aether::dyn>(
                     reinterpret_cast<double*>(factors.data()), Blocks{}, elements));
  }

  /// `to = matrix from` for one line, or `+=`.
  template <int Stride, bool Adds = false, int Rows, int Columns>
  KOKKOS_FORCEINLINE_FUNCTION static void line(const double (&matrix)[Rows][Columns],
                                               const Simd* from, Simd* to) {
    Simd in[Columns];
    AETHER_UNROLL
    for (int m = 0; m < Columns; ++m) in[m] = from[m * Stride];
    AETHER_UNROLL
    for (int r = 0; r < Rows; ++r) {
      Simd sum = Simd(matrix[r][0]) * in[0];
      AETHER_UNROLL
      for (int m = 1; m < Columns; ++m) sum = sum + Simd(matrix[r][m]) * in[m];
      to[r * Stride] = Adds ? to[r * Stride] + sum : sum;
    }
  }

  /// Every line along Axis, of which there are A by B.
  template <int Axis, int A, int B, bool Adds = false, class Matrix>
  KOKKOS_FORCEINLINE_FUNCTION static void lines(const Matrix& matrix, const Simd* from, Simd* to,
                                                FetchAhead& ahead) {
    for (int b = 0; b < B; ++b) {
      for (int a = 0; a < A; ++a) {
        ahead.step();
        const int first = a * (Axis == 0 ? q : 1) + b * (Axis == 2 ? q : q * q);
        line<(Axis == 0 ? 1 : Axis == 1 ? q : q * q), Adds>(matrix, from + first, to + first);
      }
    }
  }

  template <class Add>
  [[gnu::flatten]] void block(int e, const Add& add) const {
    Simd value[q * q * q], x[q * q * q], y[q * q * q];
    FetchAhead ahead(&factors(e, 0, 0, 0, 0), sizeof(Simd) * 6 * q * q * q, 9 * q * q);
    const auto each_node = [&](const auto& visit) {
      const int* number = &nodes(e, 0, 0);
      for (int k = 0; k < p; ++k) {
        for (int j = 0; j < p; ++j) {
          for (int i = 0; i < p; ++i, number += width) visit(value[i + q * (j + q * k)], number);
        }
      }
    };
    const double* const in = u.data();
    each_node([&](Simd& at, const int* number) {
      at = Simd([&](std::size_t lane) { return in[number[lane]]; });
    });
    lines<0, p, p>(forth, value, value, ahead);
    lines<1, q, p>(forth, value, value, ahead);
    lines<2, q, q>(forth, value, value, ahead);
    lines<0, q, q>(slope, value, x, ahead);
    lines<1, q, q>(slope, value, y, ahead);
    const Simd* g = &factors(e, 0, 0, 0, 0);
    for (int first = 0; first < q * q; ++first) {
      ahead.step();
      Simd z[q];
      AETHER_UNROLL
      for (int k = 0; k < q; ++k) z[k] = value[first + k * q * q];
      line<1>(slope, z, z);
      AETHER_UNROLL
      for (int k = 0; k < q; ++k, g += 6) {
        Simd dx = x[first + k * q * q];
        Simd dy = y[first + k * q * q];
        x[first + k * q * q] = g[0] * dx + g[1] * dy + g[2] * z[k];
        y[first + k * q * q] = g[1] * dx + g[3] * dy + g[4] * z[k];
        z[k] = g[2] * dx + g[4] * dy + g[5] * z[k];
      }
      line<1>(slopeBack, z, z);
      AETHER_UNROLL
      for (int k = 0; k < q; ++k) value[first + k * q * q] = z[k];
    }
    lines<0, q, q, true>(slopeBack, x, value, ahead);
    lines<1, q, q, true>(slopeBack, y, value, ahead);
    lines<2, q, q>(back, value, value, ahead);
    lines<1, q, p>(back, value, value, ahead);
    lines<0, p, p>(back, value, value, ahead);
    each_node([&](const Simd& at, const int* number) {
      for (int lane = 0; lane < width; ++lane) add(number[lane], at[lane]);
    });
  }

  void withScatterView() {
    Kokkos::deep_copy(result, 0.0);
    scatter.reset();
    Kokkos::parallel_for("laplacian", nodes.extent(0), [this](int e) {
      const auto sums = scatter.access();
      block(e, [&](int node, double term) { sums(node) += term; });
    });
    Kokkos::Experimental::contribute(result, scatter);
  }

  void withAtomics() {
    Kokkos::deep_copy(result, 0.0);
    Kokkos::parallel_for("laplacian", nodes.extent(0), [this](int e) {
      block(e, [sums = result.data()](int node, double term) {
        Kokkos::atomic_add(sums + node, term);
      });
    });
  }
};

}  // namespace perf
