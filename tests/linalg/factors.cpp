#include <aether/linalg/linalg.h>
#include <support/arrays.h>

namespace factor_tests {

using namespace aether;
using testing::ElementsAre;

/// `size` has the matrices' rows if N is `dyn`.
template <std::size_t N, class... Size>
void check_factors(Size... size) {
  test::Random random(6);
  constexpr index_t count = 11;
  const auto a = test::randomised(Array<double, N, N>(size..., size..., count), random);
  const auto b = test::randomised(Array<double, N, 2>(size..., count), random);
  const auto factors = linalg::lu(a);
  auto x = b.similar();
  EXPECT_FALSE(any(factors.status));
  EXPECT_FALSE(any(factors.solve(b, x)));
  EXPECT_LT(max(abs(matmul(a, x) - b)), 1e-11);
  EXPECT_FALSE(any(factors.solveTransposed(b, x)));
  EXPECT_LT(max(abs(matmul(transpose(a), x) - b)), 1e-11);
  Array<double> kept(count);
  Array<double> direct(count);
  EXPECT_FALSE(any(factors.det(kept) + linalg::det(a, direct)));
  EXPECT_LT(max(abs(kept / direct - 1)), 1e-11);
}

TEST(Lu, SolvesEachSampleOfABatchAgain) {
  check_factors<3>();
  for (const index_t size : {1, 12}) check_factors<dyn>(size);
}

TEST(Lu, AFailedSampleSolvesToNaNAndLeavesTheOthers) {
  const Array<double, 2, 2> a{
      {{0, 2}, {4, 0}}, {{1, 2}, {2, 4}}, {{1, NAN}, {0, 1}}, {{0, 1}, {0, INFINITY}}};
  const auto factors = linalg::lu(a);
  EXPECT_THAT(test::values_of(factors.status), ElementsAre(0, 2, linalg::not_finite, 1));
  Array<double> dets(4);
  EXPECT_THAT(test::values_of(factors.det(dets)), ElementsAre(0, 0, -1, -1));
  EXPECT_THAT(test::values_of(dets), ElementsAre(-8, 0, testing::IsNan(), testing::IsNan()));

  const auto host = a.hostView(aether::read);
  for (index_t k = 0; k < 4; ++k) {
    const auto own = linalg::lu(host[k]);
    EXPECT_EQ(own.status, factors.status.hostView(aether::read)(k));
    EXPECT_EQ(all(isnan(own.solve(Item<double, 2>{2, 8}))), k > 0);
    EXPECT_EQ(all(isnan(own.solveTransposed(Item<double, 2>{}))), k > 0);
  }
  EXPECT_REFUSED(linalg::lu(Array<double, dyn, dyn>(2, 3, 1)), "the shapes do not fit");
}

TEST(Lu, ADeterminantOverflowsOnlyIfItMust) {
  const Item<double, 4, 4> a{
      {1e300, 0, 0, 0}, {0, 1e300, 0, 0}, {0, 0, 0, 1e-300}, {0, 0, 1e-290, 0}};
  EXPECT_NEAR(linalg::lu(a).det(), -1e10, 1e-4);
}

template <std::size_t M, std::size_t N, class... Size>
void check_fit(Size... size) {
  test::Random random(7);
  constexpr index_t count = 11;
  const auto a = test::randomised(Array<double, M, N>((size + 5)..., size..., count), random);
  const auto b = test::randomised(Array<double, M>((size + 5)..., count), random);
  Array<double, N> x(size..., count);
  EXPECT_FALSE(any(linalg::lstsq(a, b, x)));
  // The residual is at right angles to every column.
  EXPECT_LT(max(abs(matmul(eval(matmul(a, x) - b), a))), 1e-13);
}

TEST(LeastSquares, FitsEachSampleOfABatch) {
  check_fit<5, 3>();
  check_fit<dyn, dyn>(9);
  Array<double, dyn> x(3, 1);
  EXPECT_REFUSED((void)linalg::lstsq(Array<double, dyn, dyn>(2, 3, 1), Array<double, dyn>(2, 1), x),
                 "more columns than rows");
}

TEST(LeastSquares, KeepsDigitsThatTheNormalEquationsLose) {
  constexpr double small = 1e-9;
  const Item<double, 3, 2> a{{1e200, 1e-200}, {small * 1e200, 0}, {0, small * 1e-200}};
  Item<double, 2> x;
  EXPECT_EQ(linalg::lstsq(a, Item<double, 3>{3, small, 2 * small}, x), 0);
  EXPECT_NEAR(x(0) * 1e200, 1, 1e-6);
  EXPECT_NEAR(x(1) * 1e-200, 2, 1e-6);
}

TEST(LeastSquares, NamesAColumnThatDependsOnTheOthers) {
  test::Random random(8);
  for (int trial = 0; trial < 200; ++trial) {
    Item<float, 6, 3> a;
    for (int r = 0; r < 6; ++r) {
      a(r, 0) = static_cast<float>(random.real());
      a(r, 1) = 0.3F * a(r, 0);
      a(r, 2) = 1;
    }
    Item<float, 3> x;
    EXPECT_EQ(linalg::lstsq(a, Item<float, 6>(), x), 2);
    EXPECT_TRUE(all(isnan(x)));
    a(4, 2) = NAN;
    EXPECT_EQ(linalg::lstsq(a, Item<float, 6>(), x), linalg::not_finite);
  }
}

TEST(LeastSquares, NoticesADependenceOnColumnsThatNearlyCancel) {
  test::Random random(9);
  for (int trial = 0; trial < 200; ++trial) {
    Item<double, 7, 3> a;
    for (int r = 0; r < 7; ++r) {
      const auto t = static_cast<double>(10 * r + random.integer(0, 9));
      slice(a, r, full_extent) = Item<double, 3>{1, 20'000 + t, t};
    }
    Item<double, 3> x;
    EXPECT_EQ(linalg::lstsq(a, Item<double, 7>(), x), 3);
  }
}

}  // namespace factor_tests
