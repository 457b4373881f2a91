// Irregular work beside Kokkos's own. Both sides use the memory of Arrays, and so the same
// kind of pages.

#include <aether/aether.h>

#include <Kokkos_Random.hpp>
#include <Kokkos_ScatterView.hpp>
#include <Kokkos_Sort.hpp>

#include "support/contest.h"

namespace irregular_benchmarks {

using aether::Array;
using aether::index_t;
using Policy = Kokkos::RangePolicy<Kokkos::IndexType<index_t>>;
using Group = aether::Lanes<double>;

/// Index k lies within `window` of its proportional place among `samples`.
Array<int> random_indices(index_t count, index_t samples, index_t window) {
  Array<double> u(count);
  aether::Random<double>(1).fillUniform(u);
  Array<int> indices(count);
  const auto chosen = indices.hostView(aether::write);
  const auto unit = u.hostView(aether::read);
  for (index_t k = 0; k < count; ++k) {
    const auto step = static_cast<index_t>(unit(k) * static_cast<double>(window));
    chosen(k) = static_cast<int>((k * samples / count + step) % samples);
  }
  indices.upload();
  return indices;
}

void scattered_loads(benchmark::State& state, index_t samples) {
  constexpr index_t count = 1 << 16;
  const Array<int> indices = random_indices(count, samples, samples);
  const Array<double, 3> points(samples);
  Array<double> sums(count);
  const auto x = points.deviceView(aether::read);
  const auto chosen = indices.deviceView(aether::read);
  const auto out = sums.deviceView(aether::write);
  const auto groups = aether::lanes<double>(count);
  const auto by_view = KOKKOS_LAMBDA(Group e) {
    auto j = chosen(e);
    out(e) = x(0, j) + x(1, j) + x(2, j);
  };
  const auto by_hand = KOKKOS_LAMBDA(Group e) {
    const int* const j = chosen.data() + e.first();
    const auto load = [&](int c) {
      const double* const row = x.data() + c * x.stride(0);
      return aether::Pack<double>::generate([&](int lane) { return row[j[lane]]; });
    };
    out(e) = load(0) + load(1) + load(2);
  };
  perf::run(state,
            {.aether = [&] { aether::parallel_for("view", groups, by_view); },
             .baselines = {{"by hand", [&] { aether::parallel_for("hand", groups, by_hand); }}},
             .target = 0.95,
             .batch = 20});
}

void accumulate(benchmark::State& state, index_t samples, index_t window) {
  constexpr index_t count = 8'000'000;
  const Array<int> indices = random_indices(count, samples, window);
  const Array<double, 3> terms(count);
  Array<double, 3> ours(samples);
  Array<double, 3> theirs(samples);
  const auto chosen = indices.deviceView(aether::read);
  const auto term = terms.deviceView(aether::read);
  const auto total = theirs.kokkosView(aether::read_write);
  auto copies = Kokkos::Experimental::create_scatter_view(total);
  const auto by_copies = KOKKOS_LAMBDA(index_t k) {
    const auto access = copies.access();
    for (int c = 0; c < 3; ++c) access(chosen(k), c) += term(c, k);
  };
  const auto by_atomics = KOKKOS_LAMBDA(index_t k) {
    for (int c = 0; c < 3; ++c) Kokkos::atomic_add(&total(chosen(k), c), term(c, k));
  };
  aether::Accumulator sums(ours);
  const auto by_operands = AETHER_LAMBDA(auto j, auto value, auto add) { add[j] += value; };
  const auto captured = sums.view();
  const auto by_capture = KOKKOS_LAMBDA(index_t k) { captured[chosen(k)] += term[k]; };
  perf::run(
      state,
      {.aether =
           [&] {
             aether::for_each_sample("accumulate", aether::reads(indices), aether::reads(terms),
                                     aether::adds_to(sums), by_operands);
           },
       .baselines = {{"ScatterView",
                      [&] {
                        copies.reset_except(total);
                        Kokkos::parallel_for("copies", Policy(0, count), by_copies);
                        copies.contribute_into(total);
                      }},
                     {"atomics",
                      [&] { Kokkos::parallel_for("atomics", Policy(0, count), by_atomics); }}},
       .target = 1,
       .others = {{"captured",
                   [&] {
                     aether::parallel_for("accumulate", count, by_capture);
                     sums.finish();
                   }},
                  {"scatter_add", [&] { aether::scatter_add(terms, indices, ours); }},
                  {"deterministic",
                   [&] { aether::scatter_add(terms, indices, ours, aether::deterministic); }}}});
}

template <class T>
void scan(benchmark::State& state, index_t count) {
  const Array<T> terms = eval(aether::cast<T>(random_indices(count, 10, 10)));
  Array<T> sums(count);
  const T* const term = terms.deviceView(aether::read).data();
  T* const sum = sums.deviceView(aether::write).data();
  const auto step = KOKKOS_LAMBDA(index_t k, T & before, bool final) {
    const T value = term[k];
    if (final) sum[k] = before;
    before += value;
  };
  T total = 0;
  perf::run(state,
            {.aether = [&] { aether::exclusive_scan(terms, sums); },
             .baselines = {{"parallel_scan",
                            [&] { Kokkos::parallel_scan("scan", Policy(0, count), step, total); }}},
             .target = 1,
             .batch = count < 1'000'000 ? 20 : 1});
}

template <class Key>
void argsort(benchmark::State& state, index_t count) {
  Array<double> unit(count);
  aether::Random<double>(2).fillUniform(unit);
  const Array<Key> keys = eval(aether::cast<Key>(unit * 2e9));
  Array<Key> spare(count);
  Array<index_t> positions(count);
  const Key* const key = keys.deviceView(aether::read).data();
  const auto sorted = spare.kokkosView(aether::write);
  const auto order = positions.kokkosView(aether::write);
  const auto start = KOKKOS_LAMBDA(index_t k) {
    sorted(k) = key[k];
    order(k) = k;
  };
  perf::run(state, {[&] { aether::argsort(keys); },
                    {{"sort_by_key",
                      [&] {
                        Kokkos::parallel_for("start", Policy(0, count), start);
                        Kokkos::Experimental::sort_by_key(aether::DeviceExecutionSpace(), sorted,
                                                          order);
                      }}},
                    1.5});
}

/// The key is the bin.
struct KeyAsBin {
  int bins;

