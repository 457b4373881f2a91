// One number over all ranks, against the one call of MPI that it needs at the least. It has a main
// of its own, since every rank must run the same rounds.

#include <aether/mpi/mpi.h>

#include <algorithm>
#include <cstdio>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  constexpr int batch = 1000;
  double value = 0;
  const auto time = [](std::vector<double>& times, const auto& call) {
    MPI_Barrier(MPI_COMM_WORLD);
    const double start = MPI_Wtime();
    for (int k = 0; k < batch; ++k) call();
    times.push_back((MPI_Wtime() - start) / batch);
  };
  std::vector<double> ours;
  std::vector<double> theirs;
  for (int round = 0; round < 201; ++round) {
    time(ours, [&] {
      value = aether::mpi::allreduce(value, aether::mpi::Reduction::sum, MPI_COMM_WORLD);
    });
    time(theirs, [&] {
      MPI_Request request = MPI_REQUEST_NULL;
      MPI_Iallreduce(MPI_IN_PLACE, &value, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD, &request);
      MPI_Wait(&request, MPI_STATUS_IGNORE);
    });
  }
  std::ranges::sort(ours);
  std::ranges::sort(theirs);
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  if (rank == 0) {
    std::printf(
        "allreduce of one number: %.0f ns, MPI_Iallreduce %.0f ns, ratio %.2f, target 0.77\n",
        1e9 * ours[100], 1e9 * theirs[100], theirs[100] / ours[100]);
  }
  MPI_Finalize();
}
