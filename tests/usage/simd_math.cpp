#include <aether/aether.h>
#include <support/test.h>

namespace usage_of_math {

using testing::DoubleNear;
using testing::ElementsAre;
using testing::Pointwise;

TEST(UsageSimd, CorrectlyRoundedFunctions) {
  // [simd::sqrt]
  const aether::Pack<double> root = aether::sqrt(aether::Pack<double>(6.25));  // all 2.5
  const double down = aether::floor(-2.5);                                     // -3
  const double up = aether::ceil(-2.5);                                        // -2
  const double inwards = aether::trunc(-2.5);                                  // -2
  const double nearest = aether::round(-2.5);  // -3: a half goes away from zero
  const double even = aether::rint(-2.5);      // -2: a half goes to the even number
  // [simd::sqrt]
  EXPECT_DOUBLE_EQ(root[0], 2.5);
  EXPECT_THAT((std::array{down, up, inwards, nearest, even}), ElementsAre(-3, -2, -2, -3, -2));
}

TEST(UsageSimd, SeriesFunctions) {
  // [simd::exp]
  const aether::Pack<double> p = aether::exp(aether::Pack<double>(0.5));  // all 1.649
  const double x = 0.5;
  const double y[] = {
      aether::exp2(x),  aether::expm1(x),     aether::log1p(x),  // 1.414, 0.649, 0.405
      aether::log(x),   aether::log2(x),      aether::log10(x),  // -0.693, -1, -0.301
      aether::sin(x),   aether::cos(x),       aether::tan(x),    // 0.479, 0.878, 0.546
      aether::asin(x),  aether::acos(x),      aether::atan(x),   // 0.524, 1.047, 0.464
      aether::sinh(x),  aether::cosh(x),      aether::tanh(x),   // 0.521, 1.128, 0.462
      aether::asinh(x), aether::acosh(x + 1), aether::atanh(x),  // 0.481, 0.962, 0.549
      aether::cbrt(x),  aether::rsqrt(x),     aether::erf(x),    // 0.794, 1.414, 0.520
      aether::erfc(x),  aether::exp10(x),                        // 0.480, 3.162
  };
  // [simd::exp]
  EXPECT_NEAR(p[0], 1.649, 1e-3);
  const double expected[] = {1.414, 0.649, 0.405, -0.693, -1.0,  -0.301, 0.479, 0.878,
                             0.546, 0.524, 1.047, 0.464,  0.521, 1.128,  0.462, 0.481,
                             0.962, 0.549, 0.794, 1.414,  0.520, 0.480,  3.162};
  EXPECT_THAT(y, Pointwise(DoubleNear(1e-3), expected));
}

TEST(UsageSimd, ComplexFunctions) {
  // [simd::complex]
  const Kokkos::complex<double> z(0, 0.5);
  const Kokkos::complex<double> w[] = {
      aether::sqrt(z), aether::exp(z),    // 0.5 + 0.5i, 0.878 + 0.479i
      aether::log(z),  aether::log10(z),  // -0.693 + 1.571i, -0.301 + 0.682i
      aether::sin(z),  aether::asin(z),   // 0.521i, 0.481i
      aether::cos(z),  aether::acos(z),   // 1.128, 1.571 - 0.481i
      aether::tan(z),  aether::atan(z),   // 0.462i, 0.549i
      aether::sinh(z), aether::asinh(z),  // 0.479i, 0.524i
      aether::cosh(z), aether::acosh(z),  // 0.878, 0.481 + 1.571i
      aether::tanh(z), aether::atanh(z),  // 0.546i, 0.464i
  };
  // [simd::complex]
  const double expected[][2] = {{0.5, 0.5}, {0.878, 0.479}, {-0.693, 1.571}, {-0.301, 0.682},
                                {0, 0.521}, {0, 0.481},     {1.128, 0},      {1.571, -0.481},
                                {0, 0.462}, {0, 0.549},     {0, 0.479},      {0, 0.524},
                                {0.878, 0}, {0.481, 1.571}, {0, 0.546},      {0, 0.464}};
  for (std::size_t k = 0; k < std::size(w); ++k) {
    EXPECT_NEAR(w[k].real(), expected[k][0], 1e-3) << k;
    EXPECT_NEAR(w[k].imag(), expected[k][1], 1e-3) << k;
  }
}

TEST(UsageSimd, Atan2AndHypot) {
  // [simd::atan2]
  const aether::Pack<double> x = 3.0;
  const aether::Pack<double> radius = aether::hypot(x, 4.0);  // all 5
  const double angle = aether::atan2(4.0, 3.0);               // 0.927
  // [simd::atan2]
  EXPECT_DOUBLE_EQ(radius[0], 5);
  EXPECT_NEAR(angle, 0.927, 1e-3);
}

TEST(UsageSimd, FmodAndCopysign) {
  // [simd::fmod]
  const double rest = aether::fmod(-7.5, 2);  // -1.5
  const aether::Pack<double> x = 3.0;
  const aether::Pack<double> y = aether::copysign(x, rest);  // all -3
  // [simd::fmod]
  EXPECT_EQ(rest, -1.5);
  EXPECT_TRUE(aether::all(y == -3));
}

TEST(UsageSimd, Fma) {
  // [simd::fma]
  const aether::Pack<double> x = 3.0;
  const aether::Pack<double> y = aether::fma(x, x, 1.0);  // all 10
  // [simd::fma]
  EXPECT_TRUE(aether::all(y == 10));
}

TEST(UsageSimd, Sincos) {
  // [simd::sincos]
  const double angle = 0.5;
  const auto [sine, cosine] = aether::sincos(angle);  // 0.479 and 0.878
  // [simd::sincos]
  EXPECT_NEAR(sine, 0.479, 1e-3);
  EXPECT_NEAR(cosine, 0.878, 1e-3);
}

TEST(UsageSimd, Abs) {
  // [simd::abs]
  const aether::Pack<int> n = aether::abs(aether::Pack<int>(-2));      // all 2
  const double modulus = aether::abs(Kokkos::complex<double>(3, -4));  // 5
  // [simd::abs]
  EXPECT_TRUE(aether::all(n == 2));
  EXPECT_DOUBLE_EQ(modulus, 5);
}

TEST(UsageSimd, PartsOfComplexNumbers) {
  // [simd::real]
  const Kokkos::complex<double> z(3, 4);
  const double x = aether::real(z);                // 3
  const double y = aether::imag(aether::conj(z));  // -4
  const double none = aether::imag(x);             // 0
  // [simd::real]
  EXPECT_THAT((std::array{x, y, none}), ElementsAre(3, -4, 0));
}

TEST(UsageSimd, Pow) {
  // [simd::pow]
  const aether::Pack<double> x = 4.0;
  const aether::Pack<double> cube = aether::pow(x, 3);                                // all 64
  const double root = aether::pow(4, 0.5);                                            // 2
  const Kokkos::complex<double> z = aether::pow(Kokkos::complex<double>(0, 1), 2.0);  // -1
  // [simd::pow]
  EXPECT_TRUE(aether::all(cube == 64));
  EXPECT_DOUBLE_EQ(root, 2);
  EXPECT_NEAR(aether::abs(z + 1.0), 0, 1e-14);
}

TEST(UsageSimd, IsnanAndIsfinite) {
  // [simd::isnan]
  aether::Pack<double> x = 1.0;
  x.set(0, NAN);
  const aether::Mask<double> bad = aether::isnan(x);  // true in lane 0 alone
  const bool fine = aether::isfinite(x[0]);           // false
  // [simd::isnan]
  for (int lane = 0; lane < x.width; ++lane) EXPECT_EQ(bad[lane], lane == 0);
  EXPECT_FALSE(fine);
}

TEST(UsageSimd, MinMaxAndClamp) {
  // [simd::min]
  const aether::Pack<double> x = -3.0;
  const aether::Pack<double> positive = aether::max(x, 0.0);     // all 0
  const aether::Pack<double> limited = aether::clamp(x, -1, 1);  // all -1
  const int smaller = aether::min(-1, 2U);                       // -1
  // [simd::min]
  EXPECT_TRUE(aether::all(positive == 0 && limited == -1));
  EXPECT_EQ(smaller, -1);
}

TEST(UsageSimd, UnqualifiedCalls) {
  // [simd::using]
  using std::clamp, std::max, std::min;  // as in code that also serves plain numbers
  const aether::Pack<double> a = 1.0, b = 2.0, x = 5.0;
  const aether::Pack<double> y = clamp(x, min(a, b), max(a, b));  // all 2
  // [simd::using]
  EXPECT_TRUE(aether::all(y == 2));
}

}  // namespace usage_of_math
