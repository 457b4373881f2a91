#pragma once

// Lagrange polynomials on the Legendre-Gauss-Lobatto nodes of [-1, 1].

#include <aether/core/item.h>

namespace euler3d {

inline constexpr int min_degree = 2;
inline constexpr int max_degree = 7;

/// Of fixed size, so that a kernel can take it by value. Errors are measured at twice the degree.
struct Basis {
  explicit Basis(int degree);

  /// The value of polynomial `j` at x, and its slope at node `i`.
  double value(int j, double x) const;
  double slope(int i, int j) const;

  int nodes;
  aether::Item<double, 2 * max_degree + 1> node;
  aether::Item<double, 2 * max_degree + 1> weight;
};

}  // namespace euler3d