  template <class Keys>
  KOKKOS_FUNCTION int bin(Keys& keys, int k) const {
    return keys(k);
  }
  KOKKOS_FUNCTION int max_bins() const { return bins; }  // NOLINT(readability-identifier-naming)
  template <class Keys, class A, class B>
  KOKKOS_FUNCTION bool operator()(Keys& keys, A& a, B& b) const {
    return keys(a) < keys(b);
  }
};

void bin_by_key(benchmark::State& state, index_t count, int bins, index_t window) {
  Array<int> keys = random_indices(count, bins, window);
  const auto view = keys.kokkosView(aether::read_write);
  using Sorter = Kokkos::BinSort<std::remove_const_t<decltype(view)>, KeyAsBin>;
  perf::run(state, {[&] { aether::bin_by_key(keys, bins); },
                    {{"BinSort", [&] { Sorter(view, KeyAsBin{bins}).create_permute_vector(); }}},
                    1.5});
}

/// Doing it in place and checking that no index repeats may take 1.3 times as long.
void reorder(benchmark::State& state, index_t count) {
  const Array<index_t> order = aether::argsort(random_indices(count, count, count));
  Array<double, 3> x(count);
  perf::run(state, {[&] { aether::zip(x).reorder(order); },
                    {{"x = gather(x, order)", [&] { x = aether::gather(x, order); }}},
                    1 / 1.3});
}

/// The pool's generator is taken once for many samples, which suits it best.
template <class T, bool Normal, std::size_t Components>
void draw(benchmark::State& state) {
  constexpr index_t count = 1 << 16;
  constexpr index_t run = aether::detail::gpu_build ? 4 : 1024;
  Array<T, Components> values(count);
  const auto x = values.deviceView(aether::write);
  const Kokkos::Random_XorShift64_Pool<> pool(3);
  const auto from_pool = KOKKOS_LAMBDA(index_t part) {
    auto generator = pool.get_state();
    for (index_t i = part * run; i < (part + 1) * run; ++i) {
      for (std::size_t c = 0; c < Components; ++c) {
        x(c, i) = static_cast<T>(Normal           ? generator.normal()
                                 : sizeof(T) == 4 ? generator.frand()
                                                  : generator.drand());
      }
    }
    pool.free_state(generator);
  };
  const aether::Random<T> random(3);
  perf::run(
      state,
      {.aether = [&] { Normal ? random.fillNormal(values) : random.fillUniform(values); },
       .baselines = {{"XorShift64 pool",
                      [&] { Kokkos::parallel_for("pool", Policy(0, count / run), from_pool); }}},
       .target = 1,
       .batch = 10});
}

const perf::Suite suite([] {
  const auto add = [](const std::string& name, auto body, auto... arguments) {
    perf::add("irregular/" + name, [=](benchmark::State& state) { body(state, arguments...); }, 11);
  };
  add("x(c, j), 10^3 samples", scattered_loads, 1000);
  add("x(c, j), 10^5 samples", scattered_loads, 100'000);
  add("accumulate, 32000 at random", accumulate, 32'000, 32'000);
  add("accumulate, 10^6 at random", accumulate, 1'000'000, 1'000'000);
  add("accumulate, 10^6 nearby", accumulate, 1'000'000, 1000);
  add("scan, 10^5 ints", scan<int>, 100'000);
  add("scan, 10^7 ints", scan<int>, 10'000'000);
  add("scan, 10^7 index_t", scan<index_t>, 10'000'000);
  add("scan, 10^7 doubles", scan<double>, 10'000'000);
  add("argsort, 10^6 ints", argsort<int>, 1'000'000);
  add("argsort, 10^6 doubles", argsort<double>, 1'000'000);
  add("bin_by_key, 10^3 bins", bin_by_key, 4'000'000, 1000, 1000);
  add("bin_by_key, 2 10^5 bins", bin_by_key, 4'000'000, 200'000, 200'000);
  add("bin_by_key, nearly sorted", bin_by_key, 4'000'000, 200'000, 3);
  add("zip.reorder, 2 10^6 3-vectors", reorder, 2'000'000);
  add("uniform, a double", draw<double, false, 1>);
  add("uniform, 3 doubles", draw<double, false, 3>);
  add("uniform, a float", draw<float, false, 1>);
  add("uniform, 3 floats", draw<float, false, 3>);
  add("normal, a double", draw<double, true, 1>);
  add("normal, 3 doubles", draw<double, true, 3>);
  add("normal, 3 floats", draw<float, true, 3>);
});

}  // namespace irregular_benchmarks
