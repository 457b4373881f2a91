#include <aether/aether.h>
#include <aether/linalg/linalg.h>
#include <support/arrays.h>

namespace usage_of_batched_algebra {

using test::values_of;
using testing::ElementsAre;

/// The components of the first sample, with the first index fastest.
template <std::size_t... Extent, class Owner>
std::vector<double> first_of(const Owner& array) {
  const aether::Item<double, Extent...> item = array.hostView(aether::read)[0];
  return {item.data(), item.data() + item.size()};
}

auto is_near(const std::vector<double>& expected) {
  return testing::Pointwise(testing::DoubleNear(1e-13), expected);
}

TEST(UsageLinalg, SolveReportsEachSample) {
  // [linalg::solve]
  aether::Array<double, 2, 2> a;
  a.push_back({{2, 1}, {0, 4}});
  a.push_back({{1, 1}, {1, 1}});  // singular
  aether::Array<double, 2> b(2), x(2);
  b.fill(8);
  const auto status = aether::linalg::solve(a, b, x);  // 0 and 2; x is {3, 2} and NaN
  // [linalg::solve]
  EXPECT_THAT(values_of(status), ElementsAre(0, 2));
  EXPECT_THAT(first_of<2>(x), is_near({3, 2}));
  EXPECT_TRUE(aether::isnan(x.hostView(aether::read)(0, 1)));
}

TEST(UsageLinalg, InverseOfABatch) {
  // [linalg::inverse]
  aether::Array<double, 2, 2> a, result(1);
  a.push_back({{1, 2}, {0, 4}});
  const auto status = aether::linalg::inverse(a, result);  // 0; {{1, -0.5}, {0, 0.25}}
  // [linalg::inverse]
  EXPECT_THAT(values_of(status), ElementsAre(0));
  EXPECT_THAT((first_of<2, 2>(result)), is_near({1, 0, -0.5, 0.25}));
}

TEST(UsageLinalg, ASingularMatrixHasADeterminant) {
  // [linalg::det]
  aether::Array<double, 2, 2> a;
  a.push_back({{2, 1}, {0, 4}});
  a.push_back({{1, 1}, {1, 1}});
  aether::Array<double> result(2);
  const auto status = aether::linalg::det(a, result);  // both 0; result is 8, 0
  // [linalg::det]
  EXPECT_THAT(values_of(status), ElementsAre(0, 0));
  EXPECT_THAT(values_of(result), ElementsAre(8, 0));
}

TEST(UsageLinalg, CholeskyFactorsAndSolvesABatch) {
  // [linalg::cholesky]
  aether::Array<double, 2, 2> a, l(1);
  a.push_back({{4, 2}, {2, 5}});
  aether::Array<double, 2> b, x(1);
  b.push_back({8, 12});
  const auto factored = aether::linalg::cholesky(a, l);         // 0; l is {{2, 0}, {1, 2}}
  const auto solved = aether::linalg::cholesky_solve(l, b, x);  // 0; x is {1, 2}
  // [linalg::cholesky]
  EXPECT_THAT(values_of(factored), ElementsAre(0));
  EXPECT_THAT(values_of(solved), ElementsAre(0));
  EXPECT_THAT((first_of<2, 2>(l)), is_near({2, 1, 0, 2}));
  EXPECT_THAT(first_of<2>(x), is_near({1, 2}));
}

TEST(UsageLinalg, GemmOfABatch) {
  // [linalg::gemm]
  aether::Array<double, 2, 2> a;
  a.push_back({{1, 2}, {3, 4}});
  aether::Array<double, 2> b(1), c(1);
  b.fill(1);
  c.fill(100);
  aether::linalg::gemm(2.0, a, b, 1.0, c);  // c is {106, 114}
  // [linalg::gemm]
  EXPECT_THAT(first_of<2>(c), is_near({106, 114}));
}

#ifdef AETHER_HAS_KOKKOS_KERNELS
TEST(UsageLinalg, SingularValuesFall) {
  // [linalg::svd]
  aether::Array<double, 3, 2> a;
  a.push_back({{0, 3}, {4, 0}, {0, 0}});
  aether::Array<double, 3, 3> u(1);
  aether::Array<double, 2> s(1);
  aether::Array<double, 2, 2> vt(1);
  const auto status = aether::linalg::svd(a, u, s, vt);  // 0; s is {4, 3}
  // [linalg::svd]
  EXPECT_THAT(values_of(status), ElementsAre(0));
  EXPECT_THAT(first_of<2>(s), is_near({4, 3}));
}

TEST(UsageLinalg, EigenvaluesOfABatchRise) {
  // [linalg::eigh]
  aether::Array<double, 2, 2> a, vectors(1);
  a.push_back({{2, 1}, {1, 2}});
  aether::Array<double, 2> values(1);
  const auto status = aether::linalg::eigh(a, values, vectors);  // 0; values are {1, 3}
  // [linalg::eigh]
  EXPECT_THAT(values_of(status), ElementsAre(0));
  EXPECT_THAT(first_of<2>(values), is_near({1, 3}));
}

TEST(UsageLinalg, QrGivesATriangle) {
  // [linalg::qr]
  aether::Array<double, 2, 2> a, q(1), r(1);
  a.push_back({{3, 0}, {4, 5}});
  const auto status = aether::linalg::qr(a, q, r);  // 0; r is {{5, 4}, {0, 3}}, but for signs
  // [linalg::qr]
  EXPECT_THAT(values_of(status), ElementsAre(0));
  std::vector<double> sizes = first_of<2, 2>(r);
  for (double& entry : sizes) entry = std::abs(entry);
  EXPECT_THAT(sizes, is_near({5, 0, 4, 3}));
}
#endif

}  // namespace usage_of_batched_algebra
