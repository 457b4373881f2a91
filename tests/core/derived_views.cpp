#include <aether/core/broadcast.h>
#include <aether/core/permute.h>
#include <aether/core/reshape.h>
#include <aether/core/slice.h>
#include <aether/core/with_extents.h>
#include <support/test.h>

namespace derived_view_tests {

using namespace aether;

template <class Layout, std::size_t... Extent>
using Ints = View<int, extents<Extent...>, Layout>;

template <class Expected, class Actual>
constexpr bool is = std::is_same_v<Expected, Actual>;

constexpr Ints<layout_soa, 3, 4, dyn> soa;
constexpr Ints<layout_left, 3, 4, dyn> left;
constexpr Ints<layout_right, 3, 4, dyn> right;
constexpr auto whole = full_extent;

static_assert(is<Ints<layout_soa, 4, dyn>, decltype(slice(soa, 1, whole, range(0, 2)))>);
static_assert(
    is<Ints<layout_soa, 3, 2, dyn>, decltype(slice(soa, whole, static_range<1, 3>, whole))>);
static_assert(is<Ints<layout_stride, 3, 4>, decltype(slice(soa, whole, whole, 0))>);
static_assert(is<Ints<layout_left, 3, 4>, decltype(slice(left, whole, Kokkos::ALL, 0))>);
static_assert(is<Ints<layout_stride, 4, dyn>, decltype(slice(left, 0, whole, whole))>);
static_assert(is<Ints<layout_right, 4, dyn>, decltype(slice(right, 0, whole, whole))>);
static_assert(is<Ints<layout_right, dyn, 4, 3>, decltype(permute<2, 1, 0>(left))>);
static_assert(is<Ints<layout_stride, 4, 3, dyn>, decltype(permute<1, 0, 2>(soa))>);
static_assert(is<Ints<layout_soa, 12, dyn>, decltype(reshape<12, dyn>(soa, 0))>);
static_assert(is<Ints<layout_left, 3, 4, 7>, decltype(with_extents<3, 4, 7>(left))>);
static_assert(
    is<extents<2, 3, 4, dyn>, decltype(broadcast<2, dyn, dyn, dyn>(soa, 3, 4, 0))::extents_type>);

/// Compares each element of a 2-D view with `expected(i, j)`, by address.
template <class Derived, class Expected>
void expect_elements(const Derived& view, index_t rows, index_t columns, const Expected& expected) {
  ASSERT_EQ(view.extent(0), rows);
  ASSERT_EQ(view.extent(1), columns);
  for (index_t i = 0; i < rows; ++i) {
    for (index_t j = 0; j < columns; ++j) ASSERT_EQ(&view(i, j), &expected(i, j));
  }
}

template <class Source>
void check_random_slices(const Source& v) {
  test::Random random(1);
  for (int trial = 0; trial < 200; ++trial) {
    const index_t r = random.integer(0, 2);
    const index_t c = random.integer(0, 3);
    const index_t begin = random.integer(0, 9);
    const index_t end = random.integer(begin, 9);
    const index_t step = random.integer(1, 4);
    const index_t count = (end - begin + step - 1) / step;
    expect_elements(slice(v, r, whole, range(begin, end)), 4, end - begin,
                    [&](index_t i, index_t j) -> int& { return v(r, i, begin + j); });
    expect_elements(slice(v, std::pair(r, 3), c, whole), 3 - r, 9,
                    [&](index_t i, index_t j) -> int& { return v(r + i, c, j); });
    expect_elements(slice(v, whole, range(c, 4), begin % 9), 3, 4 - c,
                    [&](index_t i, index_t j) -> int& { return v(i, c + j, begin % 9); });
    expect_elements(slice(v, r, whole, range(begin, end, step)), 4, count,
                    [&](index_t i, index_t j) -> int& { return v(r, i, begin + step * j); });
    expect_elements(slice(v, whole, c, range(end - 1, begin - 1, -step)), 3, count,
                    [&](index_t i, index_t j) -> int& { return v(i, c, end - 1 - step * j); });
    expect_elements(slice(permute<2, 0, 1>(v), whole, r, whole), 9, 4,
                    [&](index_t i, index_t j) -> int& { return v(r, j, i); });
  }
}

TEST(Slice, SelectsTheSameElementsInEveryLayout) {
  std::vector<int> data(3 * 4 * 11);
  check_random_slices(Ints<layout_soa, 3, 4, dyn>(data.data(), {extents<3, 4, dyn>(9), 11}));
  check_random_slices(make_view<int, 3, 4, dyn>(data.data(), layout_left{}, 9));
  check_random_slices(make_view<int, dyn, 4, 9>(data.data(), layout_right{}, 3));
  check_random_slices(make_strided_view<int, 3, 4, 9>(data.data() + 3, {3, 4, 9}, {40, -1, 4}));
}

TEST(Slice, RefusesWhatLeavesAnAxis) {
  std::vector<int> data(15);
  const auto v = make_view<int, 3, dyn>(data.data(), 5);
  EXPECT_REFUSED(slice(v, 3, whole), "index 3 is out of range on axis 0, whose extent is 3");
  EXPECT_REFUSED(slice(v, 0, range(2, 6)), "from 2 to 6 in steps of 1 does not fit axis 1");
  EXPECT_REFUSED(slice(v, 0, range(3, 2)), "does not fit");
  EXPECT_REFUSED(slice(v, 0, range(0, 2, 0)), "step on axis 1 is zero");
  EXPECT_TRUE(slice(v, whole, range(5, 5)).empty());
}

TEST(Reshape, KeepsMemoryOrderAndPitch) {
  std::vector<int> data(6 * 8);
  const Ints<layout_soa, 2, 3, dyn> padded(data.data(), {extents<2, 3, dyn>(5), 8});
  expect_elements(reshape<6, dyn>(padded, 5), 6, 5,
                  [&](index_t i, index_t j) -> int& { return padded(i % 2, i / 2, j); });
  const auto rows = make_view<int, 6, 8>(data.data(), layout_right{});
  expect_elements(reshape<dyn, 4>(rows, 12), 12, 4,
                  [&](index_t i, index_t j) -> int& { return data[4 * i + j]; });
  EXPECT_REFUSED(reshape<dyn>(make_view<int, 6, dyn>(data.data(), 8), 48), "must keep its samples");
  EXPECT_REFUSED(reshape<dyn>(padded, 30), "must keep its samples");
  EXPECT_REFUSED((reshape<dyn, 4>(rows, 11)), "the view is (6, 8), the new shape is (11, 4)");
}

template <class Source>
void check_split(const Source& flat) {
  const auto grid = reshape<2, dyn, dyn>(flat, 3, 4);
  const auto box = reshape<2, 2, 3, 2>(flat);
  for (index_t c = 0; c < 2; ++c) {
    for (index_t i = 0; i < 12; ++i) {
      EXPECT_EQ(&grid(c, i / 4, i % 4), &flat(c, i));
      EXPECT_EQ(&box(c, i / 6, i / 2 % 3, i % 2), &flat(c, i));
    }
  }
  EXPECT_EQ((&reshape<2, 2, 3>(slice(flat, 1, whole))(1, 0, 2)), &flat(1, 8));
}

TEST(Reshape, SplitsSamplesAsNumPyDoes) {
  std::vector<int> data(2 * 16);
  check_split(make_view<int, 2, dyn>(data.data(), 12));
  check_split(Ints<layout_soa, 2, dyn>(data.data(), {extents<2, dyn>(12), 16}));
  check_split(make_view<int, 2, dyn>(data.data(), layout_right{}, 12));
  const auto rows = make_view<int, 2, dyn>(data.data(), layout_left{}, 12);
  EXPECT_EQ((&reshape<2, dyn, dyn>(rows, 3, 4)(1, 2, 1)), &rows(1, 9));
  EXPECT_REFUSED((reshape<3, dyn, dyn>(rows, 2, 4)), "must keep its components apart");
}

TEST(Broadcast, RepeatsMissingAndUnitAxes) {
  std::vector<int> data(5);
  expect_elements(broadcast<3, dyn>(make_view<int, dyn>(data.data(), 5), 5), 3, 5,
                  [&](index_t, index_t j) -> int& { return data[j]; });
  expect_elements(broadcast<3, dyn>(make_view<int, 3, 1>(data.data()), 7), 3, 7,
                  [&](index_t i, index_t) -> int& { return data[i]; });
  EXPECT_REFUSED(broadcast<dyn>(make_view<int, dyn>(data.data(), 5), 4), "cannot repeat to (4)");
}

TEST(WithExtents, ChecksTheRunTimeExtents) {
  std::vector<int> data(24);
  const Ints<layout_soa, dyn, dyn> v(data.data(), {extents<dyn, dyn>(3, 5), 8});
  EXPECT_EQ(&(with_extents<3, dyn>(v)(2, 4)), &data[20]);
  EXPECT_REFUSED((with_extents<4, dyn>(v)), "axis 0 of (3, 5) must have the static extent 4");
}

}  // namespace derived_view_tests
