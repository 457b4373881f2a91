#pragma once

#include "mesh.h"

namespace euler3d {

/// The share of the flux at node m, or between nodes i and m, in the volume term of node i.
double volume_weight(const Basis& basis, VolumeTerm term, int i, int m);

/// Sets `rate = keep * rate + du/dt` on some elements, by the discontinuous Galerkin spectral
/// element method. It reads the facing nodes of their neighbours.
void add_rhs(const Mesh& mesh, aether::Range elements, const Field& u, double time, double keep,
             Field& rate);

}  // namespace euler3d
