#pragma once

#include <mpi.h>

#include <algorithm>
#include <cstdio>
#include <vector>

namespace perf {

/// Times `batch` calls of each on all ranks, in turn, and prints the ratio of the medians.
template <class Ours, class Theirs>
void compare_in_turn(const char* name, const Ours& ours, const char* rival, const Theirs& theirs,
                     int batch, double target) {
  constexpr int rounds = 201;
  const auto time = [&](std::vector<double>& times, const auto& call) {
    MPI_Barrier(MPI_COMM_WORLD);
    const double start = MPI_Wtime();
    for (int k = 0; k < batch; ++k) call();
    times.push_back((MPI_Wtime() - start) / batch);
  };
  std::vector<double> times[2];
  for (int round = 0; round < rounds; ++round) {
    time(times[0], ours);
    time(times[1], theirs);
  }
  for (auto& all : times) std::ranges::sort(all);
  int own_rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &own_rank);
  if (own_rank != 0) return;
  const double own = times[0][rounds / 2];
  const double other = times[1][rounds / 2];
  std::printf("%s: %.2f us, %s %.2f us, ratio %.2f, target %.2f\n", name, 1e6 * own, rival,
              1e6 * other, other / own, target);
}

}  // namespace perf
