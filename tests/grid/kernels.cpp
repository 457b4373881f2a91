#include <cavity/lattice.h>
#include <support/grids.h>

namespace cell_tests {

using namespace aether;

TEST(Stencil, AgreesWithANaiveLoopOnAnyDomain) {
  test::Random random(90);
  const auto wraps = [&] { return random.oneIn(2); };
  for (int trial = 0; trial < 6; ++trial) {
    const index_t nx = random.integer(2, 40);
    test::check_stencil<2>(Domain<1>({nx}, {wraps()}));
    test::check_stencil<2>(Domain<2>({random.integer(2, 9), nx}, {wraps(), wraps()}));
    test::check_stencil<1>(
        Domain<3>({random.integer(2, 5), random.integer(2, 5), nx}, {wraps(), wraps(), wraps()}));
  }
}

TEST(Stencil, KeepsTheOrderOfAStream) {
  const Stream stream;
  test::check_stencil<1>(Domain<3>({6, 20, 9}, periodic(true, false, true)), stream);
}

TEST(Stencil, PullsEachComponentAndBouncesBack) {
  for (int wraps = 0; wraps < 8; ++wraps)
    test::check_bounce_back(Domain<3>({3, 8, 9}, {(wraps & 1) > 0, (wraps & 2) > 0, wraps > 3}));
}

KERNEL_TEST(Stencil, ARuleSeesNaNBeyondItsReach) {
  Grid<double, 2> u("u", Domain<2>({8, 8}, periodic(false, true)));
  u = 1;
  u.setWalls(
      0, AETHER_LAMBDA(auto, auto inside) { return inside.at(3, 0) + inside.mirror(); },
      AETHER_LAMBDA(auto, auto inside) { return inside.at(-4, 0); });
  u.fillGhosts();
  const auto all = u.hostView(aether::read, with_ghosts);
  EXPECT_EQ(all(0, 0), 2);
  EXPECT_TRUE(std::isnan(all(9, 4)));
}

KERNEL_TEST(ForEachCell, WritesOnlyItsBoxAndNeedsNoRuleForWallsOutOfReach) {
  Grid<int, 2, 1> u("u", Domain<2>({6, 19}));
  auto next = u.similar();
  test::mark(u);
  test::mark(next);
  const auto table = test::array_of({5, 6});
  Array<int> rows(6);
  for_each_cell(
      "inside", indices(range(1, 5), range(1, 18)), stencil<1>(u), writes(next), reads_any(table),
      cell_index, adds_to(rows),
      AETHER_LAMBDA(auto near, auto out, auto of, auto cell, auto count) {
        out = near.at(-1, 1) + of(1);
        count(cell(0)) += 1;
      });
  test::expect_cells(next, [](auto cell, index_t) {
    const bool inside = cell[0] >= 1 && cell[0] < 5 && cell[1] >= 1 && cell[1] < 18;
    return inside ? test::mark_of<2>({cell[0] - 1, cell[1] + 1}) + 6 : test::mark_of(cell);
  });
  EXPECT_THAT(test::values_of(rows), testing::ElementsAre(0, 17, 17, 17, 17, 0));
}

KERNEL_TEST(ForEachCell, TakesComplexCellsOneAtATime) {
  using Complex = Kokkos::complex<double>;
  Grid<Complex, 2> u("u", Domain<2>({3, 5}, periodic(true, true)));
  auto next = u.similar();
  for_each_cell(
      "start", cell_index, writes(u),
      AETHER_LAMBDA(auto cell, auto z) { z = Complex(1.0 * cell(0), 1.0 * cell(1)); });
  for_each_cell(
      "shift", stencil<1>(u), writes(next), AETHER_LAMBDA(auto z, auto out) { out = z.at(1, -1); });
  EXPECT_EQ(next.hostView(aether::read)(2, 0), Complex(0, 4));
  EXPECT_EQ(sum(next), Complex(15, 30));
}

struct Shift {
  template <class Near, class Out>
  KOKKOS_FUNCTION void operator()(const Near& near, const Out& out) const {
    out = near.at(0, 1);
  }
};
struct Copy {
  template <class In, class Out>
  KOKKOS_FUNCTION void operator()(const In& in, const Out& out) const {
    out = in;
  }
};

TEST(ForEachCell, RefusesBeforeItWrites) {
  const Domain<2> box({4, 5}, periodic(true, false));
  Grid<double, 2, 1> u("u", box);
  auto next = u.similar();
  test::mark(next);
  EXPECT_REFUSED(for_each_cell("k", stencil<1>(u), writes(next), Shift{}),
                 "\"u\" has no rule for the walls of axis 1");
  u.setWalls(1, mirrored);
  EXPECT_REFUSED(for_each_cell("k", stencil<2>(u), writes(next), Shift{}),
                 "the radius 2 is beyond the 1 layers");
  EXPECT_REFUSED(for_each_cell("k", stencil<1>(u, Item<int, 1, 2>{{0, -2}}), writes(next), Copy{}),
                 "an offset of -2");
  EXPECT_REFUSED(for_each_cell("k", stencil<1>(next), writes(next), Shift{}), "and swap them");
  const Grid<double, 2, 1> other("other", Domain<2>({4, 5}));
  EXPECT_REFUSED(for_each_cell("k", reads(other), writes(next), Copy{}), "different Domains");
  EXPECT_REFUSED(next = u + other, "different Domains");
  EXPECT_REFUSED(sum(u * other), "different Domains");
  EXPECT_REFUSED(for_each_cell("k", indices(4, 6), reads(u), writes(next), Copy{}),
                 "not within the Domain of (4, 5) cells");
  test::expect_cells(next, test::mark_of<2>);
}

TEST(ForEachCell, ACheckedBuildFindsAnOffsetBeyondTheRadius) {
  if (!detail::check_bounds || detail::gpu_build) GTEST_SKIP() << "it needs a checked CPU build";
  const Grid<double, 2> u("u", Domain<2>({4, 5}));
  auto next = u.similar();
  EXPECT_REFUSED(for_each_cell("k", stencil<0>(u), writes(next), Shift{}),
                 "the offset 1 is beyond the radius 0");
}

KERNEL_TEST(ForEachCell, CheckingFindsAComponentThatIsLeftOut) {
  const test::MirrorMode mode("check");
  Grid<double, 2, 2> u("u", Domain<2>({3, 4}));
  const auto first_only = AETHER_LAMBDA(auto out) { out(0) = 1; };
  EXPECT_REFUSED(for_each_cell("k", indices(range(1, 3), 4), writes(u), first_only),
                 "did not assign the element (1, 0, 0)");
}

KERNEL_TEST(ForEachCell, DISABLED_StreamsRowsOfAnyLength) {
  const Domain<3> box({250, 250, 251}, periodic(true, true, true));
  Grid<double, 3, 1> u("u", box);
  auto next = u.similar();
  test::mark(u);
  for_each_cell(
      "shift", stencil<1>(u), writes(next),
      AETHER_LAMBDA(auto near, auto out) { out = near.at(1, 0, -1); });
  test::expect_cells(next, [&](auto cell, index_t c) {
    return test::mark_beyond(box, {cell[0] + 1, cell[1], cell[2] - 1}, c);
  });
}

KERNEL_TEST(Lattice, AShearWaveDecaysAtItsAnalyticRate) {
  constexpr int n = 32;
  constexpr int steps = 50;
  constexpr double nu = 1.0 / 6;
  constexpr double k = 2 * std::numbers::pi / n;
  Grid<double, 2, 9> f("f", Domain<2>({n, 3}, periodic(true, true)));
  auto next = f.similar();
  for_each_cell(
      "wave", cell_index, writes(f), AETHER_LAMBDA(auto cell, auto out) {
        for (int q = 0; q < 9; ++q)
          out(q) = cavity::weight(q) * (1 + 3e-4 * cavity::dx(q) * sin(k * cell(0)));
      });
  for (int step = 0; step < steps; ++step) cavity::step(f, next, nu);
  const double wanted = 1e-4 * std::exp(-nu * k * k * steps);
  EXPECT_NEAR(max(component<1>(matmul(cavity::moves, f))), wanted, 1e-4 * wanted);
  EXPECT_NEAR(sum(f), 3 * n, 1e-11);
}

}  // namespace cell_tests
