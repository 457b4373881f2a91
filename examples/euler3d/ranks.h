#pragma once

// euler3d::mpi is aether::mpi or, in a build without MPI, the same calls for a single rank.

#include <aether/aether.h>

#ifdef AETHER_HAS_MPI
#include <aether/mpi/mpi.h>
#endif

namespace euler3d {

#ifdef AETHER_HAS_MPI

namespace mpi = aether::mpi;
using Communicator = MPI_Comm;

/// Keeps MPI running.
struct World {
  World(int& argc, char**& argv) {
    int provided = 0;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
    int ranks = 0;
    MPI_Comm_rank(communicator, &rank);
    MPI_Comm_size(communicator, &ranks);
    // By default each rank would start a thread on every core, and they would spin in each other's
    // way.
    if (ranks > 1 && std::getenv("OMP_NUM_THREADS") == nullptr)
      setenv("KOKKOS_NUM_THREADS", "1", 0);
  }
  World(const World&) = delete;
  ~World() { MPI_Finalize(); }

  Communicator communicator = MPI_COMM_WORLD;
  int rank = 0;
};

#else

struct Communicator {};

struct World {
  World(int&, char**&) {}

  Communicator communicator;
  int rank = 0;
};

namespace mpi {

enum class Reduction { sum, min, max };
enum class Route { through_host, gpu_aware };

struct Partition {
  Partition(aether::index_t samples, Communicator) : all{0, samples} {}
  aether::Range localRange() const { return all; }

  aether::Range all;
};

/// A single rank has no ghosts.
template <class, std::size_t...>
struct Halo {
  Halo(const Partition&, const auto&, const auto&, Route) {}
  void begin(const auto&, const auto&) const {}
  void end() const {}
};

void collectively(const auto& work, Communicator) { work(); }
auto allreduce(const auto& value, Reduction, Communicator) { return value; }
auto gather(const auto& array, const Partition&) { return array.clone(); }

}  // namespace mpi

#endif

}  // namespace euler3d
