// A call on Arrays that are up to date allocates nothing.

#include <aether/aether.h>
#include <aether/linalg/linalg.h>

#include <atomic>

#include "expect.h"

namespace allocations {

std::atomic<long> count = 0;

template <class Call>
long made_by(const Call& call) {
  call();  // The first call may start threads and build labels.
  const long before = count;
  call();
  return count - before;
}

void check_calls(aether::index_t n) {
  aether::Array<double, 3> x(n);
  aether::Array<double, 3> y(n);
  const aether::Array<double, 3, 3> m(n);
  const aether::Array<int> indices(n);
  expect(made_by([&] { y = 2.0 * x + y; }) == 0, "an assignment");
  expect(made_by([&] { y = matmul(m, x); }) == 0, "an assignment sample by sample");
  expect(made_by([&] { y += x; }) == 0, "a compound assignment");
  expect(made_by([&] { sum(x * y); }) == 0, "sum");
  expect(made_by([&] { max_samples(x); }) == 0, "max_samples");
  expect(made_by([&] { aether::copy(x, y); }) == 0, "copy");
  expect(made_by([&] { y.fill(1); }) == 0, "fill");
  y.hostView(aether::read);
  expect(made_by([&] { y.fill(2); }) == 0, "a fill of both sides");
  expect(made_by([&] { aether::gather(x, indices, y); }) == 0, "gather");
  expect(made_by([&] { aether::linalg::gemm(1.0, m, x, 0.0, y); }) == 0, "gemm");
  if (aether::detail::gpu_build) {
    // There, an allocation may wait for every stream.
    const aether::Stream stream;
    const aether::Array<double, aether::dyn, aether::dyn> large(40, 40, 8);
    auto inverses = large.similar();
    const auto ignore = [](const aether::Array<int>&) {};
    expect(made_by([&] { ignore(aether::linalg::solve(m, x, y, stream)); }) == 0, "solve");
    expect(made_by([&] { ignore(aether::linalg::inverse(large, inverses, stream)); }) == 0,
           "a solver with a workspace");
    expect(made_by([&] { aether::gather(x, indices, y, stream); }) == 0, "gather on a stream");
    stream.sync();
  }
  expect(made_by([&] { y.deviceView(aether::read_write); }) == 0, "a view");
  expect(made_by([&] { y.clone(); }) > 0, "an allocation is counted");
}

}  // namespace allocations

// A GPU's runtime and its back end allocate for themselves, so there only Aether's views count.
#ifndef AETHER_DETAIL_HAS_GPU
[[gnu::noinline]] void* operator new(std::size_t bytes) {
  ++allocations::count;
  void* const memory = std::malloc(bytes + 1);
  return memory != nullptr ? memory : throw std::bad_alloc();
}
[[gnu::noinline]] void operator delete(void* memory) noexcept { std::free(memory); }
[[gnu::noinline]] void operator delete(void* memory, std::size_t) noexcept { std::free(memory); }
#endif

int main() {
  const Kokkos::ScopeGuard kokkos;
  // Kokkos allocates a kernel's name for any tool, so a CPU goes without one.
  if (aether::detail::gpu_build) {
    Kokkos::Tools::Experimental::set_allocate_data_callback(
        [](Kokkos::Tools::SpaceHandle, const char* label, const void*, std::uint64_t) {
          if (!std::string_view(label).starts_with("Kokkos::")) ++allocations::count;
        });
  }
  allocations::check_calls(100);
  allocations::check_calls(100'000);
  return 0;
}
