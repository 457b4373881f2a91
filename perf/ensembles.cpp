// Samples that stop at different times, and what is done with them.

#include <aether/linalg/linalg.h>

#include "../examples/orbits/satellite.h"
#include "support/contest.h"

namespace ensemble_benchmarks {

using aether::Array;
using aether::index_t;
using aether::Item;
using SharedAsTheyGo =
    Kokkos::RangePolicy<Kokkos::IndexType<index_t>, Kokkos::Schedule<Kokkos::Dynamic>>;

struct Coasting {
  template <class Real>
  AETHER_INLINE Item<Real, 6> operator()(const Item<Real, 6>& y) const {
    return concat(aether::components<3, 6>(y), orbits::gravity<Real>(aether::components<0, 3>(y)));
  }
};

/// Orbits under J2 that start at their lowest point. heyoka_orbits.py has the same.
struct Ellipses {
  static constexpr index_t count = 4096;
  static constexpr orbits::Advance<Coasting> advance{{}, 100, 1e-10};

  explicit Ellipses(bool sorted) {
    for (index_t k = 0; k < count; ++k) {
      const double share = static_cast<double>(sorted ? k : k * 1597 % count) / count;
      const double radius = 1.05 * std::pow(30, share);
      const double speed = std::sqrt(1.1 / radius);
      start.push_back({radius, 0, 0, 0, 0.8 * speed, 0.6 * speed});
    }
  }

  void reset() {
    aether::assign(y, start);
    t = 0;
    h = 0.01;
  }

  void iterate(const aether::StreamRef& stream = {}) {
    reset();
    aether::iterate("orbits", updates(y), updates(t), updates(h), advance, stream);
  }

  double energyError() const {
    const auto energy = [](const Array<double, 6>& state) {
      const auto r = norm(aether::components<0, 3>(state));
      const auto sine = aether::component<2>(state) / r;
      return eval(squared_norm(aether::components<3, 6>(state)) / 2 -
                  (1 + 1.08263e-3 / 2 * (1 - 3 * sine * sine) / (r * r)) / r);
    };
    return max(abs(energy(y) / energy(start) - 1));
  }

