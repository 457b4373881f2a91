#pragma once

// The volume term of a discontinuous Galerkin solver, written six ways:
//   du[v,i,j,k,e] = sum over m of D[i,m] u[v,m,j,k,e] + D[j,m] u[v,i,m,k,e] + D[k,m] u[v,i,j,m,e]

#include <aether/aether.h>

namespace volume {

using aether::dyn;
using aether::index_t;

inline constexpr int variables = 5;

template <std::size_t N>
using Field = aether::Array<float, variables, N, N, N>;

/// A block is as wide as a CPU's register, or as a GPU's warp.
inline constexpr std::size_t block =
    aether::Lanes<float>::width > 1 ? aether::Lanes<float>::width : 32;
template <std::size_t N>
using BlockedField = aether::BasicArray<float, aether::extents<variables, N, N, N, dyn>,
                                        aether::layout_blocked<block>>;

/// The formula as it is written, with a register's worth of elements in place of one.
template <std::size_t N, class In, class Out>
void with_plain_loops(const aether::Item<float, N, N>& d, const In& u, const Out& du) {
  constexpr int n = N;
  aether::parallel_for(
      "volume::plain", aether::lanes<float>(u.samples()), KOKKOS_LAMBDA(aether::Lanes<float> e) {
        for (int k = 0; k < n; ++k) {
          for (int j = 0; j < n; ++j) {
            for (int i = 0; i < n; ++i) {
              for (int v = 0; v < variables; ++v) {
                aether::Pack<float> sum = 0.0F;
                for (int m = 0; m < n; ++m) {
                  sum += d(i, m) * u(v, m, j, k, e) + d(j, m) * u(v, i, m, k, e) +
                         d(k, m) * u(v, i, j, m, e);
                }
                du(v, i, j, k, e) = sum;
              }
            }
          }
        }
      });
}

/// For blocks, which stay in the cache without scratch. The next one arrives while this is
/// computed.
template <std::size_t N, class In, class Out>
void with_prefetch(const aether::Item<float, N, N>& d, const In& u, const Out& du) {
  aether::parallel_for(
      "volume::prefetch", aether::teams<float>(u.samples()),
      KOKKOS_LAMBDA(aether::Team<float> team) {
        aether::Lanes<float> e = team.lanes();
        team.prefetch<variables>(u);
        team.forEach(aether::extents<N, N, N>{}, [&](int i, int j, int k) {
          AETHER_UNROLL
          for (int v = 0; v < variables; ++v) {
            aether::Pack<float> sum = 0.0F;
            AETHER_UNROLL
            for (int m = 0; m < int{N}; ++m) {
              sum = sum + d(i, m) * u(v, m, j, k, e) + d(j, m) * u(v, i, m, k, e) +
                    d(k, m) * u(v, i, j, m, e);
            }
            du(v, i, j, k, e) = sum;
          }
        });
      });
}

/// A team reads its elements once, into scratch, and shares out their nodes. On a CPU that is SIMD
/// across elements.
template <std::size_t N, class In, class Out>
void with_teams(const aether::Item<float, N, N>& d, const In& u, const Out& du) {
  using Layout = typename In::layout_type;
  // A tile holds the variables that lie side by side in memory.
  constexpr int together = std::is_same_v<Layout, aether::layout_left> ? variables : 1;
  using Tile = aether::Item<float, together, N, N, N>;
  for (int first = 0; first < variables; first += together) {
    aether::parallel_for(
        "volume::teams", aether::teams<float, Tile>(u.samples(), Layout{}),
        KOKKOS_LAMBDA(aether::Team<float, Tile> team) {
          aether::Lanes<float> e = team.lanes();
          auto q = aether::scratch<0>(team);
          team.forEach(q.extents(), [&](int v, int i, int j, int k) {
            q(v, i, j, k) = u(first + v, i, j, k, e);
          });
          team.forEachUnrolled(q.extents(), [&](int v, int i, int j, int k) {
            aether::Pack<float> sum = 0.0F;
            AETHER_UNROLL
            for (int m = 0; m < int{N}; ++m) {
              sum += d(i, m) * q(v, m, j, k) + d(j, m) * q(v, i, m, k) + d(k, m) * q(v, i, j, m);
            }
            du(first + v, i, j, k, e) = sum;
          });
        });
  }
}

/// Scalar indices on an Array. With the inner loops unrolled, the compiler vectorises over e.
template <std::size_t N, class In, class Out>
void with_scalars(const aether::Item<float, N, N>& d, const In& u, const Out& du) {
  constexpr int n = N;
  aether::parallel_for(
      "volume::scalars", aether::extents<variables, N, N, dyn>(u.samples()),
      KOKKOS_LAMBDA(int v, int k, int j, index_t e) {
        float sum[n] = {};
        AETHER_UNROLL
        for (int m = 0; m < n; ++m) {
          AETHER_UNROLL
          for (int i = 0; i < n; ++i) {
            sum[i] += d(i, m) * u(v, m, j, k, e) + d(j, m) * u(v, i, m, k, e) +
                      d(k, m) * u(v, i, j, m, e);
          }
        }
        AETHER_UNROLL
        for (int i = 0; i < n; ++i) du(v, i, j, k, e) = sum[i];
      });
}

/// layout_left with static extents. Two of the three terms treat a line of nodes, with all its
/// variables, as one contiguous run.
template <std::size_t N, class In, class Out>
void with_static_extents(const aether::Item<float, N, N>& d, const In& u, const Out& du) {
  constexpr int n = N;
  constexpr int run = variables * n;
  const auto u_runs = aether::reshape<run, N, N, dyn>(u, u.samples());
  const auto du_runs = aether::reshape<run, N, N, dyn>(du, u.samples());
  aether::parallel_for(
      "volume::static", u.samples(), KOKKOS_LAMBDA(index_t e) {
        for (int k = 0; k < n; ++k) {
          for (int j = 0; j < n; ++j) {
            float sum[run] = {};
            AETHER_UNROLL
            for (int m = 0; m < n; ++m) {
              for (int q = 0; q < run; ++q) {
                sum[q] += d(j, m) * u_runs(q, m, k, e) + d(k, m) * u_runs(q, j, m, e);
              }
            }
            AETHER_UNROLL
            for (int i = 0; i < n; ++i) {
              AETHER_UNROLL
              for (int m = 0; m < n; ++m) {
                for (int v = 0; v < variables; ++v)
                  sum[v + variables * i] += d(i, m) * u(v, m, j, k, e);
              }
            }
            for (int q = 0; q < run; ++q) du_runs(q, j, k, e) = sum[q];
          }
        }
      });
}

/// One value of du, with run-time extents. It serves Aether's views and Kokkos's alike.
template <class Matrix, class In, class Out>
struct DynamicNode {
  Matrix d;
  In u;
  Out du;

  KOKKOS_FUNCTION void operator()(int v, int i, int j, int k, int e) const {
    const auto n = static_cast<int>(u.extent(1));
    float sum = 0;
    for (int m = 0; m < n; ++m) {
      sum += d(i, m) * u(v, m, j, k, e) + d(j, m) * u(v, i, m, k, e) + d(k, m) * u(v, i, j, m, e);
    }
    du(v, i, j, k, e) = sum;
  }
};

template <class Matrix, class In, class Out>
void with_dynamic_extents(const Matrix& d, const In& u, const Out& du) {
  const DynamicNode<Matrix, In, Out> node{d, u, du};
  aether::parallel_for(
      "volume::dynamic",
      aether::extents<dyn, dyn, dyn, dyn>(u.extent(4), u.extent(3), u.extent(2), u.extent(1)),
      KOKKOS_LAMBDA(int e, int k, int j, int i) {
        for (int v = 0; v < u.extent(0); ++v) node(v, i, j, k, e);
      });
}

}  // namespace volume
