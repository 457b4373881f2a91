#pragma once

#include <aether/aether.h>

namespace cavity {

/// Population q moves by (dy, dx), so 8 - q is its opposite.
AETHER_INLINE constexpr int dy(int q) { return q / 3 - 1; }
AETHER_INLINE constexpr int dx(int q) { return q % 3 - 1; }
AETHER_INLINE constexpr double weight(int q) { return (dy(q) ? 1 : 4) * (dx(q) ? 1 : 4) / 36.0; }
inline const aether::Item<double, 2, 9> moves{{-1, -1, -1, 0, 0, 0, 1, 1, 1},
                                              {-1, 0, 1, -1, 0, 1, -1, 0, 1}};

/// Streams, and relaxes towards equilibrium.
inline void step(aether::Grid<double, 2, 9>& now, aether::Grid<double, 2, 9>& next, double nu) {
  const double rate = 1 / (3 * nu + 0.5);
  aether::for_each_cell(
      "step", aether::stencil<1>(now, aether::cast<int>(-transpose(moves))), aether::writes(next),
      AETHER_LAMBDA(auto f, auto out) {
        auto rho = sum(f);
        auto v = (f(6) + f(7) + f(8) - f(0) - f(1) - f(2)) / rho;
        auto u = (f(2) + f(5) + f(8) - f(0) - f(3) - f(6)) / rho;
        AETHER_UNROLL
        for (int q = 0; q < 9; ++q) {
          auto along = dy(q) * v + dx(q) * u;
          auto rest = weight(q) * rho * (1 + along * (3 + 4.5 * along) - 1.5 * (u * u + v * v));
          out(q) = f(q) + rate * (rest - f(q));
        }
      });
  std::swap(now, next);
}

}  // namespace cavity
