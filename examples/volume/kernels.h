#pragma once

// The volume term of a discontinuous Galerkin solver, for an Array of any layout:
//   du[v,i,j,k,e] = sum over m of D[i,m] u[v,m,j,k,e] + D[j,m] u[v,i,m,k,e] + D[k,m] u[v,i,j,m,e]

#include <aether/aether.h>

namespace volume {

using aether::index_t;

inline constexpr int variables = 5;

/// The formula as it is written. On a CPU each `u(...)` is a Pack of several elements.
template <std::size_t N, class Field>
void with_plain_loops(const aether::Item<float, N, N>& d, const Field& state, Field& rate) {
  constexpr int n = N;
  aether::for_each_sample(
      "volume::plain", aether::reads(state), aether::writes(rate), AETHER_LAMBDA(auto u, auto du) {
        for (int k = 0; k < n; ++k) {
          for (int j = 0; j < n; ++j) {
            for (int i = 0; i < n; ++i) {
              for (int v = 0; v < variables; ++v) {
                auto sum =
                    d(i, 0) * u(v, 0, j, k) + d(j, 0) * u(v, i, 0, k) + d(k, 0) * u(v, i, j, 0);
                for (int m = 1; m < n; ++m)
                  sum +=
                      d(i, m) * u(v, m, j, k) + d(j, m) * u(v, i, m, k) + d(k, m) * u(v, i, j, m);
                du(v, i, j, k) = sum;
              }
            }
          }
        }
      });
}

/// For a GPU: a team reads its elements once, into scratch, and shares out their nodes.
template <std::size_t N, class Field>
void with_teams(const aether::Item<float, N, N>& d, const Field& state, Field& rate) {
  // A tile holds the variables that lie side by side in memory.
  constexpr int together =
      std::is_same_v<typename Field::layout_type, aether::layout_left> ? variables : 1;
  using Tile = aether::Item<float, together, N, N, N>;
  aether::for_each_sample(
      "volume::teams", aether::reads(state), aether::writes(rate), aether::with_team<Tile>,
      AETHER_LAMBDA(auto u, auto du, auto team) {
        auto q = aether::scratch<0>(team);
        for (int first = 0; first < variables; first += together) {
          team.forEach(q.extents(),
                       [&](int v, int i, int j, int k) { q(v, i, j, k) = u(first + v, i, j, k); });
          team.forEachUnrolled(q.extents(), [&](int v, int i, int j, int k) {
            aether::Pack<float> sum = 0.0F;
            AETHER_UNROLL
            for (int m = 0; m < int{N}; ++m)
              sum += d(i, m) * q(v, m, j, k) + d(j, m) * q(v, i, m, k) + d(k, m) * q(v, i, j, m);
            du(first + v, i, j, k) = sum;
          });
        }
      });
}

}  // namespace volume
