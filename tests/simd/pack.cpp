#include <aether/simd/pow.h>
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

template <class T, int Width = Pack<T>::width>
void compare_lanes_with_scalars() {
  test::Random random(3);
  for (int trial = 0; trial < 100; ++trial) {
    const auto a = Pack<T, Width>::generate([&](int) { return random.integer(-9, 9); });
    const auto b = Pack<T, Width>::generate([&](int) { return random.integer(1, 9); });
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
#ifndef AETHER_DETAIL_HAS_GPU
  compare_lanes_with_scalars<double, 4 * Pack<double>::width>();
  compare_lanes_with_scalars<int, 2 * Pack<int>::width>();
#endif
}

TEST(Pack, MinAndMaxPassOnNaN) {
  const Pack<double> nan = NAN;
  EXPECT_TRUE(
      aether::all(aether::isnan(aether::min(nan, 1)) && aether::isnan(aether::min(1, nan))));
  EXPECT_TRUE(
      aether::all(aether::isnan(aether::max(nan, 1)) && aether::isnan(aether::max(1, nan))));
  EXPECT_TRUE(std::signbit(Pack<double>(-0.0)[0]));
}

template <class T>
KOKKOS_FUNCTION T limited(const T& a, const T& b) {
  using Kokkos::clamp;
  using Kokkos::max;
  using Kokkos::min;
  return clamp(max(min(a, b), T(0)), T(-1), T(9));
}

TEST(Pack, GenericCodeFindsMinAndMaxBesideTheStandardOnes) {
  using std::clamp;
  using std::max;
  using std::min;
  const Pack<double> two = 2;
  const Pack<double> three = 3;
  EXPECT_EQ(min(two, three)[0], 2);
  EXPECT_EQ(max(two, three)[0], 3);
  EXPECT_EQ(clamp(two * three, two, three)[0], 3);
  EXPECT_EQ(limited(two, three)[0], limited(2.0, 3.0));
}

TEST(Pack, NarrowIntegersArePromotedAsInCpp) {
  using Bytes = Pack<std::uint8_t>;
  using Ints = Pack<int, Bytes::width>;
  static_assert(std::is_same_v<decltype(Bytes{} + Bytes{}), Ints>);
  static_assert(std::is_same_v<decltype(-Bytes{}), Ints>);
  static_assert(std::is_same_v<decltype(aether::min(Bytes{}, Bytes{})), Bytes>);
  EXPECT_EQ(((Bytes(200) + Bytes(100)) / 2)[0], 150);
  EXPECT_EQ((Bytes(200) + 300)[0], 500);
  EXPECT_EQ((Bytes(200) << 4)[0], 3200);
  Bytes stored = 200;
  stored += 100;
  EXPECT_EQ(stored[0], 44);
  EXPECT_EQ((Bytes(200) / 300)[0], 0);
  EXPECT_TRUE(aether::all(Bytes(200) < 300 && Bytes(200) > -1 && Bytes(44) != 300));
}

}  // namespace pack_tests
