// Fills an Array, uploads it, runs each volume kernel, downloads, checks the result and prints the
// times. An argument replaces the number of elements.

#include <cstdio>

#include "problem.h"

namespace {

template <std::size_t N>
bool report(aether::index_t elements) {
  using Problem = volume::Problem<N>;
  const std::pair<const char*, void (Problem::*)()> kernels[] = {
      {"Kokkos, flat range", &Problem::kokkosFlat},
      {"Kokkos, MDRangePolicy", &Problem::kokkosMdRange},
      {"Aether, layout_left, dynamic", &Problem::leftDynamic},
      {"Aether, layout_left, static", &Problem::leftStatic},
      {"Aether, layout_left, teams", &Problem::leftTeams},
      {"Aether, Array, scalar indices", &Problem::scalar},
      {"Aether, Array, teams", &Problem::teams},
      {"Aether, blocked, plain loops", &Problem::blockedPlain},
      {"Aether, blocked, teams", &Problem::blockedTeams}};
  Problem problem(elements);
  std::printf("\nN = %zu, %lld elements, %s with a concurrency of %d\n", N,
              static_cast<long long>(elements), aether::DeviceExecutionSpace::name(),
              aether::DeviceExecutionSpace().concurrency());
  std::printf("%-32s %10s %12s\n", "kernel", "time, ms", "max error");
  bool right = true;
  for (const auto& [name, kernel] : kernels) {
    const double error = problem.errorOf(kernel);
    double best = std::numeric_limits<double>::infinity();
    for (int repeat = 0; repeat < 5; ++repeat) {
      const Kokkos::Timer timer;
      (problem.*kernel)();
      aether::DeviceExecutionSpace().fence("volume::timing");
      best = std::min(best, timer.seconds());
    }
    std::printf("%-32s %10.2f %12.1e\n", name, 1e3 * best, error);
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
