#include <aether/aether.h>
#include <aether/linalg/linalg.h>
#include <support/test.h>

namespace usage_of_item_algebra {

template <std::size_t... Extent>
void expect_near(const aether::Item<double, Extent...>& item,
                 const aether::Item<double, Extent...>& expected) {
  for (std::size_t k = 0; k < item.size(); ++k)
    EXPECT_NEAR(item.data()[k], expected.data()[k], 1e-13);
}

TEST(UsageLinalg, SolveOfItems) {
  // [linalg::solve_item]
  const aether::Item<double, 2, 2> a{{2, 1}, {0, 4}};
  const aether::Item<double, 2> b{8, 8};
  aether::Item<double, 2> x;
  const int status = aether::linalg::solve(a, b, x);  // 0; x is {3, 2}
  // [linalg::solve_item]
  EXPECT_EQ(status, 0);
  expect_near(x, {3, 2});
}

TEST(UsageLinalg, InverseOfAnItemWorksInPlace) {
  // [linalg::inverse_item]
  aether::Item<double, 2, 2> a{{1, 2}, {0, 4}};
  const int status = aether::linalg::inverse(a, a);  // 0; a is {{1, -0.5}, {0, 0.25}}
  // [linalg::inverse_item]
  EXPECT_EQ(status, 0);
  expect_near(a, {{1, -0.5}, {0, 0.25}});
}

TEST(UsageLinalg, DetOfAnItem) {
  // [linalg::det_item]
  const aether::Item<double, 2, 2> a{{2, 1}, {0, 4}};
  double volume = 0;
  const int status = aether::linalg::det(a, volume);  // 0; volume is 8
  // [linalg::det_item]
  EXPECT_EQ(status, 0);
  EXPECT_EQ(volume, 8);
}

TEST(UsageLinalg, CholeskyFactorsAndSolvesItems) {
  // [linalg::cholesky_item]
  const aether::Item<double, 2, 2> a{{4, 2}, {2, 5}};
  aether::Item<double, 2, 2> l;
  aether::Item<double, 2> x{8, 12};
  const int factored = aether::linalg::cholesky(a, l);         // 0; l is {{2, 0}, {1, 2}}
  const int solved = aether::linalg::cholesky_solve(l, x, x);  // 0; x is {1, 2}
  // [linalg::cholesky_item]
  EXPECT_EQ(factored, 0);
  EXPECT_EQ(solved, 0);
  expect_near(l, {{2, 0}, {1, 2}});
  expect_near(x, {1, 2});
}

TEST(UsageLinalg, GemmOfItems) {
  // [linalg::gemm_item]
  const aether::Item<double, 2, 2> a{{1, 2}, {3, 4}};
  const aether::Item<double, 2> b{1, 1};
  aether::Item<double, 2> c{100, 100};
  aether::linalg::gemm(2.0, a, b, 1.0, c);  // c is {106, 114}
  // [linalg::gemm_item]
  expect_near(c, {106, 114});
}

TEST(UsageLinalg, EigenvaluesOfAnItemRise) {
  // [linalg::eigh_item]
  const aether::Item<double, 2, 2> stress{{2, 1}, {1, 2}};
  aether::Item<double, 2> values;
  aether::Item<double, 2, 2> vectors;
  const int status = aether::linalg::eigh(stress, values, vectors);  // 0; values are {1, 3}
  // [linalg::eigh_item]
  EXPECT_EQ(status, 0);
  expect_near(values, {1, 3});
}

TEST(UsageLinalg, PolarSeparatesAQuarterTurn) {
  // [linalg::polar]
  const aether::Item<double, 2, 2> f{{0, -3}, {2, 0}};
  aether::Item<double, 2, 2> rotation, stretch;
  const int status = aether::linalg::polar(f, rotation, stretch);
  // 0; rotation is {{0, -1}, {1, 0}}, and stretch is {{2, 0}, {0, 3}}
  // [linalg::polar]
  EXPECT_EQ(status, 0);
  expect_near(rotation, {{0, -1}, {1, 0}});
  expect_near(stretch, {{2, 0}, {0, 3}});
}

TEST(UsageLinalg, DetIsAValue) {
  // [det]
  const aether::Item<double, 2, 2> f{{2, 1}, {0, 4}};
  const double volume = aether::det(f);  // 8
  aether::Array<double, 2, 2> all;
  all.push_back(f);
  all.push_back(f);
  const double total = aether::sum(aether::det(all));  // 16
  // [det]
  EXPECT_EQ(volume, 8);
  EXPECT_EQ(total, 16);
}

TEST(UsageLinalg, InverseIsAValue) {
  // [inverse]
  const aether::Item<double, 2, 2> f{{1, 2}, {0, 4}};
  const auto back = aether::inverse(f);  // {{1, -0.5}, {0, 0.25}}
  // [inverse]
  expect_near(back, {{1, -0.5}, {0, 0.25}});
}

TEST(UsageLinalg, IdentityIsAValue) {
  // [identity]
  const aether::Item<double, 2, 2> gradient{{1, 2}, {3, 4}};
  const auto f = aether::identity<double, 2>() + gradient;  // {{2, 2}, {3, 5}}
  // [identity]
  expect_near(f, {{2, 2}, {3, 5}});
}

}  // namespace usage_of_item_algebra
