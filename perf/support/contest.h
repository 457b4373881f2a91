#pragma once

// A contest times Aether and its baselines in turn, many times, so that all meet the same machine,
// and reports the ratio of their median times.

#include <benchmark/benchmark.h>

#include <cstddef>
#include <functional>
#include <string>
#include <vector>

namespace perf {

struct Contender {
  std::string name;
  std::function<void()> run;
};

struct Contest {
  std::function<void()> aether;
  /// The ratio is the fastest baseline's time over Aether's, so more is better.
  std::vector<Contender> baselines;
  /// The least ratio that Aether aims for, or 0.
  double target = 0;
  /// Shown for comparison, and run only a few times.
  std::vector<Contender> others = {};
  /// Calls in one timing, for work that is too short to time alone.
  int batch = 1;
  /// Restores, untimed, what Aether's run consumes.
  std::function<void()> prepare = [] {};
  /// Gives the seconds of the run that has just ended, for contenders that time themselves.
  std::function<double()> ownClock = {};
};

void run(benchmark::State& state, const Contest& contest);

/// Registers a benchmark that calls `run`. Those named "group/..." share a geometric mean.
void add(const std::string& name, std::function<void(benchmark::State&)> body, int rounds = 15);

/// memcpy on all host threads, or the device's own contiguous copy.
void copy_bytes(void* to, const void* from, std::size_t bytes);

/// Each file registers its benchmarks through one of these, after Kokkos has started.
struct Suite {
  explicit Suite(void (*registration)());
};
void register_suites();

/// Registers the benchmarks of a file given as --cases=FILE. Set by the suite that can read one.
inline void (*register_cases)(const std::string& path) = nullptr;

}  // namespace perf
