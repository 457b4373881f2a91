#include <aether/aether.h>
#include <support/events.h>
#include <support/gate.h>
#include <support/test.h>

#include <complex>

#if __has_include(<cuda/std/mdspan>) && defined(KOKKOS_ENABLE_CUDA)
#include <cuda/std/mdspan>
#endif

namespace contract_tests {

using aether::copy;
using aether::CopyKernel;
using aether::full_extent;
using aether::layout_left;
using aether::layout_right;
using aether::make_strided_view;
using aether::make_view;
using aether::range;
using test::counting;
using testing::Each;
using testing::ElementsAre;

TEST(Copy, MatchesByIndexEvenWhenBothSidesAreDense) {
  auto from = counting<int>(6);
  std::vector<int> to(6);
  copy(make_strided_view<int, 2, 3>(from.data(), {2, 3}, {1, 2}),
       make_strided_view<int, 2, 3>(to.data(), {2, 3}, {3, 1}));
  EXPECT_THAT(to, ElementsAre(0, 2, 4, 1, 3, 5));
}

TEST(Copy, IgnoresUnitAxesAndTheirStrides) {
  auto from = counting<int>(6);
  for (const index_t stride : {0, 1, 99}) {
    std::vector<int> to(6);
    copy(make_view<int, 1, 3, 2, 1>(from.data(), layout_right{}),
         make_strided_view<int, 3, dyn, 2>(to.data(), {3, 1, 2}, {2, stride, 1}));
    EXPECT_EQ(to, from);
  }
}

TEST(Copy, HandlesRankZeroAndEmptyViews) {
  auto data = counting<int>(4, 7);
  double value = 0;
  copy(make_view<int, 1, 1>(data.data()), make_view<double>(&value));
  EXPECT_EQ(value, 7);
  const auto all = make_view<int, dyn>(data.data(), 4);
  copy(make_view<int, dyn>(static_cast<int*>(nullptr), 0), aether::slice(all, range(4, 4)));
  EXPECT_EQ(data, counting<int>(4, 7));
}

TEST(Copy, RefusesBadArgumentsBeforeWriting) {
  auto from = counting<int>(64);
  std::vector<int> to(64, -1);
  const aether::Stream stream;
  const auto source = make_view<int, dyn, dyn>(from.data(), 3, 4);
  const auto into = [&](std::array<index_t, 2> shape, std::array<index_t, 2> strides) {
    copy(source, make_strided_view<int, dyn, dyn>(to.data(), shape, strides), stream);
  };
  EXPECT_REFUSED(into({3, 5}, {5, 1}), "sizes differ: source is (3, 4), destination is (3, 5)");
  EXPECT_REFUSED(into({4, 3}, {3, 1}), "destination is (4, 3); permute one of them");
  EXPECT_REFUSED(into({3, 4}, {0, 1}), "the destination broadcasts axis 0");
  EXPECT_REFUSED(into({3, 4}, {2, 3}), "strides (2, 3) interleave");
  EXPECT_REFUSED(into({3, 4}, {1, 1}), "interleave");
  EXPECT_REFUSED(copy(source, make_view<int, 3, 4>(static_cast<int*>(nullptr))),
                 "the destination is null");
  auto* const odd = reinterpret_cast<int*>(reinterpret_cast<char*>(from.data()) + 2);
  EXPECT_REFUSED(copy(make_view<int, 3>(odd), make_view<int, 3>(to.data())),
                 "the source is misaligned: its address is 2 modulo 4");
  stream.sync();
  EXPECT_THAT(to, Each(-1));
}

TEST(Copy, RefusesOverlapButNotInterleaving) {
  auto data = counting<int>(9);
  const auto square = make_view<int, 3, 3>(data.data());
  const auto line = make_view<int, dyn>(data.data(), 8);
  EXPECT_REFUSED(copy(square, aether::permute<1, 0>(square)), "overlap");
  EXPECT_REFUSED(copy(aether::slice(line, range(0, 7)), aether::slice(line, range(1, 8))),
                 "overlap");
  EXPECT_EQ(data, counting<int>(9));
  copy(aether::slice(line, range(0, 8, 2)), aether::slice(line, range(1, 8, 2)));
  EXPECT_THAT(data, ElementsAre(0, 0, 2, 2, 4, 4, 6, 6, 8));
  copy(aether::slice(square, full_extent, range(0, 1)),
       aether::slice(square, full_extent, range(2, 3)));
  EXPECT_THAT(data, ElementsAre(0, 0, 0, 2, 4, 2, 6, 6, 6));
}

TEST(Copy, MovesComplexNumbersAtHalfAlignment) {
  using Complex = std::complex<double>;
  auto from = counting<double>(2 * 35 * 33 + 2);
  std::vector<double> to(from.size());
  const auto shifted = [](std::vector<double>& data) {
    const bool aligned = reinterpret_cast<std::uintptr_t>(data.data()) % 16 == 0;
    return reinterpret_cast<Complex*>(data.data() + (aligned ? 1 : 0));
  };
  const auto source = make_view<Complex, 35, 33>(shifted(from), layout_right{});
  const auto destination = make_view<Complex, 35, 33>(shifted(to), layout_left{});
  copy(source, destination);
  for (int k = 0; k < 35 * 33; ++k) ASSERT_EQ(destination(k / 33, k % 33), source(k / 33, k % 33));
}

TEST(Copy, AssignsElementsThatAreNotPlainBytes) {
  std::vector<const char*> from{"a", "b", "c", "d"};
  std::vector<std::string> to(4);
  copy(make_view<const char*, 2, 2>(from.data(), layout_left{}),
       make_view<std::string, 2, 2>(to.data(), layout_right{}));
  EXPECT_THAT(to, ElementsAre("a", "c", "b", "d"));
}

struct Doubling {
  using element_type = const int;
  using reference = int;
  using data_handle_type = const int*;
  using offset_policy = Doubling;
  static int access(const int* data, std::size_t offset) { return 2 * data[offset]; }
};

TEST(Copy, TakesMdspansWithAnyAccessor) {
  using Extents = Kokkos::extents<int, 2, dyn>;
  auto from = counting<int>(6);
  std::vector<int> to(6);
  const Kokkos::mdspan<int, Extents, Kokkos::layout_left> destination(to.data(), 3);
  copy(Kokkos::mdspan<int, Extents>(from.data(), 3), destination);
  EXPECT_THAT(to, ElementsAre(0, 3, 1, 4, 2, 5));
  copy(Kokkos::mdspan<const int, Extents, Kokkos::layout_right, Doubling>(from.data(), 3),
       destination);
  EXPECT_THAT(to, ElementsAre(0, 6, 2, 8, 4, 10));
#if __has_include(<cuda/std/mdspan>) && defined(KOKKOS_ENABLE_CUDA)
  copy(cuda::std::mdspan<int, cuda::std::extents<int, 2, 3>>(from.data()), destination);
  EXPECT_THAT(to, ElementsAre(0, 3, 1, 4, 2, 5));
#endif
}

TEST(Copy, TakesAStridedDeviceSliceToTheHostAndBack) {
  const Kokkos::View<float* [6], Kokkos::LayoutRight> device("device", 5);
  const auto columns = Kokkos::subview(device, Kokkos::ALL, std::pair(1, 3));
  auto from = counting<double>(10, 1);
  std::vector<float> all(30);
  std::vector<double> back(10);
  copy(make_view<double, 5, 2>(from.data(), layout_left{}), columns);
  copy(columns, make_view<double, 5, 2>(back.data(), layout_left{}));
  copy(device, make_view<float, 5, 6>(all.data(), layout_right{}));
  EXPECT_EQ(back, from);
  for (int k = 0; k < 30; ++k)
    EXPECT_EQ(all[k], k % 6 == 1 ? 1 + k / 6 : k % 6 == 2 ? 6 + k / 6 : 0);
}

GATED_TEST(Copy, OnAStreamItWaitsItsTurnAndKeepsItsOperandsAlive) {
  std::vector<double> result(3 * 1000, -1);
  const aether::Stream stream;
  test::Gate gate(stream);
  {
    aether::Array<double, 3> array(1000);
    const Kokkos::View<double**, Kokkos::LayoutLeft> view("view", 3, 1000);
    array.fill(7, stream);
    copy(array, view, stream);
    copy(view, make_view<double, 3, 1000>(result.data()), stream);
  }
  const aether::Array<double, 3> would_reuse_the_memory(1000);
  EXPECT_THAT(result, Each(-1));
  gate.open();
  stream.sync();
  EXPECT_THAT(result, Each(7));
}

TEST(Copy, TakesAnExecutionSpaceInstance) {
  auto from = counting<int>(5);
  std::vector<int> to(5);
  const aether::DeviceExecutionSpace space;
  copy(make_view<int, 5>(from.data()), make_view<int, 5>(to.data()), space);
  space.fence();
  EXPECT_EQ(to, from);
}

TEST(Copy, DescribesAndLabelsItsKernel) {
  std::vector<float> from(4000);
  std::vector<float> to(4000);
  const auto describe = [&](std::array<index_t, 2> in, std::array<index_t, 2> out) {
    return aether::describe_copy(make_strided_view<float, dyn, dyn>(from.data(), {37, 53}, in),
                                 make_strided_view<float, dyn, dyn>(to.data(), {37, 53}, out));
  };
  EXPECT_EQ(describe({53, 1}, {53, 1}).kernel, CopyKernel::flat);
  EXPECT_EQ(describe({53, 1}, {53, 1}).rank, 1);
  EXPECT_EQ(describe({60, 1}, {53, 1}).kernel, CopyKernel::rows);
  EXPECT_EQ(describe({106, 2}, {1, 37}).kernel, CopyKernel::generic);
  EXPECT_THAT(describe({53, 1}, {1, 37}).text,
              testing::StartsWith("tiled: the sides are contiguous along different axes"));
  const test::Events events;
  copy(make_view<float, 37, 53>(from.data(), layout_right{}),
       make_view<float, 37, 53>(to.data(), layout_left{}));
  EXPECT_THAT(events.kernels, ElementsAre("aether::copy::tiled"));
}

}  // namespace contract_tests
