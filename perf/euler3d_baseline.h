#pragma once

// The right-hand side of examples/euler3d in plain Kokkos with run-time extents, two usual ways. It
// calls the same flux functions, and computes each face's flux only once.

#include <euler3d/rhs.h>

#include "support/pages.h"

namespace perf {

using euler3d::Gas;
using euler3d::State;

struct KokkosEuler {
  using Field = Kokkos::View<double*****>;  // (element, k, j, i, variable)

  KokkosEuler(const euler3d::Mesh& mesh, const euler3d::Field& state)
      : n(mesh.basis.nodes),
        elements(static_cast<int>(mesh.elements)),
        weak(mesh.setup.volume == euler3d::VolumeTerm::weak),
        lift(1 / (mesh.basis.weight[0] * mesh.jacobian)),
        u(like_an_array<Field>(elements, n, n, n, 5)),
        du(like_an_array<Field>(elements, n, n, n, 5)),
        faceFlux(like_an_array<Field>(elements, 3, n, n, 5)),
        neighbour("neighbour", elements, 6),
        volume("volume", n, n) {
    aether::copy(aether::permute<4, 3, 2, 1, 0>(state.deviceView(aether::read)), u);
    aether::copy(aether::permute<1, 0>(mesh.neighbour.deviceView(aether::read)), neighbour);
    const auto host = Kokkos::create_mirror_view(volume);
    for (int i = 0; i < n; ++i) {
      for (int m = 0; m < n; ++m) {
        host(i, m) = volume_weight(mesh.basis, mesh.setup.volume, i, m) / -mesh.jacobian;
      }
    }
    Kokkos::deep_copy(volume, host);
  }

  /// As on a GPU: a thread gathers all the terms of one node.
  void byNode() const {
    faces();
    Kokkos::parallel_for(
        "nodes", Kokkos::MDRangePolicy<Kokkos::Rank<4>>({0, 0, 0, 0}, {elements, n, n, n}),
        KOKKOS_CLASS_LAMBDA(int e, int k, int j, int i) {
          State<double> sum;
          gather<0>(e, k, j, i, sum);
          gather<1>(e, k, i, j, sum);
          gather<2>(e, j, i, k, sum);
          for (int v = 0; v < 5; ++v) du(e, k, j, i, v) = sum[v];
        });
  }

  /// As on a CPU: a thread takes an element, and computes no volume flux twice.
  void byElement() const {
    faces();
    Kokkos::parallel_for(
        "elements", elements, KOKKOS_CLASS_LAMBDA(int e) {
          for (int k = 0; k < n; ++k) {
            for (int j = 0; j < n; ++j) {
              for (int i = 0; i < n; ++i) {
                for (int v = 0; v < 5; ++v) du(e, k, j, i, v) = 0;
              }
            }
          }
          for (int a = 0; a < n; ++a) {
            for (int b = 0; b < n; ++b) {
              spread<0>(e, a, b);
              spread<1>(e, a, b);
              spread<2>(e, a, b);
            }
          }
        });
  }

  void faces() const {
    Kokkos::parallel_for(
        "faces", elements, KOKKOS_CLASS_LAMBDA(int e) {
          for (int a = 0; a < n; ++a) {
            for (int b = 0; b < n; ++b) {
              upperFace<0>(e, a, b);
              upperFace<1>(e, a, b);
              upperFace<2>(e, a, b);
            }
          }
        });
  }

  /// Variable v, rotated, of node i on the line (a, b) along Axis.
  template <int Axis>
  AETHER_INLINE static double& at(const Field& field, int e, int a, int b, int i, int v) {
    const int stored = euler3d::rotated(v, Axis);
    if constexpr (Axis == 0) {
      return field(e, a, b, i, stored);
    } else if constexpr (Axis == 1) {
      return field(e, a, i, b, stored);
    } else {
      return field(e, i, a, b, stored);
    }
  }

  template <int Axis>
  AETHER_INLINE Gas<double> gas(int e, int a, int b, int i) const {
    State<double> state;
    for (int v = 0; v < 5; ++v) state[v] = at<Axis>(u, e, a, b, i, v);
    return Gas(state);
  }

  template <int Axis>
  AETHER_INLINE void upperFace(int e, int a, int b) const {
    auto flux =
        lax_friedrichs(gas<Axis>(e, a, b, n - 1), gas<Axis>(neighbour(e, 2 * Axis + 1), a, b, 0));
    for (int v = 0; v < 5; ++v) faceFlux(e, Axis, a, b, v) = lift * flux[v];
  }

  template <int Axis>
  AETHER_INLINE void gather(int e, int a, int b, int i, State<double>& sum) const {
    auto here = gas<Axis>(e, a, b, i);
    for (int m = 0; m < n; ++m) {
      if (!weak && m == i) continue;
      auto there = gas<Axis>(e, a, b, m);
      auto flux = weak ? there.flux() : ranocha(here, there);
      for (int v = 0; v < 5; ++v) sum[euler3d::rotated(v, Axis)] += volume(i, m) * flux[v];
    }
    for (int v = 0; v < 5; ++v) {
      if (i == 0) sum[euler3d::rotated(v, Axis)] += faceFlux(neighbour(e, 2 * Axis), Axis, a, b, v);
      if (i == n - 1) sum[euler3d::rotated(v, Axis)] -= faceFlux(e, Axis, a, b, v);
    }
  }

  template <int Axis>
  AETHER_INLINE void spread(int e, int a, int b) const {
    const auto add = [&](int i, double weight, const State<double>& flux) {
      for (int v = 0; v < 5; ++v) at<Axis>(du, e, a, b, i, v) += weight * flux[v];
    };
    for (int m = 0; m < n; ++m) {
      auto here = gas<Axis>(e, a, b, m);
      if (weak) {
        auto flux = here.flux();
        for (int i = 0; i < n; ++i) add(i, volume(i, m), flux);
      } else {
        for (int i = m + 1; i < n; ++i) {
          auto flux = ranocha(here, gas<Axis>(e, a, b, i));
          add(i, volume(i, m), flux);
          add(m, volume(m, i), flux);
        }
      }
    }
    const int below = neighbour(e, 2 * Axis);
    for (int v = 0; v < 5; ++v) {
      at<Axis>(du, e, a, b, 0, v) += faceFlux(below, Axis, a, b, v);
      at<Axis>(du, e, a, b, n - 1, v) -= faceFlux(e, Axis, a, b, v);
    }
  }

  int n;
  int elements;
  bool weak;
  double lift;
  Field u;
  Field du;
  Field faceFlux;  // (element, axis, a, b, variable), on the upper face
  Kokkos::View<int**> neighbour;
  Kokkos::View<double**> volume;
};

}  // namespace perf
