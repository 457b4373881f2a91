#include <aether/aether.h>
#include <support/test.h>

namespace usage_of_derived_views {

TEST(UsageCore, Slice) {
  // [slice]
  double memory[] = {1, 2, 3, 4, 5, 6};
  const auto v = aether::make_view<double, 2, aether::dyn>(memory, 3);
  const auto component = aether::slice(v, 1, aether::full_extent);               // 4, 5, 6
  const auto tail = aether::slice(v, aether::full_extent, aether::range(1, 3));  // 2, 3 and 5, 6
  tail(1, 0) = 0;  // component is now 4, 0, 6
  // [slice]
  EXPECT_THAT((std::array{component(0), component(1), component(2)}),
              testing::ElementsAre(4, 0, 6));
  EXPECT_EQ(tail.samples(), 2U);
}

TEST(UsageCore, Range) {
  // [range]
  double memory[] = {1, 2, 3, 4};
  const auto v = aether::make_view<double, aether::dyn>(memory, 4);
  const auto inner = aether::slice(v, aether::range(1, 3));  // 2, 3
  // [range]
  ASSERT_EQ(inner.size(), 2U);
  EXPECT_THAT((std::array{inner(0), inner(1)}), testing::ElementsAre(2, 3));
}

TEST(UsageCore, SteppedRange) {
  // [range::step]
  double memory[] = {1, 2, 3, 4};
  const auto v = aether::make_view<double, aether::dyn>(memory, 4);
  const auto even = aether::slice(v, aether::range(0, 4, 2));        // 1, 3
  const auto reversed = aether::slice(v, aether::range(3, -1, -1));  // 4, 3, 2, 1
  // [range::step]
  EXPECT_THAT((std::array{even(0), even(1)}), testing::ElementsAre(1, 3));
  EXPECT_THAT((std::array{reversed(0), reversed(3)}), testing::ElementsAre(4, 1));
}

TEST(UsageCore, StaticRange) {
  // [static_range]
  double memory[] = {1, 2, 3, 4, 5, 6};
  const auto xyz = aether::make_view<double, 3, aether::dyn>(memory, 2);
  const auto yz = aether::slice(xyz, aether::static_range<1, 3>, aether::full_extent);
  const aether::Item<double, 2> first = yz[0];  // {3, 5}
  // [static_range]
  EXPECT_THAT((std::array{first[0], first[1]}), testing::ElementsAre(3, 5));
}

TEST(UsageCore, Reshape) {
  // [reshape]
  double memory[] = {1, 2, 3, 4, 5, 6, 7, 8};
  const auto v = aether::make_view<double, 2, aether::dyn>(memory, 4);  // 1 to 4, and 5 to 8
  const auto grid = aether::reshape<2, aether::dyn, aether::dyn>(v, 2, 2);
  const double x = grid(1, 0, 1);  // 6
  // [reshape]
  EXPECT_EQ(x, 6);
}

TEST(UsageCore, Permute) {
  // [permute]
  double memory[] = {1, 2, 3, 4, 5, 6};
  const auto v = aether::make_view<double, 2, aether::dyn>(memory, 3);
  const auto transposed = aether::permute<1, 0>(v);  // of the shape (3, 2)
  const double x = transposed(2, 0);                 // 3, which is v(0, 2)
  // [permute]
  EXPECT_EQ(transposed.extent(0), 3);
  EXPECT_EQ(x, 3);
}

TEST(UsageCore, Broadcast) {
  // [broadcast]
  double memory[] = {1, 2};
  const auto one = aether::make_view<double, 2, 1>(memory);
  const auto many = aether::broadcast<2, aether::dyn>(one, 100);  // every sample is {1, 2}
  // [broadcast]
  EXPECT_EQ(many.samples(), 100U);
  EXPECT_THAT((std::array{many(0, 99), many(1, 99)}), testing::ElementsAre(1, 2));
}

TEST(UsageCore, WithExtents) {
  // [with_extents]
  double memory[] = {1, 2, 3, 4, 5, 6};
  const auto v = aether::make_view<double, aether::dyn, aether::dyn>(memory, 2, 3);
  const auto pairs = aether::with_extents<2, aether::dyn>(v);
  const aether::Item<double, 2> first = pairs[0];  // {1, 4}
  // [with_extents]
  EXPECT_THAT((std::array{first[0], first[1]}), testing::ElementsAre(1, 4));
}

TEST(UsageCore, Dispatch) {
  // [dispatch]
  const int dimension = 3;  // known only at run time
  const std::size_t entries = aether::dispatch<2, 3>(dimension, [](auto constant) {
    constexpr std::size_t n = decltype(constant)::value;
    return aether::Item<double, n, n>::size();
  });  // 9
  // [dispatch]
  EXPECT_EQ(entries, 9U);
}

TEST(UsageCore, MayAlias) {
  // [may_alias]
  double memory[6] = {};
  const auto v = aether::make_view<double, aether::dyn>(memory, 6);
  const auto even = aether::slice(v, aether::range(0, 6, 2));
  const auto odd = aether::slice(v, aether::range(1, 6, 2));
  const bool with_odd = aether::may_alias(even, odd);  // false
  const bool with_whole = aether::may_alias(even, v);  // true
  // [may_alias]
  EXPECT_FALSE(with_odd);
  EXPECT_TRUE(with_whole);
}

KERNEL_TEST(UsageCore, ReadOnly) {
  // [read_only]
  aether::Array<double> x(4), y(4);
  x.fill(1.5);
  const auto in = aether::read_only(x.deviceView(aether::read));
  const auto out = y.deviceView(aether::write);
  aether::parallel_for("twice", 4, KOKKOS_LAMBDA(aether::index_t i) { out(i) = 2 * in(i); });
  const double last = y.hostView(aether::read)(3);  // 3
  // [read_only]
  EXPECT_EQ(last, 3);
}

KERNEL_TEST(UsageCore, WriteOnly) {
  // [write_only]
  aether::Array<double> y(100);
  const auto out = aether::write_only(y.deviceView(aether::write));
  aether::parallel_for(
      "set", aether::lanes<double>(100), KOKKOS_LAMBDA(aether::Lanes<double> e) { out(e) = 2.5; });
  const double last = y.hostView(aether::read)(99);  // 2.5
  // [write_only]
  EXPECT_EQ(last, 2.5);
}

}  // namespace usage_of_derived_views
