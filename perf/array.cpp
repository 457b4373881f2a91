#include <aether/aether.h>

#include <Kokkos_DualView.hpp>

#include <numeric>
#include <random>

#include "support/contest.h"
#include "support/pages.h"

namespace array_benchmarks {

using aether::index_t;
using Vectors = aether::Array<double, 3>;
using KokkosVectors = Kokkos::View<double* [3], Kokkos::LayoutLeft>;
constexpr index_t count = 10'000'000;

void tracked_access(benchmark::State& state) {
  constexpr int calls = 1000;
  Vectors array(1000);
  Kokkos::DualView<double* [3], Kokkos::LayoutLeft> dual("dual", 1000);
  perf::run(state, {.aether =
                        [&] {
                          for (int call = 0; call < calls; ++call) {
                            auto view = array.deviceView(aether::read_write);
                            benchmark::DoNotOptimize(view);
                          }
                        },
                    .baselines = {{"DualView",
                                   [&] {
                                     for (int call = 0; call < calls; ++call) {
                                       dual.sync_device();
                                       dual.modify_device();
                                       auto view = dual.view_device();
                                       benchmark::DoNotOptimize(view);
                                     }
                                   }}},
                    .target = 1,
                    .batch = 100});
}

void push_back(benchmark::State& state, index_t samples) {
  perf::run(state, {[=] {
                      Vectors array;
                      for (index_t k = 0; k < samples; ++k) array.push_back({k, 1, 2});
                    },
                    {{"std::vector", [=] {
                        std::vector<aether::Item<double, 3>> vector;
                        // NOLINTNEXTLINE(performance-inefficient-vector-operation)
                        for (index_t k = 0; k < samples; ++k) vector.emplace_back(k, 1, 2);
                        benchmark::DoNotOptimize(vector.data());
                      }}}});
}

void kokkos_gather(const KokkosVectors& from, const Kokkos::View<const int*>& chosen,
                   const KokkosVectors& to) {
  Kokkos::parallel_for(
      "gather", chosen.size(), KOKKOS_LAMBDA(index_t k) {
        for (int c = 0; c < 3; ++c) to(k, c) = from(chosen(k), c);
      });
}

/// Shuffles within windows: a small one is a nearly sorted order, as after one particle step.
void gather(benchmark::State& state, index_t window) {
  aether::Array<int> indices(count);
  int* const first = indices.hostView(aether::write).data();
  std::iota(first, first + count, 0);
  std::mt19937 engine(3);
  for (index_t k = 0; k < count; k += window) std::shuffle(first + k, first + k + window, engine);
  const Vectors from(count);
  Vectors to(count);
  const Kokkos::View<const int*> chosen = indices.kokkosView(aether::read);
  const auto in = perf::like_an_array<KokkosVectors>(count);
  const auto out = perf::like_an_array<KokkosVectors>(count);
  perf::run(state, {[&] { aether::gather(from, indices, to); },
                    {{"Kokkos kernel", [&] { kokkos_gather(in, chosen, out); }}},
                    1});
}

index_t kokkos_compact(const KokkosVectors& from, double limit, const KokkosVectors& to) {
  index_t kept = 0;
  Kokkos::parallel_scan(
      "compact", from.extent(0),
      KOKKOS_LAMBDA(index_t k, index_t & before, bool final) {
        if (from(k, 0) < limit) return;
        for (int c = 0; final && c < 3; ++c) to(before, c) = from(k, c);
        ++before;
      },
      kept);
  return kept;
}

struct Below {
  double limit;
  KOKKOS_FUNCTION bool operator()(const aether::Item<double, 3>& x) const { return x(0) < limit; }
};

void erase_if(benchmark::State& state, double share) {
  Vectors original(count);
  std::mt19937 engine(4);
  std::generate_n(original.hostView(aether::read_write).data(), count,
                  [&] { return std::uniform_real_distribution<>()(engine); });
  const auto in = perf::like_an_array<KokkosVectors>(count);
  const auto out = perf::like_an_array<KokkosVectors>(count);
  aether::copy(aether::permute<1, 0>(original.hostView(aether::read)), in);
  Vectors array;
  perf::run(state, {.aether = [&] { aether::erase_if(array, Below{share}); },
                    .baselines = {{"Kokkos scan", [&] { kokkos_compact(in, share, out); }}},
                    .target = 1,
                    .prepare =
                        [&] {
                          array.resize(count);
                          aether::copy(original, array);
                        }});
}

const perf::Suite suite([] {
  perf::add("array/1000 tracked accesses", tracked_access);
  perf::add("array/push_back/10^6", [](auto& state) { push_back(state, 1'000'000); }, 7);
  perf::add("array/push_back/10^7", [](auto& state) { push_back(state, count); }, 7);
  perf::add("array/gather/random", [](auto& state) { gather(state, count); });
  perf::add("array/gather/nearly sorted", [](auto& state) { gather(state, 1000); });
  perf::add("array/erase_if/1%", [](auto& state) { erase_if(state, 0.01); });
  perf::add("array/erase_if/50%", [](auto& state) { erase_if(state, 0.5); });
});

}  // namespace array_benchmarks
