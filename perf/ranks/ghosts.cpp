// Filling a Grid's ghosts on two ranks, against faces that are packed and sent by hand. It has a
// main of its own, since every rank must run the same rounds.

#include <aether/mpi/mpi.h>

#include "../grid_steps.h"
#include "in_turn.h"

#if defined(_OPENMP) && !defined(AETHER_DETAIL_HAS_GPU)

namespace ghost_benchmarks {

using aether::index_t;

/// The ranks share the slowest axis, so each face is whole planes.
template <int Count>
void exchange_by_hand(const perf::HandGrid<Count>& grid, std::vector<double>& buffer, int other) {
  grid.fillWithinPlanes();
  const index_t face = (grid.ny + 2) * grid.row;
  const auto each_face = [&](index_t low, index_t high, const auto& visit) {
    for (const int side : {-1, 1}) {
      for (int q = 0; q < Count; ++q) {
        if (!grid.crosses(q, 0, side)) continue;
        visit(grid.cells + q * grid.pitch + (side < 0 ? low : high) * grid.plane - grid.row - 1);
      }
    }
  };
  buffer.resize(4 * Count * face);
  double* next = buffer.data();
  each_face(grid.nz - 1, 0, [&](const double* plane) { next = std::copy_n(plane, face, next); });
  const auto count = static_cast<int>(next - buffer.data());
  MPI_Sendrecv(buffer.data(), count, MPI_DOUBLE, other, 0, next, count, MPI_DOUBLE, other, 0,
               MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  each_face(-1, grid.nz,
            [&](double* plane) { std::copy_n(std::exchange(next, next + face), face, plane); });
}

template <int Count>
void compare(const char* name, index_t edge) {
  const auto box = aether::mpi::decompose<3>({edge, edge, edge}, aether::periodic(true, true, true),
                                             MPI_COMM_WORLD, {2, 1, 1});
  const auto ours = perf::uneven<Count>(box);
  const perf::HandGrid<Count> theirs(edge / 2, edge, edge);
  std::vector<double> buffer;
  const int other = box.origin()[0] == 0 ? 1 : 0;
  perf::compare_in_turn(
      name, [&] { perf::fill_ghosts(ours); }, "by hand",
      [&] { exchange_by_hand(theirs, buffer, other); }, 1, 0.67);
}

}  // namespace ghost_benchmarks

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  ghost_benchmarks::compare<1>("the ghosts of 7 points", 256);
  ghost_benchmarks::compare<19>("the ghosts of D3Q19", 128);
  MPI_Finalize();
  return 0;
}

#endif
