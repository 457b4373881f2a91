// What the README's program does, in Kokkos alone.

#include <Kokkos_Core.hpp>

#include <vector>

int main() {
  const Kokkos::ScopeGuard kokkos;
  const Kokkos::View<double* [3], Kokkos::LayoutLeft> x("x", 1000), v("v", 1000);
  Kokkos::parallel_for(
      "fill", 1000, KOKKOS_LAMBDA(int i) {
        v(i, 0) = 3;
        v(i, 2) = 4;
      });
  Kokkos::parallel_for(
      "push", 1000, KOKKOS_LAMBDA(int i) {
        const double norm = Kokkos::sqrt(v(i, 0) * v(i, 0) + v(i, 1) * v(i, 1) + v(i, 2) * v(i, 2));
        for (int c = 0; c < 3; ++c) x(i, c) += 0.5 * v(i, c) / norm;
      });

  const auto host = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), x);
  std::vector<float> rows(3000);
  for (int k = 0; k < 3000; ++k) rows[k] = static_cast<float>(host(k / 3, k % 3));
  return rows[2] == 0.4F ? 0 : 1;
}
