#include <aether/aether.h>
#include <support/test.h>

namespace usage_of_evaluation {

using Vector = aether::Item<double, 3>;

TEST(UsageExpr, Expression) {
  // [Expression]
  aether::Array<double, 3> x(10);
  const auto twice = 2.0 * x;                              // computes nothing yet
  const std::size_t samples = twice.samples();             // 10
  const aether::index_t rows = twice.extents().extent(0);  // 3
  x.fill(1.5);
  const double total = aether::sum(twice);  // 90
  // [Expression]
  EXPECT_EQ(samples, 10U);
  EXPECT_EQ(rows, 3);
  EXPECT_EQ(total, 90);
}

KERNEL_TEST(UsageExpr, ExpressionInAKernel) {
  // [Expression::sample]
  aether::Array<double, 3> x(10);
  aether::Array<double, 3> y(10);
  const auto shifted = x + 1.0;
  const auto out = y.deviceView(aether::write);
  aether::parallel_for(
      "shift", 10, KOKKOS_LAMBDA(aether::index_t i) { out[i] = shifted[i]; });  // all 1
  // [Expression::sample]
  EXPECT_EQ(aether::sum(y), 30);
}

TEST(UsageExpr, Assign) {
  // [assign]
  aether::Array<double, 3> x(10);
  aether::Array<double, 3> y(10);
  aether::assign(x.deviceView(aether::write), 1.5);  // into a view: all 1.5
  aether::Stream stream;
  aether::assign(y, 2.0 * x, stream);  // into an Array: all 3
  stream.sync();
  // [assign]
  EXPECT_EQ(aether::sum(x), 45);
  EXPECT_EQ(aether::sum(y), 90);
}

TEST(UsageExpr, Eval) {
  // [eval]
  aether::Array<double, 3> x(10);
  x.fill(1.5);
  const aether::Array<double, 3> y = aether::eval(2.0 * x);  // all 3
  // [eval]
  EXPECT_EQ(aether::sum(y), 90);
}

TEST(UsageExpr, CompoundAssignment) {
  // [expr::compound]
  aether::Array<double, 3> x(10);
  x += 1.0;  // all 1
  aether::Item<double, 3> v{1, 2, 3};
  v *= 2;  // {2, 4, 6}
  // [expr::compound]
  EXPECT_EQ(aether::sum(x), 30);
  EXPECT_TRUE(aether::all(v == Vector{2, 4, 6}));
}

TEST(UsageExpr, CompoundAssignmentOfIntegers) {
  // [expr::compound_integers]
  aether::Array<int> flags(10);
  flags |= 4;  // all 4
  aether::Item<int, 2> n{7, 9};
  n %= 4;   // {3, 1}
  n <<= 1;  // {6, 2}
  // [expr::compound_integers]
  EXPECT_EQ(aether::sum(flags), 40);
  EXPECT_TRUE(aether::all(n == aether::Item<int, 2>{6, 2}));
}

TEST(UsageExpr, Component) {
  // [component]
  aether::Array<double, 3> x(10);
  aether::component<2>(x) = aether::component<0>(x) + 1.0;  // every sample is {0, 0, 1}
  const aether::Item<int, 2, 2> m{{1, 2}, {3, 4}};
  const aether::Item<int, 2> row = aether::component<1>(m);  // {3, 4}
  // [component]
  EXPECT_TRUE(aether::all(aether::sum_samples(x) == Vector{0, 0, 10}));
  EXPECT_TRUE(aether::all(row == aether::Item<int, 2>{3, 4}));
}

TEST(UsageExpr, Components) {
  // [components]
  aether::Array<double, 3> x(10);
  aether::assign(aether::components<1, 3>(x), 2.0);  // every sample is {0, 2, 2}
  aether::Item<double, 3> v{1, 2, 3};
  aether::components<0, 2>(v) = 0.0;  // {0, 0, 3}
  // [components]
  EXPECT_TRUE(aether::all(aether::sum_samples(x) == Vector{0, 20, 20}));
  EXPECT_TRUE(aether::all(v == Vector{0, 0, 3}));
}

TEST(UsageExpr, Sum) {
  // [sum]
  aether::Array<double, 3> x(10);
  x = aether::Item<double, 3>{1, 2, 3};
  const double total = aether::sum(x);                          // 60
  const aether::Item<double, 3> each = aether::sum_samples(x);  // {10, 20, 30}
  const double again = aether::sum(each);                       // 60
  // [sum]
  EXPECT_EQ(total, 60);
  EXPECT_TRUE(aether::all(each == Vector{10, 20, 30}));
  EXPECT_EQ(again, 60);
}

TEST(UsageExpr, Sums) {
  // [sums]
  aether::Array<double> x(10);
  x.fill(3.0);
  const auto [total, squares] = aether::sums(x, x * x);  // 30 and 90
  // [sums]
  EXPECT_EQ(total, 30);
  EXPECT_EQ(squares, 90);
}

TEST(UsageExpr, Extremes) {
  // [expr::min_samples]
  aether::Array<double, 3> x(10);
  x.hostView(aether::read_write)[4] = aether::Item<double, 3>{-1, 2, 3};
  const double least = aether::min(x);                          // -1
  const aether::Item<double, 3> low = aether::min_samples(x);   // {-1, 0, 0}
  const aether::Item<double, 3> high = aether::max_samples(x);  // {0, 2, 3}
  const double longest = aether::max(high - low);               // 3
  // [expr::min_samples]
  EXPECT_EQ(least, -1);
  EXPECT_TRUE(aether::all(low == Vector{-1, 0, 0}));
  EXPECT_TRUE(aether::all(high == Vector{0, 2, 3}));
  EXPECT_EQ(longest, 3);
}

TEST(UsageExpr, AnyAndAll) {
  // [expr::any]
  aether::Array<double, 2> x(10);
  x.hostView(aether::read_write)(1, 4) = -1;
  const bool negative = aether::any(x < 0);                         // true
  const aether::Item<bool, 2> some = aether::any_samples(x < 0);    // {false, true}
  const aether::Item<bool, 2> every = aether::all_samples(x >= 0);  // {true, false}
  const bool both = aether::all(every);                             // false
  // [expr::any]
  EXPECT_TRUE(negative);
  EXPECT_TRUE(!some[0] && some[1]);
  EXPECT_TRUE(every[0] && !every[1]);
  EXPECT_FALSE(both);
}

}  // namespace usage_of_evaluation
