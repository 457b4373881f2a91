#include "basis.h"

#include <cmath>
#include <numbers>

namespace euler3d {
namespace {

/// The Legendre polynomials of degree - 1 and of `degree`, at x.
std::pair<double, double> legendre(int degree, double x) {
  std::pair p(1.0, x);
  for (int k = 2; k <= degree; ++k)
    p = {p.second, ((2 * k - 1) * x * p.second - (k - 1) * p.first) / k};
  return p;
}

}  // namespace

Basis::Basis(int degree) : nodes(degree + 1) {
  for (int i = 0; 2 * i <= degree; ++i) {
    // Newton's method from Chebyshev's nodes. The ends and the middle start exact and stay so.
    double x = std::sin(std::numbers::pi * (degree - 2 * i) / (2 * degree));
    for (int iteration = 0; iteration < 20; ++iteration) {
      const auto [lower, p] = legendre(degree, x);
      x -= (x * p - lower) / (nodes * p);
    }
    node[i] = -x;
    node[degree - i] = x;
    weight[i] = weight[degree - i] = 2 / (degree * nodes * std::pow(legendre(degree, x).second, 2));
  }
}

double Basis::value(int j, double x) const {
  double product = 1;
  for (int m = 0; m < nodes; ++m) product *= m == j ? 1 : (x - node[m]) / (node[j] - node[m]);
  return product;
}

double Basis::slope(int i, int j) const {
  const auto p = [&](int m) { return legendre(nodes - 1, node[m]).second; };
  if (i != j) return p(i) / (p(j) * (node[i] - node[j]));
  double others = 0;
  for (int m = 0; m < nodes; ++m) others += m == i ? 0 : slope(i, m);
  return -others;
}

}  // namespace euler3d
