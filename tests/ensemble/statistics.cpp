#include <support/arrays.h>

namespace statistics_tests {

using namespace aether;
using testing::IsNan;

TEST(Statistics, MomentsAreRightBesideALargeOffset) {
  test::Random random(13);
  for (const index_t count : {2, 7, 5001}) {
    // Multiples of 2^-10 stay exact beside 2^40.
    const auto small = eval(round(1024 * test::randomised(Array<double, 2>(count), random)) / 1024);
    const auto host = small.hostView(aether::read);
    Item<double, 2> mean;
    Item<double, 2, 2> covariance;
    for (index_t k = 0; k < count; ++k) mean += host[k] / count;
    for (index_t k = 0; k < count; ++k)
      covariance += outer(host[k] - mean, host[k] - mean) / (count - 1);
    const auto shifted = eval(small + 0x1p40);
    EXPECT_LE(max(abs(mean_samples(shifted) - (mean + 0x1p40))), 0x1p-12);
    EXPECT_LT(max(abs(covariance_samples(shifted) - covariance)), 1e-13);
  }
}

TEST(Statistics, AMaskHidesEvenNaN) {
  const Array<float> x(std::array{NAN, 5.F, 1.F, 9.F, 1.F, -INFINITY});
  const auto chosen = eval(isfinite(x));
  EXPECT_EQ(mean_samples(x, chosen)(), 4);
  EXPECT_FLOAT_EQ(covariance_samples(x, chosen)(), 44.F / 3);
  EXPECT_EQ(quantile_samples(x, 0.5, chosen)(), 3);
  EXPECT_EQ(argmin(x, chosen), 2);
  EXPECT_EQ(argmax(x, eval(x < 0)), 5);
  EXPECT_EQ(argmin(x), 0);
  EXPECT_THAT(quantile_samples(x, 0.5)(), IsNan());
  EXPECT_REFUSED(mean_samples(x, Array<bool>(6)), "mean_samples: 0 samples count");
  EXPECT_REFUSED(covariance_samples(x, eval(x > 8)), "needs at least 2");
  EXPECT_REFUSED(argmin(x, Array<bool>(5)), "the mask has 5");
  EXPECT_REFUSED(quantile_samples(x, 95), "is not from 0 to 1");
}

TEST(Statistics, ExtremesAreTheFirstOfEachComponent) {
  test::Random random(14);
  for (const index_t count : {1, 9, 4097}) {
    const auto x = test::randomised(Array<int, 2>(count), random, -50, 50);
    const auto host = x.hostView(aether::read);
    for (int c = 0; c < 2; ++c) {
      const std::span row(&host(c, 0), count);
      EXPECT_EQ(argmin_samples(x)(c), std::ranges::min_element(row) - row.begin());
      EXPECT_EQ(argmax_samples(x)(c), std::ranges::max_element(row) - row.begin());
    }
  }
}

TEST(Statistics, QuantilesAreThoseOfTheSortedValues) {
  test::Random random(15);
  const std::vector<double> levels{0.95, 0, 0.5, 1, 0.123, 0.5};
  const std::vector<std::function<double()>> kinds{
      [&] { return random.real(); },
      [&] { return 1e9 + random.real(); },
      [&] { return std::exp(600 * random.real()); },
      [&] { return random.oneIn(50) ? 1e300 : 1 + 1e-9 * random.real(); },
      [&] { return 0.0 * random.real() + random.oneIn(3); },
      [&] { return random.oneIn(2) ? 0.0 * random.real() : random.real(); }};
  for (const index_t count : {1, 2, 1001, 20'000}) {
    for (const auto& draw : kinds) {
      std::vector<double> values(count);
      std::ranges::generate(values, draw);
      const auto found = quantile_samples(Array<double>(values), levels);
      std::ranges::sort(values);
      for (std::size_t k = 0; k < levels.size(); ++k) {
        const double place = levels[k] * (count - 1);
        const auto below = static_cast<index_t>(place);
        EXPECT_DOUBLE_EQ(
            found[k](),
            std::lerp(values[below], values[std::min(below + 1, count - 1)], place - below));
      }
    }
  }
  const Array<double, 2> edges{{1, INFINITY}, {2, -INFINITY}, {INFINITY, 0}};
  EXPECT_TRUE(all(quantile_samples(edges, 0.5) == Item<double, 2>{2, 0}));
  EXPECT_TRUE(all(quantile_samples(edges, 0.25) == Item<double, 2>{1.5, -INFINITY}));
}

TEST(Statistics, SumsByKeyAndBySegmentAgree) {
  test::Random random(16);
  const auto x = test::randomised(Array<std::int8_t, 2>(3000), random, 0, 127);
  const auto keys = eval(2 * test::randomised(Array<int>(3000), random, 0, 5));
  Array<std::int64_t, 2> expected(11);
  const auto totals = expected.hostView();
  for (index_t k = 0; k < 3000; ++k)
    totals[keys.hostView(aether::read)(k)] += x.hostView(aether::read)[k];
  EXPECT_TRUE(all(sum_by_key(x, keys, 11) == expected));
  const Bins bins = bin_by_key(keys, 11);
  EXPECT_TRUE(all(sum_by_segment(gather(x, bins.order), bins.offsets) == expected));
  EXPECT_REFUSED(sum_by_key(x, keys, 8), "sum_by_key");
  EXPECT_REFUSED(sum_by_segment(x, test::array_of({0, 2999})),
                 "end with the number of samples, 3000");
  EXPECT_REFUSED(sum_by_segment(x, test::array_of({0, 9, 8, 3000})), "offset 2 is 8");
}

KERNEL_TEST(Statistics, AccumulatorsKeepMinimaAndMaxima) {
  test::Random random(17);
  auto x = test::randomised(Array<float>(5001), random);
  x.hostView()(77) = NAN;
  const auto keys = test::randomised(Array<int>(5001), random, 0, 9);
  Array<float> least(10);
  Array<int> most(10);
  least = 5;
  std::vector<float> expected_least(10, 5);
  std::vector<int> expected_most(10);
  for (int k = 0; k < 5001; ++k) {
    const int key = keys.hostView(aether::read)(k);
    expected_least[key] = aether::min(expected_least[key], x.hostView(aether::read)(k));
    expected_most[key] = k;
  }
  for_each_sample(
      "extremes", reads(x), reads(keys), sample_index, adds_to(least, minimum),
      adds_to(most, maximum), AETHER_LAMBDA(auto own, auto key, auto id, auto low, auto high) {
        low(key).include(own);
        high(key).include(id);
      });
  EXPECT_THAT(test::values_of(least),
              testing::Pointwise(testing::NanSensitiveFloatEq(), expected_least));
  EXPECT_EQ(test::values_of(most), expected_most);
}

}  // namespace statistics_tests
