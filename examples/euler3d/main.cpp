#include <cstdio>

#include "../command_line.h"
#include "options.h"
#include "solver.h"
#include "vtk.h"

namespace euler3d {
namespace {

void print_norm(const char* name, const State<double>& values) {
  std::printf("%s", name);
  for (int v = 0; v < 5; ++v) std::printf(" %.17g", values[v]);
  std::printf("\n");
}

/// Steps to the final time, on a terminal with a line of progress. Returns the seconds it took.
double advance(Solver& solver, double final_time, bool shows_progress) {
  examples::Progress progress(shows_progress);
  for (; !solver.finished(); solver.step()) {
    progress.show("step %lld, time %.4g of %g", static_cast<long long>(solver.steps()),
                  solver.time(), final_time);
  }
  return progress.seconds();
}

void run(const Options& options, const World& world) {
  const Case& setup = options.setup;
  const bool speaks = world.rank == 0;
  std::optional<VtkFile> output;
  mpi::collectively(
      [&] {
        if (speaks && !options.output.empty()) output.emplace(options.output);
      },
      world.communicator);

  Solver solver(setup, world.communicator,
                options.gpuAwareMpi ? mpi::Route::gpu_aware : mpi::Route::through_host);
  const double seconds = advance(solver, setup.finalTime, speaks);
  const Norms errors = solver.errors();
  if (speaks) {
    const double updates = static_cast<double>(setup.elements() * solver.steps()) *
                           std::pow(setup.degree + 1, 3) * Solver::stages;
    std::printf("%s: %lld^3 elements of degree %d, %lld steps to time %g\n", setup.name,
                static_cast<long long>(setup.side), setup.degree,
                static_cast<long long>(solver.steps()), solver.time());
    print_norm("l2", errors.l2);
    print_norm("linf", errors.linf);
    std::printf("%.2f ns per degree of freedom and stage\n",
                updates > 0 ? 1e9 * seconds / updates : 0);
  }
  if (!options.output.empty()) {
    const Field state = solver.gather();
    mpi::collectively(
        [&] {
          if (output) output->write(setup, state);
        },
        world.communicator);
  }
}

}  // namespace
}  // namespace euler3d

int main(int argc, char** argv) {
  const euler3d::World world(argc, argv);
  try {
    const auto options = euler3d::parse_options({argv + 1, argv + argc});
    if (options.help) {
      if (world.rank == 0) std::fputs(euler3d::usage, stdout);
      return 0;
    }
    const Kokkos::ScopeGuard kokkos(argc, argv);
    euler3d::run(options, world);
    return 0;
  } catch (const std::exception& error) {
    if (world.rank == 0) std::fprintf(stderr, "euler3d: %s\n", error.what());
    return 1;
  }
}
