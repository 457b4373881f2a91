#include "../command_line.h"
#include "melt.h"

namespace lennard_jones {

const char* const usage = R"(usage: lennard_jones [options]

Melts a face-centred crystal of Lennard-Jones atoms in a periodic cube. The last line is
"energy POTENTIAL KINETIC", for each atom and in reduced units.

  --cells COUNT         cells of four atoms along each edge; by default 20
  --density NUMBER      atoms in a unit of volume; by default 0.8442
  --steps COUNT         steps of 0.005; by default 100
  --temperature NUMBER  holds this temperature with a Langevin thermostat; by default there is none
  --kokkos-...          Kokkos's own options, such as --kokkos-num-threads=2
  --help                prints this
)";

void run(const Setup& setup, long long steps) {
  Melt melt(setup);
  double seconds = 0;
  for (examples::Progress progress; melt.steps < steps; seconds = progress.seconds()) {
    progress.show("step %lld of %lld", static_cast<long long>(melt.steps), steps);
    melt.step();
  }
  std::printf("%zu atoms, %lld steps in %.3f s, lists rebuilt %d times\n", melt.x.samples(), steps,
              seconds, melt.rebuilds);
  std::printf("energy %.17g %.17g\n", melt.potentialEnergy(), melt.kineticEnergy());
}

}  // namespace lennard_jones

int main(int argc, char** argv) try {
  const examples::CommandLine line({argv + 1, argv + argc},
                                   {"--cells", "--density", "--steps", "--temperature"});
  if (line.has("--help")) {
    std::fputs(lennard_jones::usage, stdout);
    return 0;
  }
  lennard_jones::Setup setup;
  long long steps = 100;
  line.read("--cells", setup.cells, 1, 600, "a whole number from 1 to 600");
  line.read("--density", setup.density, 1e-6, 2.0, "a number from 1e-6 to 2");
  line.read("--steps", steps, 0LL, 1'000'000'000'000LL, "a whole number from 0 to 10^12");
  if (line.has("--temperature")) {
    line.read("--temperature", setup.temperature.emplace(), 0.0, 1000.0, "a number from 0 to 1000");
  }
  const Kokkos::ScopeGuard kokkos(argc, argv);
  lennard_jones::run(setup, steps);
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "lennard_jones: %s\n", error.what());
  return 1;
}
