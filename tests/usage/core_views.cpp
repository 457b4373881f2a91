#include <aether/aether.h>
#include <support/test.h>

namespace usage_of_views {

TEST(UsageCore, Extents) {
  // [extents]
  const aether::extents<3, aether::dyn> shape(100);  // 100 samples of 3 components
  const aether::index_t samples = shape.extent(1);   // 100
  // [extents]
  EXPECT_EQ(samples, 100);
}

TEST(UsageCore, View) {
  // [View]
  double memory[12] = {};
  const auto v = aether::make_view<double, 3, aether::dyn>(memory, 4);
  static_assert(decltype(v)::rank() == 2 && decltype(v)::static_extent(0) == 3);
  const std::size_t samples = v.samples();   // 4, as is v.extent(1)
  const std::size_t size = v.size();         // 12, so v.empty() is false
  const auto shape = v.extents();            // (3, 4)
  const aether::index_t step = v.stride(0);  // 4
  v.data()[v.mapping()(1, 2)] = 7;           // sets v(1, 2)
  // [View]
  EXPECT_EQ(samples, 4U);
  EXPECT_EQ(v.extent(1), 4);
  EXPECT_EQ(size, 12U);
  EXPECT_FALSE(v.empty());
  EXPECT_EQ(shape.extent(0), 3);
  EXPECT_EQ(step, 4);
  EXPECT_EQ(v(1, 2), 7);
}

TEST(UsageCore, ViewFromMapping) {
  // [View::View]
  using Shape = aether::extents<2, aether::dyn>;
  double memory[] = {1, 2, 3, 0, 4, 5, 6, 0};
  const aether::View<double, Shape> v(memory, {Shape(3), 4});  // 3 samples, with a pitch of 4
  const double x = v(1, 0);                                    // 4
  // [View::View]
  EXPECT_EQ(x, 4);
}

TEST(UsageCore, ViewConversion) {
  // [View::convert]
  using Shape = aether::extents<aether::dyn, aether::dyn>;
  double memory[] = {1, 2, 3, 4, 5, 6};
  const aether::View<const double, Shape, aether::layout_stride> general =
      aether::make_view<double, 2, 3>(memory);
  const double x = general(1, 0);  // 4
  // [View::convert]
  EXPECT_EQ(x, 4);
}

TEST(UsageCore, ViewAssignment) {
  // [View::assign]
  double memory[] = {1, 2, 3, 4};
  const auto v = aether::make_view<double, aether::dyn>(memory, 4);
  aether::slice(v, aether::range(1, 4)) = aether::slice(v, aether::range(0, 3));  // 1, 1, 2, 3
  // [View::assign]
  EXPECT_THAT(memory, testing::ElementsAre(1, 1, 2, 3));
}

KERNEL_TEST(UsageCore, Element) {
  // [View::element]
  aether::Array<double, 2> x(4);
  const auto v = x.deviceView(aether::read_write);
  aether::parallel_for("set", 4, KOKKOS_LAMBDA(aether::index_t i) { v(1, i) = 2.0 * i; });
  const double last = x.hostView(aether::read)(1, 3);  // 6
  // [View::element]
  EXPECT_EQ(last, 6);
}

TEST(UsageCore, Sample) {
  // [View::sample]
  double memory[] = {1, 2, 3, 4, 5, 6};
  const auto v = aether::make_view<double, 2, aether::dyn>(memory, 3);
  const aether::Item<double, 2> first = v[0];  // {1, 4}
  v[2] = first;                                // memory is 1, 2, 1, 4, 5, 4
  // [View::sample]
  EXPECT_THAT(memory, testing::ElementsAre(1, 2, 1, 4, 5, 4));
}

TEST(UsageCore, MakeView) {
  // [make_view]
  double memory[] = {1, 2, 3, 4, 5, 6};
  const auto soa = aether::make_view<double, 2, aether::dyn>(memory, 3);
  const auto left = aether::make_view<double, 2, aether::dyn>(memory, aether::layout_left{}, 3);
  const aether::Item<double, 2> apart = soa[0];      // {1, 4}
  const aether::Item<double, 2> together = left[0];  // {1, 2}
  // [make_view]
  EXPECT_EQ(apart[1], 4);
  EXPECT_EQ(together[1], 2);
}

TEST(UsageCore, MakeStridedView) {
  // [make_strided_view]
  double memory[] = {1, 2, 3, 4, 5};
  const auto v = aether::make_strided_view<double, aether::dyn>(memory + 4, {3}, {-2});  // 5, 3, 1
  // [make_strided_view]
  EXPECT_THAT((std::array{v(0), v(1), v(2)}), testing::ElementsAre(5, 3, 1));
}

TEST(UsageCore, MakeDeviceView) {
  // [make_device_view]
  const auto chunk = aether::Chunk::allocate(aether::Device::current(), 6 * sizeof(double));
  const auto v = aether::make_device_view<double, 2, aether::dyn>(chunk, 3);
  aether::assign(v, 1.5);
  const double total = aether::sum(v);  // 9
  // [make_device_view]
  EXPECT_EQ(total, 9);
}

TEST(UsageCore, SoaMapping) {
  // [layout_soa::mapping]
  using Shape = aether::extents<3, aether::dyn>;
  const aether::layout_soa::mapping<Shape> padded(Shape(5), 8);
  const aether::index_t pitch = padded.pitch();  // 8, as is padded.stride(0)
  const aether::index_t offset = padded(2, 1);   // 17
  // [layout_soa::mapping]
  EXPECT_EQ(pitch, 8);
  EXPECT_EQ(padded.stride(0), 8);
  EXPECT_EQ(offset, 17);
}

TEST(UsageCore, StrideMapping) {
  // [layout_stride::mapping]
  using Shape = aether::extents<3, aether::dyn>;
  const aether::layout_stride::mapping<Shape> mapping(Shape(5), {1, 4});
  const aether::index_t step = mapping.stride(1);  // 4
  const aether::index_t offset = mapping(2, 1);    // 6
  // [layout_stride::mapping]
  EXPECT_EQ(step, 4);
  EXPECT_EQ(offset, 6);
}

TEST(UsageCore, Blocked) {
  // [layout_blocked]
  double memory[16] = {};  // 6 samples take two blocks of 4
  const auto v = aether::make_view<double, 2, aether::dyn>(memory, aether::layout_blocked<4>{}, 6);
  v(1, 5) = 7;  // sets memory[13]
  // [layout_blocked]
  EXPECT_EQ(memory[13], 7);
}

TEST(UsageCore, BlockedMapping) {
  // [layout_blocked::mapping]
  using Shape = aether::extents<3, aether::dyn>;
  const aether::layout_blocked<4>::mapping<Shape> mapping(Shape(10));
  const aether::index_t step = mapping.strideInBlock(0);  // 4
  const aether::index_t sample = mapping.spacing()(5);    // 13: one block of 12, and one lane
  const aether::index_t offset = mapping(2, 5);           // 21
  // [layout_blocked::mapping]
  EXPECT_EQ(step, 4);
  EXPECT_EQ(sample, 13);
  EXPECT_EQ(offset, 21);
}

TEST(UsageCore, BlockedStrideMapping) {
  // [layout_blocked_stride::mapping]
  double memory[16] = {};
  const auto v = aether::make_view<double, 2, aether::dyn>(memory, aether::layout_blocked<4>{}, 8);
  const auto part = aether::slice(v, aether::full_extent, aether::range(3, 8));
  const aether::index_t step = part.mapping().strideInBlock(0);  // 4
  const aether::index_t next = part.mapping().spacing()(1);      // 5: it lies in the next block
  // [layout_blocked_stride::mapping]
  EXPECT_EQ(step, 4);
  EXPECT_EQ(next, 5);
}

}  // namespace usage_of_views
