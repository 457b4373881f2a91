// On a Cartesian mesh the method is one-dimensional, along each line of an element's nodes.

#include "rhs.h"

namespace euler3d {
namespace {

using Neighbours = aether::Pack<index_t, Lanes::width>;

/// One of the N * N lines of N nodes along an axis.
template <int N>
struct Line {
  AETHER_INLINE Line(int along, int number)
      : axis(along),
        step(axis == 0   ? 1
             : axis == 1 ? N
                         : N * N),
        first(number % N * (axis == 0 ? N : 1) + number / N * (axis == 2 ? N : N * N)) {}

  AETHER_INLINE int node(int i) const { return first + i * step; }

  /// The state at node i of an element, rotated towards the axis.
  template <class Sample>
  AETHER_INLINE State<Pack> state(const Sample& element, int i) const {
    State<Pack> result;
    AETHER_UNROLL
    for (int v = 0; v < 5; ++v) result[v] = element(rotated(v, axis), node(i));
    return result;
  }

  int axis, step, first;
};

/// An element for each lane, read once, and the sum of its terms so far.
template <int N>
struct Element {
  template <class Sample>
  AETHER_INLINE explicit Element(const Sample& sample) : u(sample.load()) {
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

/// Lanes are elements, so all the arithmetic is on whole registers.
template <int N>
struct RightHandSide {
  template <class T, std::size_t... Component>
  using View =
      aether::View<T, aether::extents<Component..., dyn>, aether::layout_soa, aether::DeviceSpace>;

  View<const double, 5, N * N * N> u;
  View<double, 5, N * N * N> rate;
  View<const index_t, 6> neighbour;
  Geometry position;
  Case setup;
  double time;
  double keep;
  double lift;                             ///< What a surface flux adds to its end of a line.
  aether::Item<double, N, N> volume = {};  ///< What a volume flux adds to each node.

  AETHER_INLINE void operator()(Lanes e) const {
    Element<N> element(u[e]);
    AETHER_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      for (int l = 0; l < N * N; ++l) {
        if (setup.volume == VolumeTerm::weak) {
          addWeakForm(element, Line<N>(axis, l));
        } else {
          addFluxDifferences(element, Line<N>(axis, l));
        }
      }
      Neighbours below = neighbour(2 * axis, e);
      Neighbours above = neighbour(2 * axis + 1, e);
      for (int l = 0; l < N * N; ++l) addSurface(element, Line<N>(axis, l), below, above);
    }
    for (int node = 0; node < N * N * N; ++node) {
      State<Pack> sum = element.sum[node];
      if (setup.flow == Flow::source_terms) {
        sum += source(position(node % N, node / N % N, node / (N * N), e), time);
      }
      AETHER_UNROLL
      for (int v = 0; v < 5; ++v) rate(v, node, e) = keep * rate(v, node, e) + sum[v];
    }
  }

  AETHER_INLINE void addWeakForm(Element<N>& element, Line<N> line) const {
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

  AETHER_INLINE void addFluxDifferences(Element<N>& element, Line<N> line) const {
    for (int i = 0; i < N; ++i) {
      for (int m = i + 1; m < N; ++m) {
        State<Pack> flux = ranocha(element.gas(line, i), element.gas(line, m));
        element.add(line, i, volume(i, m) * flux);
        element.add(line, m, volume(m, i) * flux);
      }
    }
  }

  /// Both elements at a face compute its flux, so that neither writes to the other.
  AETHER_INLINE void addSurface(Element<N>& element, Line<N> line, const Neighbours& below,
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

template <int N>
void launch(const Mesh& mesh, aether::Range elements, const Field& u, double time, double keep,
            Field& rate) {
  const Basis& basis = mesh.basis;
  RightHandSide<N> kernel{
      aether::reshape<5, N * N * N, dyn>(u.deviceView(aether::read), u.samples()),
      aether::reshape<5, N * N * N, dyn>(rate.deviceView(aether::read_write), rate.samples()),
      mesh.neighbour.deviceView(aether::read),
      Geometry(mesh, basis),
      mesh.setup,
      time,
      keep,
      1 / (basis.weight[0] * mesh.jacobian)};
  for (int i = 0; i < N; ++i) {
    for (int m = 0; m < N; ++m) {
      kernel.volume(i, m) = volume_weight(basis, mesh.setup.volume, i, m) / -mesh.jacobian;
    }
  }
  aether::parallel_for("euler3d::rhs", aether::lanes<double>(elements), kernel);
}

}  // namespace

double volume_weight(const Basis& basis, VolumeTerm term, int i, int m) {
  if (term == VolumeTerm::weak) return -basis.slope(m, i) * basis.weight[m] / basis.weight[i];
  return i == m ? 0 : 2 * basis.slope(i, m);
}

void add_rhs(const Mesh& mesh, aether::Range elements, const Field& u, double time, double keep,
             Field& rate) {
  aether::dispatch<2, 3, 4, 5, 6, 7>(mesh.setup.degree, [&](auto degree) {
    launch<decltype(degree)::value + 1>(mesh, elements, u, time, keep, rate);
  });
}

}  // namespace euler3d
