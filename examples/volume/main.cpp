// Runs the volume term in plain Kokkos and in Aether, checks each result and prints the times.
// An argument replaces the number of elements.

#include <cstdio>

#include "problem.h"

namespace {

template <std::size_t N>
bool report(aether::index_t elements) {
  const volume::Problem<N> problem(elements);
  const volume::Version versions[] = {
      problem.runTimeFlat(),
      problem.runTimeMdRange(),
      problem.staticExtents(),
      problem.tuned(),
      problem.template plainLoops<aether::layout_soa>("Aether, plain loops on an Array"),
      problem.template plainLoops<volume::Blocks>("Aether, plain loops on a BlockedArray"),
      problem.template teams<volume::Blocks>("Aether, teams on a BlockedArray")};
  std::printf("\nN = %zu, %lld elements, %s with a concurrency of %d\n", N,
              static_cast<long long>(elements), aether::DeviceExecutionSpace::name(),
              aether::DeviceExecutionSpace().concurrency());
  std::printf("%-40s %10s %12s\n", "kernel", "time, ms", "max error");
  bool right = true;
  for (const auto& [name, run, error_of] : versions) {
    const double error = error_of();
    double best = std::numeric_limits<double>::infinity();
    for (int repeat = 0; repeat < 5; ++repeat) {
      const Kokkos::Timer timer;
      run();
      aether::DeviceExecutionSpace().fence("volume::timing");
      best = std::min(best, timer.seconds());
    }
    std::printf("%-40s %10.2f %12.1e\n", name.c_str(), 1e3 * best, error);
    right = right && error < 1e-5;
  }
  return right;
}

}  // namespace

int main(int argc, char** argv) try {
  const aether::index_t elements = argc > 1 ? std::stoll(argv[1]) : 32768;
  const bool four = report<4>(elements);
  const bool five = report<5>(elements / 2);
  std::puts(four && five ? "\nAll results match the naive loop." : "\nA result is wrong.");
  return four && five ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "volume: %s\nusage: volume [elements]\n", error.what());
  return 2;
}
