#pragma once

// The right-hand side of examples/euler3d in plain Kokkos with compile-time sizes, by the same
// steps. `Real` is a double, with each element's values together, or Kokkos's SIMD type, with the
// elements blocked by hand. The latter prefetches the next block, as Aether does.

#include <euler3d/rhs.h>

#include "support/fetch_ahead.h"
#include "support/kokkos_simd.h"
#include "support/pages.h"

namespace perf {

template <class Real, int N, bool Weak>
struct StaticEuler {
  static constexpr bool scalar = std::is_same_v<Real, double>;
  static constexpr int width = scalar ? 1 : Simd::size();
  static constexpr int nodes = N * N * N;
  static constexpr double gamma = euler3d::heat_ratio;
  using Field = Kokkos::View<Real* [nodes][5], Kokkos::LayoutRight>;
  using Flux = Kokkos::Array<Real, 5>;

  /// Rotated towards an axis.
  struct Gas {
    Real rho, m1, m2, m3, energy, volume, p;
    Real v1 = m1 * volume, v2 = m2 * volume, v3 = m3 * volume;

    Flux flux() const { return {m1, m1 * v1 + p, m2 * v1, m3 * v1, (energy + p) * v1}; }
  };

  /// The number of elements is a multiple of the width.
  StaticEuler(const euler3d::Mesh& mesh, const euler3d::Field& state)
      : u(like_an_array<Field>(mesh.elements / width)),
        rate(like_an_array<Field>(u.extent(0))),
        neighbour(like_an_array<decltype(neighbour)>(u.extent(0))),
        lift(1 / (mesh.basis.weight[0] * mesh.jacobian)) {
    aether::copy(state, viewOf(u));
    aether::copy(mesh.neighbour,
                 aether::make_view<int, 6, aether::dyn>(
                     neighbour.data(), aether::layout_blocked<width>{}, mesh.elements));
    for (int i = 0; i < N; ++i) {
      for (int m = 0; m < N; ++m)
        weight[i][m] = volume_weight(mesh.basis, mesh.setup.volume, i, m) / -mesh.jacobian;
    }
  }

  static auto viewOf(const Field& field) {
    return aether::make_view<double, 5, N, N, N, aether::dyn>(
        reinterpret_cast<double*>(field.data()), aether::layout_blocked<width>{},
        field.extent(0) * width);
  }

  void run() const {
    Kokkos::parallel_for("euler", u.extent(0), [this](int block) { compute(block); });
  }

  static Real pressure(const Real* q, const Real& volume) {
    return Real(gamma - 1) *
           (q[4] - Real(0.5) * volume * (q[1] * q[1] + q[2] * q[2] + q[3] * q[3]));
  }
  template <int Axis>
  static Gas rotate(const Real* q, const Real& volume, const Real& p) {
    return {q[0], q[1 + Axis], q[1 + (Axis + 1) % 3], q[1 + (Axis + 2) % 3], q[4], volume, p};
  }

  static Flux laxFriedrichs(const Gas& l, const Gas& r) {
    Real speed = Kokkos::max(Kokkos::abs(l.v1), Kokkos::abs(r.v1)) +
                 Kokkos::sqrt(Real(gamma) * Kokkos::max(l.p * l.volume, r.p * r.volume));
    Flux jump{r.rho - l.rho, r.m1 - l.m1, r.m2 - l.m2, r.m3 - l.m3, r.energy - l.energy};
    Flux result = l.flux();
    Flux right = r.flux();
    AETHER_UNROLL
    for (int v = 0; v < 5; ++v) result[v] = Real(0.5) * (result[v] + right[v] - speed * jump[v]);
    return result;
  }

  /// The logarithmic mean, as a fraction.
  static void logMean(const Real& x, const Real& y, Real& above, Real& below) {
    above = x + y;
    Real z = (x - y) * (x - y) / (above * above);
    below = Real(2) + z * (Real(2.0 / 3) + z * (Real(2.0 / 5) + z * Real(2.0 / 7)));
    auto close = z < Real(1e-4);
    if constexpr (scalar) {
      if (close) return;
      above = y - x;
      below = Kokkos::log(y / x);
    } else if (!all_of(close)) {
      above = condition(close, above, y - x);
      below = condition(close, below, Kokkos::log(y / x));
    }
  }

