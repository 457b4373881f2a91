#include <aether/aether.h>
#include <support/test.h>

namespace usage_of_teams {

KERNEL_TEST(UsageExec, SharesASampleAmongWorkers) {
  // [teams]
  aether::Array<double, 8> x(10);
  const auto v = x.deviceView(aether::write);
  aether::parallel_for(
      "count", aether::teams<double>(10, aether::team_workers<4>),
      KOKKOS_LAMBDA(aether::Team<double> team) {
        const aether::Lanes<double> e = team.lanes();
        team.forEach(8, [&](int c) { v(c, e) = 2.0 * c; });  // 0, 2, ..., 14
      });
  // [teams]
  EXPECT_EQ(aether::sum(x), 560);
}

KERNEL_TEST(UsageExec, TransposesThroughScratch) {
  // [scratch]
  using Tile = aether::Item<double, 2, 2>;
  aether::Array<double, 2, 2> x(1);
  x.hostView(aether::read_write)(0, 1, 0) = 5;
  const auto v = x.deviceView(aether::read_write);
  aether::parallel_for(
      "transpose", aether::teams<double, Tile>(1), KOKKOS_LAMBDA(aether::Team<double, Tile> team) {
        const auto q = aether::scratch<0>(team);
        team.forEach(q.extents(), [&](int i, int j) { q(i, j) = v(i, j, team.lanes()); });
        team.forEach(q.extents(), [&](int i, int j) { v(i, j, team.lanes()) = q(j, i); });
      });  // The 5 is now at (1, 0).
  // [scratch]
  EXPECT_EQ(x.hostView(aether::read)(1, 0, 0), 5);
  EXPECT_EQ(x.hostView(aether::read)(0, 1, 0), 0);
}

KERNEL_TEST(UsageExec, PrefetchesAndUnrolls) {
  // [Team::prefetch]
  aether::BasicArray<double, aether::extents<8, aether::dyn>, aether::layout_left> x(10);
  const auto v = x.deviceView(aether::read_write);
  aether::parallel_for(
      "add", aether::teams<double>(10, aether::layout_left{}),
      KOKKOS_LAMBDA(aether::Team<double> team) {
        team.prefetch<1>(v);
        team.forEachUnrolled(aether::extents<8>{}, [&](int c) { v(c, team.lanes()) += 1.0; });
      });
  // [Team::prefetch]
  EXPECT_EQ(aether::sum(x), 80);
}

KERNEL_TEST(UsageExec, SumsWithinASample) {
  // [Team::sum]
  aether::Array<double> x(10);
  const auto v = x.deviceView(aether::write);
  aether::parallel_for(
      "sum", aether::teams<double>(10), KOKKOS_LAMBDA(aether::Team<double> team) {
        const auto total = team.sum(4, [](int k) { return 2.0 * k; });  // 12, on every worker
        team.once([&] { v(team.lanes()) = total; });
      });
  // [Team::sum]
  EXPECT_EQ(aether::sum(x), 120);
}

KERNEL_TEST(UsageExec, FindsTheExtremesOfASample) {
  // [Team::min]
  aether::Array<double, 3> x;
  x.push_back({2, 6, 3});
  const auto v = x.deviceView(aether::read_write);
  aether::parallel_for(
      "rescale", aether::teams<double>(1), KOKKOS_LAMBDA(aether::Team<double> team) {
        const auto at = [&](int c) { return v(c, team.lanes()); };
        const auto low = team.min(3, at);   // 2
        const auto high = team.max(3, at);  // 6
        team.forEach(3, [&](int c) { v(c, team.lanes()) /= high - low; });
      });
  // [Team::min]
  EXPECT_EQ(x.hostView(aether::read)(2, 0), 0.75);
  EXPECT_EQ(aether::sum(x), 2.75);
}

KERNEL_TEST(UsageExec, WaitsBeforeOverwritingScratch) {
  // [Team::barrier]
  using Tile = aether::Item<double, 4>;
  aether::Array<double> x(10);
  const auto v = x.deviceView(aether::write);
  aether::parallel_for(
      "scale", aether::teams<double, Tile>(10), KOKKOS_LAMBDA(aether::Team<double, Tile> team) {
        const auto q = aether::scratch<0>(team);
        team.forEach(4, [&](int k) { q(k) = k + 1.0; });
        const aether::Pack<double> last = q(3);  // Every worker reads it,
        team.barrier();                          // before any overwrites it.
        team.forEach(4, [&](int k) { q(k) /= last; });
        team.once([&] { v(team.lanes()) = q(0); });  // 0.25
      });
  // [Team::barrier]
  EXPECT_EQ(aether::sum(x), 2.5);
}

KERNEL_TEST(UsageExec, DecidesForTheWholeTeam) {
  // [Team::any]
  aether::Array<double, 3> x;
  x.push_back({1, -2, 3});
  const auto v = x.deviceView(aether::read_write);
  aether::parallel_for(
      "clip", aether::teams<double>(1), KOKKOS_LAMBDA(aether::Team<double> team) {
        const aether::Lanes<double> e = team.lanes();
        if (team.any(team.min(3, [&](int c) { return v(c, e); }) < 0.0)) {
          team.forEach(3, [&](int c) { v(c, e) = aether::max(v(c, e), 0.0); });  // 1, 0, 3
        }
      });
  // [Team::any]
  EXPECT_EQ(aether::sum(x), 4);
}

}  // namespace usage_of_teams
