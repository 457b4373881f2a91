#include "../checkpoint.h"
#include "../output.h"
#include "../program.h"
#include "melt.h"

namespace lennard_jones {

const char* const usage = R"(usage: lennard_jones [options]

Melts a face-centred crystal of Lennard-Jones atoms in a periodic cube. The last line is
"energy POTENTIAL KINETIC", for each atom and in reduced units. Under mpirun each rank has one thread,
unless OMP_NUM_THREADS is set.

  --cells COUNT             cells of four atoms along each edge; by default 20
  --density NUMBER          atoms in a unit of volume; by default 0.8442
  --steps COUNT             steps of 0.005 from the lattice; by default 100
  --temperature NUMBER      holds this temperature with a Langevin thermostat; by default none
  --output FILE.vtkhdf      writes a series for ParaView, from the first state to the last
  --output-every COUNT      steps between its states; by default 10
  --checkpoint FOLDER       keeps the newest state there, and the last one
  --checkpoint-every COUNT  steps between checkpoints; by default 100
  --restart FOLDER          goes on from a checkpoint, whose options become the defaults
  --kokkos-...              Kokkos's own options, such as --kokkos-num-threads=2
  --help                    prints this
)";

struct Options {
  Setup setup;
  long long steps = 100;
  long long checkpointEvery = 100;
};

Options read_options(const examples::CommandLine& line) {
  Options options;
  Setup& setup = options.setup;
  constexpr long long most = 1'000'000'000'000;
  line.read("--cells", setup.cells, 1, 600, "a whole number from 1 to 600");
  line.read("--density", setup.density, 1e-6, 2.0, "a number from 1e-6 to 2");
  line.read("--steps", options.steps, 0LL, most, "a whole number from 0 to 10^12");
  line.read("--checkpoint-every", options.checkpointEvery, 1LL, most,
            "a whole number from 1 to 10^12");
  line.needs("--checkpoint-every", "--checkpoint");
  if (line.has("--temperature")) {
    line.read("--temperature", setup.temperature.emplace(), 0.0, 1000.0, "a number from 0 to 1000");
  }
  return options;
}

/// The numbers of a checkpoint, in their order there.
enum Stored { steps_taken, cells, density, temperature, last_step, stored_numbers };

examples::Checkpoint checkpoint_in(const std::string& folder, Communicator communicator) {
  return {folder, examples::Program::lennard_jones, communicator};
}

/// Adds the options of the checkpoint to `line`.
Melt restart(examples::CommandLine& line, Communicator communicator) {
  const auto [numbers, fields] =
      checkpoint_in(line.text("--restart"), communicator).read(stored_numbers);
  line.insist("--cells", numbers[cells]);
  line.insist("--density", numbers[density]);
  line.assume("--steps", numbers[last_step]);
  if (numbers[temperature] >= 0) line.assume("--temperature", numbers[temperature]);
  const Options options = read_options(line);
  if (!(numbers[steps_taken] >= 0 && numbers[steps_taken] <= static_cast<double>(options.steps))) {
    throw std::invalid_argument("--steps counts from the lattice, and the checkpoint is at step " +
                                examples::to_text(numbers[steps_taken]));
  }
  return {options.setup, communicator, fields, static_cast<index_t>(numbers[steps_taken])};
}

void run(examples::CommandLine line, const examples::World& world) {
  const auto checkpoint = checkpoint_in(line.text("--checkpoint"), world.communicator);
  if (line.has("--checkpoint")) checkpoint.prepare();
  examples::Output output(line, 10);
  output.open(world.communicator);
  Melt melt = line.has("--restart") ? restart(line, world.communicator)
                                    : Melt(read_options(line).setup, world.communicator);
  const Options options = read_options(line);
  const auto save = [&] {
    if (!line.has("--checkpoint")) return;
    checkpoint.write({static_cast<double>(melt.steps), static_cast<double>(options.setup.cells),
                      options.setup.density, options.setup.temperature.value_or(-1),
                      static_cast<double>(options.steps)},
                     [&](const std::filesystem::path& folder) { melt.save(folder); });
  };
  const auto show = [&] {
    using examples::hdf5::field;
    if (!output.due(melt.steps, melt.steps == options.steps)) return;
    output.series->addPoints(static_cast<double>(melt.steps) * time_step, melt.x,
                             field("velocity", melt.v), field("id", melt.id));
  };

  show();
  const long long first = melt.steps;
  double seconds = 0;
  for (examples::Progress progress(world.rank == 0); melt.steps < options.steps;
       seconds = progress.seconds()) {
    progress.show("step %lld of %lld", static_cast<long long>(melt.steps), options.steps);
    melt.step();
    show();
    if (melt.steps % options.checkpointEvery == 0 && melt.steps < options.steps) save();
  }
  save();
  const double potential = melt.potentialEnergy();
  const double kinetic = melt.kineticEnergy();
  if (world.rank != 0) return;
  std::printf("%lld atoms, %lld steps in %.3f s, lists rebuilt %d times\n",
              static_cast<long long>(options.setup.atoms()), options.steps - first, seconds,
              melt.rebuilds);
  std::printf("energy %.17g %.17g\n", potential, kinetic);
}

}  // namespace lennard_jones

int main(int argc, char** argv) {
  const auto parse = [](std::span<char* const> arguments) {
    examples::CommandLine line(
        arguments, {"--cells", "--density", "--steps", "--temperature", "--output",
                    "--output-every", "--checkpoint", "--checkpoint-every", "--restart"});
    if (!line.has("--help")) lennard_jones::read_options(line);
    return line;
  };
  return examples::run_program(argc, argv, "lennard_jones", lennard_jones::usage, parse,
                               lennard_jones::run);
}
