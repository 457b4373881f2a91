// Runs the contests and prints one line for each. Takes Google Benchmark's and Kokkos's options,
// and --cases=FILE for a table of copies.

#include <Kokkos_Core.hpp>

#include <cmath>
#include <cstdio>
#include <map>

#include "contest.h"

namespace {

std::string duration(double seconds) {
  const auto [scale, unit] = seconds >= 1e-3   ? std::pair(1e3, "ms")
                             : seconds >= 1e-6 ? std::pair(1e6, "us")
                                               : std::pair(1e9, "ns");
  std::array<char, 32> text{};
  std::snprintf(text.data(), text.size(), "%.2f %s", seconds * scale, unit);
  return text.data();
}

class RatioTable : public benchmark::BenchmarkReporter {
 public:
  bool ReportContext(const Context&) override {
    std::printf("%s, concurrency %d. The ratio is the baseline's time over Aether's.\n",
                Kokkos::DefaultExecutionSpace::name(),
                Kokkos::DefaultExecutionSpace().concurrency());
    std::printf("%-44s %10s %7s %7s       %s\n", "benchmark", "Aether", "ratio", "target",
                "baseline; others as ratios");
    return true;
  }

  void ReportRuns(const std::vector<Run>& runs) override {
    for (const Run& run : runs) {
      const std::string& name = run.run_name.function_name;
      if (run.run_type != Run::RT_Iteration) continue;
      const double ratio = run.counters.at("ratio");
      const double target = run.counters.at("target");
      const double baseline = run.counters.at("baseline");
      std::printf("%-44s %10s %7.2f %7.2f %-5s %s %s", name.c_str(),
                  duration(run.counters.at("aether")).c_str(), ratio, target,
                  ratio < target ? "below" : "", run.report_label.c_str(),
                  duration(baseline).c_str());
      for (const auto& [key, value] : run.counters) {
        if (key.starts_with("other:")) std::printf("; %s %.2f", key.c_str() + 6, baseline / value);
        if (key.starts_with("figure:"))
          std::printf("; %s %.4g", key.c_str() + 7, static_cast<double>(value));
      }
      std::puts("");
      std::fflush(stdout);
      groups_[name.substr(0, name.rfind('/'))].push_back(ratio);
    }
  }

  void Finalize() override {
    for (const auto& [group, ratios] : groups_) {
      if (ratios.size() < 8) continue;
      double logs = 0;
      for (const double ratio : ratios) logs += std::log(ratio);
      std::printf("%s: geometric mean %.2f, worst %.2f\n", group.c_str(),
                  std::exp(logs / static_cast<double>(ratios.size())), std::ranges::min(ratios));
    }
  }

 private:
  std::map<std::string, std::vector<double>> groups_;
};

}  // namespace

int main(int argc, char** argv) try {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  benchmark::Initialize(&argc, argv);
  const std::string option = "--cases=";
  for (int k = 1; k < argc; ++k) {
    const std::string argument = argv[k];
    if (!argument.starts_with(option) || perf::register_cases == nullptr)
      throw std::invalid_argument("unknown option " + argument);
    perf::register_cases(argument.substr(option.size()));
  }
  if (argc == 1) perf::register_suites();
  RatioTable table;
  return benchmark::RunSpecifiedBenchmarks(&table) > 0 ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "aether_perf: %s\n", error.what());
  return 2;
}
