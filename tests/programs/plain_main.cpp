// A program that never mentions Kokkos, which Aether then starts and stops.

#include <aether/aether.h>

#include "expect.h"

int main() {
  aether::Array<double, 3> arr(6);
  static_assert(std::is_same_v<decltype(arr.samples()), std::size_t>);
  static_assert(std::is_same_v<decltype(arr.size()), std::size_t>);
  expect(arr.samples() == 6 && arr.size() == 18, "sizes");

  auto v = arr.hostView();
  for (std::size_t c = 0; c < 3; ++c) {
    for (std::size_t i = 0; i < 6; ++i) v(c, i) = static_cast<double>(c * 10 + i);
  }
  expect(v(1, 2) == 12, "indexing");

  aether::Array<double, 1> a(1);
  a.hostView()(0, 0) = 42.0;
  a.upload();
  a.download();
  expect(a.hostView()(0, 0) == 42.0, "a round trip");

  constexpr std::size_t components = 3;
  constexpr std::size_t n = 1024;
  auto chunk = aether::Chunk::allocate(aether::Device(kDLCPU), components * n * sizeof(double));
  auto w = aether::make_view<double, components, aether::dyn>(chunk, n);
  for (std::size_t k = 0; k < components * n; ++k) {
    expect(&w(k / n, k % n) == w.data() + k, "the packed layout");
  }

  // Still alive, and still busy, when Kokkos stops at exit.
  static aether::Array<double, 3> survivor(6);
  static const aether::Stream stream;
  aether::copy(arr, survivor, stream);
  return 0;
}
