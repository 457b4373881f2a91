#include <aether/simd/math.h>
#include <support/test.h>

#include <cmath>

namespace pack_tests {

using aether::Pack;

#if defined(__AVX__) && !defined(__AVX512F__) && AETHER_DETAIL_VECTOR_BYTES > 0
static_assert(Pack<float>::width == 8 && Pack<double>::width == 4);
#endif
static_assert(std::is_same_v<decltype(2.0 * Pack<float>{}), Pack<float>>);
static_assert(std::is_same_v<decltype(Pack<float, 1>{} * Pack<double, 1>{}), Pack<double, 1>>);
static_assert(!std::is_convertible_v<double, Pack<int>>);
static_assert(!std::is_convertible_v<aether::Mask<float>, bool>);

template <class T>
void compare_lanes_with_scalars() {
  test::Random random(3);
  for (int trial = 0; trial < 100; ++trial) {
    const auto a = Pack<T>::generate([&](int) { return random.integer(-9, 9); });
    const auto b = Pack<T>::generate([&](int) { return random.integer(1, 9); });
    bool any_less = false;
    bool all_less = true;
    for (int k = 0; k < a.width; ++k) {
      EXPECT_EQ((2 * a + b * 3 - a / b)[k], 2 * a[k] + b[k] * 3 - a[k] / b[k]);
      EXPECT_EQ((-a)[k], -a[k]);
      EXPECT_EQ(aether::abs(a)[k], std::abs(a[k]));
      EXPECT_EQ(aether::min(a, b)[k], std::min(a[k], b[k]));
      EXPECT_EQ(aether::max(2, a)[k], std::max<T>(2, a[k]));
      EXPECT_EQ(aether::select((a >= b && a != 5) || !(a > -3), a, 7)[k],
                (a[k] >= b[k] && a[k] != 5) || a[k] <= -3 ? a[k] : 7);
      any_less = any_less || a[k] < b[k];
      all_less = all_less && a[k] < b[k];
    }
    EXPECT_EQ(aether::any(a < b), any_less);
    EXPECT_EQ(aether::all(a < b), all_less);
  }
}

TEST(Pack, EachLaneBehavesAsAScalar) {
  compare_lanes_with_scalars<float>();
  compare_lanes_with_scalars<double>();
  compare_lanes_with_scalars<int>();
}

TEST(Pack, MinAndMaxPassOnNaN) {
  const Pack<double> nan = NAN;
  EXPECT_TRUE(
      aether::all(aether::isnan(aether::min(nan, 1)) && aether::isnan(aether::min(1, nan))));
  EXPECT_TRUE(
      aether::all(aether::isnan(aether::max(nan, 1)) && aether::isnan(aether::max(1, nan))));
  EXPECT_TRUE(std::signbit(Pack<double>(-0.0)[0]));
}

TEST(Pack, LaneWiseFunctionsMatchTheCLibrary) {
  const auto x = Pack<double>::generate([](int lane) { return 0.3 + lane; });
  for (int k = 0; k < x.width; ++k) {
    EXPECT_EQ(aether::sqrt(x)[k], std::sqrt(x[k]));
    EXPECT_DOUBLE_EQ(aether::tanh(x)[k], std::tanh(x[k]));
    EXPECT_DOUBLE_EQ(aether::pow(x, 1.4)[k], std::pow(x[k], 1.4));
    EXPECT_DOUBLE_EQ(aether::atan2(2, x)[k], std::atan2(2, x[k]));
    EXPECT_EQ(aether::floor(x)[k], k);
  }
}

template <class T, class Ours, class Exact>
void check_accuracy(double most_ulp, const Ours& ours, const Exact& exact) {
  using Limits = std::numeric_limits<T>;
  test::Random random(4);
  std::vector<T> inputs{0,
                        -T{0},
                        1,
                        Limits::infinity(),
                        -Limits::infinity(),
                        Limits::quiet_NaN(),
                        Limits::max(),
                        Limits::min(),
                        Limits::denorm_min(),
                        -100,
                        88,
                        709,
                        -740};
  for (int k = 1; k < 3000; ++k) inputs.push_back(static_cast<T>(k * std::acos(0.0L)));
  while (inputs.size() < 1 << 16) {
    inputs.push_back(static_cast<T>(random.real() * std::exp2(random.real(-12, 24))));
  }
  for (std::size_t first = 0; first < inputs.size(); first += Pack<T>::width) {
    const Pack<T> results = ours(Pack<T>::load(&inputs[first]));
    for (int lane = 0; lane < results.width; ++lane) {
      const long double wanted = exact(static_cast<long double>(inputs[first + lane]));
      const T rounded = static_cast<T>(wanted);
      if (std::isnan(rounded)) {
        ASSERT_TRUE(std::isnan(results[lane]));
      } else if (std::isinf(rounded) || rounded == 0) {
        ASSERT_EQ(results[lane], rounded);
        ASSERT_EQ(std::signbit(results[lane]), std::signbit(rounded));
      } else {
        const T ulp = std::abs(rounded) == Limits::max()
                          ? rounded * Limits::epsilon()
                          : std::nextafter(std::abs(rounded), Limits::max()) - std::abs(rounded);
        ASSERT_LE(std::abs(results[lane] - wanted) / ulp, most_ulp) << inputs[first + lane];
      }
    }
  }
}

template <class T>
void check_series() {
  check_accuracy<T>(1.5, [](auto x) { return aether::exp(x); }, [](auto x) { return std::exp(x); });
  check_accuracy<T>(1.5, [](auto x) { return aether::log(x); }, [](auto x) { return std::log(x); });
  check_accuracy<T>(2.5, [](auto x) { return aether::sin(x); }, [](auto x) { return std::sin(x); });
  check_accuracy<T>(2.5, [](auto x) { return aether::cos(x); }, [](auto x) { return std::cos(x); });
}

TEST(Pack, ExpLogSinAndCosKeepTheirErrorBounds) {
  check_series<float>();
  check_series<double>();
}

}  // namespace pack_tests
