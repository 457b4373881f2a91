#pragma once

// A light body between the Earth and the Moon, in the frame that turns with them. From this start
// it comes back after one period.

#include <aether/aether.h>

namespace orbits {

struct Arenstorf {
  static constexpr double period = 17.0652165601579625588917206249;
  static aether::Item<double, 4> start() { return {0.994, 0, 0, -2.00158510637908252240537862224}; }

  template <class Real>
  AETHER_INLINE aether::Item<Real, 4> operator()(const aether::Item<Real, 4>& state) const {
    constexpr double moon = 0.012277471;
    constexpr double earth = 1 - moon;
    auto [x, y, u, v] = state;
    const auto pull = [](double mass, const Real& dx, const Real& dy) {
      Real square = dx * dx + dy * dy;
      return mass / (square * aether::sqrt(square));
    };
    Real by_earth = pull(earth, x + moon, y);
    Real by_moon = pull(moon, x - earth, y);
    return {u, v, x + 2 * v - by_earth * (x + moon) - by_moon * (x - earth),
            y - 2 * u - (by_earth + by_moon) * y};
  }
};

}  // namespace orbits
