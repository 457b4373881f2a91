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
  std::string name = "transpose/";
  for (const aether::index_t extent : shape) {
    name.append(from.empty() ? "" : "x").append(std::to_string(extent));
    from.push_back(static_cast<int>(from.size()));
  }
  name += " to ";
  for (const int axis : to) name += std::to_string(axis);
  add(name, "float32", shape, from, to, 0.45);
}

void add_conversion(const std::string& name, const Sizes& shape, const Sizes& from,
                    const Sizes& to) {
  perf::add_copy(
      {"copy/double to float/" + name, "float64", "float32", shape, from, to, 0, 0, 0.7});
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
  add("contiguous", "float32", {50'000'000}, {0}, {0}, 0.97);
  perf::add("copy/37x53, right to left", small_copy, 101);
  perf::add("copy/on a stream", copy_on_stream);
});

}  // namespace copy_benchmarks
