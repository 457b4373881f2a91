#include <volume/problem.h>

#include "support/contest.h"

namespace kernel_benchmarks {

using aether::index_t;
using volume::Version;

/// `choose(problem)` gives Aether's version, and then its rivals.
template <std::size_t N, class Choose>
void add(const std::string& name, index_t elements, double target, Choose choose) {
  const auto body = [=](benchmark::State& state) {
    const volume::Problem<N> problem(elements);
    const std::vector<Version> versions = choose(problem);
    std::vector<perf::Contender> rivals;
    for (const Version& version : versions) {
      if (!(version.error() < 1e-5)) throw std::runtime_error(version.name + " is wrong");
      if (&version != versions.data()) rivals.push_back({version.name, version.run});
    }
    perf::run(state, {versions[0].run, rivals, target});
  };
  perf::add("kernels/N=" + std::to_string(N) + "/" + name, body, 31);
}

template <std::size_t N>
void add_for_cpu(index_t elements) {
  using Problem = volume::Problem<N>;
  using aether::layout_soa;
  const auto unhinted = [](const Problem& problem) {
    using Layout = aether::layout_blocked<volume::lanes>;
    return problem.template version<Layout>(
        "blocked by hand",
        volume::with_static_extents<volume::lanes, N, typename Problem::template Field<Layout>>);
  };
  add<N>("BlockedArray, against tuned Kokkos", elements, 1, [](const Problem& problem) {
    return std::vector{problem.template plainLoops<volume::Blocks>(""), problem.tuned()};
  });
  for (const index_t count : {elements, elements + 1, elements * 9 / 10}) {
    add<N>("Array of " + std::to_string(count), count, 0.85, [=](const Problem& problem) {
      return std::vector{problem.template plainLoops<layout_soa>(""), unhinted(problem)};
    });
  }
  add<N>("packed, against padded", elements, 0.85, [](const Problem& problem) {
    return std::vector{problem.template plainLoops<layout_soa>(""),
                       problem.template plainLoops<layout_soa>("padded", aether::padded)};
  });
  if constexpr (N == 4 || N == 5) {
    add<N>("teams, packed, against padded", elements, 0.85, [](const Problem& problem) {
      return std::vector{problem.template teams<layout_soa>(""),
                         problem.template teams<layout_soa>("padded", aether::padded)};
    });
    add<N>("Kokkos, static against run-time", elements, 0, [](const Problem& problem) {
      return std::vector{problem.staticExtents(), problem.runTimeFlat(), problem.runTimeMdRange()};
    });
  }
}

template <std::size_t N>
void add_for_gpu(index_t elements) {
  using Problem = volume::Problem<N>;
  using aether::layout_soa;
  add<N>("teams, against Kokkos teams", elements, 0.95, [](const Problem& problem) {
    return std::vector{problem.template teams<layout_soa>(""), problem.tuned()};
  });
  add<N>("teams, against run-time extents", elements, 1.3, [](const Problem& problem) {
    return std::vector{
        problem.template teams<layout_soa>(""),
        problem.template version<layout_soa>(
            "run-time extents",
            volume::with_kokkos_teams<false, N, typename Problem::template Field<layout_soa>>)};
  });
}

template <std::size_t N>
void add_volume(index_t elements) {
  if constexpr (!aether::detail::gpu_build) {
    add_for_cpu<N>(elements);
  } else if constexpr (N == 4 || N == 5) {
    add_for_gpu<N>(elements);
  }
}

struct Nothing {
  KOKKOS_FUNCTION void operator()(aether::index_t) const {}
};

void add_empty_launch(int count) {
  perf::add(
      "kernels/empty launch/n=" + std::to_string(count),
      [=](benchmark::State& state) {
        perf::run(
            state,
            {.aether = [=] { aether::parallel_for("empty", count, Nothing{}); },
             .baselines = {{"Kokkos", [=] { Kokkos::parallel_for("empty", count, Nothing{}); }}},
             .target = 1 / 1.2,
             .batch = 1000});
      },
      101);
}

const perf::Suite suite([] {
  add_volume<3>(1 << 18);
  add_volume<4>(1 << 17);
  add_volume<5>(1 << 16);
  add_volume<6>(1 << 15);
  add_empty_launch(0);
  add_empty_launch(1024);
});

}  // namespace kernel_benchmarks
