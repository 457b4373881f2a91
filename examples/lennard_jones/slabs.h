#pragma once

#include "../ranks.h"
#include "neighbours.h"

namespace lennard_jones {

namespace mpi = examples::mpi;
using examples::Communicator;

/// The box cut along z into equal slabs, one for each rank.
struct Slabs {
  double width;
  int rank;
  int ranks;

  /// Beyond the box, the slabs of its images count on.
  KOKKOS_FUNCTION int at(double z) const {
    return static_cast<int>(Kokkos::floor(z / width * ranks));
  }
  KOKKOS_FUNCTION int owner(double z) const { return Kokkos::clamp(at(z), 0, ranks - 1); }
};

/// The rank in whose slab each atom lies.
aether::Array<int> owners_of(const Slabs& slabs, const Vectors& x);

/// Collective. Makes each atom a ghost on every other rank whose slab it is within reach of.
mpi::Halo<double, 3> halo_of(const Slabs& slabs, const Vectors& x, Communicator communicator);

}  // namespace lennard_jones
