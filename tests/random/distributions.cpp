#include <support/arrays.h>

namespace distribution_tests {

using namespace aether;

template <class T>
void check_packs_of_draws() {
  const Random<T> random(3);
  using Numbers = Pack<index_t, Pack<T>::width>;
  for (const index_t first : {index_t{0}, index_t{1} << 40}) {
    const auto draws = Numbers::generate([&](int lane) { return first + 3 * lane; });
    const Numbers ids = 7 - draws;
    for (int lane = 0; lane < Numbers::width; ++lane) {
      const index_t id = ids[lane];
      const index_t draw = draws[lane];
      EXPECT_EQ(random.uniform(ids, draws)[lane], random.uniform(id, draw));
      EXPECT_EQ(random.normal(5, draws)[lane], random.normal(5, draw));
      EXPECT_EQ(random.exponential(ids, draws)[lane], random.exponential(id, draw));
      EXPECT_EQ(random.lognormal(ids, draws, 1, 0.3)[lane], random.lognormal(id, draw, 1, 0.3));
      EXPECT_EQ(random.bernoulli(ids, draws, 0.5)[lane], random.bernoulli(id, draw, 0.5));
      EXPECT_EQ(random.integer(ids, draws, -4, draws + 1)[lane],
                random.integer(id, draw, -4, draw + 1));
    }
  }
}

TEST(Distributions, EachLaneHasItsOwnDraw) {
  check_packs_of_draws<float>();
  check_packs_of_draws<double>();
}

TEST(Distributions, IntegersHaveNoBiasEvenInAHugeRange) {
  // Scaling 64 bits to three quarters of their range would give half of the results to every third.
  const Random<double> random(4);
  constexpr index_t low = std::numeric_limits<index_t>::min();
  constexpr int count = 6000;
  std::array<int, 3> residues{};
  std::array<int, 3> small{};
  for (int id = 0; id < count; ++id) {
    const index_t value = random.integer(id, 0, low, index_t{1} << 62);
    ASSERT_LT(value, index_t{1} << 62);
    ++residues[(static_cast<std::uint64_t>(value) - static_cast<std::uint64_t>(low)) % 3];
    ++small.at(random.integer(id, 1, -1, 2) + 1);
  }
  EXPECT_THAT(residues, testing::Each(testing::AllOf(testing::Gt(1850), testing::Lt(2150))));
  EXPECT_THAT(small, testing::Each(testing::AllOf(testing::Gt(1850), testing::Lt(2150))));
  EXPECT_REFUSED(random.integer(0, 0, 3, 3), "low must be below high");
}

KERNEL_TEST(Distributions, HaveTheirMomentsAndAreIndependent) {
  const Random<double> random(5);
  const Item<double, 2, 2> factor{{1, 0}, {0.6, 0.8}};
  Array<double, 8> x(10'000);
  for_each_sample(
      "draw", sample_index, writes(x), AETHER_LAMBDA(auto id, auto out) {
        out =
            concat(random.uniform(id, 0), random.normal(id, 0),
                   cast<double>(random.integer(id, 0, 0, 2)), random.exponential(id, 0),
                   log(random.lognormal(id, 0, 2, 0.5)), cast<double>(random.bernoulli(id, 0, 0.2)),
                   random.multivariateNormal(id, 0, Item<double, 2>{3, -1}, factor));
      });
  EXPECT_LT(max(abs(mean_samples(x) - Item<double, 8>{0.5, 0, 0.5, 1, 2, 0.2, 3, -1})), 0.04);
  const Item<double, 8> deviation = sqrt(Item<double, 8>{1.0 / 12, 1, 0.25, 1, 0.25, 0.16, 1, 1});
  auto correlation = identity<double, 8>();
  correlation(6, 7) = correlation(7, 6) = 0.6;
  EXPECT_LT(max(abs(covariance_samples(x) / outer(deviation, deviation) - correlation)), 0.07);
}

}  // namespace distribution_tests
