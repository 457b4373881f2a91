#include <cstdio>

#include "../checkpoint.h"
#include "../program.h"
#include "options.h"
#include "picture.h"
#include "solver.h"

namespace euler3d {
namespace {

void print_norm(const char* name, const State<double>& values) {
  std::printf("%s", name);
  for (int v = 0; v < 5; ++v) std::printf(" %.17g", values[v]);
  std::printf("\n");
}

/// The numbers of a checkpoint, in their order there.
enum Stored {
  steps_taken,
  time_reached,
  case_number,
  elements,
  degree,
  cfl,
  final_time,
  stored_numbers
};

examples::Checkpoint checkpoint_in(const std::string& folder, Communicator communicator) {
  return {folder, examples::Program::euler3d, communicator};
}

/// Adds the options of the checkpoint to `line`.
examples::Checkpoint::Stored read_restart(examples::CommandLine& line, Communicator communicator) {
  auto stored = checkpoint_in(line.text("--restart"), communicator).read(stored_numbers);
  const std::vector<double>& numbers = stored.numbers;
  if (!(numbers[case_number] >= 0 && numbers[case_number] < std::size(cases) &&
        numbers[steps_taken] >= 0 && numbers[steps_taken] < 1e15 && numbers[time_reached] >= 0)) {
    throw std::invalid_argument("the checkpoint has an impossible case, step or time");
  }
  line.insist("--case", cases[static_cast<std::size_t>(numbers[case_number])].name);
  line.insist("--elements", numbers[elements]);
  line.insist("--degree", numbers[degree]);
  line.assume("--cfl", numbers[cfl]);
  line.assume("--final-time", numbers[final_time]);
  if (numbers[time_reached] > read_options(line).setup.finalTime) {
    throw std::invalid_argument("--final-time lies before the checkpoint's time, " +
                                examples::to_text(numbers[time_reached]));
  }
  return stored;
}

void write_checkpoint(const examples::Checkpoint& checkpoint, const Case& setup,
                      const Solver& solver) {
  const auto known = std::ranges::find(cases, std::string_view(setup.name), &Case::name);
  checkpoint.write({static_cast<double>(solver.steps()), solver.time(),
                    static_cast<double>(known - std::begin(cases)), static_cast<double>(setup.side),
                    static_cast<double>(setup.degree), setup.cfl, setup.finalTime},
                   [&](const std::filesystem::path& folder) { solver.save(folder); });
}

/// Steps to the final time, on a terminal with a line of progress. Returns the seconds it took,
/// without those of `show`.
double advance(Solver& solver, const Options& options,
               const std::optional<examples::Checkpoint>& checkpoint, bool shows_progress,
               const std::function<void()>& show) {
  examples::Progress progress(shows_progress);
  double showing = 0;
  for (const index_t first = solver.steps();; solver.step()) {
    // The last step is cut short, so a run to a later time must go on from the state before it.
    const bool due = solver.steps() > first
                         ? !solver.finished() && (solver.nearlyFinished() ||
                                                  solver.steps() % options.checkpointEvery == 0)
                         : solver.nearlyFinished();
    if (checkpoint && due) write_checkpoint(*checkpoint, options.setup, solver);
    const double before = progress.seconds();
    show();
    showing += progress.seconds() - before;
    if (solver.finished()) return progress.seconds() - showing;
    progress.show("step %lld, time %.4g of %g", static_cast<long long>(solver.steps()),
                  solver.time(), options.setup.finalTime);
  }
}

void run(examples::CommandLine line, const examples::World& world) {
  std::optional<examples::Checkpoint::Stored> restart;
  if (line.has("--restart")) restart = read_restart(line, world.communicator);
  std::optional<examples::Checkpoint> checkpoint;
  if (line.has("--checkpoint")) {
    checkpoint = checkpoint_in(line.text("--checkpoint"), world.communicator);
    checkpoint->prepare();
  }
  const Options options = read_options(line);
  const Case& setup = options.setup;
  const bool speaks = world.rank == 0;
  examples::Output output(line, 100);
  mpi::collectively(
      [&] {
        if (speaks) output.open();
      },
      world.communicator);

  Solver solver(setup, world.communicator,
                options.gpuAwareMpi ? mpi::Route::gpu_aware : mpi::Route::through_host);
  if (restart) {
    solver.restore(restart->fields, restart->numbers[time_reached],
                   static_cast<index_t>(restart->numbers[steps_taken]));
  }
  const index_t first_step = solver.steps();
  const double seconds = advance(solver, options, checkpoint, speaks, [&] {
    if (!output.due(solver.steps(), solver.finished())) return;
    const Field state = solver.gather();
    mpi::collectively(
        [&] {
          if (speaks) add_picture(*output.series, solver.time(), setup, state);
        },
        world.communicator);
  });
  const Norms errors = solver.errors();
  if (speaks) {
    const double updates = static_cast<double>(setup.elements() * (solver.steps() - first_step)) *
                           std::pow(setup.degree + 1, 3) * Solver::stages;
    std::printf("%s: %lld^3 elements of degree %d, %lld steps to time %g\n", setup.name,
                static_cast<long long>(setup.side), setup.degree,
                static_cast<long long>(solver.steps()), solver.time());
    print_norm("l2", errors.l2);
    print_norm("linf", errors.linf);
    std::printf("%.2f ns per degree of freedom and stage\n",
                updates > 0 ? 1e9 * seconds / updates : 0);
  }
}

}  // namespace
}  // namespace euler3d

int main(int argc, char** argv) {
  const auto parse = [](std::span<char* const> arguments) {
    auto line = euler3d::split_options(arguments);
    euler3d::read_options(line);
    return line;
  };
  return examples::run_program(argc, argv, "euler3d", euler3d::usage, parse, euler3d::run);
}
