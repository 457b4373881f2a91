#pragma once

#include "basis.h"

namespace bp3 {

using aether::dyn;
using aether::index_t;
using Real = aether::Pack<double>;
using Vector = aether::Array<double>;

/// The one line to change for another layout of the elements' data.
using Layout = aether::layout_blocked<(Real::width > 1 ? Real::width : 8)>;

template <class T, std::size_t... Component>
using Elements = aether::BasicArray<T, aether::extents<Component..., dyn>, Layout>;

/// The unit cube as `side`^3 curved hexahedra of one degree.
template <int Degree>
struct Mesh {
  static constexpr int p = Degree + 1;
  static constexpr int q = Degree + 2;

  explicit Mesh(int side)
      : nodes("nodes", index_t{side} * side * side),
        position("position", static_cast<index_t>(std::pow(Degree * side + 1, 3))),
        inside("inside", position.samples()) {
    const int row = Degree * side + 1;
    const auto x = position.hostView(aether::write);
    const auto mask = inside.hostView(aether::write);
    for (int n = 0; n < x.extent(1); ++n) {
      const int at[] = {n % row, n / row % row, n / row / row};
      aether::Item<double, 3> straight;
      for (int axis = 0; axis < 3; ++axis) {
        const int element = at[axis] / Degree;
        straight[axis] = (element + (1 + basis.node[at[axis] % Degree]) / 2) / side;
      }
      // The bulge vanishes on the boundary.
      const auto wave = sin(std::numbers::pi * straight);
      x[n] = straight + wave[0] * wave[1] * wave[2] * aether::Item<double, 3>{0.08, -0.05, 0.06};
      mask(n) = std::ranges::min(at) > 0 && std::ranges::max(at) < row - 1;
    }
    const auto number = nodes.hostView(aether::write);
    for (int e = 0; e < number.extent(3); ++e) {
      const int corner = Degree * (e % side + row * (e / side % side + row * (e / side / side)));
      for (int n = 0; n < p * p * p; ++n) {
        number(n % p, n / p % p, n / p / p, e) =
            corner + n % p + row * (n / p % p + row * (n / p / p));
      }
    }
  }

  Basis<p, q> basis;
  /// The global number of each node of an element.
  Elements<int, p, p, p> nodes;
  aether::Array<double, 3> position;
  /// 0 for a node of the boundary, and otherwise 1.
  Vector inside;
};

}  // namespace bp3
