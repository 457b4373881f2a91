#include <aether/aether.h>
#include <support/test.h>

namespace usage_of_samples {

using Pair = aether::Item<double, 2>;
using Matrix = aether::Item<double, 2, 2>;

TEST(UsageExpr, Dot) {
  // [dot]
  aether::Array<double, 3> v(10);
  aether::Array<double> energy(10);
  v = aether::Item<double, 3>{1, 2, 3};
  energy = 0.5 * aether::dot(v, v);                   // 7 for each sample
  const double inner = aether::sum(energy * energy);  // across samples: 490
  // [dot]
  EXPECT_EQ(energy.hostView(aether::read)(9), 7);
  EXPECT_EQ(inner, 490);
}

TEST(UsageExpr, Norm) {
  // [norm]
  aether::Array<double, 3> v(10);
  v = aether::Item<double, 3>{0, 3, 4};
  v /= aether::norm(v);  // every sample is {0, 0.6, 0.8}
  // [norm]
  EXPECT_DOUBLE_EQ(v.hostView(aether::read)(1, 9), 0.6);
  EXPECT_DOUBLE_EQ(v.hostView(aether::read)(2, 9), 0.8);
}

TEST(UsageExpr, Cross) {
  // [cross]
  const aether::Item<double, 3> x{1, 0, 0};
  const aether::Item<double, 3> y{0, 2, 0};
  const aether::Item<double, 3> z = aether::cross(x, y);  // {0, 0, 2}
  // [cross]
  EXPECT_TRUE(aether::all(z == aether::Item<double, 3>{0, 0, 2}));
}

TEST(UsageExpr, Outer) {
  // [outer]
  const aether::Item<double, 2> a{1, 2};
  const aether::Item<double, 2> b{3, 4};
  const aether::Item<double, 2, 2> m = aether::outer(a, b);  // {{3, 4}, {6, 8}}
  // [outer]
  EXPECT_TRUE(aether::all(m == Matrix{{3, 4}, {6, 8}}));
}

TEST(UsageExpr, Matmul) {
  // [matmul]
  const aether::Item<double, 2, 2> turn{{0, -1}, {1, 0}};
  aether::Array<double, 2> x(10);
  x = aether::Item<double, 2>{1, 2};
  x = aether::matmul(turn, x);  // every sample is {-2, 1}
  // [matmul]
  EXPECT_TRUE(aether::all(aether::sum_samples(x) == Pair{-20, 10}));
}

TEST(UsageExpr, TransposeAndTrace) {
  // [transpose]
  const aether::Item<double, 2, 2> m{{1, 2}, {3, 4}};
  const aether::Item<double, 2, 2> t = aether::transpose(m);  // {{1, 3}, {2, 4}}
  const double diagonal = aether::trace(m);                   // 5
  // [transpose]
  EXPECT_TRUE(aether::all(t == Matrix{{1, 3}, {2, 4}}));
  EXPECT_EQ(diagonal, 5);
}

TEST(UsageExpr, DoubleDot) {
  // [double_dot]
  const aether::Item<double, 2, 2> stress{{1, 2}, {3, 4}};
  const aether::Item<double, 2, 2> strain{{1, 10}, {0, 1}};
  const double work = aether::double_dot(stress, strain);  // 25
  // [double_dot]
  EXPECT_EQ(work, 25);
}

TEST(UsageExpr, Contract) {
  // [contract]
  const aether::Item<double, 1, 2> difference{{-1, 1}};
  const aether::Item<double, 2, 2> m{{1, 2}, {4, 8}};
  const auto down = aether::contract<0>(difference, m);  // at once: {{3, 6}}
  aether::Array<double, 2, 2> x(10);
  x = m;
  const auto across = aether::eval(aether::contract<1>(difference, x));  // each is {{1}, {4}}
  // [contract]
  EXPECT_TRUE(aether::all(down == aether::Item<double, 1, 2>{{3, 6}}));
  EXPECT_EQ(across.hostView(aether::read)(0, 0, 9), 1);
  EXPECT_EQ(across.hostView(aether::read)(1, 0, 9), 4);
}

KERNEL_TEST(UsageExpr, ContractInATeam) {
  // [contract_in_team]
  const aether::Item<double, 2, 2> swap{{0, 1}, {1, 0}};
  aether::Array<double, 2, 2> x(10);
  x = aether::Item<double, 2, 2>{{1, 2}, {3, 4}};
  const auto v = x.deviceView(aether::read_write);
  aether::parallel_for(
      "swap", aether::teams<double>(10), KOKKOS_LAMBDA(aether::Team<double> team) {
        aether::contract<1>(team, swap, v[team.lanes()], v[team.lanes()]);  // {{2, 1}, {4, 3}}
      });
  // [contract_in_team]
  const Matrix last = x.hostView(aether::read)[9];
  EXPECT_TRUE(aether::all(last == Matrix{{2, 1}, {4, 3}}));
}

KERNEL_TEST(UsageExpr, MapSamples) {
  // [map_samples]
  aether::Array<double, 3> sides(10);
  aether::Array<double> volume(10);
  sides = aether::Item<double, 3>{2, 3, 4};
  const auto product = KOKKOS_LAMBDA(const aether::Item<double, 3>& s) {
    return s[0] * s[1] * s[2];
  };
  volume = aether::map_samples(product, sides);  // all 24
  // [map_samples]
  EXPECT_EQ(aether::sum(volume), 240);
}

}  // namespace usage_of_samples
