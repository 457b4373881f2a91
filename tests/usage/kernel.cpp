#include <support/arrays.h>

#include <sstream>

namespace usage_of_operands {

KERNEL_TEST(UsageKernel, Pushes) {
  // [for_each_sample]
  aether::Array<double, 3> position(10), velocity(10);
  velocity = aether::Item<double, 3>{2, 0, 4};
  aether::for_each_sample(
      "push", aether::updates(position), aether::reads(velocity),
      AETHER_LAMBDA(auto x, auto v) { x += 0.5 * v; });  // each {1, 0, 2}
  // [for_each_sample]
  EXPECT_EQ(sum(position), 30);
}

KERNEL_TEST(UsageKernel, Numbers) {
  // [writes]
  aether::Array<int> squares(4);
  aether::for_each_sample(
      "squares", aether::sample_index, aether::writes(squares),
      AETHER_LAMBDA(auto i, auto square) { square = i * i; });  // 0, 1, 4, 9
  // [writes]
  EXPECT_EQ(sum(squares), 14);
}

KERNEL_TEST(UsageKernel, LooksUpAndDeposits) {
  const auto kinds = test::array_of({1, 0, 1});
  const auto table = test::array_of<double>({10, 20});
  // [reads_any]
  aether::Array<double> masses(3);  // kinds is 1, 0, 1, and table is 10, 20
  aether::for_each_sample(
      "look up", aether::reads(kinds), aether::reads_any(table), aether::writes(masses),
      AETHER_LAMBDA(auto kind, auto mass_of, auto mass) { mass = mass_of(kind); });  // 20, 10, 20
  // [reads_any]
  // [adds_to]
  aether::Array<double> totals(2);  // kinds is 1, 0, 1, and masses is 20, 10, 20
  aether::for_each_sample(
      "deposit", aether::reads(kinds), aether::reads(masses), aether::adds_to(totals),
      AETHER_LAMBDA(auto kind, auto mass, auto total) { total[kind] += mass; });  // 10, 40
  // [adds_to]
  EXPECT_THAT(test::values_of(totals), testing::ElementsAre(10, 40));
}

KERNEL_TEST(UsageKernel, KeepsAValueAndReduces) {
  aether::Array<double, 2> field(5);
  field = aether::Item<double, 2>{6, 8};
  // [reduces]
  // [value]
  double change = 0;  // field has five samples of {6, 8}
  aether::for_each_sample(
      "damp", aether::updates(field), aether::reduces(change), AETHER_LAMBDA(auto x, auto& total) {
        const auto old = aether::value(x);
        x *= 0.5;
        total += norm(x - old);
      });  // 25
  // [value]
  // [reduces]
  EXPECT_EQ(change, 25);
}

KERNEL_TEST(UsageKernel, TransposesInTeams) {
  // [with_team]
  // [BlockedArray]
  using Tile = aether::Item<float, 2, 2>;
  aether::BlockedArray<float, 2, 2> matrices(10);
  matrices = Tile{{1, 2}, {3, 4}};
  // [BlockedArray]
  aether::for_each_sample(
      "transpose", aether::updates(matrices), aether::with_team<Tile>,
      AETHER_LAMBDA(auto m, auto team) {
        const auto q = aether::scratch<0>(team);
        team.forEach(q.extents(), [&](int r, int c) { q(r, c) = m(r, c); });
        team.forEach(q.extents(), [&](int r, int c) { m(r, c) = q(c, r); });
      });
  // [with_team]
  EXPECT_TRUE(all(matrices == Tile{{1, 3}, {2, 4}}));
}

#ifndef AETHER_DETAIL_HAS_GPU  // Its Packs have one lane.
TEST(UsageKernel, AssignsWhere) {
  // [where_assignment]
  auto p = aether::Pack<double, 4>::generate([](int lane) { return lane; });
  aether::where(p > 1, p) *= 10;  // 0, 1, 20, 30
  const double numbers[] = {5, 6};
  const auto j = aether::cast<int>(p);
  const auto found =
      aether::make_view<const double, 2>(numbers)(aether::where(j < 2, j));  // 5, 6, 0, 0
  // [where_assignment]
  // [Pack::print]
  std::ostringstream text;
  text << found;  // [5, 6, 0, 0]
  // [Pack::print]
  EXPECT_EQ(text.str(), "[5, 6, 0, 0]");
  EXPECT_EQ(p[3], 30);
}
#endif

TEST(UsageKernel, PromotesAndCombines) {
  // [simd::narrow]
  const aether::Pack<std::uint8_t> bytes = 200;
  const auto mean = (bytes + 100) / 2;  // 150, in a Pack of int
  // [simd::narrow]
  // [Mask::compound]
  auto live = mean > 0;
  live &= mean < 100;  // false
  // [Mask::compound]
  EXPECT_EQ(mean[0], 150);
  EXPECT_FALSE(aether::any(live));
}

}  // namespace usage_of_operands
