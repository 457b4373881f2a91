#include <aether/linalg/linalg.h>

#include "bits.h"

namespace range_tests {

using namespace aether;

/// Ordinary matrices, whose rows and columns are then scaled by powers of two that cancel.
template <class T, std::size_t N>
void check_scaled_determinants(index_t n) {
  constexpr int reach = std::numeric_limits<T>::max_exponent * 2 / 5;
  constexpr index_t count = 41;
  test::Random random(70);
  Array<T, N, N> a(n, n, count);
  std::vector<double> wanted(count, 1);
  const auto host = a.hostView(aether::write);
  for (index_t i = 0; i < count; ++i) {
    std::vector<int> exponents(2 * n);
    for (index_t k = 0; k < n && i % 4 != 0; ++k) {
      exponents[2 * k] = static_cast<int>(random.integer(-reach, reach));
      exponents[2 * k + 1] = -exponents[2 * k];
    }
    std::shuffle(exponents.begin(), exponents.end(), random.engine());
    // A dominant diagonal keeps the unscaled matrix far from singular.
    std::vector<double> plain(n * n);
    for (index_t k = 0; k < n * n; ++k) {
      plain[k] = k % (n + 1) == 0 ? 2.0 * n : static_cast<double>(random.integer(1, 4)) / 2;
      if (i % 3 == 0 && k % n > k / n) plain[k] = 0;
      host(k % n, k / n, i) =
          static_cast<T>(std::ldexp(plain[k], exponents[k % n] + exponents[n + k / n]));
    }
    for (index_t k = 0; k < n; ++k) {
      wanted[i] *= plain[k + n * k];
      for (index_t r = k + 1; r < n; ++r) {
        for (index_t c = k + 1; c < n; ++c) {
          plain[r + n * c] -= plain[r + n * k] / plain[k + n * k] * plain[k + n * c];
        }
      }
    }
  }
  Array<T> d(count);
  EXPECT_FALSE(any(linalg::det(a, d)));
  const double tolerance = 3000 * std::numeric_limits<T>::epsilon();
  test::expect_elements(d, [&](index_t i) { return wanted[i]; }, tolerance);
  if constexpr (N != dyn)
    test::expect_elements(eval(det(a)), [&](index_t i) { return wanted[i]; }, tolerance);
}

TEST(Determinant, IsRightWhateverTheScalesOfRowsAndColumns) {
  check_scaled_determinants<float, 3>(3);
  check_scaled_determinants<double, 4>(4);
  for (const index_t n : {2, 11}) check_scaled_determinants<double, dyn>(n);
}

TEST(Determinant, SurvivesProductsAndPivotsThatLeaveTheRange) {
  // The diagonal's product is 1, although that of its first half overflows.
  constexpr index_t n = 80;
  Array<double, dyn, dyn> a(n, n, 2);
  const auto host = a.hostView(read_write);
  for (index_t k = 0; k < n; ++k) {
    host(k, k, 0) = k < n / 2 ? 0x1p40 : 0x1p-40;
    // A cycle of ones, beside which the diagonal makes the last pivot underflow.
    host((k + 1) % n, k, 1) = 1;
    host(k, k, 1) = k + 1 < n ? 0x1p40 : 0;
  }
  Array<double> d(2);
  EXPECT_FALSE(any(linalg::det(a, d)));
  test::expect_elements(d, [](index_t i) { return i == 0 ? 1 : -1; });

  double value = 0;
  EXPECT_EQ(linalg::det(Item<double, 2, 2>{{1e200, 1e-200}, {1e200, 0}}, value), 0);
  EXPECT_NEAR(value, -1, 1e-15);
  EXPECT_EQ(linalg::det(Item<double, 2, 2>{{1e200, 0}, {0, 1e200}}, value), linalg::not_finite);
}

template <std::size_t Two>
void check_statuses() {
  using Matrix = Item<float, 2, 2>;
  const Matrix matrices[] = {{{2, 0}, {0, 1}},
                             {{49, 49}, {49, 49}},
                             {{0, 0}, {0, 0}},
                             {{-1, 0}, {0, 1}},
                             {{test::nan<float>(), 0}, {0, 1}},
                             {{1e-30F, 0}, {0, 1e-30F}}};
  Array<float, Two, Two> a(2, 2, std::size(matrices));
  for (index_t i = 0; i < std::ssize(matrices); ++i)
    with_extents<2, 2, dyn>(a.hostView())[i] = matrices[i];
  Array<float, 2> b(a.samples());
  b = 1e30F;
  auto x = b.similar();
  const auto expect = [](const Array<int>& status, const std::vector<int>& wanted) {
    EXPECT_EQ(test::peek(status.deviceView(aether::read)), wanted);
  };
  constexpr int bad = linalg::not_finite;
  expect(linalg::solve(a, b, x), {0, 2, 1, 0, bad, bad});
  EXPECT_EQ(sum(aether::isnan(x)), 8);

  a.resize(5);
  auto l = a.similar();
  Array<float> d(5);
  const int raised = test::traps_of([&] {
    expect(linalg::det(a, d), {0, 0, 0, 0, bad});
    expect(linalg::cholesky(a, l), {0, 2, 1, 1, bad});
    expect(linalg::inverse(a, l), {0, 2, 1, 0, bad});
  });
  if (!detail::gpu_build) {
    EXPECT_EQ(raised, 0);
  }
}

TEST(Statuses, AreTrueAndASingularMatrixRaisesNoFlag) {
  check_statuses<2>();
  check_statuses<dyn>();
}

}  // namespace range_tests
