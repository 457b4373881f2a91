#include <aether/aether.h>
#include <support/test.h>

namespace usage_of_random {

TEST(UsageRandom, HasNoState) {
  // [Random]
  const aether::Random<double> random(42);
  const aether::Random<double> twin(random.seed());
  const bool same = random.uniform(7, 0) == twin.uniform(7, 0);  // true, in any order of calls
  // [Random]
  EXPECT_TRUE(same);
  EXPECT_EQ(twin.seed(), 42U);
}

TEST(UsageRandom, DrawsUniformValues) {
  // [Random::uniform]
  const aether::Random<double> random(0);
  const double first = random.uniform(0, 0);   // 0.8805: id 0, draw 0
  const double second = random.uniform(0, 1);  // 0.6055: its next draw
  // [Random::uniform]
  // Philox4x32-10 of zeros is 6627e8d5 e169c58d bc57ac4c 9b00dbd8.
  EXPECT_EQ(first, 0x0.e169c58d6627ep0);
  EXPECT_EQ(second, 0x0.9b00dbd8bc57ap0);
}

KERNEL_TEST(UsageRandom, DrawsInAKernel) {
  // [Random::normal]
  const aether::Random<double> random(42);
  aether::Array<double> x(100);
  const auto v = x.deviceView(aether::write);
  aether::parallel_for(
      "noise", aether::lanes<double>(100), KOKKOS_LAMBDA(aether::Lanes<double> e) {
        v(e) = 20.0 + 0.5 * random.normal(e, 0);  // mean 20, standard deviation 0.5
      });
  // [Random::normal]
  EXPECT_NEAR(x.hostView(aether::read)(7), 20 + 0.5 * random.normal(7, 0), 1e-12);
  EXPECT_NEAR(aether::sum(x) / 100, 20, 0.2);
}

TEST(UsageRandom, FillsFromTheStart) {
  // [Random::fillUniform]
  const aether::Random<double> random(42);
  aether::Array<double, 3> x(10);
  random.fillUniform(x);  // x's (c, i) is random.uniform(i, c)
  // [Random::fillUniform]
  EXPECT_EQ(x.hostView(aether::read)(2, 7), random.uniform(7, 2));
}

TEST(UsageRandom, FillsFromAnyIdAndDraw) {
  // [Random::fillNormal]
  const aether::Random<double> random(42);
  aether::Array<double, 3> v(10);
  random.fillNormal(v, {.id = 1000, .draw = 6});  // v's (c, i) is random.normal(1000 + i, 6 + c)
  // [Random::fillNormal]
  EXPECT_NEAR(v.hostView(aether::read)(2, 7), random.normal(1007, 8), 1e-12);
}

}  // namespace usage_of_random
