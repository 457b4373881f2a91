#pragma once

#include "../output.h"
#include "mesh.h"

namespace euler3d {

/// Adds density, velocity and pressure of the whole cube, at as many evenly spaced points in each
/// element as it has nodes.
void add_picture(examples::hdf5::Series& series, double time, const Case& setup,
                 const Field& state);

}  // namespace euler3d
