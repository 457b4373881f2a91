#include "../linalg/solvers.h"

// NOLINTBEGIN(readability-identifier-naming)
extern "C" {
void dgesv_(const int*, const int*, double*, const int*, int*, double*, const int*, int*);
void dsyev_(const char*, const char*, const int*, double*, const int*, double*, double*, const int*,
            int*, std::size_t, std::size_t);
}
// NOLINTEND(readability-identifier-naming)

namespace solver_tests {

using Matrices = Array<double, dyn, dyn>;
using Vectors = Array<double, dyn>;

template <class Owner>
std::vector<double> column_major(const Owner& array, index_t sample) {
  std::vector<double> values(array.size() / array.samples());
  const auto view = array.hostView(aether::read);
  test::for_each_index(view.extents(), [&](auto... index) {
    const std::array at{index...};
    if (at.back() == sample)
      values[at[0] + (at.size() > 2 ? view.extent(0) * at[1] : 0)] = view(index...);
  });
  return values;
}

/// Adds what makes iterations stall: zero, deficient rank, repeated values and extreme scales.
Matrices degenerate(index_t m, index_t n, test::Random& random) {
  auto batch = awkward(Matrices(m, n, 400), random);
  const auto h = batch.hostView();
  test::for_each_index(h.extents(), [&](index_t r, index_t c, index_t i) {
    if (i == 3) h(r, c, i) = 0;
    if (i == 4) h(r, c, i) = 1;
    if (i == 5) h(r, c, i) = r + 1 == c;
    if (i == 6 || i == 8) h(r, c, i) *= i == 6 ? 1e140 : 1e-140;
    if (i >= 100) h(r, c, i) = static_cast<double>(random.integer(-1, 1));
    if (i >= 300 && c > 0) h(r, c, i) = h(r, 0, i) * static_cast<double>(c);
  });
  return batch;
}

Matrices diagonal(const Vectors& values, index_t m, index_t n) {
  Matrices result(m, n, values.samples());
  const auto h = values.hostView(aether::read);
  test::for_each_index(h.extents(),
                       [&](index_t k, index_t i) { result.hostView()(k, k, i) = h(k, i); });
  return result;
}

template <class Product>
void expect_reproduces(const Matrices& a, const Product& product) {
  EXPECT_TRUE(all(norm(product - a) <= 1e-13 * norm(a)));
}

void expect_orthogonal(const Matrices& q) {
  expect_reproduces(identity_like(q), matmul(q, transpose(q)));
}

TEST(KokkosKernels, LargeSizesHaveSmallResidualsInEveryLayout) {
  check_residuals<9>(9);
  check_residuals<dyn, layout_left>(13);
}

template <std::size_t N>
void compare_solve_with_lapack(int n) {
  test::Random random(60);
  const auto a = test::randomised(Array<double, N, N>(n, n, 30), random);
  const auto b = test::randomised(Array<double, N, 2>(n, 2, 30), random);
  auto x = b.similar();
  EXPECT_FALSE(any(linalg::solve(a, b, x)));
  for (index_t i = 0; i < 30; ++i) {
    auto matrix = column_major(a, i);
    auto expected = column_major(b, i);
    std::vector<int> pivots(n);
    const int two = 2;
    int info = 0;
    dgesv_(&n, &two, matrix.data(), &n, pivots.data(), expected.data(), &n, &info);
    EXPECT_THAT(column_major(x, i), testing::Pointwise(testing::DoubleNear(1e-9), expected));
  }
}

TEST(KokkosKernels, SolveAgreesWithLapack) {
  compare_solve_with_lapack<6>(6);
  compare_solve_with_lapack<dyn>(17);
}

TEST(KokkosKernels, SvdAndQrReproduceEveryShape) {
  test::Random random(61);
  for (const auto& [m, n] : {std::pair(1, 1), {3, 3}, {4, 4}, {7, 3}, {2, 6}, {9, 9}}) {
    SCOPED_TRACE(testing::PrintToString(std::pair(m, n)));
    const Matrices a = degenerate(m, n, random);
    Matrices u(m, m, a.samples());
    Matrices vt(n, n, a.samples());
    Vectors s(std::min(m, n), a.samples());
    EXPECT_FALSE(any(linalg::svd(a, u, s, vt)));
    expect_orthogonal(u);
    expect_orthogonal(vt);
    expect_reproduces(a, matmul(eval(matmul(u, diagonal(s, m, n))), vt));
    EXPECT_TRUE(all(s >= 0) && std::ranges::is_sorted(column_major(s, 0), std::greater{}));
    Matrices r = a.similar();
    EXPECT_FALSE(any(linalg::qr(a, u, r)));
    expect_orthogonal(u);
    expect_reproduces(a, matmul(u, r));
    const auto h = r.hostView(aether::read);
    test::expect_elements(
        r, [&](index_t i, index_t j, index_t k) { return i > j ? 0 : h(i, j, k); }, 0);
  }
}

TEST(KokkosKernels, EighAgreesWithLapack) {
  test::Random random(62);
  for (const int n : {1, 2, 3, 8}) {
    const Matrices half = degenerate(n, n, random);
    const Matrices a = eval(half + transpose(half));
    Vectors w(n, a.samples());
    Matrices v = a.similar();
    EXPECT_FALSE(any(linalg::eigh(a, w, v)));
    expect_orthogonal(v);
    expect_reproduces(a, matmul(eval(matmul(v, diagonal(w, n, n))), transpose(v)));
    auto matrix = column_major(a, 0);
    std::vector<double> expected(n);
    std::vector<double> work(100);
    const int room = 100;
    int info = 0;
    dsyev_("N", "L", &n, matrix.data(), &n, expected.data(), work.data(), &room, &info, 1, 1);
    EXPECT_THAT(column_major(w, 0), testing::Pointwise(testing::DoubleNear(1e-13), expected));
  }
}

TEST(KokkosKernels, ATeamGivesWhatOneThreadGives) {
  using Engine = linalg::detail::KokkosKernelsEngine;
  test::Random random(64);
  for (const index_t n : {1, 6, 35}) {
    SCOPED_TRACE(n);
    const auto a = test::randomised(Matrices(n, n, 3), random);
    const auto b = test::randomised(Matrices(n, 2, 3), random);
    const auto heavy = eval(a + static_cast<double>(n) * identity_like(a));
    const Vectors values(n, 3);
    expect_teams_agree(linalg::detail::Gemm<Engine, double>{2, 3}, 0, std::tie(a, b), b);
    expect_teams_agree(linalg::detail::CholeskySolve<Engine>{}, 0, std::tie(heavy, b), b);
    expect_teams_agree(linalg::detail::Qr{}, 3 * n, std::tie(a), a, a);
    expect_teams_agree(linalg::detail::Svd{}, 3 * n, std::tie(a), a, values, a);
  }
}

TEST(KokkosKernels, QStaysOrthogonalWhenRemaindersDwindle) {
  Array<float, dyn, dyn> a(12, 12, 50);
  const auto h = a.hostView();
  test::for_each_index(h.extents(), [&](index_t r, index_t c, index_t i) {
    h(r, c, i) = r < i % 12 + c * (i / 25) ? 0 : 1;
  });
  auto q = a.similar();
  auto r = a.similar();
  EXPECT_FALSE(any(linalg::qr(a, q, r)));
  EXPECT_LT(max(abs(matmul(q, transpose(q)) - identity_like(q))), 1e-5);
}

TEST(KokkosKernels, ANaNGetsAStatusAndNoEndlessLoop) {
  test::Random random(63);
  auto a = test::randomised(Array<float, 3, 3>(3), random);
  a.hostView()(2, 1, 1) = NAN;
  auto u = a.similar();
  auto v = a.similar();
  Array<float, 3> s(3);
  const auto expect_second_failed = [](const Array<int>& status) {
    test::expect_elements(status, [](index_t i) { return i == 1 ? linalg::not_finite : 0; });
  };
  expect_second_failed(linalg::svd(a, u, s, v));
  expect_second_failed(linalg::eigh(a, s, v));
  expect_second_failed(linalg::qr(a, u, v));
  EXPECT_EQ(sum(aether::isnan(u)), 9);
}

}  // namespace solver_tests
