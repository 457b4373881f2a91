#include <euler3d/diagnostics.h>

#include "euler3d_baseline.h"
#include "euler3d_lanes.h"
#include "support/contest.h"
#ifndef AETHER_DETAIL_HAS_GPU
#include "euler3d_static.h"
#endif

namespace euler3d_benchmarks {

using euler3d::VolumeTerm;

/// The Taylor-Green vortex, which has no source term.
struct Vortex {
  Vortex(VolumeTerm volume, aether::index_t side, int degree = 3)
      : mesh(setupOf(volume, side, degree), {0, side * side * side}),
        u(initial_state(mesh)),
        rate(mesh.makeField("rate")) {}

  static euler3d::Case setupOf(VolumeTerm volume, aether::index_t side, int degree) {
    euler3d::Case setup = euler3d::cases[1];
    setup.volume = volume;
    setup.side = side;
    setup.degree = degree;
    return setup;
  }
  void run() { add_rhs(mesh, {0, mesh.elements}, u, 0, 0, rate); }

  double bytesPerElement() const {
    const auto bytes = [](const auto& array) {
      return array.size() / array.samples() * array.pitch() * 8;
    };
    return static_cast<double>(bytes(u) + bytes(rate) + bytes(mesh.centre) +
                               bytes(mesh.neighbour)) /
           static_cast<double>(mesh.elements);
  }

  euler3d::Mesh mesh;
  euler3d::Field u;
  euler3d::Field rate;
};

void against_kokkos(benchmark::State& state, VolumeTerm volume) {
  Vortex ours(volume, 32);
  const perf::KokkosEuler theirs(ours.mesh, ours.u);
  const std::vector<perf::Contender> baselines{{"by element", [&] { theirs.byElement(); }},
                                               {"by node", [&] { theirs.byNode(); }}};
  ours.run();
  const auto expected = aether::permute<4, 3, 2, 1, 0>(aether::from_kokkos(theirs.du));
  for (const perf::Contender& baseline : baselines) {
    aether::assign(expected, 0.0);
    baseline.run();
    if (!(max(abs(ours.rate - expected)) < 1e-9))
      throw std::runtime_error("the right-hand sides differ");
  }
  perf::run(state, {[&] { ours.run(); }, baselines, 3});
}

#ifndef AETHER_DETAIL_HAS_GPU
template <class Real, bool Weak>
void add_against_static(const std::string& name, double target) {
  perf::add(name, [=](benchmark::State& state) {
    Vortex ours(Weak ? VolumeTerm::weak : VolumeTerm::flux_differencing, 32);
    const perf::StaticEuler<Real, 4, Weak> theirs(ours.mesh, ours.u);
    ours.run();
    theirs.run();
    euler3d::Field expected = ours.rate.similar();
    aether::copy(theirs.viewOf(theirs.rate), expected);
    if (!(max(abs(ours.rate - expected)) < 1e-9))
      throw std::runtime_error("the right-hand sides differ");
    perf::run(state, {[&] { ours.run(); }, {{"static Kokkos", [&] { theirs.run(); }}}, target});
  });
}
#endif

template <int Degree>
void against_lanes(benchmark::State& state, VolumeTerm volume) {
  Vortex vortex(volume, 128 / (Degree + 1), Degree);
  const auto with_lanes = [&] {
    aether::parallel_for(
        "euler3d::lanes", aether::lanes<double>(vortex.mesh.elements),
        euler3d::LanesRightHandSide<Degree + 1>(vortex.mesh, vortex.u, 0, 0, vortex.rate));
  };
  with_lanes();
  const euler3d::Field expected = vortex.rate.clone();
  vortex.rate.fill(0);
  vortex.run();
  if (!(max(abs(vortex.rate - expected)) < 1e-9)) {
    throw std::runtime_error("the right-hand sides differ");
  }
  perf::run(state, {[&] { vortex.run(); }, {{"lanes", with_lanes}}, 0.95});
}

/// A GPU takes minutes to compile the `lanes` kernel, and would hold it in memory.
template <int Degree>
void add_against_lanes([[maybe_unused]] const std::string& name,
                       [[maybe_unused]] VolumeTerm volume) {
  if constexpr (!aether::detail::gpu_build) {
    perf::add(
        name + ", degree " + std::to_string(Degree) + " against lanes",
        [=](benchmark::State& state) { against_lanes<Degree>(state, volume); }, 11);
  }
}

/// Ten runs on 32^3 elements against one on 69^3, which is 10.03 times as many.
void against_smaller(benchmark::State& state, VolumeTerm volume) {
  Vortex small(volume, 32);
  Vortex large(volume, 69);
  const auto ten_times = [&] {
    for (int repeat = 0; repeat < 10; ++repeat) small.run();
  };
  perf::run(state, {[&] { large.run(); }, {{"ten times 32^3", ten_times}}, 0.9});
  state.counters["figure:bytes an element at 32^3"] = small.bytesPerElement();
  state.counters["figure:bytes an element at 69^3"] = large.bytesPerElement();
}

const perf::Suite suite([] {
  for (const auto volume : {VolumeTerm::weak, VolumeTerm::flux_differencing}) {
    const std::string name =
        volume == VolumeTerm::weak ? "euler3d/weak form" : "euler3d/flux differencing";
    perf::add(name, [=](benchmark::State& state) { against_kokkos(state, volume); }, 11);
    perf::add(name + ", 69^3", [=](benchmark::State& state) { against_smaller(state, volume); }, 7);
    add_against_lanes<3>(name, volume);
    add_against_lanes<6>(name, volume);
  }
#ifndef AETHER_DETAIL_HAS_GPU
  add_against_static<double, true>("euler3d/weak form, against static Kokkos", 1.5);
  add_against_static<double, false>("euler3d/flux differencing, against static Kokkos", 1.5);
  add_against_static<perf::Simd, true>("euler3d/weak form, against blocked SIMD", 1);
  add_against_static<perf::Simd, false>("euler3d/flux differencing, against blocked SIMD", 1);
#endif
});

}  // namespace euler3d_benchmarks
