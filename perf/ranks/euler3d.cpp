// The whole of euler3d on two ranks of one thread, against one rank of two threads. The times are
// those that it prints, which leave out its start and its end.

#include <array>
#include <cstdio>
#include <stdexcept>

#include "../support/contest.h"

namespace rank_benchmarks {

/// Seconds for each degree of freedom and stage.
double time_of(const std::string& command) {
  FILE* const output = popen(command.c_str(), "r");
  if (output == nullptr) throw std::runtime_error("cannot run " + command);
  std::array<char, 256> line{};
  double nanoseconds = 0;
  while (std::fgets(line.data(), line.size(), output) != nullptr) {
    if (std::string_view(line.data()).find(" ns per ") != std::string_view::npos) {
      nanoseconds = std::stod(line.data());
    }
  }
  if (pclose(output) != 0 || nanoseconds <= 0) throw std::runtime_error(command + " failed");
  return 1e-9 * nanoseconds;
}

void add(const std::string& name, int side, const std::string& final_time) {
  const std::string job = "'" PERF_EULER3D "' --case " + name + " --elements " +
                          std::to_string(side) + " --final-time " + final_time;
  const std::string pinned = "OMP_PROC_BIND=spread OMP_PLACES=threads ";
  const auto body = [=](benchmark::State& state) {
    double last = 0;
    const auto ranks = [&] {
      last = time_of(pinned + "OMP_NUM_THREADS=1 " PERF_MPIEXEC " 2 --bind-to core " + job);
    };
    const auto threads = [&] { last = time_of(pinned + "OMP_NUM_THREADS=2 " + job); };
    perf::run(state, {.aether = ranks,
                      .baselines = {{"two threads", threads}},
                      .target = 0.85,
                      .ownClock = [&] { return last; }});
  };
  perf::add("two ranks/" + name + ", " + std::to_string(side) + "^3", body, 9);
}

const perf::Suite suite([] {
  add("source-terms", 8, "0.5");
  add("source-terms", 16, "0.05");
  add("source-terms", 32, "0.008");
  add("taylor-green", 8, "0.5");
  add("taylor-green", 16, "0.05");
  add("taylor-green", 32, "0.008");
});

}  // namespace rank_benchmarks
