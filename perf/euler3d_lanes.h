#pragma once

// The solver's right-hand side as a `lanes` kernel: the best form for a CPU, and no use on a GPU.

#include <euler3d/terms.h>

namespace euler3d {

/// An element for each lane, read once, and the sum of its terms so far.
template <int N>
struct WholeElement {
  template <class Sample>
  AETHER_INLINE explicit WholeElement(const Sample& sample) : u(sample.load()) {
    for (int node = 0; node < N * N * N; ++node) {
      Gas<Pack> here({u(0, node), u(1, node), u(2, node), u(3, node), u(4, node)});
      volume[node] = here.volume;
      pressure[node] = here.p;
    }
  }

  AETHER_INLINE Gas<Pack> gas(Line<N> line, int i) const {
    return {line.state(u, i), volume[line.node(i)], pressure[line.node(i)]};
  }
  AETHER_INLINE void add(Line<N> line, int i, const State<Pack>& term) {
    AETHER_UNROLL
    for (int v = 0; v < 5; ++v) sum[line.node(i)][rotated(v, line.axis)] += term[v];
  }

  aether::Item<Pack, 5, N * N * N> u;
  Pack volume[N * N * N];
  Pack pressure[N * N * N];
  State<Pack> sum[N * N * N];
};

template <int N>
struct LanesRightHandSide : Terms<N> {
  using Terms<N>::Terms;

  AETHER_INLINE void operator()(Lanes e) const {
    WholeElement<N> element(this->u[e]);
    AETHER_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      for (int l = 0; l < N * N; ++l) this->addVolume(element, Line<N>(axis, l));
      Neighbours below = this->neighbour(2 * axis, e);
      Neighbours above = this->neighbour(2 * axis + 1, e);
      for (int l = 0; l < N * N; ++l) this->addSurface(element, Line<N>(axis, l), below, above);
    }
    for (int node = 0; node < N * N * N; ++node) this->finish(node, e, element.sum[node]);
  }
};

}  // namespace euler3d
