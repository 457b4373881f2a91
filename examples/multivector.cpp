// An Array<double, K> is a Kokkos Kernels multivector of K columns.

#include <aether/aether.h>

#include <KokkosBlas1_dot.hpp>
#include <KokkosSparse_CrsMatrix.hpp>
#include <KokkosSparse_spmv.hpp>

#include <cstdio>

namespace {

using Matrix = KokkosSparse::CrsMatrix<double, int, Kokkos::DefaultExecutionSpace::device_type,
                                       void, std::size_t>;

/// The periodic second difference: -1, 2, -1 in every row.
Matrix laplacian(int n) {
  const Kokkos::View<std::size_t*> starts("starts", n + 1);
  const Kokkos::View<int*> columns("columns", 3 * n);
  const Kokkos::View<double*> values("values", 3 * n);
  aether::parallel_for(
      "assemble", n, KOKKOS_LAMBDA(int row) {
        starts(row + 1) = 3 * (row + 1);
        for (int k = 0; k < 3; ++k) {
          columns(3 * row + k) = (row + k - 1 + n) % n;
          values(3 * row + k) = k == 1 ? 2 : -1;
        }
      });
  return {"laplacian", n, n, values.size(), values, starts, columns};
}

}  // namespace

int main() {
  constexpr int n = 4096;
  aether::Array<double, 2> x("x", n);
  aether::Array<double, 2> y("y", n);
  const auto host = x.hostView(aether::write);
  for (int i = 0; i < n; ++i) host[i] = aether::Item<double, 2>{1, i % 2 == 0 ? 1 : -1};

  KokkosSparse::spmv("N", 1.0, laplacian(n), x.kokkosView(aether::read), 0.0,
                     y.kokkosView(aether::write));
  aether::Array<double> energy("energy", 2);
  KokkosBlas::dot(energy.kokkosView(aether::write), x.kokkosView(aether::read),
                  y.kokkosView(aether::read));

  // The columns are eigenvectors, for the eigenvalues 0 and 4.
  const auto result = energy.hostView(aether::read);
  std::printf("eigenvalues %g and %g\n", result(0) / n, result(1) / n);
  return result(0) == 0 && result(1) == 4 * n ? 0 : 1;
}
