#include <aether/aether.h>

#include "copy_case.h"
#include "support/contest.h"

namespace copy_benchmarks {

using aether::dyn;
using perf::Sizes;

/// Dense strides that run through the axes in `order`, the first fastest.
Sizes dense(const Sizes& shape, const std::vector<int>& order) {
  Sizes strides(shape.size());
  aether::index_t stride = 1;
  for (const int axis : order) {
    strides[axis] = stride;
    stride *= shape[axis];
  }
  return strides;
}

void add(const std::string& name, const char* type, const Sizes& shape,
         const std::vector<int>& from, const std::vector<int>& to, double target) {
  perf::add_copy(
      {"copy/" + name, type, type, shape, dense(shape, from), dense(shape, to), 0, 0, target});
}

void add_transpose(const Sizes& shape, const std::vector<int>& to) {
  std::vector<int> from;
  std::string name;
  for (const aether::index_t extent : shape) {
    name.append(from.empty() ? "" : "x").append(std::to_string(extent));
    from.push_back(static_cast<int>(from.size()));
  }
  name += " to ";
  for (const int axis : to) name += std::to_string(axis);
  perf::CopyCase copy{"copy/transpose/" + name, "float32", "float32", shape, dense(shape, from),
                      dense(shape, to),         0,         0,         0.55};
  perf::add_copy(copy);
  if (aether::detail::gpu_build) return;
  copy.name = "repeated/transpose/" + name;
  copy.repeated = true;
  perf::add_copy(copy);
  copy.name = "between Arrays/transpose/" + name;
  copy.repeated = false;
  copy.likeArrays = true;
  copy.target = 0.65;
  perf::add_copy(copy);
}

void add_conversion(const std::string& name, const Sizes& shape, const Sizes& from,
                    const Sizes& to) {
  perf::add_copy(
      {"copy/double to float/" + name, "float64", "float32", shape, from, to, 0, 0, 0.75});
}

void add_short_runs(const std::string& name, const Sizes& shape, const Sizes& from,
                    const Sizes& to) {
  perf::add_copy({"copy/short runs/" + name, "int8", "int8", shape, from, to, 0, 0, 0.4});
}

void small_plan(benchmark::State& state) {
  const Kokkos::View<float**, Kokkos::LayoutRight> from("from", 12, 7);
  const Kokkos::View<float**, Kokkos::LayoutLeft> to("to", 12, 7);
  const aether::CopyPlan plan(from, to);
  perf::run(state, {.aether = [&] { plan.run(); },
                    .baselines = {{"copy", [&] { aether::copy(from, to); }}},
                    .batch = 1000});
}

void small_copy(benchmark::State& state) {
  const Kokkos::View<float**, Kokkos::LayoutRight> from("from", 37, 53);
  const Kokkos::View<float**, Kokkos::LayoutLeft> to("to", 37, 53);
  perf::run(state, {.aether = [&] { aether::copy(from, to); },
                    .baselines = {{"deep_copy", [&] { Kokkos::deep_copy(to, from); }}},
                    .target = 2,
                    .batch = 1000});
}

void copy_on_stream(benchmark::State& state) {
  constexpr aether::index_t n = 10'000'000;
  aether::BasicArray<double, aether::extents<3, dyn>, aether::layout_left> from(n);
  aether::Array<double, 3> to(n);
  const aether::Stream stream;
  perf::run(state, {[&] {
                      aether::copy(from, to, stream);
                      stream.sync();
                    },
                    {{"blocking copy", [&] { aether::copy(from, to); }}}});
}

const perf::Suite suite([] {
  add_transpose({7100, 7300}, {1, 0});
  add_transpose({8192, 8192}, {1, 0});
  add_transpose({7001, 7333}, {1, 0});
  add_transpose({1200, 43000}, {1, 0});
  add_transpose({370, 380, 360}, {2, 1, 0});
  add_transpose({368, 384, 368}, {0, 2, 1});
  add_transpose({60, 2300, 376}, {1, 0, 2});
  add_transpose({512, 256, 512}, {2, 0, 1});
  add_transpose({80, 88, 80, 88}, {3, 2, 1, 0});
  add_transpose({80, 96, 72, 96}, {0, 3, 2, 1});
  add_transpose({99, 77, 85, 81}, {2, 0, 3, 1});
  add_transpose({40, 30, 36, 30, 40}, {4, 3, 2, 1, 0});
  add_transpose({32, 32, 48, 32, 32}, {1, 3, 0, 4, 2});
  add_transpose({24, 8, 300, 30, 30}, {0, 4, 2, 1, 3});
  add_transpose({20, 18, 20, 18, 20, 20}, {5, 4, 3, 2, 1, 0});
  add_transpose({16, 16, 32, 14, 32, 14}, {2, 0, 4, 1, 5, 3});
  add_transpose({48, 12, 14, 32, 14, 14}, {3, 2, 0, 5, 1, 4});

  add("3-vectors/AoS to SoA", "float64", {3, 10'000'000}, {0, 1}, {1, 0}, 0.85);
  add("3-vectors/SoA to AoS", "float64", {3, 10'000'000}, {1, 0}, {0, 1}, 0.85);
  add("elements/left to SoA", "float32", {5, 4, 4, 4, 150'000}, {0, 1, 2, 3, 4}, {4, 0, 1, 2, 3},
      0.75);
  add("elements/SoA to left", "float32", {5, 4, 4, 4, 150'000}, {4, 0, 1, 2, 3}, {0, 1, 2, 3, 4},
      0.75);
  add("image/HWC to CHW", "int8", {8000, 8000, 3}, {2, 1, 0}, {1, 0, 2}, 0.6);
  add("image/RGBA to planes", "int8", {7000, 7000, 4}, {2, 1, 0}, {1, 0, 2}, 0.6);
  add("image/CHW to HWC", "int8", {8000, 8000, 3}, {1, 0, 2}, {2, 1, 0}, 0);
  add_conversion("padded rows", {5000, 6000}, {6100, 1}, {6000, 1});
  add_conversion("transposed", {5000, 6000}, {6000, 1}, {1, 5000});
  add_conversion("every second", {30'000'000}, {2}, {1});
  perf::add_copy({"copy/float to double/transposed",
                  "float32",
                  "float64",
                  {5000, 6000},
                  {6000, 1},
                  {1, 5000},
                  0,
                  0,
                  0.7});
  add_short_runs("RGB image, transposed", {3, 7000, 8000}, {1, 3, 21000}, {1, 24000, 3});
  add_short_runs("runs of 6, transposed", {6, 5000, 6000}, {1, 6, 30000}, {1, 36000, 6});
  add_short_runs("runs of 13, transposed", {13, 3500, 4000}, {1, 13, 45500}, {1, 52000, 13});
  add_short_runs("RGBA to RGB", {3, 60'000'000}, {1, 4}, {1, 3});
  add_short_runs("RGB to RGBA", {3, 60'000'000}, {1, 3}, {1, 4});
  add_short_runs("7 of each 9", {7, 25'000'000}, {1, 9}, {1, 7});
  add_short_runs("12 of each 16", {12, 15'000'000}, {1, 16}, {1, 12});
  add_short_runs("7 x 7 matrices", {7, 3'000'000, 7}, {1, 7, 21'000'000}, {21'000'000, 7, 1});
  add_short_runs("13 x 55 matrices", {13, 55, 250'000}, {1, 13, 715}, {55, 1, 715});
  add("contiguous", "float32", {50'000'000}, {0}, {0}, 0.97);
  perf::add("copy/37x53, right to left", small_copy, 101);
  perf::add("planned/12x7, right to left", small_plan, 101);
  perf::add("copy/on a stream", copy_on_stream);
});

}  // namespace copy_benchmarks
