// One number over all ranks, against the one call of MPI that it needs at the least. It has a main
// of its own, since every rank must run the same rounds.

#include <aether/mpi/mpi.h>

#include "in_turn.h"

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  double value = 0;
  const auto ours = [&] {
    value = aether::mpi::allreduce(value, aether::mpi::Reduction::sum, MPI_COMM_WORLD);
  };
  const auto theirs = [&] {
    MPI_Request request = MPI_REQUEST_NULL;
    MPI_Iallreduce(MPI_IN_PLACE, &value, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
  };
  perf::compare_in_turn("allreduce of one number", ours, "MPI_Iallreduce", theirs, 1000, 0.77);
  MPI_Finalize();
  return 0;
}
