// CEED's BP3 operator on about a million nodes, beside Kokkos SIMD that is blocked by hand. That
// rival is for a CPU.

#include <aether/core/build.h>

#ifndef AETHER_DETAIL_HAS_GPU

#include "laplacian_rival.h"
#include "support/contest.h"

namespace laplacian_benchmarks {

template <int Degree>
void against_blocked_simd(benchmark::State& state) {
  const bp3::Mesh<Degree> mesh(100 / Degree);
  const bp3::Geometry<Degree> geometry(mesh);
  bp3::Vector u(mesh.inside.samples());
  aether::Random<double>(3).fillUniform(u);
  bp3::Vector result = u.similar();
  bp3::Laplacian<Degree> ours(mesh, geometry.factors, result);
  perf::BlockedLaplacian<Degree> theirs(mesh, geometry);
  aether::copy(u, theirs.u);

  const std::vector<perf::Contender> rivals{{"ScatterView", [&] { theirs.withScatterView(); }},
                                            {"atomics", [&] { theirs.withAtomics(); }}};
  ours.apply(u);
  for (const perf::Contender& rival : rivals) {
    rival.run();
    if (!(max(abs(result - aether::from_kokkos(theirs.result))) < 1e-12)) {
      throw std::runtime_error("the operators differ");
    }
  }
  perf::run(state, {[&] { ours.apply(u); }, rivals, 1});
  state.counters["figure:lanes of the rival"] = perf::Simd::size();
}

const perf::Suite suite([] {
  perf::add("laplacian/degree 2", against_blocked_simd<2>, 31);
  perf::add("laplacian/degree 3", against_blocked_simd<3>, 31);
  perf::add("laplacian/degree 4", against_blocked_simd<4>, 31);
  perf::add("laplacian/degree 5", against_blocked_simd<5>, 31);
  perf::add("laplacian/degree 6", against_blocked_simd<6>, 31);
});

}  // namespace laplacian_benchmarks

#endif
