#pragma once

// The adaptive Runge-Kutta pair of orders 5 and 4 by Dormand and Prince, for numbers or Packs.

#include <aether/aether.h>

namespace orbits {

template <class State, class Real>
struct Trial {
  State next;
  /// Whether its error is within the tolerance.
  decltype(Real() < 1) good;
  /// The length of step to try after it.
  Real step;
};

/// One step of `y' = rate(y)`.
template <class Rate, class State, class Real>
AETHER_INLINE Trial<State, Real> try_step(const Rate& rate, const State& y, const Real& h,
                                          double tolerance) {
  State a = rate(y);
  State b = rate(y + h * (a * (1.0 / 5)));
  State c = rate(y + h * (a * (3.0 / 40) + b * (9.0 / 40)));
  State d = rate(y + h * (a * (44.0 / 45) - b * (56.0 / 15) + c * (32.0 / 9)));
  State e = rate(y + h * (a * (19372.0 / 6561) - b * (25360.0 / 2187) + c * (64448.0 / 6561) -
                          d * (212.0 / 729)));
  State f = rate(y + h * (a * (9017.0 / 3168) - b * (355.0 / 33) + c * (46732.0 / 5247) +
                          d * (49.0 / 176) - e * (5103.0 / 18656)));
  State next = y + h * (a * (35.0 / 384) + c * (500.0 / 1113) + d * (125.0 / 192) -
                        e * (2187.0 / 6784) + f * (11.0 / 84));
  State error = a * (71.0 / 57600) - c * (71.0 / 16695) + d * (71.0 / 1920) -
                e * (17253.0 / 339200) + f * (22.0 / 525) - rate(next) * (1.0 / 40);
  Real excess = h * norm(error) / tolerance;
  using Kokkos::pow;
  // `fmax` passes over NaN, so a step that has overflowed is tried again shorter.
  return {next, excess <= 1, h * aether::fmax(0.9 * pow(aether::max(excess, 2e-4), -0.2), 0.2)};
}

/// A step towards the time `end`, as a function for `iterate`. A sample that fails ends with an `h`
/// of 0.
template <class Rate>
struct Advance {
  Rate rate;
  double end;
  double tolerance;

  template <class Y, class T, class H>
  AETHER_INLINE auto operator()(Y&& y, T&& t, H&& h) const {
    auto step = aether::min(aether::value(h), end - aether::value(t));
    auto trial = try_step(rate, aether::value(y), step, tolerance);
    aether::where(trial.good, y) = trial.next;
    aether::where(trial.good, t) += step;
    h = trial.step;
    return aether::value(t) < end && trial.step > 0;
  }
};

}  // namespace orbits
