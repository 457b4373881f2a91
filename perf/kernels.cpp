#include <volume/problem.h>

#include "support/contest.h"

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
  add("lanes", &Problem::lanes, 10);
  add("lanes, against memcpy", &Problem::lanes, 0.5, true);
  add("scalar indices", &Problem::scalar, 8);
  add("layout_left, static", &Problem::leftStatic, 3);
  add("layout_left, dynamic", &Problem::leftDynamic, 1);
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
  add_volume<5>(16384);
  add_empty_launch(0);
  add_empty_launch(1024);
});

}  // namespace kernel_benchmarks
