// The example programs on two ranks of one thread, against one rank of two threads. The times are
// those that they print, which leave out their start and their end.

#include <array>
#include <cstdio>
#include <stdexcept>

#include "../support/contest.h"

namespace rank_benchmarks {

/// The number that `format` finds in a line of the command's output.
double time_of(const std::string& command, const char* format) {
  FILE* const output = popen(command.c_str(), "r");
  if (output == nullptr) throw std::runtime_error("cannot run " + command);
  std::array<char, 256> line{};
  double time = 0;
  while (std::fgets(line.data(), line.size(), output) != nullptr)
    std::sscanf(line.data(), format, &time);
  if (pclose(output) != 0 || time <= 0) throw std::runtime_error(command + " failed");
  return time;
}

/// `unit` is that of the printed time, in seconds.
void add(const std::string& name, const std::string& job, const char* format, double unit) {
  const std::string pinned = "OMP_PROC_BIND=spread OMP_PLACES=threads ";
  const auto body = [=](benchmark::State& state) {
    double last = 0;
    const auto ranks = [&] {
      last = unit *
             time_of(pinned + "OMP_NUM_THREADS=1 " PERF_MPIEXEC " 2 --bind-to core " + job, format);
    };
    const auto threads = [&] {
      last = unit * time_of(pinned + "OMP_NUM_THREADS=2 " + job, format);
    };
    perf::run(state, {.aether = ranks,
                      .baselines = {{"two threads", threads}},
                      .target = 0.85,
                      .ownClock = [&] { return last; }});
  };
  perf::add("two ranks/" + name, body, 9);
}

void add(const std::string& name, int side, const std::string& final_time) {
  add(name + ", " + std::to_string(side) + "^3",
      "'" PERF_EULER3D "' --case " + name + " --elements " + std::to_string(side) +
          " --final-time " + final_time,
      "%lf ns per", 1e-9);
}

void add_melt(int cells) {
  add("lennard_jones, " + std::to_string(cells) + "^3",
      "'" PERF_LENNARD_JONES "' --cells " + std::to_string(cells), "%*d atoms, %*d steps in %lf",
      1);
}

const perf::Suite suite([] {
  add("source-terms", 8, "0.5");
  add("source-terms", 16, "0.05");
  add("source-terms", 32, "0.008");
  add("taylor-green", 8, "0.5");
  add("taylor-green", 16, "0.05");
  add("taylor-green", 32, "0.008");
  add_melt(10);
  add_melt(20);
});

}  // namespace rank_benchmarks
