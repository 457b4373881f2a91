#include <support/files.h>
#include <support/grids.h>

namespace grid_tests {

using namespace aether;
using testing::ElementsAre;

TEST(Domain, RefusesWhatHasNoCellsOrTooMany) {
  EXPECT_REFUSED(Domain<2>({3, 0}), "each axis needs a cell, but the extents are (3, 0)");
  EXPECT_THROW(Domain<3>({1L << 30, 1L << 30, 1L << 30}), std::length_error);
  EXPECT_EQ(Domain<1>({std::size_t{4}}), Domain<1>({4}, periodic(false)));
  EXPECT_NE(Domain<1>({4}), Domain<1>({4}, periodic(true)));
}

TEST(Domain, SplitsAnyNumberOfRanksEvenly) {
  const auto split = [](detail::Cell cells, int ranks, detail::Cell given = {}) {
    return detail::choose_split("test", {3, cells, {}, given}, ranks);
  };
  EXPECT_THAT(split({512, 512, 512}, 8), ElementsAre(4, 2, 1));
  EXPECT_THAT(split({512, 512, 512}, 4096), testing::Each(testing::Ge(8)));
  EXPECT_THAT(split({10, 700, 20}, 7), ElementsAre(1, 7, 1));
  EXPECT_THAT(split({3, 5, 7}, 105), ElementsAre(3, 5, 7));
  EXPECT_THAT(split({64, 64, 64}, 6, {1, 0, 2}), ElementsAre(1, 3, 2));
  EXPECT_REFUSED(split({4, 4, 4}, 5), "5 ranks cannot share (4, 4, 4) cells");
  EXPECT_REFUSED(split({9, 9, 9}, 6, {4, 0, 0}), "with the split (4, 0, 0)");
}

TEST(Grid, RefusesGhostsAndWallsThatCannotBe) {
  const Domain<2> box({2, 9}, periodic(true, false));
  EXPECT_REFUSED((Grid<float, 2>("u", box, ghosts(3))), "one has 2 on axis 0");
  EXPECT_REFUSED((Grid<float, 2>("u", box, ghosts(-1))), "is negative");
  Grid<float, 2> u("u", box);
  EXPECT_REFUSED(u.setWalls(0, mirrored), "axis 0 is periodic");
  EXPECT_REFUSED(u.setWalls(2, mirrored), "there is no axis 2 among 2");
  EXPECT_REFUSED(u.fillGhosts(), "no rule for the walls of axis 1");
  const auto taken = std::move(u);
  EXPECT_REFUSED(sum(u), "moved from");  // NOLINT(bugprone-use-after-move,clang-analyzer-*)
}

TEST(Grid, ShowsItsGhostsOnRequestAndStartsRowsOnCacheLines) {
  const Domain<2> box({3, 13}, periodic(true, false));
  Grid<float, 2, 2> u("u", box, ghosts(2));
  test::give_walls(u);
  test::mark(u);
  auto copy = u.clone();
  copy.fillGhosts();
  const auto all = copy.hostView(aether::read, with_ghosts);
  EXPECT_EQ(all.extents(), (extents<2, 7, 17>{}));
  test::for_each_index(all.extents(), [&](index_t c, index_t y, index_t x) {
    EXPECT_EQ(all(c, y, x), test::mark_beyond(box, {y - 2, x - 2}, c));
  });
  EXPECT_EQ(reinterpret_cast<std::uintptr_t>(&u.hostView(aether::read)(1, 2, 0)) % 64, 0);
  const auto kept = u.clone().hostView(aether::read);
  EXPECT_EQ(kept(1, 2, 3), test::mark_of<2>({2, 3}, 1));
}

TEST(Grid, ExpressionsWorkCellByCellWhateverTheGhosts) {
  for (const index_t nx : {2, 16, 37}) {
    const Domain<3> box({2, 3, nx});
    Grid<double, 3, 2> u("u", box);
    Grid<float, 3, 2> v("v", box, ghosts(2));
    Grid<double, 3> rho("rho", box, ghosts(0));
    test::mark(u);
    v = Item<double, 2>{1, 2};
    rho = 2;
    rho += component<1>(v);
    u = u / rho + v;
    const auto wanted = [](auto cell, index_t c) {
      return test::mark_of(cell, c) / 4 + 1.0 * c + 1;
    };
    test::expect_cells(u, wanted);
    assign(v, u);
    test::expect_cells(v, wanted);
    const auto later = 2 * u.clone();
    test::expect_cells(eval(later - u), wanted);
  }
}

TEST(Grid, HoldsHalves) {
  Grid<Half, 1, 2> u("u", Domain<1>(std::array{19}), uninitialized);
  u = 1.5;
  u = u * Item<float, 2>{2, 4};
  test::expect_cells(u, [](auto, index_t c) { return c == 0 ? 3.0F : 6.0F; });
}

TEST(Grid, APartRefusesAssignmentInPlaceOfIgnoringIt) {
  Grid<double, 1, 2> u("u", Domain<1>({3}));
  u = Item<double, 2>{1, 2};
  auto part = component<0>(u);
  static_assert(!std::is_assignable_v<decltype(part), decltype(part)>);
  const Grid<double, 1, 2> zeros = u.similar();
  EXPECT_EQ(sum(part), 3);
  part = component<0>(zeros);
  EXPECT_EQ(sum(part), 0);
}

TEST(Grid, ReductionsCoverOwnCellsOnly) {
  for (const index_t nx : {2, 33})
    test::check_reductions(Domain<3>({3, 4, nx}, {true, false, true}));
  test::check_reductions(Domain<3>({24, 20, 70}));
  Grid<double, 1, 40> wide("wide", Domain<1>({50}));
  Grid<double, 2, 19> f("f", Domain<2>({5, 7}));
  wide = 2;
  f = 3;
  EXPECT_EQ(sum_samples(wide)(39), 100);
  EXPECT_EQ(sum_samples(f)(18), 105);
  f.hostView()(3, 4, 6) = std::nan("");
  EXPECT_TRUE(std::isnan(min(f)));
}

TEST(Grid, CopiesAndTensorsHaveItsShape) {
  Grid<int, 2, 2> u("u", Domain<2>({3, 5}));
  test::mark(u);
  std::vector<double> values(30);
  const auto dense = make_view<double, 2, 3, 5>(values.data(), layout_right{});
  copy(u, dense);
  EXPECT_EQ(dense(1, 2, 4), test::mark_of<2>({2, 4}, 1));
  Grid<float, 2, 2> back("back", u.domain(), ghosts(2));
  copy(dense, back);
  test::expect_cells(back, test::mark_of<2>);
  const Tensor tensor = from_dlpack(to_dlpack(u));
  EXPECT_THAT((std::array{tensor.extent(0), tensor.extent(1), tensor.extent(2)}),
              ElementsAre(2, 3, 5));
  back = 0;
  copy(tensor, back);
  test::expect_cells(back, test::mark_of<2>);
  back = 0;
  copy(u.kokkosView(aether::read), back);
  test::expect_cells(back, test::mark_of<2>);
}

TEST(Grid, FilesHaveItsShape) {
  const test::Folder folder;
  const auto file = folder.path / "u.npy";
  Grid<double, 2, 2> u("u", Domain<2>({3, 5}));
  test::mark(u);
  save_npy(file, u);
  EXPECT_EQ((load_npy(file).hostView<double, 2, 3, 5>()(1, 2, 4)), test::mark_of<2>({2, 4}, 1));
  save_npy(file, 2 * u, samples_first);
  EXPECT_EQ((load_npy(file).hostView<double, 3, 5, 2>()(2, 4, 1)), 2 * test::mark_of<2>({2, 4}, 1));
  EXPECT_REFUSED(load_npy(file, u), "so pass aether::samples_first");
  Grid<double, 2, 2> other("other", Domain<2>({5, 3}));
  EXPECT_REFUSED(load_npy(file, other, samples_first), "but the destination needs (5, 3, 2)");
  const Stream stream;
  load_npy(file, u, samples_first, stream);
  u /= 2;
  save_npy(file, u, stream);
  u = 0;
  load_npy(file, u, stream);
  test::expect_cells(u, test::mark_of<2>);
}

}  // namespace grid_tests
