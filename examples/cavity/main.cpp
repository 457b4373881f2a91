#include "../checkpoint.h"
#include "../output.h"
#include "../program.h"
#include "lattice.h"

namespace cavity {

using examples::hdf5::field;
constexpr double lid = 0.1;  ///< In cells a step.
constexpr aether::Item<double, 9> ones{1, 1, 1, 1, 1, 1, 1, 1, 1};
constexpr aether::Item<double, 3, 2> to_xyz{{0, 1}, {1, 0}, {0, 0}};  ///< As ParaView takes them.

void run(examples::CommandLine line, const examples::World& world) {
  const std::filesystem::path folder = line.text("--folder", "run");
  const examples::Checkpoint checkpoint(folder, examples::Program::cavity, world.communicator);
  const auto stored = line.has("--restart") ? checkpoint.read(3) : examples::Checkpoint::Stored{};
  if (line.has("--restart")) line.insist("--cells", stored.numbers[1]);
  if (line.has("--restart")) line.assume("--reynolds", stored.numbers[2]);
  int n = 128, steps = 40'000, done = stored.numbers.empty() ? 0 : int(stored.numbers[0]);
  double reynolds = 100;
  line.read("--cells", n, 3, 100'000, "a whole number from 3 to 100000");
  line.read("--reynolds", reynolds, 1.0, 1e6, "a number from 1 to 10^6");
  line.read("--steps", steps, done, 2'000'000'000, "from the steps done so far to 2 * 10^9");
  examples::Output output(line, 1000);
  output.open(world.communicator);
  checkpoint.prepare();

  aether::Grid<double, 2, 9> f("f", examples::mpi::decompose<2>({n, n}, {}, world.communicator));
  // What leaves through a wall comes back, with a push from the lid.
  const auto bounce = AETHER_LAMBDA(auto cell, auto inside) {
    aether::Item<double, 9> back;
    for (int q = 0; q < 9; ++q)
      back(q) = inside.at(dy(q), dx(q))(8 - q) + (cell(0) == n) * 6 * weight(q) * dx(q) * lid;
    return back;
  };
  for (const int axis : {0, 1}) f.setWalls(axis, bounce);
  f = aether::Item<double, 9>{1, 4, 1, 4, 16, 4, 1, 4, 1} / 36;
  if (line.has("--restart")) aether::load_npy(stored.fields / "f.npy", f);
  auto next = f.similar();
  const auto velocity = [&] { return matmul(moves, f) / (lid * dot(f, ones)); };
  const auto show = [&] {
    if (!output.due(done, done == steps)) return;
    output.series->addGrid(done, {1.0 / n, 0.5 / n}, field("velocity", matmul(to_xyz, velocity())));
  };
  examples::Progress progress(world.rank == 0);
  for (show(); done < steps; show()) {
    progress.show("step %d of %d", done++, steps);
    step(f, next, lid * n / reynolds);
    if (done % 10'000 != 0 && done != steps) continue;
    if (!(max(abs(f)) < 10)) throw std::runtime_error("the flow is unstable; give it more --cells");
    checkpoint.write({1.0 * done, 1.0 * n, reynolds},
                     [&](const auto& to) { aether::save_npy(to / "f.npy", f, aether::durable); });
  }
  aether::save_npy(folder / "velocity.npy", velocity());
}

}  // namespace cavity

int main(int argc, char** argv) {
  const char* const usage =
      "usage: cavity [--cells 128] [--reynolds 100] [--steps 40000] [--folder run] [--restart]\n"
      "              [--output FILE.vtkhdf] [--output-every 1000]\n";
  const auto parse = [](auto given) -> examples::CommandLine {
    return {given,
            {"--cells", "--reynolds", "--steps", "--folder", "--output", "--output-every"},
            {"--restart"}};
  };
  return examples::run_program(argc, argv, "cavity", usage, parse, cavity::run);
}
