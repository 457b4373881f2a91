#include "bits.h"

namespace extreme_tests {

using namespace aether;

KERNEL_TEST(Extremes, NaNWinsInKokkosReducersWhereverItLies) {
  for (const index_t place : {0, 500, 1000}) {
    Array<double> x(1001);
    x.hostView()(place) = test::nan<double>();
    const auto v = x.deviceView(aether::read);
    double most = 0;
    double least = 0;
    parallel_reduce(
        "both", lanes<double>(1001),
        KOKKOS_LAMBDA(Lanes<double> e, Pack<double> & high, Pack<double> & low) {
          high = aether::max(high, v(e));
          low = aether::min(low, v(e));
        },
        Kokkos::Max<double>(most), Kokkos::Min<double>(least));
    EXPECT_TRUE(test::is_nan(most) && test::is_nan(least));
    using Where = Kokkos::MaxLoc<double, index_t>;
    Where::value_type found{};
    parallel_reduce(
        "place", 1001,
        KOKKOS_LAMBDA(index_t i, Where::value_type & best) {
          if (aether::isnan(v(i)) || (!aether::isnan(best.val) && v(i) > best.val)) {
            best.val = v(i);
            best.loc = i;
          }
        },
        Where(found));
    EXPECT_EQ(found.loc, place);
  }
}

KERNEL_TEST(Extremes, SumsOfFloatsDoNotStall) {
  // Beside this, a float no longer notices a 1.
  constexpr float large = 0x1p25F;
  constexpr index_t n = 4096;
  float total = 0;
  parallel_reduce(
      "numbers", n + 1, KOKKOS_LAMBDA(index_t i, float& sum) { sum += i == 0 ? large : 1; }, total);
  EXPECT_EQ(total, large + n);
  parallel_reduce(
      "packs", lanes<float>(n + 1),
      KOKKOS_LAMBDA(Lanes<float> e, Pack<float> & sum) {
        sum += select(e.indices() == 0, large, 1.0F);
      },
      total);
  EXPECT_EQ(total, large + n);

  // The first is short beside the terms, and the second long.
  for (const index_t samples : {index_t{2}, 40 * n}) {
    Array<float> sums(samples);
    sums.fill(large);
    scatter_add(1.0F, Array<int>(n), sums);
    Accumulator accumulator(sums);
    const auto add = accumulator.view();
    parallel_for("ones", n, KOKKOS_LAMBDA(index_t) { add(1) += 1.0F; });
    accumulator.finish();
    EXPECT_EQ(sum(sums == large + n), 2);
    EXPECT_EQ(sum(sums == large), samples - 2);
  }
}

TEST(Extremes, SumsOfIntegersThrowInPlaceOfWrapping) {
  constexpr index_t large = index_t{1} << 62;
  const auto x = test::array_of<index_t>({large, large, -large, -large, 5});
  EXPECT_EQ(sum(x), 5);
  EXPECT_THROWS_WITH(sum(abs(x)), std::overflow_error, "does not fit 64-bit signed");
  EXPECT_THROW(sums(x, abs(x)), std::overflow_error);
  EXPECT_THROW(sum_samples(abs(x)), std::overflow_error);
  Array<index_t> offsets(5);
  EXPECT_THROWS_WITH(inclusive_scan(x, offsets), std::overflow_error, "at position 1");
  EXPECT_THROWS_WITH(exclusive_scan(x, offsets), std::overflow_error, "at position 2");
  EXPECT_FALSE(any(offsets));
}

TEST(Extremes, AnUnsignedNumberCountsByItsValue) {
  const auto x = test::array_of({-8, 9});
  EXPECT_EQ(sum(x / x.samples()), 0);
  EXPECT_EQ(min(x - x.samples()), -10);
  EXPECT_EQ(min(x % 5U), -3);
  EXPECT_EQ((Pack<int>(-8) / std::size_t{2})[0], -4);
}

TEST(Extremes, NormIsRightWhereItsSquaresDoNotFit) {
  for (const float scale : {0x1p-100F, 1.0F, 0x1p100F}) {
    Array<float, 2> x(19);
    x = Item<float, 2>{3, 4};
    x.hostView()[7] = Item<float, 2>{3 * scale, 4 * scale};
    const auto lengths = test::values_of(eval(norm(x)));
    EXPECT_FLOAT_EQ(lengths[7], 5 * scale);
    EXPECT_FLOAT_EQ(lengths[6], 5);
  }
}

TEST(Extremes, AWholePowerOfAComplexNumberIsExact) {
  using Complex = Kokkos::complex<double>;
  EXPECT_EQ(aether::pow(Complex(0, 1), 2), Complex(-1, 0));
  EXPECT_EQ(aether::pow(Complex(1, 1), 20.0), Complex(-1024, 0));
  EXPECT_EQ(aether::pow(Complex(0, 2), -2), Complex(-0.25, 0));
}

TEST(Extremes, HistogramCountsWhatLiesOnItsBounds) {
  const auto x = test::array_of<float>({0.1F, 0.7F, 0.4F});
  EXPECT_EQ(sum(histogram(x, 3, 0.1, 0.7)), 3);
  EXPECT_THAT(test::values_of(histogram(test::array_of({2, 2}), 3, 2, 2)),
              testing::ElementsAre(0, 2, 0));
}

TEST(Extremes, PacksAndHalfHaveLimits) {
  EXPECT_EQ(std::numeric_limits<Pack<double>>::epsilon()[0], 0x1p-52);
  EXPECT_EQ(std::numeric_limits<Pack<int>>::lowest()[0], INT_MIN);
  EXPECT_EQ(+std::numeric_limits<Half>::max(), 65504.0F);
  EXPECT_EQ(+std::numeric_limits<Half>::epsilon(), 0x1p-10F);
}

KERNEL_TEST(Extremes, AnIndexParameterMustHoldItsRange) {
  constexpr index_t last = std::numeric_limits<int>::max();
  const auto narrow = KOKKOS_LAMBDA(int){};
  parallel_for("fits", range(last - 2, last + 1), narrow);
  EXPECT_REFUSED(parallel_for("beyond", range(last - 2, last + 2), narrow), "32-bit signed");
  const auto positive = KOKKOS_LAMBDA(index_t, std::size_t, int& sum) { ++sum; };
  int total = 0;
  EXPECT_REFUSED(parallel_reduce("negative", indices(3, range(-1, 2)), positive, total),
                 "reaches -1 on axis 1");
}

}  // namespace extreme_tests
