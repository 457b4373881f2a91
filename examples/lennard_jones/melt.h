#pragma once

#include <optional>

#include "neighbours.h"

namespace lennard_jones {

struct Setup {
  /// Face-centred cells along each edge.
  int cells = 20;
  double density = 0.8442;
  /// Of a Langevin thermostat. Without one, the energy is conserved.
  std::optional<double> temperature = {};
};

/// Atoms of mass 1 that start on a lattice, in reduced units.
class Melt {
 public:
  /// Throws std::invalid_argument if an atom could reach two images of another.
  explicit Melt(const Setup& setup);

  /// One step of velocity Verlet. Throws std::runtime_error if the atoms have flown apart.
  void step();

  void computeForces();
  /// For each atom.
  double potentialEnergy() const;
  double kineticEnergy() const { return sum(v * v) / 2 / static_cast<double>(v.samples()); }

  Box box;
  Vectors x, v, force;
  /// An atom's number on the lattice, which it keeps when the atoms are sorted.
  aether::Array<index_t> id;
  Neighbours neighbours;
  index_t steps = 0;
  int rebuilds = 0;

 private:
  void sortAndList();

  std::optional<double> temperature_;
  /// The positions when the lists were built.
  Vectors listed_;
};

}  // namespace lennard_jones
