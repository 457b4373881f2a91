// Each expression beside a Kokkos kernel with one thread for each sample.

#include "counted.h"

namespace counts {

template <class T, int Size>
using Samples = Kokkos::View<T* [Size], Kokkos::LayoutLeft>;

/// So that every shape has about 2^20 elements.
constexpr int samples_of(int size) { return (1 << 20) / size / 32 * 32; }

template <class T, std::size_t... Component>
void count_sum_of_two(const std::string& name) {
  constexpr int size = (1 * ... * Component);
  constexpr int n = samples_of(size);
  aether::Array<T, Component...> x(n), y(n), z(n);
  count("2 x + y, " + name, [&] { z = 2 * x + y; });
  const Samples<T, size> a("x", n), b("y", n), c("z", n);
  const auto by_hand = KOKKOS_LAMBDA(int i) {
    for (int k = 0; k < size; ++k) c(i, k) = 2 * a(i, k) + b(i, k);
  };
  count("  by hand", [&] { Kokkos::parallel_for(n, by_hand); });
}

template <std::size_t... Component>
void count_normalising(const std::string& name) {
  constexpr int size = (1 * ... * Component);
  constexpr int n = samples_of(size);
  aether::Array<double, Component...> x(n), z(n);
  x.fill(1);
  count("x / norm(x), " + name, [&] { z = x / norm(x); });
  const Samples<double, size> a("x", n), c("z", n);
  Kokkos::deep_copy(a, 1);
  const auto by_hand = KOKKOS_LAMBDA(int i) {
    double squares = 0;
    for (int k = 0; k < size; ++k) squares += a(i, k) * a(i, k);
    const double length = Kokkos::sqrt(squares);
    for (int k = 0; k < size; ++k) c(i, k) = a(i, k) / length;
  };
  count("  by hand", [&] { Kokkos::parallel_for(n, by_hand); });
}

inline void count_other_expressions() {
  constexpr int n = samples_of(3);
  aether::Array<double, 3> x(n), y(n), z(n);
  const aether::Array<double, 3, 3> m(n);
  const Samples<double, 3> a("x", n), b("y", n), c("z", n);
  const Samples<double, 9> matrix("m", n);

  count("matmul(m, x), (3, 3)", [&] { z = matmul(m, x); });
  const auto product = KOKKOS_LAMBDA(int i) {
    const double v[] = {a(i, 0), a(i, 1), a(i, 2)};
    for (int r = 0; r < 3; ++r) {
      c(i, r) = matrix(i, r) * v[0] + matrix(i, r + 3) * v[1] + matrix(i, r + 6) * v[2];
    }
  };
  count("  by hand", [&] { Kokkos::parallel_for(n, product); });

  count("exp(x) sin(y), (3)", [&] { z = exp(x) * sin(y); });
  const auto functions = KOKKOS_LAMBDA(int i) {
    for (int k = 0; k < 3; ++k) c(i, k) = Kokkos::exp(a(i, k)) * Kokkos::sin(b(i, k));
  };
  count("  by hand", [&] { Kokkos::parallel_for(n, functions); });

  const auto from_one = [](auto& array) {
    return slice(array.deviceView(), aether::full_extent, aether::range(1, array.samples()));
  };
  count("2 x + y, (3) from sample 1 on",
        [&] { aether::assign(from_one(z), 2 * from_one(x) + from_one(y)); });
  const auto sum_of_two = KOKKOS_LAMBDA(int i) {
    for (int k = 0; k < 3; ++k) c(i, k) = 2 * a(i, k) + b(i, k);
  };
  count("  by hand", [&] { Kokkos::parallel_for(Kokkos::RangePolicy<>(1, n), sum_of_two); });
}

void count_expressions() {
  count_sum_of_two<double>("numbers");
  count_sum_of_two<double, 3>("(3)");
  count_sum_of_two<float, 3, 3>("(3, 3) of floats");
  count_sum_of_two<double, 5, 4, 4, 4>("(5, 4, 4, 4)");
  count_normalising<3>("(3)");
  count_normalising<5, 4, 4, 4>("(5, 4, 4, 4)");
  count_other_expressions();
}

}  // namespace counts
