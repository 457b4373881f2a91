#pragma once

// What the solver needs to know of one rank's elements besides their right-hand side.

#include "mesh.h"

namespace euler3d {

Field initial_state(const Mesh& mesh);

/// Sets each element's fastest wave speeds, summed over the axes, and returns the largest. It is
/// infinite where a density or a pressure is not positive and finite.
double wave_speeds(const Mesh& mesh, const Field& u, aether::Array<double>& speeds);

struct Errors {
  State<double> squared;  ///< Integrated.
  State<double> largest;
};

/// The distance from `reference_state`, on the nodes of twice the degree.
Errors measure_errors(const Mesh& mesh, const Field& u, double time);

}  // namespace euler3d
