#include "options.h"

#include "basis.h"

namespace euler3d {

const char* const usage = R"(usage: euler3d [options]

Solves the 3-D compressible Euler equations on a periodic cube, and prints the errors of density,
momentum and energy. Under mpirun each rank has one thread, unless OMP_NUM_THREADS is set.

  --case NAME               source-terms (default), taylor-green or blast-wave
  --elements COUNT          along each edge; by default 4 for source-terms and 8 for the others
  --degree DEGREE           of the polynomials, from 2 to 7; by default 3
  --final-time TIME         by default 5, 0.5 and 0.4 for the three cases
  --cfl NUMBER              scales the time step; by default 0.6, 1.4 and 1.3
  --output FILE.vtkhdf      writes a series for ParaView, from the first state to the last
  --output-every COUNT      steps between its states; by default 100
  --checkpoint FOLDER       keeps the newest state there, and the one before the last step
  --checkpoint-every COUNT  steps between checkpoints; by default 100
  --restart FOLDER          goes on from a checkpoint, whose options become the defaults
  --gpu-aware-mpi           hands device buffers to MPI
  --kokkos-...              Kokkos's own options, such as --kokkos-num-threads=2
  --help                    prints this
)";

namespace {

Case find_case(const std::string& name) {
  for (const Case& candidate : cases) {
    if (name == candidate.name) return candidate;
  }
  throw std::invalid_argument("--case must be source-terms, taylor-green or blast-wave, not \"" +
                              name + "\"");
}

}  // namespace

examples::CommandLine split_options(std::span<char* const> arguments) {
  return {arguments,
          {"--case", "--elements", "--degree", "--final-time", "--cfl", "--output",
           "--output-every", "--checkpoint", "--checkpoint-every", "--restart"},
          {"--gpu-aware-mpi"}};
}

Options read_options(const examples::CommandLine& line) {
  // The case comes first, since it sets the defaults of the rest.
  Options options{find_case(line.text("--case", cases[0].name)), line.has("--gpu-aware-mpi")};
  Case& setup = options.setup;
  line.read("--elements", setup.side, index_t{1}, index_t{100000},
            "a whole number from 1 to 100000");
  line.read("--degree", setup.degree, min_degree, max_degree, "a whole number from 2 to 7");
  line.read("--final-time", setup.finalTime, 0.0, 1e9, "a number from 0 to 1e9");
  line.read("--cfl", setup.cfl, 1e-3, 1e3, "a number from 0.001 to 1000");
  line.read("--checkpoint-every", options.checkpointEvery, 1LL, 1'000'000'000'000LL,
            "a whole number from 1 to 10^12");
  line.needs("--checkpoint-every", "--checkpoint");
  return options;
}

}  // namespace euler3d
