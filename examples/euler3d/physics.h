#pragma once

// The compressible Euler equations. T is a number or a Pack. Every flux is the one along the first
// axis: for another, rotate the velocity.

#include <aether/aether.h>

namespace euler3d {

inline constexpr double heat_ratio = 1.4;

/// Density, momentum and total energy.
template <class T>
using State = aether::Item<T, 5>;

/// Where variable `v` of a state that is rotated towards `axis` is stored.
AETHER_INLINE int rotated(int v, int axis) { return v == 0 || v == 4 ? v : 1 + (v - 1 + axis) % 3; }

/// A state with what the fluxes derive from it.
template <class T>
struct Gas {
  T rho, m1, m2, m3, energy, volume, v1, v2, v3, p;

  Gas() = default;
  AETHER_INLINE Gas(const State<T>& u, const T& specific_volume, const T& pressure)
      : rho(u[0]),
        m1(u[1]),
        m2(u[2]),
        m3(u[3]),
        energy(u[4]),
        volume(specific_volume),
        v1(m1 * volume),
        v2(m2 * volume),
        v3(m3 * volume),
        p(pressure) {}
  AETHER_INLINE explicit Gas(const State<T>& u) : Gas(u, 1 / u[0], 0) {
    p = (heat_ratio - 1) * (energy - 0.5 * (m1 * v1 + m2 * v2 + m3 * v3));
  }

  AETHER_INLINE State<T> state() const { return {rho, m1, m2, m3, energy}; }
  AETHER_INLINE T soundSpeed() const { return aether::sqrt(heat_ratio * p * volume); }
  AETHER_INLINE State<T> flux() const {
    return {m1, m1 * v1 + p, m2 * v1, m3 * v1, (energy + p) * v1};
  }
};

template <class T>
AETHER_INLINE State<T> from_primitives(const T& rho, const aether::Item<T, 3>& v, const T& p) {
  return {rho, rho * v[0], rho * v[1], rho * v[2], p / (heat_ratio - 1) + 0.5 * rho * dot(v, v)};
}

template <class T>
AETHER_INLINE State<T> lax_friedrichs(const Gas<T>& l, const Gas<T>& r) {
  T speed = aether::max(aether::abs(l.v1), aether::abs(r.v1)) +
            aether::sqrt(heat_ratio * aether::max(l.p * l.volume, r.p * r.volume));
  return 0.5 * (l.flux() + r.flux() - speed * (r.state() - l.state()));
}

/// The logarithmic mean (y - x) / log(y / x), as a fraction. Close values take a series instead.
template <class T>
struct LogMean {
  T above, below;

  AETHER_INLINE LogMean(const T& x, const T& y) : above(x + y) {
    T z = (x - y) * (x - y) / (above * above);
    below = 2 + z * (2.0 / 3 + z * (2.0 / 5 + z * (2.0 / 7)));
    auto close = z < 1e-4;
    if (aether::all(close)) return;
    above = aether::select(close, above, y - x);
    below = aether::select(close, below, aether::log(y / x));
  }
};

/// Ranocha's flux, which conserves entropy and kinetic energy.
template <class T>
AETHER_INLINE State<T> ranocha(const Gas<T>& l, const Gas<T>& r) {
  LogMean<T> rho(l.rho, r.rho);
  LogMean<T> rho_p(l.rho * r.p, r.rho * l.p);
  T mass = rho.above / rho.below * (0.5 * (l.v1 + r.v1));
  T energy = 0.5 * (l.v1 * r.v1 + l.v2 * r.v2 + l.v3 * r.v3) +
             l.p * r.p * rho_p.below / ((heat_ratio - 1) * rho_p.above);
  return {mass, 0.5 * (mass * (l.v1 + r.v1) + l.p + r.p), 0.5 * mass * (l.v2 + r.v2),
          0.5 * mass * (l.v3 + r.v3), mass * energy + 0.5 * (l.p * r.v1 + r.p * l.v1)};
}

}  // namespace euler3d