  static Flux ranocha(const Gas& l, const Gas& r) {
    Real half(0.5);
    Real rho_above, rho_below, beta_above, beta_below;
    logMean(l.rho, r.rho, rho_above, rho_below);
    logMean(l.rho * r.p, r.rho * l.p, beta_above, beta_below);
    Real mass = rho_above / rho_below * (half * (l.v1 + r.v1));
    Real energy = half * (l.v1 * r.v1 + l.v2 * r.v2 + l.v3 * r.v3) +
                  l.p * r.p * beta_below / (Real(gamma - 1) * beta_above);
    return {mass, half * (mass * (l.v1 + r.v1) + l.p + r.p), half * mass * (l.v2 + r.v2),
            half * mass * (l.v3 + r.v3), mass * energy + half * (l.p * r.v1 + r.p * l.v1)};
  }

  struct Work {
    Real volume[nodes], p[nodes], sum[nodes][5];
  };

  /// The state at one node of the elements `numbers`, which are `whole` if they are one block.
  template <int Axis>
  Gas beyond(const int* numbers, bool whole, int node) const {
    Real q[5];
    AETHER_UNROLL
    for (int v = 0; v < 5; ++v) {
      if (scalar || whole) {
        q[v] = u(numbers[0] / width, node, v);
      } else if constexpr (!scalar) {
        q[v] = Real([&](std::size_t lane) {
          const auto number = static_cast<unsigned>(numbers[lane]);
          return reinterpret_cast<const double*>(&u(number / width, node, v))[number % width];
        });
      }
    }
    Real volume = Real(1) / q[0];
    return rotate<Axis>(q, volume, pressure(q, volume));
  }

  static bool isBlock(const int* numbers) {
    bool whole = numbers[0] % width == 0;
    for (int lane = 1; lane < width; ++lane) whole = whole && numbers[lane] == numbers[0] + lane;
    return whole;
  }

  template <int Axis>
  void addAxis(int block, Work& work, std::span<FetchAhead> ahead) const {
    constexpr int step = Axis == 0 ? 1 : Axis == 1 ? N : N * N;
    const int* const below = &neighbour(block, 2 * Axis, 0);
    const int* const above = &neighbour(block, 2 * Axis + 1, 0);
    const bool whole_below = isBlock(below);
    const bool whole_above = isBlock(above);
    for (int line = 0; line < N * N; ++line) {
      if constexpr (!scalar) {
        for (FetchAhead& field : ahead) field.step();
      }
      const int first = line % N * (Axis == 0 ? N : 1) + line / N * (Axis == 2 ? N : N * N);
      const auto gas = [&](int i) {
        const int node = first + i * step;
        return rotate<Axis>(&u(block, node, 0), work.volume[node], work.p[node]);
      };
      Flux total[N] = {};
      const auto add = [&](int i, double factor, const Flux& flux) {
        AETHER_UNROLL
        for (int v = 0; v < 5; ++v) total[i][v] = total[i][v] + Real(factor) * flux[v];
      };
      AETHER_UNROLL
      for (int m = 0; m < N; ++m) {
        Gas here = gas(m);
        AETHER_UNROLL
        for (int i = 0; i < N; ++i) {
          if constexpr (Weak) {
            add(i, weight[i][m], here.flux());
          } else if (i > m) {
            Flux flux = ranocha(here, gas(i));
            add(i, weight[i][m], flux);
            add(m, weight[m][i], flux);
          }
        }
      }
      add(0, lift, laxFriedrichs(beyond<Axis>(below, whole_below, first + (N - 1) * step), gas(0)));
      add(N - 1, -lift, laxFriedrichs(gas(N - 1), beyond<Axis>(above, whole_above, first)));
      AETHER_UNROLL
      for (int i = 0; i < N; ++i) {
        AETHER_UNROLL
        for (int v = 0; v < 5; ++v) {
          Real& sum = work.sum[first + i * step][euler3d::rotated(v, Axis)];
          sum = Axis == 0 ? total[i][v] : sum + total[i][v];
        }
      }
    }
  }

  [[gnu::flatten]] void compute(int block) const {
    Work work;
    FetchAhead ahead[] = {{&u(block, 0, 0), sizeof(work.sum), 3 * N * N},
                          {&rate(block, 0, 0), sizeof(work.sum), 3 * N * N}};
    for (int node = 0; node < nodes; ++node) {
      work.volume[node] = Real(1) / u(block, node, 0);
      work.p[node] = pressure(&u(block, node, 0), work.volume[node]);
    }
    addAxis<0>(block, work, ahead);
    addAxis<1>(block, work, ahead);
    addAxis<2>(block, work, ahead);
    for (int node = 0; node < nodes; ++node) {
      for (int v = 0; v < 5; ++v)
        rate(block, node, v) = Real(keep) * rate(block, node, v) + work.sum[node][v];
    }
  }

  Field u, rate;
  Kokkos::View<int* [6][width], Kokkos::LayoutRight> neighbour;
  double lift;
  double keep = 0;
  double weight[N][N];
};

}  // namespace perf
