#include <support/grids.h>

#include "ranks.h"

namespace mpi_grid_tests {

using namespace aether;

class SpreadGrids : public SharedFile {
 protected:
  /// Slabs along each axis, and the most even cubes.
  std::vector<std::array<index_t, 3>> splits() const {
    const index_t two = ranks % 2 == 0 ? 2 : 1;
    return {{ranks, 1, 1}, {1, ranks, 1}, {1, 1, ranks}, {0, ranks % 4 == 0 ? 2 : 1, two}};
  }

  template <class Check>
  void onManyDomains(const Check& check) const {
    test::Random random(91);
    for (const auto& split : splits()) {
      for (const bool thin : {true, false}) {
        std::array<index_t, 3> cells{};
        for (int axis = 0; axis < 3; ++axis) {
          const index_t parts = split[axis] > 0 ? split[axis] : ranks / split[1] / split[2];
          const index_t each = thin || parts == 1 ? 3 : axis == 2 ? 40 : 10;
          cells[axis] = each * parts + random.integer(0, 2);
        }
        check(mpi::decompose<3>(cells, {random.oneIn(2), random.oneIn(2), random.oneIn(2)},
                                communicator, split));
      }
    }
  }
};

TEST_F(SpreadGrids, CoverEachCellOnce) {
  const auto box = mpi::decompose<2>({23, 9}, periodic(true, false), communicator);
  const auto [ny, nx] = box.localExtents();
  EXPECT_EQ(mpi::allreduce(ny * nx, mpi::Reduction::sum, communicator), 23 * 9);
  EXPECT_LE(mpi::allreduce(ny, mpi::Reduction::max, communicator), ny + 1);
  EXPECT_EQ(box, mpi::decompose<2>({23, 9}, periodic(true, false), communicator));
  EXPECT_EQ(box == Domain<2>({23, 9}, periodic(true, false)), ranks == 1);
}

TEST_F(SpreadGrids, StencilsGiveWhatOneRankWould) {
  onManyDomains([](const Domain<3>& box) { test::check_stencil<1>(box); });
  const Stream stream;
  test::check_stencil<2>(mpi::decompose<2>({19, 18}, periodic(true, false), communicator), stream);
  test::check_stencil<2>(mpi::decompose<1>({100}, periodic(true), communicator));
}

TEST_F(SpreadGrids, BounceBackGivesWhatOneRankWould) { onManyDomains(test::check_bounce_back); }

TEST_F(SpreadGrids, ReductionsCoverAllRanks) { onManyDomains(test::check_reductions); }

/// A rule that reads along its wall, and components that the stencil does not move that way.
void smooth_along_walls(const Domain<2>& box, const std::filesystem::path& file) {
  Grid<double, 2, 2> u("u", box, ghosts(2));
  test::mark(u);
  u.setWalls(
      0, AETHER_LAMBDA(auto, auto inside) { return inside.at(2, 1)(1) + 0.1 * inside.at(3, -1); },
      mirrored);
  auto next = u.similar();
  for_each_cell(
      "pull", stencil<1>(u, Item<int, 2, 2>{{-1, 1}, {-1, 0}}), writes(next),
      AETHER_LAMBDA(auto pulled, auto out) { out = exp(1e-4 * pulled) * 3 + pulled; });
  EXPECT_TRUE(all(isfinite(next)));
  save_npy(file, next);
}

TEST_F(SpreadGrids, CellsGetTheSameBitsOnAnyRanks) {
  smooth_along_walls(Domain<2>({9, 400}, periodic(false, true)), own.path / "alone.npy");
  smooth_along_walls(mpi::decompose<2>({9, 400}, periodic(false, true), communicator, {1, 0}),
                     file);
  EXPECT_EQ(test::contents_of(file), test::contents_of(own.path / "alone.npy"));
}

/// A ghost that has not come would hold 0.
void divide_by_the_inside(const Domain<3>& box) {
  Grid<int, 3> u("u", box);
  u = 2;
  const auto rule = AETHER_LAMBDA(auto, auto inside) {
    if (inside.mirror() == 0) Kokkos::abort("a rule has seen a ghost too early");
    return 4 / inside.mirror();
  };
  for (int axis = 0; axis < 3; ++axis) {
    if (!box.periodic()[axis]) u.setWalls(axis, rule);
  }
  u.fillGhosts();
  EXPECT_TRUE(all(u.deviceView(aether::read, with_ghosts) == 2));
}

TEST_F(SpreadGrids, ARuleSeesOnlyGhostsThatHaveCome) { onManyDomains(divide_by_the_inside); }

TEST_F(SpreadGrids, AFileLoadsOnAnySplit) {
  const auto all = splits();
  for (std::size_t k = 0; k < all.size(); ++k) {
    const auto options = k % 2 == 0 ? NpyOptions{} : samples_first;
    Grid<float, 3, 2> u("u", mpi::decompose<3>({9, 10, 11}, {}, communicator, all[k]));
    Grid<double, 3, 2> v("v", mpi::decompose<3>({9, 10, 11}, {}, communicator, all[(k + 1) % 4]));
    test::mark(u);
    save_npy(file, u, options);
    load_npy(file, v, options);
    test::expect_cells(v, test::mark_of<3>);
    Grid<double, 3, 2> other("other", mpi::decompose<3>({9, 10, 12}, {}, communicator));
    EXPECT_REFUSED(load_npy(file, other, options), "but the destination needs");
  }
}

/// A rule, and a kernel with a total.
struct Zero {
  template <class Index, class Cells, std::size_t Axes>
  KOKKOS_FUNCTION int operator()(const Index&, const Inside<Cells, Axes>&) const {
    return 0;
  }

  template <class Values>
  KOKKOS_FUNCTION void operator()(const Values&, Pack<double>&) const {}
};

TEST_F(SpreadGrids, AllRanksRefuseAlike) {
  const auto box = mpi::decompose<1>({2 * ranks - 1}, periodic(false), communicator);
  EXPECT_REFUSED((Grid<double, 1>("u", box, ghosts(2))), "but one has 1 on axis 0");
  Grid<double, 1> u("u", box);
  EXPECT_REFUSED(u.fillGhosts(), "has no rule");
  EXPECT_REFUSED(mpi::decompose<1>({9}, {}, communicator, {ranks + 1}), "cannot share");
  if (ranks == 1) return;
  EXPECT_REFUSED(u.setWalls(0, Zero{}), "a function for a wall needs 3 cells");
  double total = 0;
  EXPECT_REFUSED(for_each_cell(last() ? "a" : "b", reads(u), reduces(total), Zero{}),
                 "the ranks disagree");
  EXPECT_REFUSED(mpi::decompose<1>({99 + rank}, {}, communicator), "the ranks disagree");
}

TEST_F(SpreadGrids, NeighboursThatFillOtherGhostsThrow) {
  if (ranks != 2) GTEST_SKIP() << "it needs two ranks";
  const auto box = mpi::decompose<1>({20}, periodic(true), communicator);
  Grid<double, 1> u("u", box, ghosts(1 + rank));
  EXPECT_REFUSED(u.fillGhosts(), "the ranks disagree");
}

}  // namespace mpi_grid_tests
