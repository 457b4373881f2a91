#include "../command_line.h"
#include "arenstorf.h"
#include "satellite.h"

namespace orbits {

constexpr const char* usage = R"(Follows satellites from 200 km until they re-enter.

  --satellites N   how many (2000)
  --hours N        for how long at most (96)
  --output FILE    saves the hour, the share still up, and the 5, 25, 50, 75 and 95% quantiles of the height in km, as .npy
  --arenstorf      checks the integrator on the Arenstorf orbit instead
)";

void close_arenstorf() {
  aether::Array<double, 4> y{Arenstorf::start()};
  aether::Array<double> t(1);
  aether::Array<double> h(std::array{1e-3});
  aether::iterate("arenstorf", updates(y), updates(t), updates(h),
                  Advance<Arenstorf>{{}, Arenstorf::period, 1e-13});
  std::printf("after one period the orbit is %.1e from its start\n",
              max(norm(y - Arenstorf::start())));
}

void decay(const examples::CommandLine& line) {
  aether::index_t count = 2000;
  int hours = 96;
  line.read<aether::index_t>("--satellites", count, 1, 1'000'000'000, "a count from 1 to 10^9");
  line.read("--hours", hours, 1, 100'000, "a count from 1 to 100000");
  Fleet fleet(count);
  aether::Array<double, 7> bands;
  examples::Progress progress;
  for (int now = 0; now <= hours && fleet.reentries.extent(1) < count; ++now) {
    progress.show("hour %d of %d", now, hours);
    fleet.flyUntil(now * hour);
    const auto height = (norm(aether::components<0, 3>(fleet.state)) - 1) / km;
    const auto q = quantile_samples(height, {0.05, 0.25, 0.5, 0.75, 0.95});
    bands.push_back(
        {now, 1 - 1.0 * fleet.reentries.extent(1) / count, q[0](), q[1](), q[2](), q[3](), q[4]()});
  }
  if (!all(fleet.step > 0)) throw std::runtime_error("an orbit has failed");
  if (line.has("--output")) aether::save_npy(line.text("--output"), bands);
  std::printf("%zu of %lld satellites have re-entered\n", fleet.reentries.samples(),
              static_cast<long long>(count));
  if (fleet.reentries.empty()) return;
  const auto when = quantile_samples(aether::component<1>(fleet.reentries), {0, 0.5, 1});
  std::printf("the first after %.3f hours, half of them by %.3f, the last after %.3f\n", when[0](),
              when[1](), when[2]());
}

}  // namespace orbits

int main(int argc, char** argv) {
  try {
    const examples::CommandLine line({argv + 1, argv + argc},
                                     {"--satellites", "--hours", "--output"}, {"--arenstorf"});
    if (line.has("--help")) return std::fputs(orbits::usage, stdout) < 0 ? 1 : 0;
    const Kokkos::ScopeGuard kokkos(argc, argv);
    line.has("--arenstorf") ? orbits::close_arenstorf() : orbits::decay(line);
    return 0;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "orbits: %s\n", error.what());
    return 1;
  }
}
