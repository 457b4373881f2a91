#include <aether/core/dispatch.h>
#include <aether/core/print.h>
#include <aether/core/read_only.h>
#include <support/test.h>

#include <iomanip>
#include <sstream>

namespace view_tests {

using aether::extents;
using aether::layout_left;
using aether::layout_right;
using aether::make_view;
using aether::View;

static_assert(sizeof(View<float, extents<5, 4, 4, 4, dyn>, layout_left>) ==
              sizeof(float*) + sizeof(index_t));
#ifndef KOKKOS_ENABLE_CUDA  // There, an empty mapping takes room.
static_assert(sizeof(View<float, extents<37, 53>, layout_right>) == sizeof(float*));
#endif
static_assert(std::is_trivially_copyable_v<View<float, extents<3, dyn>>>);
static_assert(std::is_trivially_copyable_v<View<float, extents<3, dyn>, aether::layout_stride>>);
static_assert(
    std::is_convertible_v<View<int, extents<3, dyn>>, View<const int, extents<dyn, dyn>>>);
static_assert(!std::is_convertible_v<View<const int, extents<dyn>>, View<int, extents<dyn>>>);
static_assert(!std::is_convertible_v<View<int, extents<dyn, dyn>>, View<int, extents<3, dyn>>>);

TEST(View, EachLayoutFollowsItsFormula) {
  std::vector<int> data(2 * 3 * 7);
  const auto soa = make_view<int, 2, dyn, dyn>(data.data(), 3, 7);
  const auto left = make_view<int, dyn, 3, dyn>(data.data(), layout_left{}, 2, 7);
  const auto right = make_view<int, 2, 3, 7>(data.data(), layout_right{});
  const auto strided =
      aether::make_strided_view<int, 2, dyn, dyn>(data.data() + 6, {2, 3, 7}, {21, 0, -1});
  for (int r = 0; r < 2; ++r) {
    for (int c = 0; c < 3; ++c) {
      for (int i = 0; i < 7; ++i) {
        EXPECT_EQ(&soa(r, c, i) - data.data(), i + 7 * (r + 2 * c));
        EXPECT_EQ(&left(r, c, i) - data.data(), r + 2 * (c + 3 * i));
        EXPECT_EQ(&right(r, c, i) - data.data(), i + 7 * (c + 3 * r));
        EXPECT_EQ(&strided(r, c, i) - data.data(), 6 + 21 * r - i);
      }
    }
  }
  EXPECT_EQ(soa.size(), 42U);
  EXPECT_EQ(soa.samples(), 7U);
  EXPECT_EQ(soa.stride(1), 14);
}

TEST(View, HasRanksZeroToEight) {
  auto data = test::counting<int>(256);
  EXPECT_EQ(make_view<int>(data.data() + 5)(), 5);
  const auto view = make_view<int, 2, dyn, 2, 2, dyn, 2, 2, dyn>(data.data(), 2, 2, 2);
  EXPECT_EQ(view(1, 0, 0, 0, 0, 0, 1, 1), 1 + 2 + 128);
}

TEST(View, OffsetsAreRightPastFourBillionWithIntIndices) {
  char origin = 0;
  const int row = 65535;
  const int column = 65536;
  const auto left = make_view<char, dyn, dyn>(&origin, layout_left{}, 65536, 65537);
  const auto right = make_view<char, 65536, 65537>(&origin, layout_right{});
  const auto soa = make_view<char, dyn, dyn>(&origin, 65536, 65537);
  const index_t last = index_t{65536} * 65537 - 1;
  EXPECT_EQ(left.mapping()(row, column), last);
  EXPECT_EQ(right.mapping()(row, column), last);
  EXPECT_EQ(soa.mapping()(row, column), last);

  // Never touched, so it takes address space only.
  const std::unique_ptr<char[]> memory(new char[last + 1]);
  const auto view = make_view<char, dyn, dyn>(memory.get(), 65536, 65537);
  EXPECT_EQ(&view(row, column) - memory.get(), last);
}

TEST(View, RefusesBadSizes) {
  int* data = nullptr;
  EXPECT_REFUSED((make_view<int, 3, dyn>(data, -1)), "(3, -1) has a negative extent");
  EXPECT_REFUSED((make_view<int, 3, dyn>(data, 4, 5)), "must have the static extent 3");
  EXPECT_THROW((make_view<int, dyn, dyn>(data, index_t{1} << 40, index_t{1} << 40)),
               std::length_error);
  EXPECT_THROW((aether::make_strided_view<int, dyn>(data, {3}, {index_t{1} << 62})),
               std::length_error);
}

TEST(View, ASampleReadsAndAssignsAsAnItem) {
  auto data = test::counting<double>(2 * 2 * 5);
  const auto view = make_view<double, 2, 2, dyn>(data.data(), 5);
  const aether::Item<double, 2, 2> item = view[3];
  EXPECT_EQ(item(1, 0), 8);
  EXPECT_EQ(item(0, 1), 13);
  view[0] = aether::Item<double, 2, 2>{{1, 2}, {3, 4}};
  EXPECT_EQ(view(0, 1, 0), 2);
  EXPECT_EQ(view(1, 0, 0), 3);
  view[1] = view[0];
  view[1](1, 1) = 9;
  EXPECT_EQ(view(0, 1, 1), 2);
  EXPECT_EQ(view(1, 1, 1), 9);
  EXPECT_EQ(view(1, 1, 0), 4);
}

TEST(View, ReadOnlyKeepsExtentsAndValues) {
  auto data = test::counting<float>(12);
  const auto view = aether::read_only(make_view<float, 3, dyn>(data.data(), 4));
  static_assert(view.static_extent(0) == 3);
  static_assert(!std::is_assignable_v<decltype(view(0, 0)), float>);
  EXPECT_EQ(view(2, 1), 9);
}

#ifdef AETHER_CHECK_BOUNDS
TEST(View, ACheckedBuildNamesAxisIndexAndExtent) {
  std::vector<int> data(12);
  const auto view = make_view<int, 3, dyn>(data.data(), 4);
  EXPECT_THROWS_WITH(view(3, 0), std::out_of_range,
                     "index 3 is out of range on axis 0, whose extent is 3");
  EXPECT_THROWS_WITH(view(0, -1), std::out_of_range, "index -1 is out of range on axis 1");
  EXPECT_THROWS_WITH((aether::Item<int, 2, 3>{}(1, 3)), std::out_of_range, "on axis 1");
}
#endif

TEST(Item, PrintsAsItIsWritten) {
  std::ostringstream text;
  text << aether::Item<double>{0.5} << aether::Item<double, 2, 3>{{1, 2, 3}, {4, 5, 6}}
       << aether::Item<float, 0>{} << std::setw(3) << aether::Item<std::int8_t, 2>{65, -1};
  EXPECT_EQ(text.str(), "0.5{{1, 2, 3}, {4, 5, 6}}{}{ 65,  -1}");
}

TEST(Dispatch, CallsWithTheMatchingConstant) {
  const auto size = [](auto n) { return aether::Item<int, n, n>::size(); };
  EXPECT_EQ((aether::dispatch<2, 3, 4>(3, size)), 9U);
  EXPECT_EQ((aether::dispatch<2, 3, 4>(4U, size)), 16U);
  EXPECT_REFUSED((aether::dispatch<2, 3, 4>(7, size)),
                 "7 is not among the compiled choices (2, 3, 4)");
}

}  // namespace view_tests
