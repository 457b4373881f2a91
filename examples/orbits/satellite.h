#pragma once

// A tumbling satellite in a low orbit. Lengths are in Earth radii, and in the unit of time an orbit
// at the surface turns by one radian.

#include "dormand_prince.h"

namespace orbits {

inline constexpr double km = 1 / 6378.137;
inline constexpr double hour = 3600 / 806.811;
/// A satellite that comes down to here has re-entered.
inline constexpr double lowest = 120 * km;

/// With the Earth's flattening, J2.
template <class Real>
AETHER_INLINE aether::Item<Real, 3> gravity(const aether::Item<Real, 3>& r) {
  Real inverse = 1 / squared_norm(r);
  Real flattening = 1.5 * 1.08263e-3 * inverse;
  Real central = 1 + flattening * (1 - 5 * r(2) * r(2) * inverse);
  return -inverse * aether::sqrt(inverse) *
         aether::concat(central * r(0), central * r(1), (central + 2 * flattening) * r(2));
}

/// The logarithm of the air's density in kg/m^3, roughly that of the standard atmosphere.
inline aether::Table<double> atmosphere() {
  const aether::Array<double> height(std::array{100, 120, 150, 200, 250, 300, 400});
  const aether::Array<double> density(
      std::array{5.6e-7, 2.2e-8, 2.1e-9, 2.5e-10, 6.1e-11, 1.9e-11, 2.8e-12});
  return {height * km, log(density), aether::Outside::extrapolate};
}

/// A state is the position, the velocity, and the attitude as a quaternion.
template <class Real>
struct Motion {
  const aether::TableView<double, 1>& air;
  /// The drag coefficient times the area over the mass, in m^2/kg, with the panel edge on.
  Real drag;
  aether::Item<Real, 3> spin;

  AETHER_INLINE aether::Item<Real, 10> operator()(const aether::Item<Real, 10>& y) const {
    using aether::components;
    using Kokkos::exp;
    aether::Item<Real, 3> r = components<0, 3>(y);
    aether::Item<Real, 3> v = components<3, 6>(y);
    aether::Item<Real, 4> q = components<6, 10>(y);
    // Seen face on, the panel doubles the area.
    Real across = dot(quaternion_rotate(q, aether::Item<double, 3>{0, 0, 1}), v);
    Real speed = norm(v);
    Real braking = 500 / km * exp(air(norm(r) - 1)) * drag * (speed + across * across / speed);
    return concat(v, gravity(r) - braking * v, 0.5 * quaternion_product(q, concat(0, spin)));
  }
};

/// A step towards the time `end`. It returns whether the satellite goes on, and sets `down` where
/// it has just re-entered.
template <class Real, class Truth>
AETHER_INLINE Truth fly(const Motion<Real>& motion, aether::Item<Real, 10>& y, Real& t, Real& h,
                        double end, Truth& down) {
  constexpr double near = 0.001 * km;
  const auto clearance = [](aether::Item<Real, 10> state) {
    return norm(aether::components<0, 3>(state)) - 1 - lowest;
  };
  Real step = aether::min(h, end - t);
  Trial trial = try_step(motion, y, step, 1e-9);
  Real before = clearance(y);
  Real after = clearance(trial.next);
  // A step that goes too deep is tried again, shortened to where the height should be reached.
  Truth overshoots = trial.good && after < -near;
  Truth taken = trial.good && !overshoots && before > near;
  aether::where(taken, y) = trial.next;
  aether::where(taken, t) += step;
  // A step that the end has cut short says nothing of the next.
  aether::where(before > near, h) =
      aether::select(overshoots, step * before / (before - after),
                     aether::select(taken && step < h, h, trial.step));
  down = taken && after <= near;
  return t < end && before > near && !down && h > 0;
}

/// Satellites on circular orbits at 200 km, with random drags and spins.
struct Fleet {
  explicit Fleet(aether::index_t count)
      : state(count), time(count), step(count), drag(count), spin(count) {
    launch();
  }

  void launch() {
    const aether::Random<double> random(1);
    aether::for_each_sample(
        "launch", aether::sample_index, writes(state), writes(drag), writes(spin),
        AETHER_LAMBDA(auto id, auto y, auto b, auto w) {
          auto [sine, cosine] = aether::sincos(1.7 * random.uniform(id, 0));
          auto speed = aether::rsqrt(1 + 200 * km);
          auto attitude = normalized(random.multivariateNormal(id, 0, aether::Item<double, 4>(),
                                                               aether::identity<double, 4>()));
          y = concat(1 + 200 * km, 0, 0, 0, speed * cosine, speed * sine, attitude);
          b = 0.01 * random.lognormal(id, 0, 0, 0.3);
          w = 0.5 *
              aether::concat(random.normal(id, 0), random.normal(id, 1), random.normal(id, 2));
        });
    time = 0;
    step = 0.01;
    reentries.clear();
  }

  void flyUntil(double end) {
    const auto density = air.view();
    aether::iterate(
        "orbits", updates(state), updates(time), updates(step), reads(drag), reads(spin),
        aether::sample_index, appends(reentries, 1),
        AETHER_LAMBDA(auto y, auto t, auto h, auto b, auto w, auto id, auto events) {
          auto own = aether::value(y);
          auto now = aether::value(t);
          auto next = aether::value(h);
          decltype(now < end) down;
          auto goes_on = fly(Motion<decltype(now)>{density, b, w}, own, now, next, end, down);
          y = own;
          t = now;
          h = next;
          events.appendIf(down, aether::concat(aether::cast<double>(id), now / hour));
          return goes_on;
        });
  }

  aether::Table<double> air = atmosphere();
  aether::Array<double, 10> state;
  aether::Array<double> time;
  aether::Array<double> step;
  aether::Array<double> drag;
  aether::Array<double, 3> spin;
  /// The number of each satellite that has come down, and the hour.
  aether::Array<double, 2> reentries;
};

}  // namespace orbits
