#pragma once

// On a Cartesian mesh the method is one-dimensional, along each line of an element's nodes.

#include "rhs.h"

namespace euler3d {

using Neighbours = aether::Pack<index_t, Lanes::width>;

/// One of the N * N lines of N nodes along an axis. Rows of nodes are stored `pitch` apart.
template <int N>
struct Line {
  AETHER_INLINE Line(int along, int number)
      : axis(along),
        low(static_cast<unsigned>(number) % N),
        high(static_cast<unsigned>(number) / N) {}

  AETHER_INLINE int node(int i, int pitch = N) const {
    const int plane = pitch * N;
    const int first = low * (axis == 0 ? pitch : 1) + high * (axis == 2 ? pitch : plane);
    return first + i * (axis == 0 ? 1 : axis == 1 ? pitch : plane);
  }

  /// The state at node i of an element, rotated towards the axis.
  template <class Sample>
  AETHER_INLINE State<Pack> state(const Sample& element, int i, int pitch = N) const {
    State<Pack> result;
    AETHER_UNROLL
    for (int v = 0; v < 5; ++v) result[v] = element(rotated(v, axis), node(i, pitch));
    return result;
  }

  int axis;
  /// The line's indices on the other two axes.
  int low, high;
};

/// The terms of the right-hand side. Lanes are elements, so a CPU computes on whole registers. An
/// `Element` gives the `gas(line, i)` at a node, and can `add(line, i, term)` to its sum.
template <int N>
struct Terms {
  template <class T, std::size_t... Component>
  using View =
      aether::View<T, aether::extents<Component..., dyn>, aether::layout_soa, aether::DeviceSpace>;

  View<const double, 5, N * N * N> u;
  View<double, 5, N * N * N> rate;
  View<const index_t, 6> neighbour;
  View<const double, 3> centre;
  Nodes nodes;
  Case setup;
  double time;
  double keep;
  double lift;                        ///< What a surface flux adds to its end of a line.
  aether::Item<double, N, N> volume;  ///< What a volume flux adds to each node.

  Terms(const Mesh& mesh, const Field& state, double now, double kept, Field& sum)
      : u(aether::reshape<5, N * N * N, dyn>(state.deviceView(aether::read), state.samples())),
        rate(aether::reshape<5, N * N * N, dyn>(sum.deviceView(aether::read_write), sum.samples())),
        neighbour(mesh.neighbour.deviceView(aether::read)),
        centre(mesh.centre.deviceView(aether::read)),
        nodes(mesh, mesh.basis),
        setup(mesh.setup),
        time(now),
        keep(kept),
        lift(1 / (mesh.basis.weight[0] * mesh.jacobian)) {
    for (int i = 0; i < N; ++i) {
      for (int m = 0; m < N; ++m) {
        volume(i, m) = volume_weight(mesh.basis, setup.volume, i, m) / -mesh.jacobian;
      }
    }
  }

  template <class Element>
  AETHER_INLINE void addVolume(Element& element, Line<N> line) const {
    if (setup.volume == VolumeTerm::weak) {
      addWeakForm(element, line);
    } else {
      addFluxDifferences(element, line);
    }
  }

  /// Adds the source to the `sum` of a node's other terms, and stores its rate.
  AETHER_INLINE void finish(int node, Lanes e, State<Pack> sum) const {
    if (setup.flow == Flow::source_terms) {
      sum += source(centre[e] + nodes(node % N, node / N % N, node / (N * N)), time);
    }
    AETHER_UNROLL
    for (int v = 0; v < 5; ++v) rate(v, node, e) = keep * rate(v, node, e) + sum[v];
  }

  template <class Element>
  AETHER_INLINE void addWeakForm(Element& element, Line<N> line) const {
    State<Pack> flux[N];
    AETHER_UNROLL
    for (int m = 0; m < N; ++m) flux[m] = element.gas(line, m).flux();
    AETHER_UNROLL
    for (int i = 0; i < N; ++i) {
      State<Pack> sum = volume(i, 0) * flux[0];
      AETHER_UNROLL
      for (int m = 1; m < N; ++m) sum += volume(i, m) * flux[m];
      element.add(line, i, sum);
    }
  }

  template <class Element>
  AETHER_INLINE void addFluxDifferences(Element& element, Line<N> line) const {
    for (int i = 0; i < N; ++i) {
      for (int m = i + 1; m < N; ++m) {
        State<Pack> flux = ranocha(element.gas(line, i), element.gas(line, m));
        element.add(line, i, volume(i, m) * flux);
        element.add(line, m, volume(m, i) * flux);
      }
    }
  }

  /// Both elements at a face compute its flux, so that neither writes to the other.
  template <class Element>
  AETHER_INLINE void addSurface(Element& element, Line<N> line, const Neighbours& below,
                                const Neighbours& above) const {
    Gas<Pack> left(line.state(u[below], N - 1));
    element.add(line, 0, lift * surfaceFlux(left, element.gas(line, 0)));
    Gas<Pack> right(line.state(u[above], 0));
    element.add(line, N - 1, -lift * surfaceFlux(element.gas(line, N - 1), right));
  }

  AETHER_INLINE State<Pack> surfaceFlux(const Gas<Pack>& left, const Gas<Pack>& right) const {
    return setup.surface == SurfaceFlux::ranocha ? ranocha(left, right)
                                                 : lax_friedrichs(left, right);
  }
};

}  // namespace euler3d
