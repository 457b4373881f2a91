// Rank 1 goes to MPI_Finalize while the others make the call that the argument names.

#include <aether/aether.h>

#include <aether/mpi/mpi.h>
#include <numeric>

#include "expect.h"

int main(int argc, char** argv) {
  namespace mpi = aether::mpi;
  MPI_Init(&argc, &argv);
  const std::string_view call = argv[1];
  // Too long to be sent before it is received. All of this outlives MPI.
  constexpr aether::index_t length = 100'000;
  const auto partition = mpi::Partition::fromLocal(length, MPI_COMM_WORLD);
  std::vector<aether::index_t> needed(length);
  std::iota(needed.begin(), needed.end(), partition.rank() == 1 ? 0 : length);
  mpi::Halo<int> halo(partition, needed, mpi::Route::automatic,
                      call == "neighbours" ? mpi::Reach::neighbours : mpi::Reach::all_ranks);
  aether::Array<int> x(length), ghosts(length);
  if (partition.rank() != 1) {
    std::string message;
    try {
      if (call == "migrate") {
        mpi::migrate(x, x, MPI_COMM_WORLD);
      } else {
        halo.begin(x, ghosts);
        halo.end();
      }
    } catch (const std::runtime_error& error) {
      message = error.what();
    }
    expect(message.find("rank 1 has left") != std::string::npos, "the others name the rank");
  }
  MPI_Finalize();
  return 0;
}
