#pragma once

#include <aether/aether.h>

#include <numbers>

namespace bp3 {

/// Legendre's polynomial of a degree from 1 on, and its slope, inside (-1, 1).
inline std::pair<double, double> legendre(int degree, double x) {
  double lower = 1;
  double value = x;
  for (int n = 2; n <= degree; ++n) {
    lower = std::exchange(value, ((2 * n - 1) * x * value - (n - 1) * lower) / n);
  }
  return {value, degree * (lower - x * value) / (1 - x * x)};
}

/// Lagrange's polynomial of node `own`, and its slope.
template <std::size_t Count>
std::pair<double, double> lagrange(const aether::Item<double, Count>& nodes, int own, double x) {
  double value = 1;
  double slope = 0;
  for (int other = 0; other < int{Count}; ++other) {
    if (other == own) continue;
    slope = (slope * (x - nodes[other]) + value) / (nodes[own] - nodes[other]);
    value *= (x - nodes[other]) / (nodes[own] - nodes[other]);
  }
  return {value, slope};
}

/// Along one axis of the reference element: P nodes of Lobatto, and Q points of Gauss.
template <int P, int Q>
struct Basis {
  aether::Item<double, P> node;
  aether::Item<double, Q> point, weight;
  /// From values at the nodes to values at the points, and from those to slopes there.
  aether::Item<double, Q, P> interpolation;
  aether::Item<double, Q, Q> slope;

  Basis() {
    constexpr int newton_steps = 8;
    for (int k = 0; k < P; ++k) {
      double& x = node[k] = -std::cos(std::numbers::pi * k / (P - 1));
      for (int step = 0; step < newton_steps && k > 0 && k < P - 1; ++step) {
        const auto [value, rise] = legendre(P - 1, x);
        x += (1 - x * x) * rise / (P * (P - 1) * value);
      }
    }
    for (int k = 0; k < Q; ++k) {
      double& x = point[k] = -std::cos(std::numbers::pi * (k + 0.75) / (Q + 0.5));
      for (int step = 0; step < newton_steps; ++step)
        x -= legendre(Q, x).first / legendre(Q, x).second;
      weight[k] = 2 / ((1 - x * x) * std::pow(legendre(Q, x).second, 2));
    }
    for (int k = 0; k < Q; ++k) {
      for (int m = 0; m < P; ++m) interpolation(k, m) = lagrange(node, m, point[k]).first;
      for (int m = 0; m < Q; ++m) slope(k, m) = lagrange(point, m, point[k]).second;
    }
  }
};

}  // namespace bp3
