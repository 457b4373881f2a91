#include <Kokkos_Core.hpp>

using Columns = Kokkos::View<double* [3], Kokkos::LayoutLeft>;
using Matrices = Kokkos::View<double* [3][3], Kokkos::LayoutLeft>;

double ten(const Columns& z, const Kokkos::View<double*>& m, const Columns& x, const Columns& y,
           const Columns& w, const Matrices& a, double s) {
  const std::size_t n = x.extent(0);
  Kokkos::parallel_for(
      "1", n, KOKKOS_LAMBDA(int i) {
        for (int c = 0; c < 3; ++c) z(i, c) = x(i, c) + s * y(i, c);
      });
  Kokkos::parallel_for(
      "2", n, KOKKOS_LAMBDA(int i) {
        for (int c = 0; c < 3; ++c) z(i, c) = x(i, c) * y(i, c) + w(i, c) * z(i, c) - x(i, c);
      });
  Kokkos::parallel_for(
      "3", n, KOKKOS_LAMBDA(int i) {
        const double length =
            Kokkos::sqrt(x(i, 0) * x(i, 0) + x(i, 1) * x(i, 1) + x(i, 2) * x(i, 2));
        for (int c = 0; c < 3; ++c) z(i, c) = x(i, c) / length;
      });
  Kokkos::parallel_for(
      "4", n, KOKKOS_LAMBDA(int i) {
        for (int r = 0; r < 3; ++r)
          z(i, r) = a(i, r, 0) * x(i, 0) + a(i, r, 1) * x(i, 1) + a(i, r, 2) * x(i, 2);
      });
  Kokkos::parallel_for(
      "5", n, KOKKOS_LAMBDA(int i) {
        for (int c = 0; c < 3; ++c) {
          const int p = (c + 1) % 3;
          const int q = (c + 2) % 3;
          z(i, c) = x(i, c) + 2.0 * y(i, c) - (x(i, p) * w(i, q) - x(i, q) * w(i, p));
        }
      });
  Kokkos::parallel_for(
      "6", n, KOKKOS_LAMBDA(int i) {
        for (int c = 0; c < 3; ++c) z(i, c) = Kokkos::exp(x(i, c)) * y(i, c);
      });
  Kokkos::parallel_for(
      "7", n, KOKKOS_LAMBDA(int i) {
        for (int c = 0; c < 3; ++c) z(i, c) = x(i, c) > y(i, c) ? x(i, c) : s * w(i, c);
      });
  Kokkos::parallel_for(
      "8", n, KOKKOS_LAMBDA(int i) {
        for (int c = 0; c < 3; ++c) z(i, c) += s * w(i, c);
      });
  Kokkos::parallel_for(
      "9", n,
      KOKKOS_LAMBDA(int i) { m(i) = x(i, 0) * y(i, 0) + x(i, 1) * y(i, 1) + x(i, 2) * y(i, 2); });
  double total = 0;
  Kokkos::parallel_reduce(
      "10", n,
      KOKKOS_LAMBDA(int i, double& sum) {
        for (int c = 0; c < 3; ++c) sum += x(i, c) * y(i, c);
      },
      total);
  return total;
}
