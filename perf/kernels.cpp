#include <volume/problem.h>

#include "support/contest.h"
#include "volume_rivals.h"
#include "volume_static.h"

namespace kernel_benchmarks {

template <std::size_t N>
void add_volume(aether::index_t elements) {
  using Problem = volume::Problem<N>;
  const auto add = [=](const char* name, void (Problem::*kernel)(), double target,
                       bool against_memcpy = false) {
    perf::add("kernels/N=" + std::to_string(N) + "/" + name, [=](benchmark::State& state) {
      Problem problem(elements);
      if (!(problem.errorOf(kernel) < 1e-5)) throw std::runtime_error("a volume kernel is wrong");
      const std::vector<perf::Contender> kokkos{{"flat range", [&] { problem.kokkosFlat(); }},
                                                {"MDRange", [&] { problem.kokkosMdRange(); }}};
      const perf::Contender copy{"memcpy", [&] {
                                   perf::copy_bytes(problem.du().deviceView().data(),
                                                    problem.u().deviceView().data(),
                                                    problem.u().size() * sizeof(float));
                                 }};
      perf::run(state, {[&] { (problem.*kernel)(); }, against_memcpy ? std::vector{copy} : kokkos,
                        target});
    });
  };
  add("blocked teams", &Problem::blockedTeams, 10);
  add("blocked teams, against memcpy", &Problem::blockedTeams, 1 / 1.25, true);
  add("blocked, plain loops", &Problem::blockedPlain, 10);
  add("teams", &Problem::teams, 10);
  add("scalar indices", &Problem::scalar, 8);
  add("layout_left, static", &Problem::leftStatic, 3);
  add("layout_left, dynamic", &Problem::leftDynamic, 1);
}

/// The team kernel against `rival(d, u, du)`, on the same Arrays.
template <std::size_t N, class Rival>
void add_rival(aether::index_t elements, const std::string& name, double target, Rival rival) {
  perf::add("kernels/N=" + std::to_string(N) + "/teams, against " + name,
            [=](benchmark::State& state) {
              volume::Problem<N> problem(elements);
              const auto theirs = [&] {
                rival(problem.d(), aether::read_only(problem.u().deviceView()),
                      problem.du().deviceView());
              };
              if (!(problem.errorOf(theirs) < 1e-5)) throw std::runtime_error("the rival is wrong");
              perf::run(state, {[&] { problem.teams(); }, {{name, theirs}}, target});
            });
}

template <std::size_t N>
void add_static_kokkos(aether::index_t elements, const char* name,
                       void (volume::Problem<N>::*kernel)(), double target) {
  perf::add(
      "kernels/N=" + std::to_string(N) + "/" + name + ", against static Kokkos",
      [=](benchmark::State& state) {
        volume::Problem<N> problem(elements);
        const volume::StaticKokkos<N, 1> together(problem.d(), problem.u());
        const volume::StaticKokkos<N, aether::Lanes<float>::width> blocked(problem.d(),
                                                                           problem.u());
        const auto check = [&](const auto& rival) {
          if (problem.errorOf(
                  [&] { rival(), aether::copy(rival.viewOf(rival.du), problem.du()); }) < 1e-5)
            return;
          throw std::runtime_error("the rival is wrong");
        };
        check(together);
        check(blocked);
        perf::run(state, {[&] { (problem.*kernel)(); },
                          {{"LayoutRight", together}, {"blocked by hand", blocked}},
                          target});
      },
      31);
}

template <std::size_t N>
void add_rivals(aether::index_t elements) {
  if constexpr (aether::detail::gpu_build) {
    add_rival<N>(elements, "Kokkos teams", 0.95,
                 [](const auto&... operand) { volume::with_kokkos_teams<true>(operand...); });
    add_rival<N>(elements, "run-time extents", 1.3,
                 [](const auto&... operand) { volume::with_kokkos_teams<false>(operand...); });
  } else {
    add_static_kokkos<N>(elements, "blocked teams", &volume::Problem<N>::blockedTeams, 1.5);
    add_static_kokkos<N>(elements, "teams", &volume::Problem<N>::teams, 0);
    add_rival<N>(elements, "lanes", 0.95,
                 [](const auto&... operand) { volume::with_lanes(operand...); });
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
  add_volume<4>(32768);
  add_rivals<4>(32768);
  add_volume<5>(16384);
  add_rivals<5>(16384);
  add_empty_launch(0);
  add_empty_launch(1024);
});

}  // namespace kernel_benchmarks
