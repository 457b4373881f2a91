// Reductions, solvers, gathers and copies.

#include <aether/linalg/linalg.h>

#include <random>

#include "counted.h"

namespace counts {

using aether::Array;
using aether::dyn;

template <class T, class Layout, std::size_t... Component>
using ArrayIn = aether::BasicArray<T, aether::extents<Component..., dyn>, Layout>;

template <class Summed>
void count_sum_samples(const std::string& name, int samples) {
  const Summed x(samples);
  count("sum_samples, " + name, [&] { sum_samples(x); });
}

inline void count_solve(int size, int samples) {
  Array<double, dyn, dyn> a(size, size, samples);
  Array<double, dyn> b(size, samples), x(size, samples);
  const auto entries = a.hostView(aether::write);
  std::minstd_rand engine(1);
  for (int i = 0; i < size * size * samples; ++i) {
    entries(i % size, i / size % size, i / size / size) = static_cast<double>(engine() % 1000);
  }
  count("solve, " + std::to_string(size),
        [&] { static_cast<void>(aether::linalg::solve(a, b, x)); });
}

inline void count_gathers() {
  constexpr int n = 1 << 18;
  Array<double> x(n), y(n);
  const Array<int> indices(n);
  const aether::Stream stream;
  count("gather", [&] { aether::gather(x, indices, y); });
  count("gather on a stream", [&] { aether::gather(x, indices, y, stream); });
  const auto from = x.kokkosView(), to = y.kokkosView();
  const auto chosen = indices.kokkosView();
  const auto by_hand = KOKKOS_LAMBDA(int k) { to(k) = from(chosen(k)); };
  count("  by hand, unchecked", [&] { Kokkos::parallel_for(n, by_hand); });
}

template <class T, class To = aether::layout_right>
void count_transpose(const std::string& name, int rows, int columns) {
  const ArrayIn<T, aether::layout_left, dyn> from(rows, columns);
  ArrayIn<T, To, dyn> to(rows, columns);
  count("copy of " + std::to_string(rows) + " x " + std::to_string(columns) + " " + name,
        [&] { aether::copy(from, to); });
}

void count_algorithms() {
  count_sum_samples<Array<double, 3>>("(3)", 1 << 18);
  count_sum_samples<ArrayIn<double, aether::layout_left, 3>>("(3) in layout_left", 1 << 18);
  count_sum_samples<Array<double, 5, 4, 4, 4>>("(5, 4, 4, 4)", 4096);
  for (const int size : {12, 21, 48}) count_solve(size, 1024);
  count_solve(80, 16);
  count_gathers();
  count_transpose<float>("floats", 1024, 1024);
  count_transpose<float>("floats", 1001, 999);
  count_transpose<double>("doubles", 1001, 999);
  for (const int components : {3, 19, 37}) {
    count_transpose<float, aether::layout_soa>("floats to layout_soa", components, 20001);
    count_transpose<double, aether::layout_soa>("doubles to layout_soa", components, 20001);
  }
  count_transpose<std::uint8_t>("bytes", 1001, 999);
}

}  // namespace counts
