#pragma once

// The three problems, each on a periodic cube. They are regression tests of Trixi.jl.

#include <numbers>

#include "physics.h"

namespace euler3d {

using aether::index_t;
using Lanes = aether::Lanes<double>;
using Pack = aether::Pack<double>;
using Point = aether::Item<Pack, 3>;

inline constexpr double pi = std::numbers::pi;

enum class Flow { source_terms, taylor_green, blast_wave };
enum class VolumeTerm { weak, flux_differencing };
enum class SurfaceFlux { lax_friedrichs, ranocha };

struct Case {
  const char* name;
  Flow flow;
  VolumeTerm volume;
  SurfaceFlux surface;
  double lower;  ///< Each coordinate runs from here
  double upper;  ///< to here.
  index_t side;  ///< Elements along an edge of the cube.
  double cfl;
  double finalTime;
  int degree = 3;

  index_t elements() const { return side * side * side; }
};

inline constexpr std::array<Case, 3> cases{{
    {"source-terms", Flow::source_terms, VolumeTerm::weak, SurfaceFlux::lax_friedrichs, 0, 2, 4,
     0.6, 5},
    {"taylor-green", Flow::taylor_green, VolumeTerm::flux_differencing, SurfaceFlux::lax_friedrichs,
     -pi, pi, 8, 1.4, 0.5},
    {"blast-wave", Flow::blast_wave, VolumeTerm::flux_differencing, SurfaceFlux::ranocha, -2, 2, 8,
     1.3, 0.4},
}};

/// The initial state. For source-terms it is the exact solution at every time.
KOKKOS_INLINE_FUNCTION State<Pack> reference_state(Flow flow, const Point& x, double time) {
  if (flow == Flow::source_terms) {
    Pack r = 2 + 0.1 * sin(pi * (sum(x) - time));
    return {r, r, r, r, r * r};
  }
  if (flow == Flow::taylor_green) {
    Point s = sin(x);
    Point c = cos(x);
    Point twice = cos(2 * x);
    return from_primitives<Pack>(1, {s[0] * c[1] * c[2], -c[0] * s[1] * c[2], 0},
                                 100 / heat_ratio + (twice[0] + twice[1]) * (twice[2] + 2) / 16);
  }
  Pack r = norm(x);
  Point outwards = where(r == 0, Point{0, 0, 1}, x / r);
  return where(r > 0.5, from_primitives<Pack>(1, {}, 1),
               from_primitives<Pack>(1.1691, 0.1882 * outwards, 1.245));
}

/// What source-terms adds to the equations.
KOKKOS_INLINE_FUNCTION State<Pack> source(const Point& x, double time) {
  Pack phase = pi * (sum(x) - time);
  Pack r = 2 + 0.1 * sin(phase);
  Pack g = 0.1 * pi * cos(phase);
  Pack q = (2 * r - 1.5) * (heat_ratio - 1);
  return {2 * g, g * (2 + q), g * (2 + q), g * (2 + q), g * (4 * r + 3 * q)};
}

}  // namespace euler3d