  Array<double, 6> start;
  Array<double, 6> y{count};
  Array<double> t{count};
  Array<double> h{count};
};

void in_scalar_kokkos(Ellipses& set) {
  set.reset();
  const auto y = set.y.deviceView();
  Kokkos::parallel_for(
      "scalar", SharedAsTheyGo(0, Ellipses::count, Kokkos::ChunkSize(8)), KOKKOS_LAMBDA(index_t k) {
        Item<double, 6> own = y[k];
        double t = 0;
        double h = 0.01;
        for (auto advance = Ellipses::advance; advance(own, t, h);) {
        }
        y[k] = own;
      });
}

#ifndef AETHER_DETAIL_HAS_GPU
/// Each thread keeps its state in Packs, and gives a lane that has ended the next of its samples.
void refilled_by_hand(Ellipses& set) {
  using P = aether::Pack<double>;
  set.reset();
  const auto y = set.y.deviceView();
  std::atomic<index_t> next = 0;
  Kokkos::parallel_for("refill", Kokkos::num_threads(), [&](int) {
    Item<P, 6> own = y[0].load();
    P t = 0;
    P h = 0.01;
    std::array<index_t, P::width> samples{};
    samples.fill(-1);
    for (P::mask_type goes_on = false;; goes_on = Ellipses::advance(own, t, h)) {
      if (aether::all(goes_on)) continue;
      for (int lane = 0; lane < P::width; ++lane) {
        index_t& k = samples[lane];
        if (goes_on[lane] || k >= Ellipses::count) continue;
        for (int c = 0; c < 6 && k >= 0; ++c) y(c, k) = own(c)[lane];
        k = next++;
        if (k >= Ellipses::count) continue;
        for (int c = 0; c < 6; ++c) own(c).set(lane, y(c, k));
        t.set(lane, 0);
        h.set(lane, 0.01);
      }
      if (std::ranges::min(samples) >= Ellipses::count) return;
    }
  });
}

void refilling(benchmark::State& state) {
  Ellipses set(false);
  const auto in_groups = [&] {
    set.reset();
    aether::for_each_sample("groups", updates(set.y), updates(set.t), updates(set.h),
                            [](auto y, auto t, auto h) {
                              while (any(Ellipses::advance(y, t, h))) {
                              }
                            });
  };
  perf::run(state, {.aether = [&] { set.iterate(); },
                    .baselines = {{"by hand", [&] { refilled_by_hand(set); }}},
                    .target = 0.95,
                    .others = {{"scalar", [&] { in_scalar_kokkos(set); }}, {"groups", in_groups}}});
  set.iterate();
  std::printf("ellipses: the energy is right to %.1e\n", set.energyError());
}

#ifdef KOKKOS_ENABLE_OPENMP
void threads(benchmark::State& state) {
  Ellipses set(true);
  const Kokkos::OpenMP one(1);
  perf::run(state, {.aether = [&] { set.iterate(); },
                    .baselines = {{"one thread", [&] { set.iterate(one); }}},
                    .target = 1.8});
}
#endif
#endif

void example(benchmark::State& state) {
  orbits::Fleet fleet(1024);
  constexpr double end = 48 * orbits::hour;
  const auto scalar = [&] {
    fleet.launch();
    const auto air = fleet.air.view();
    const auto y = fleet.state.deviceView();
    const auto drag = fleet.drag.deviceView();
    const auto spin = fleet.spin.deviceView();
    const auto time = fleet.time.deviceView();
    Kokkos::parallel_for(
        "scalar", SharedAsTheyGo(0, y.extent(1), Kokkos::ChunkSize(8)), KOKKOS_LAMBDA(index_t k) {
          const orbits::Motion<double> motion{air, drag(k), spin[k]};
          Item<double, 10> own = y[k];
          double t = 0;
          double h = 0.01;
          for (bool down = false; orbits::fly(motion, own, t, h, end, down);) {
          }
          y[k] = own;
          time(k) = t;
        });
  };
  perf::run(state, {.aether = [&] { fleet.launch(), fleet.flyUntil(end); },
                    .baselines = {{"scalar", scalar}},
                    .target = 2.5});
}

/// Six solves, each of which needs the one before, as in the stages of a Rosenbrock step.
template <bool KeepsFactors>
struct Stages {
  template <class A, class X>
  AETHER_INLINE void operator()(const A& sample, const X& result) const {
    auto a = aether::value(sample);
    auto x = aether::value(result);
    [[maybe_unused]] auto factors = aether::linalg::lu(a);
    for (int stage = 0; stage < 6; ++stage) {
      if constexpr (KeepsFactors) {
        x = factors.solve(x + 1);
      } else {
        aether::linalg::solve(a, x + 1, x);
      }
    }
    result = x;
  }
};

template <std::size_t N>
void kept_factors(benchmark::State& state) {
  aether::BlockedArray<double, N, N> a(2048);
  aether::BlockedArray<double, N> x(2048);
  aether::Random<double>(1).fillUniform(a);
  a += N * aether::identity<double, N>();
  perf::run(
      state,
      {.aether = [&] { for_each_sample("lu", reads(a), updates(x), Stages<true>{}); },
       .baselines = {{"solve",
                      [&] { for_each_sample("solve", reads(a), updates(x), Stages<false>{}); }}},
       .batch = 20});
}

void quantile(benchmark::State& state, index_t count, double offset) {
  Array<double> x(count);
  aether::Random<double>(1).fillNormal(x);
  x += offset;
  const double* const first = x.hostView(aether::read).data();
  std::vector<double> values(x.samples());
  const auto by_selection = [&] {
    std::copy_n(first, count, values.begin());
    std::nth_element(values.begin(), values.begin() + count * 95 / 100, values.end());
  };
  perf::run(state, {.aether = [&] { benchmark::DoNotOptimize(quantile_samples(x, 0.95)); },
                    .baselines = {{"nth_element", by_selection}},
                    .target = 1});
}

const perf::Suite suite([] {
#ifndef AETHER_DETAIL_HAS_GPU
  perf::add("ensembles/refilling lanes", refilling);
#ifdef KOKKOS_ENABLE_OPENMP
  perf::add("ensembles/slow samples together", threads);
#endif
#endif
  perf::add("ensembles/the example", example, 5);
  perf::add("ensembles/lu, 3 x 3", kept_factors<3>);
  perf::add("ensembles/lu, 8 x 8", kept_factors<8>);
  for (const auto& [name, count, offset] : {std::tuple{"10^5", 100'000, 0.0},
                                            {"10^7", 10'000'000, 0.0},
                                            {"10^7 with an offset", 10'000'000, 1e6}}) {
    perf::add(std::string("ensembles/quantile of ") + name,
              [n = count, added = offset](benchmark::State& state) { quantile(state, n, added); });
  }
});

}  // namespace ensemble_benchmarks
