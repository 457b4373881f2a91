#include "contest.h"

#include <aether/exec/chunks.h>

#include <algorithm>
#include <cstring>

namespace perf {
namespace {

double seconds(const std::function<void()>& work, const Contest& contest) {
  const int batch = contest.batch;
  const aether::DeviceExecutionSpace space;
  if (batch > 1) work();  // Brings its own data back into cache.
  space.fence("perf::start");
  const Kokkos::Timer timer;
  for (int call = 0; call < batch; ++call) work();
  space.fence("perf::stop");
  return contest.ownClock ? contest.ownClock() : timer.seconds() / batch;
}

double median(std::vector<double> values) {
  std::ranges::sort(values);
  return values[values.size() / 2];
}

std::vector<void (*)()>& suites() {
  static std::vector<void (*)()> all;
  return all;
}

}  // namespace

void run(benchmark::State& state, const Contest& contest) {
  for (const Contender& other : contest.others) {
    const auto once = [&] { return seconds(other.run, contest); };
    state.counters["other:" + other.name] = std::min(once(), once());
  }
  contest.prepare();
  contest.aether();
  std::vector<double> ours;
  std::vector<std::vector<double>> theirs(contest.baselines.size());
  while (state.KeepRunning()) {
    for (std::size_t k = 0; k < theirs.size(); ++k) {
      theirs[k].push_back(seconds(contest.baselines[k].run, contest));
    }
    contest.prepare();
    ours.push_back(seconds(contest.aether, contest));
    state.SetIterationTime(ours.back());
  }
  const auto fastest = std::ranges::min_element(theirs, {}, median);
  state.SetLabel(contest.baselines[fastest - theirs.begin()].name);
  state.counters["aether"] = median(ours);
  state.counters["baseline"] = median(*fastest);
  state.counters["ratio"] = median(*fastest) / median(ours);
  state.counters["target"] = contest.target;
}

void add(const std::string& name, std::function<void(benchmark::State&)> body, int rounds) {
  benchmark::RegisterBenchmark(name.c_str(), std::move(body))->Iterations(rounds)->UseManualTime();
}

void copy_bytes(void* to, const void* from, std::size_t bytes) {
  auto* const out = static_cast<char*>(to);
  const auto* const in = static_cast<const char*>(from);
  const aether::DeviceExecutionSpace space;
  if constexpr (aether::detail::gpu_build) {
    Kokkos::deep_copy(space, Kokkos::View<char*>(out, bytes), Kokkos::View<const char*>(in, bytes));
  } else {
    const auto threads = static_cast<std::size_t>(space.concurrency());
    const auto border = [=](std::size_t part) {
      return part == threads ? bytes : bytes / threads / 64 * 64 * part;
    };
    aether::detail::run_chunks("perf::memcpy", aether::detail::HostExecutionSpace(),
                               static_cast<int>(threads), [&](int part) {
                                 std::memcpy(out + border(part), in + border(part),
                                             border(part + 1) - border(part));
                               });
  }
}

Suite::Suite(void (*registration)()) { suites().push_back(registration); }

void register_suites() {
  for (const auto registration : suites()) registration();
}

}  // namespace perf
