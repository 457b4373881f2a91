#pragma once

// examples::mpi is aether::mpi or, in a build without MPI, the same calls for a single rank.

#include <aether/aether.h>

#ifdef AETHER_HAS_MPI
#include <aether/mpi/mpi.h>
#endif

namespace examples {

#ifdef AETHER_HAS_MPI

namespace mpi = aether::mpi;
using Communicator = MPI_Comm;

inline Communicator all_ranks() { return MPI_COMM_WORLD; }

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

  Communicator communicator = all_ranks();
  int rank = 0;
};

#else

struct Communicator {};

inline Communicator all_ranks() { return {}; }

struct World {
  World(int&, char**&) {}

  Communicator communicator;
  int rank = 0;
};

namespace mpi {

enum class Reduction { sum, min, max };
enum class Route { through_host, gpu_aware };
enum class Reach { all_ranks, neighbours };

struct Partition {
  Partition(aether::index_t samples, Communicator) : all{0, samples} {}
  static Partition fromLocal(std::size_t samples, Communicator alone) {
    return {static_cast<aether::index_t>(samples), alone};
  }
  static int rank() { return 0; }
  static int ranks() { return 1; }
  aether::index_t localSamples() const { return all.end; }
  aether::Range localRange() const { return all; }

  aether::Range all;
};

/// A single rank has no ghosts.
template <class, std::size_t...>
struct Halo {
  Halo(const auto&...) {}
  static Halo fromSends(const auto&...) { return {}; }
  static aether::index_t ghosts() { return 0; }
  void begin(const auto&, const auto&) const {}
  void end() const {}
};

template <std::size_t Axes>
aether::Domain<Axes> decompose(const std::array<aether::index_t, Axes>& cells,
                               const std::array<bool, Axes>& wraps, Communicator) {
  return aether::Domain<Axes>(cells, wraps);
}

void collectively(const auto& work, Communicator) { work(); }
auto allreduce(const auto& value, Reduction, Communicator) { return value; }
auto gather(const auto& array, const Partition&) { return array.clone(); }
void migrate(const auto&, const auto&, Communicator) {}

void save_npy(const auto& path, const auto& all, const Partition&, aether::NpyOptions options) {
  aether::save_npy(path, all, options);
}
void load_npy(const auto& path, const auto& all, const Partition&) { aether::load_npy(path, all); }

}  // namespace mpi

#endif

}  // namespace examples
