#include <aether/aether.h>
#include <support/test.h>

namespace usage_of_arrays {

TEST(UsageArray, Slice) {
  // [Array::slice]
  aether::Array<double, 3> x(10);
  aether::slice(x, 2, aether::range(0, 4)) = 1.5;  // z of the first four samples
  const double total = sum(aether::slice(x, aether::full_extent, aether::range(2, 10)));  // 3
  // [Array::slice]
  EXPECT_EQ(total, 3);
}

TEST(UsageArray, ReportsItsShape) {
  // [BasicArray]
  using Points = aether::BasicArray<double, aether::extents<3, aether::dyn>, aether::layout_left>;
  static_assert(Points::rank() == 2 && Points::static_extent(0) == 3);
  const Points x("position", 10);
  const std::string& name = x.label();      // "position"
  const std::size_t samples = x.samples();  // 10, as are x.extent(1) and x.extents().extent(1)
  const std::size_t elements = x.size();    // 30, so x.empty() is false
  const std::size_t room = x.capacity();    // 10, as is x.pitch()
  // [BasicArray]
  EXPECT_EQ(name, "position");
  EXPECT_EQ(samples, 10U);
  EXPECT_EQ(x.extent(1), 10);
  EXPECT_EQ(x.extents().extent(1), 10);
  EXPECT_EQ(elements, 30U);
  EXPECT_FALSE(x.empty());
  EXPECT_EQ(room, 10U);
  EXPECT_EQ(x.pitch(), 10U);
}

TEST(UsageArray, IsMadeFromSizes) {
  // [Array]
  aether::Array<double, 3> x(100);                              // 100 vectors of zeros
  aether::Array<double> m("mass", 100, aether::uninitialized);  // 100 numbers
  aether::Array<double, aether::dyn> k(7, 100);                 // 100 samples of 7 components
  // [Array]
  EXPECT_EQ(aether::sum(x), 0);
  EXPECT_EQ(m.size(), 100U);
  EXPECT_EQ(k.extent(0), 7);
  EXPECT_EQ(k.samples(), 100U);
}

TEST(UsageArray, IsMadeFromExtents) {
  // [Array::from_extents]
  const aether::Array<double, 3> x(100);
  aether::Array<int, 3> cells("cells", x.extents());  // 3 by 100
  // [Array::from_extents]
  EXPECT_EQ(cells.size(), 300U);
}

TEST(UsageArray, CombinesOptions) {
  // [ArrayOptions]
  const aether::ArrayOptions options = aether::uninitialized | aether::pinned;
  aether::Array<double, 3> x(1024, options);  // x.pitch() is 1024
  // [ArrayOptions]
  EXPECT_EQ(x.pitch(), 1024U);
}

TEST(UsageArray, SwapsWithoutCopying) {
  // [Array::move]
  aether::Array<double> now(10);
  aether::Array<double> next(20);
  const double* const memory = next.deviceView().data();
  std::swap(now, next);  // now has the 20 samples, still at `memory`
  // [Array::move]
  EXPECT_EQ(now.samples(), 20U);
  EXPECT_EQ(next.samples(), 10U);
  EXPECT_EQ(now.deviceView().data(), memory);
}

TEST(UsageArray, AssignsItemsAndExpressions) {
  // [Array::assignment]
  aether::Array<double, 3> x(10);
  x = aether::Item<double, 3>{1, 2, 3};  // in every sample
  x = 2.0 * x;                           // (2, 4, 6)
  // [Array::assignment]
  EXPECT_EQ(x.hostView(aether::read)(2, 9), 6);
  EXPECT_EQ(aether::sum(x), 120);
}

TEST(UsageArray, AdoptsAKokkosView) {
  // [Array::adopt]
  const Kokkos::View<double* [3], Kokkos::LayoutLeft> v("v", 10);
  auto x = aether::Array<double, 3>::adopt(v);  // x's (c, i) is v(i, c)
  // [Array::adopt]
  EXPECT_EQ(x.samples(), 10U);
  EXPECT_EQ(x.deviceView().data(), v.data());
}

TEST(UsageArray, MakesOthersLikeItself) {
  // [Array::clone]
  aether::Array<double, 3> x(10);
  x.fill(2);
  const auto twos = x.clone();
  const auto zeros = x.similar();  // 3 by 10 too
  // [Array::clone]
  EXPECT_EQ(aether::sum(twos), 60);
  EXPECT_EQ(aether::sum(zeros), 0);
  EXPECT_EQ(zeros.size(), 30U);
}

TEST(UsageArray, Fills) {
  // [Array::fill]
  aether::Array<double, 3> x(100);
  x.fill(1.5);
  // [Array::fill]
  EXPECT_EQ(aether::sum(x), 450);
}

TEST(UsageArray, ChangesItsCapacity) {
  // [Array::reserve]
  aether::Array<double, 3> x(10);
  x.reserve(100);
  const std::size_t room = x.capacity();  // 100, with 10 samples
  x.shrink_to_fit();                      // x.capacity() is 10 again
  // [Array::reserve]
  EXPECT_EQ(room, 100U);
  EXPECT_EQ(x.capacity(), 10U);
}

TEST(UsageArray, Resizes) {
  // [Array::resize]
  aether::Array<double> x(2);
  x.fill(7);
  x.resize(4);                          // 7, 7, 0, 0
  const double total = aether::sum(x);  // 14
  x.clear();                            // no samples
  // [Array::resize]
  EXPECT_EQ(total, 14);
  EXPECT_TRUE(x.empty());
}

TEST(UsageArray, Appends) {
  // [Array::push_back]
  aether::Array<double, 3> x;
  x.push_back({1, 2, 3});
  x.push_back({4, 5, 6});  // x.samples() is 2
  // [Array::push_back]
  EXPECT_EQ(x.samples(), 2U);
  EXPECT_EQ(x.hostView(aether::read)(1, 1), 5);
}

}  // namespace usage_of_arrays
