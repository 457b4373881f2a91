// The right-hand side as a team kernel, whose workers share an element's nodes and then its lines.

#include "terms.h"

namespace euler3d {
namespace {

/// The distance between rows of nodes in a tile. On a GPU, the workers of neighbouring lines would
/// meet in one bank of shared memory if it were a multiple of 4.
template <int N>
inline constexpr int pitch = Lanes::width == 1 && N % 4 == 0 ? N + 1 : N;

template <int N>
AETHER_INLINE int place_of(int node) {
  return node + static_cast<int>(static_cast<unsigned>(node) / N) * (pitch<N> - N);
}

/// Where N + 1 is a multiple of 4, so would the last line of one plane and the first of the next,
/// unless the planes are taken backwards.
template <int N>
AETHER_INLINE Line<N> line_of(int axis, int number) {
  Line<N> line(axis, number);
  if (Lanes::width == 1 && N % 4 == 3 && axis == 1) line.high = N - 1 - line.high;
  return line;
}

/// The tiles of an element: its states, their specific volume and pressure, and the sums so far.
template <int N>
using States = aether::Item<double, 5, pitch<N> * N * N>;
template <int N>
using Derived = aether::Item<double, pitch<N> * N * N>;
template <int N>
using Team = aether::Team<double, States<N>, Derived<N>, Derived<N>, States<N>>;

template <int N>
struct Element {
  AETHER_INLINE explicit Element(const Team<N>& team)
      : u(aether::scratch<0>(team)),
        volume(aether::scratch<1>(team)),
        pressure(aether::scratch<2>(team)),
        sum(aether::scratch<3>(team)) {}

  AETHER_INLINE void start(int place) const {
    Gas<Pack> here(aether::slice(u, aether::full_extent, place));
    volume(place) = here.volume;
    pressure(place) = here.p;
    aether::slice(sum, aether::full_extent, place) = State<Pack>();
  }
  AETHER_INLINE Gas<Pack> gas(Line<N> line, int i) const {
    const int place = line.node(i, pitch<N>);
    return {line.state(u, i, pitch<N>), volume(place), pressure(place)};
  }
  AETHER_INLINE void add(Line<N> line, int i, const State<Pack>& term) const {
    AETHER_UNROLL
    for (int v = 0; v < 5; ++v) sum(rotated(v, line.axis), line.node(i, pitch<N>)) += term[v];
  }

  template <std::size_t Number>
  using Scratch = decltype(aether::scratch<Number>(std::declval<Team<N>>()));
  Scratch<0> u;
  Scratch<1> volume;
  Scratch<2> pressure;
  Scratch<3> sum;
};

template <int N>
struct RightHandSide {
  Terms<N> terms;

  AETHER_INLINE void operator()(Team<N> team) const {
    Lanes e = team.lanes();
    Element<N> element(team);
    team.forEach(N * N * N, [&](int node) {
      for (int v = 0; v < 5; ++v) element.u(v, place_of<N>(node)) = terms.u(v, node, e);
    });
    team.forEach(N * N * N, [&](int node) { element.start(place_of<N>(node)); });
    // The lines along one axis have no node in common.
    AETHER_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      team.forEach(N * N, [&](int number) { terms.addVolume(element, line_of<N>(axis, number)); });
      Neighbours below = terms.neighbour(2 * axis, e);
      Neighbours above = terms.neighbour(2 * axis + 1, e);
      team.forEach(N * N, [&](int number) {
        terms.addSurface(element, line_of<N>(axis, number), below, above);
      });
    }
    team.forEach(N * N * N, [&](int node) {
      terms.finish(node, e, aether::slice(element.sum, aether::full_extent, place_of<N>(node)));
    });
  }
};

template <int N>
void launch(aether::Range elements, const Terms<N>& terms) {
  aether::parallel_for("euler3d::rhs",
                       aether::teams<double, States<N>, Derived<N>, Derived<N>, States<N>>(
                           elements, aether::team_workers<N * N>),
                       RightHandSide<N>{terms});
}

}  // namespace

double volume_weight(const Basis& basis, VolumeTerm term, int i, int m) {
  if (term == VolumeTerm::weak) return -basis.slope(m, i) * basis.weight[m] / basis.weight[i];
  return i == m ? 0 : 2 * basis.slope(i, m);
}

void add_rhs(const Mesh& mesh, aether::Range elements, const Field& u, double time, double keep,
             Field& rate) {
  aether::dispatch<2, 3, 4, 5, 6, 7>(mesh.setup.degree, [&](auto degree) {
    launch(elements, Terms<decltype(degree)::value + 1>(mesh, u, time, keep, rate));
  });
}

}  // namespace euler3d
