#pragma once

#include <optional>

#include "slabs.h"

namespace lennard_jones {

inline constexpr double time_step = 0.005;

struct Setup {
  /// Face-centred cells along each edge.
  int cells = 20;
  double density = 0.8442;
  /// Of a Langevin thermostat. Without one, the energy is conserved.
  std::optional<double> temperature = {};

  index_t atoms() const { return index_t{4} * cells * cells * cells; }
};

/// Atoms of mass 1 that start on a lattice, in reduced units. Each rank has those of one slab.
/// Every call is collective.
class Melt {
 public:
  /// Throws std::invalid_argument if an atom could reach two images of another.
  explicit Melt(const Setup& setup, Communicator communicator = examples::all_ranks());
  /// Goes on from what `save` wrote after so many steps, on any number of ranks.
  Melt(const Setup& setup, Communicator communicator, const std::filesystem::path& folder,
       index_t steps_taken);

  void save(const std::filesystem::path& folder) const;

  /// One step of velocity Verlet. Throws std::runtime_error if the atoms have flown apart.
  void step();

  void computeForces();
  /// For each atom.
  double potentialEnergy() const;
  double kineticEnergy() const { return forEachAtom(sum(v * v) / 2); }

  Box box;
  Vectors x, v, force;
  /// An atom's number on the lattice, which it keeps when the atoms are sorted.
  aether::Array<index_t> id;
  /// The positions of this rank's atoms and then of its ghosts, which the lists point into.
  Vectors nearby;
  Neighbours neighbours;
  index_t steps = 0;
  int rebuilds = 0;

 private:
  /// Sends the atoms to their slabs and lists their neighbours, by the positions in `listed_`.
  void list();
  void updateNearby();
  /// The farthest that any atom has moved since it was listed.
  double moved() const;
  double forEachAtom(double own_total) const;

  Setup setup_;
  Communicator communicator_;
  /// An even share of the atoms, which a rank has before they are first listed.
  mpi::Partition share_;
  /// The positions when the lists were built.
  Vectors listed_;
  std::optional<mpi::Halo<double, 3>> halo_;
};

}  // namespace lennard_jones
