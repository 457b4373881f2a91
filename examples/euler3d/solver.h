#pragma once

#include "../ranks.h"
#include "mesh.h"

namespace euler3d {

namespace mpi = examples::mpi;
using examples::Communicator;

struct Norms {
  State<double> l2;
  State<double> linf;
};

/// Advances a case in time on all ranks. Every call is collective, and throws on all or on none.
class Solver {
 public:
  static constexpr int stages = 5;

  Solver(const Case& setup, Communicator communicator, mpi::Route route = mpi::Route::automatic);

  /// Takes the longest stable step that does not pass the final time. Throws if the new state is
  /// not physical.
  void step();

  /// Writes the state into `folder`, and takes up one that any number of ranks wrote.
  void save(const std::filesystem::path& folder) const;
  void restore(const std::filesystem::path& folder, double time, index_t steps);

  /// Whether the next step ends at the final time, and so may be cut short.
  bool nearlyFinished() const { return time_ + nextStep_ >= mesh_->setup.finalTime; }
  bool finished() const { return time_ >= mesh_->setup.finalTime; }
  double time() const { return time_; }
  index_t steps() const { return steps_; }

  Norms errors() const;
  /// The state of the whole cube, on rank 0.
  Field gather() const;

 private:
  void addRightHandSide(double time, double keep);
  double stableStep();

  Communicator communicator_;
  mpi::Partition partition_;
  std::optional<Mesh> mesh_;
  Field u_;
  Field rate_;
  aether::Array<double> speeds_;
  std::vector<mpi::Halo<double, 5, dyn, dyn>> halos_;  // One for each face.
  double time_ = 0;
  double nextStep_ = 0;
  index_t steps_ = 0;
};

}  // namespace euler3d
