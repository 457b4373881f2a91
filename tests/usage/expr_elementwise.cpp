#include <aether/aether.h>
#include <support/test.h>

namespace usage_of_elementwise {

using Pair = aether::Item<double, 2>;
using Ints = aether::Item<int, 2>;

TEST(UsageExpr, Arithmetic) {
  // [expr::arithmetic]
  aether::Array<double, 2> force(10);
  aether::Array<double> mass(10);
  mass.fill(2.0);
  const aether::Item<double, 2> gravity{0, 10};
  const aether::Item<double, 2> down = -gravity;  // at once: {0, -10}
  force = (force + mass * down - 4.0) / 2.0;      // one kernel: every sample is {-2, -12}
  // [expr::arithmetic]
  EXPECT_TRUE(aether::all(aether::sum_samples(force) == Pair{-20, -120}));
}

TEST(UsageExpr, Integers) {
  // [expr::integers]
  const aether::Item<int, 2> n{5, 14};
  const aether::Item<int, 2> rest = n % 4;             // {1, 2}
  const aether::Item<int, 2> even = n & ~(n % 2);      // {4, 14}
  const aether::Item<int, 2> flipped = (n | 1) ^ 4;    // {1, 11}
  const aether::Item<int, 2> rounded = (n >> 2) << 2;  // {4, 12}
  // [expr::integers]
  EXPECT_TRUE(aether::all(rest == Ints{1, 2} && even == Ints{4, 14}));
  EXPECT_TRUE(aether::all(flipped == Ints{1, 11} && rounded == Ints{4, 12}));
}

TEST(UsageExpr, Comparison) {
  // [expr::comparison]
  aether::Array<double> x(10);
  x.hostView(aether::read_write)(4) = 0.5;
  const auto inside = aether::sum(x > 0 && x <= 1);  // 1
  const aether::Item<int, 2> n{0, 3};
  const aether::Item<bool, 2> chosen = !(n == 3 || n < 0);  // {true, false}
  // [expr::comparison]
  EXPECT_EQ(inside, 1);
  EXPECT_TRUE(chosen[0] && !chosen[1]);
}

TEST(UsageExpr, FunctionsOfOne) {
  // [expr::exp]
  aether::Array<double> a(10);
  a = aether::exp(a);  // all 1
  const aether::Item<double, 2> x{0.5, 0.5};
  const aether::Item<double, 2> y[] = {
      aether::abs(-x),      aether::floor(x), aether::ceil(x),   // 0.5, 0, 1
      aether::trunc(x),     aether::round(x), aether::sqrt(x),   // 0, 1, 0.707
      aether::rsqrt(x),     aether::cbrt(x),  aether::exp2(x),   // 1.414, 0.794, 1.414
      aether::expm1(x),     aether::log1p(x), aether::log(x),    // 0.649, 0.405, -0.693
      aether::log2(x),      aether::log10(x), aether::sin(x),    // -1, -0.301, 0.479
      aether::cos(x),       aether::tan(x),   aether::asin(x),   // 0.878, 0.546, 0.524
      aether::acos(x),      aether::atan(x),  aether::sinh(x),   // 1.047, 0.464, 0.521
      aether::cosh(x),      aether::tanh(x),  aether::asinh(x),  // 1.128, 0.462, 0.481
      aether::acosh(x + 1), aether::atanh(x), aether::erf(x),    // 0.962, 0.549, 0.520
      aether::erfc(x),      aether::real(x),  aether::imag(x),   // 0.480, 0.5, 0
      aether::conj(x),      aether::exp10(x), aether::rint(x),   // 0.5, 3.162, 0
      aether::sign(x),                                           // 1
  };
  const bool fine =
      aether::all(aether::isfinite(x) && !aether::isnan(x) && !aether::isinf(x));  // true
  // [expr::exp]
  EXPECT_DOUBLE_EQ(aether::sum(a), 10);
  const double expected[] = {0.5,   0,     1,      0,     1,      0.707, 1.414, 0.794, 1.414,
                             0.649, 0.405, -0.693, -1,    -0.301, 0.479, 0.878, 0.546, 0.524,
                             1.047, 0.464, 0.521,  1.128, 0.462,  0.481, 0.962, 0.549, 0.520,
                             0.480, 0.5,   0,      0.5,   3.162,  0,     1};
  for (std::size_t k = 0; k < std::size(y); ++k) EXPECT_NEAR(y[k][1], expected[k], 1e-3) << k;
  EXPECT_TRUE(fine);
}

TEST(UsageExpr, FunctionsOfTwo) {
  // [expr::pow]
  const aether::Item<double, 2> x{3, -3};
  const aether::Item<double, 2> y[] = {
      aether::pow(x, 2),   aether::hypot(x, 4),      // {9, 9}, {5, 5}
      aether::fmod(x, 2),  aether::copysign(7, x),   // {1, -1}, {7, -7}
      aether::min(x, 0),   aether::max(x, 0),        // {0, -3}, {3, 0}
      aether::atan2(x, 3), aether::remainder(x, 4),  // {0.785, -0.785}, {-1, 1}
      aether::fmin(x, 0),  aether::fmax(x, 0),       // {0, -3}, {3, 0}
  };
  // [expr::pow]
  const Pair expected[] = {{9, 9}, {5, 5},          {1, -1}, {7, -7}, {0, -3},
                           {3, 0}, {0.785, -0.785}, {-1, 1}, {0, -3}, {3, 0}};
  for (std::size_t k = 0; k < std::size(y); ++k)
    EXPECT_LT(aether::norm(y[k] - expected[k]), 1e-3) << k;
}

TEST(UsageExpr, Fma) {
  // [expr::fma]
  const aether::Item<double, 2> x{2, 3};
  const aether::Item<double, 2> y = aether::fma(x, x, 1.0);  // {5, 10}
  // [expr::fma]
  EXPECT_TRUE(aether::all(y == Pair{5, 10}));
}

TEST(UsageExpr, Sincos) {
  // [expr::sincos]
  const aether::Array<double> angle(10);
  const auto [sine, cosine] = aether::sincos(angle);                    // two Expressions
  const double total = aether::sum(cosine - sine);                      // 10
  const auto [s, c] = aether::sincos(aether::Item<double, 2>{0, 0.5});  // {0, 0.479}, {1, 0.878}
  // [expr::sincos]
  EXPECT_DOUBLE_EQ(total, 10);
  EXPECT_LT(aether::norm(s - Pair{0, 0.479}) + aether::norm(c - Pair{1, 0.878}), 1e-3);
}

TEST(UsageExpr, Clamp) {
  // [expr::clamp]
  const aether::Item<double, 2> x{-3, 0.5};
  const aether::Item<double, 2> y = aether::clamp(x, 0, 1);  // {0, 0.5}
  // [expr::clamp]
  EXPECT_TRUE(aether::all(y == Pair{0, 0.5}));
}

TEST(UsageExpr, UnqualifiedCalls) {
  // [expr::using]
  using std::clamp, std::max, std::min;  // as in code that also serves plain numbers
  const aether::Item<double, 2> a{0, 4}, b{2, 1}, x{5, 0};
  const aether::Item<double, 2> y = clamp(x, min(a, b), max(a, b));  // {2, 1}
  // [expr::using]
  EXPECT_TRUE(aether::all(y == Pair{2, 1}));
}

TEST(UsageExpr, Where) {
  // [where]
  aether::Array<double> x(10);
  x.hostView(aether::read_write)(4) = 3;
  x = aether::where(x > 0, x, -1.0);                 // 3 at sample 4, and -1 elsewhere
  const double one = aether::where(true, 1.0, 2.0);  // 1
  // [where]
  EXPECT_EQ(aether::sum(x), -6);
  EXPECT_EQ(one, 1);
}

TEST(UsageExpr, Select) {
  // [expr::select]
  const aether::Item<double, 2> x{-3, 2};
  const aether::Item<double, 2> y = aether::select(x < 0, x * x, x);  // {9, 2}
  // [expr::select]
  EXPECT_TRUE(aether::all(y == Pair{9, 2}));
}

TEST(UsageExpr, Cast) {
  // [cast]
  aether::Array<double> x(10);
  aether::Array<int> cell(10);
  x.fill(2.75);
  cell = aether::cast<int>(x);                                           // all 2
  const auto n = aether::cast<int>(aether::Item<double, 2>{1.5, -1.5});  // {1, -1}
  // [cast]
  EXPECT_EQ(aether::sum(cell), 20);
  EXPECT_TRUE(aether::all(n == Ints{1, -1}));
}

KERNEL_TEST(UsageExpr, Map) {
  // [map]
  const auto step = KOKKOS_LAMBDA(int n) { return n % 2 == 0 ? n / 2 : 3 * n + 1; };
  aether::Array<int> x(10);
  x.fill(5);
  x = aether::map(step, x);                                      // all 16
  const auto y = aether::map(step, aether::Item<int, 2>{3, 4});  // {10, 2}
  // [map]
  EXPECT_EQ(aether::sum(x), 160);
  EXPECT_TRUE(aether::all(y == Ints{10, 2}));
}

}  // namespace usage_of_elementwise
