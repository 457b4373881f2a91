#include <aether/aether.h>
#include <support/arrays.h>
#include <support/events.h>

#include <Kokkos_DualView.hpp>

namespace storage_tests {

using aether::Array;
using aether::BasicArray;
using aether::extents;
using aether::MirrorState;

static_assert(!std::is_copy_constructible_v<Array<int>> && !std::is_copy_assignable_v<Array<int>>);
static_assert(std::is_nothrow_move_constructible_v<Array<int>>);
static_assert(std::is_same_v<decltype(Array<double, 3>().kokkosView())::data_type, double* [3]>);
static_assert(std::is_same_v<decltype(Array<int, dyn, 2>().kokkosView())::data_type, int** [2]>);

TEST(Array, TakesSizesLabelsAndOptions) {
  const Array<double, dyn> k("k", 7, 5, aether::packed, aether::pinned);
  EXPECT_EQ(k.extents(), (extents<7, 5>()));
  EXPECT_EQ(k.label(), "k");
  EXPECT_EQ(k.hostView()(6, 4), 0);
  EXPECT_EQ(Array<float>(4, aether::uninitialized).size(), 4U);
  EXPECT_EQ((BasicArray<int, extents<dyn, 3>, aether::layout_right>(4).hostView().stride(0)), 3);
  EXPECT_REFUSED(Array<int>(-2), "negative extent");
  EXPECT_THROW((Array<double, 3>(index_t{1} << 60)), std::length_error);
  EXPECT_THROW(Array<char>{~std::size_t{0}}, std::length_error);
  EXPECT_THROW((Array<double, 3>(index_t{1} << 50)), std::bad_alloc);
  // No Kokkos may cut an extent to 32 bits.
  EXPECT_ANY_THROW((Array<double, dyn, dyn>(2, 2, index_t{1} << 50, aether::uninitialized)));
}

TEST(Array, PadsLongComponentsOffAliasingStridesOnlyIfAsked) {
  EXPECT_EQ((Array<double, 3>(511, aether::padded).pitch()), 511U);
  EXPECT_EQ((Array<double, 3>(4096).pitch()), 4096U);
  EXPECT_EQ((Array<double, 3>(4096, aether::padded).similar(aether::packed).pitch()), 4096U);
  EXPECT_GT((Array<double, 3>(4096, aether::packed).similar(aether::padded).pitch()), 4096U);
  for (const std::size_t n : {512, 513, 4096, 32768, 100001}) {
    const std::size_t pitch = Array<double, 3>(n, aether::padded).pitch();
    EXPECT_EQ(pitch * sizeof(double) % 128, 64U);
    EXPECT_THAT(pitch, testing::AllOf(testing::Ge(n), testing::Le(n + n / 20)));
  }
}

TEST(Array, KokkosViewsThatCouldHaveGapsAreRefusedAtAnySize) {
  Array<double, 3> wide(4, aether::padded);
  EXPECT_REFUSED(wide.kokkosView(), "pass aether::padded");
  EXPECT_REFUSED(std::as_const(wide).kokkosHostView(aether::read), "is padded");
  EXPECT_EQ(wide.kokkosView(aether::write, aether::padded, aether::Stream()).extent(0), 4U);
  EXPECT_NO_THROW(Array<double>(4, aether::padded).kokkosView());

  using Change = void (*)(Array<double, 3>&);
  const Change changes[] = {[](auto& x) { x.resize(4); }, [](auto& x) { x.reserve(2); },
                            [](auto& x) { x.push_back({}); },
                            [](auto& x) { aether::zip(x).erase(Array<bool>(4)); }};
  for (const Change change : changes) {
    Array<double, 3> x(4);
    change(x);
    EXPECT_REFUSED(x.kokkosView(), "call shrink_to_fit()");
    EXPECT_NO_THROW(x.clone().kokkosView());
    x.shrink_to_fit();
    EXPECT_TRUE(x.kokkosView().span_is_contiguous());
  }
}

TEST(Array, KokkosViewsShareItsElementsAndOwnership) {
  Array<int, 2, 3> array("matrices", 2000);
  const auto ours = array.hostView();
  const auto theirs = array.kokkosHostView();
  EXPECT_EQ(theirs.extent(0), 2000U);
  EXPECT_EQ(&theirs(1999, 1, 2), &ours(1, 2, 1999));
  EXPECT_EQ(array.kokkosView().data(), array.deviceView().data());
  EXPECT_EQ(array.kokkosView().label(), "matrices");
  ours(1, 1, 5) = 8;
  array = {};
  EXPECT_EQ(theirs(5, 1, 1), 8);

  BasicArray<int, extents<3, dyn>, aether::layout_left> left(4);
  left.reserve(9);
  EXPECT_EQ(&left.kokkosHostView()(2, 3), &left.hostView()(2, 3));
  EXPECT_EQ(left.kokkosHostView().extent(1), 4U);
}

TEST(Array, ClonesAreIndependentAndSimilarOnesAreZero) {
  Array<int, 2> array(3);
  array.fill(4);
  Array<int, 2> clone = array.clone();
  clone.hostView()(1, 2) = 5;
  EXPECT_EQ(clone.hostView()(0, 0), 4);
  EXPECT_EQ(array.hostView()(1, 2), 4);
  EXPECT_EQ(array.similar().hostView()(1, 2), 0);
  const Array<int, 2> moved = std::move(array);
  EXPECT_EQ(moved.samples(), 3U);
  EXPECT_EQ(array.samples(), 0U);  // NOLINT(bugprone-use-after-move)
}

TEST(Array, HasOneBufferOnACpuAndAllocatesTheHostSideOnFirstUse) {
  if (!aether::detail::gpu_build) {
    const test::MirrorMode mode("auto");
    Array<int> one(4);
    one.upload();
    EXPECT_EQ(one.hostView().data(), one.deviceView().data());
    EXPECT_EQ(one.transferStats().transfers(), 0U);
  }
  const test::MirrorMode mode("separate");
  const test::Events events;
  Array<int> two("two", 4);
  two.fill(1);
  EXPECT_THAT(events.allocations, testing::ElementsAre("two"));
  EXPECT_NE(two.hostView().data(), two.deviceView().data());
  EXPECT_THAT(events.allocations, testing::ElementsAre("two", "two"));
}

#ifdef AETHER_CHECK_BOUNDS
TEST(Array, ACheckedBuildRefusesSampleNEvenWithinTheCapacity) {
  Array<int, 3> array(5);
  array.reserve(64);
  EXPECT_THROWS_WITH(array.hostView()(0, 5), std::out_of_range,
                     "index 5 is out of range on axis 1, whose extent is 5");
  EXPECT_THROW(array.hostView()(0, aether::Lanes<int>(4, 2)), std::out_of_range);
}

TEST(Array, ABoundsErrorNamesTheArray) {
  const test::MirrorMode two_buffers("separate");
  Array<int, 3> mass("mass", 5);
  Array<int, 3> charge("charge", 5);
  const auto named = [](const auto& access, const std::string& ending) {
    EXPECT_THAT(access, testing::ThrowsMessage<std::out_of_range>(testing::EndsWith(ending)));
  };
  named([&] { mass.hostView()(3, 0); }, "is 3, in a view of \"mass\"");
  named([&] { charge.hostView()(0, aether::Lanes<int>(4, 2)); }, "of \"charge\"");
  charge.resize(500);
  named([&] { slice(charge.hostView(), 2, aether::range(490, 500))(10); }, "of \"charge\"");
  std::array<int, 2> own{};
  named([&] { aether::make_view<int, 2>(own.data())(2); }, "whose extent is 2");
}
#endif

TEST(Growth, ReallocatesOnlyLogarithmicallyOften) {
  const test::Events events;
  Array<int> array;
  for (int k = 0; k < 100'000; ++k) array.push_back(k);
  // Kokkos adds allocations of no bytes for some of a GPU's launches.
  EXPECT_LE(std::ranges::count_if(events.sizes, [](auto bytes) { return bytes > 0; }), 2 * 20);
  EXPECT_EQ(array.hostView(aether::read)(99'999), 99'999);
}

TEST(Growth, AFailureChangesNothing) {
  Array<double, 3> array;
  array.push_back({1, 2, 3});
  const double* const data = array.hostView().data();
  EXPECT_THROW(array.resize(index_t{1} << 50), std::bad_alloc);
  EXPECT_THROW(array.reserve(index_t{1} << 62), std::length_error);
  EXPECT_REFUSED(array.resize(-1), "is negative");
  EXPECT_EQ(array.samples(), 1U);
  EXPECT_EQ(array.state(), MirrorState::host_newer);
  EXPECT_EQ(array.hostView().data(), data);
  EXPECT_EQ(array.hostView()(2, 0), 3);
}

TEST(Adoption, SharesAPaddedKokkosViewUntilItGrows) {
  const Kokkos::View<double**, Kokkos::LayoutLeft> whole("field", 10, 3);
  Kokkos::deep_copy(whole, 2);
  auto array = Array<double, 3>::adopt(Kokkos::subview(whole, std::pair(1, 7), Kokkos::ALL));
  EXPECT_EQ(array.deviceView().data(), whole.data() + 1);
  EXPECT_EQ(array.pitch(), 10U);
  EXPECT_EQ(array.label(), "field");
  EXPECT_EQ(array.hostView(aether::read)(2, 5), 2);
  array.fill(5);
  array.resize(7);
  EXPECT_EQ(array.hostView(aether::read)(2, 5), 5);
  EXPECT_EQ(array.hostView(aether::read)(2, 6), 0);
  const auto seen = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), whole);
  EXPECT_THAT((std::array{seen(0, 1), seen(1, 1), seen(6, 1), seen(7, 1)}),
              testing::ElementsAre(2, 5, 5, 2));
  EXPECT_REFUSED((Array<double, 2>::adopt(whole)), "must have the static extent 2");
}

TEST(Adoption, AssignmentKeepsTheSharingOrSaysSo) {
  const Kokkos::View<int*, Kokkos::LayoutLeft> whole("field", 3);
  auto array = Array<int>::adopt(whole);
  array = test::array_of({4, 5, 6});
  EXPECT_THAT(test::peek(aether::from_kokkos(whole)), testing::ElementsAre(4, 5, 6));
  EXPECT_REFUSED(array = Array<int>(4), "assign {} first to end the sharing");
  array = {};
  array = Array<int>(4);
  EXPECT_EQ(sum(aether::from_kokkos(whole)), 15);
}

TEST(Adoption, TakesTheNewerSideOfADualView) {
  Kokkos::DualView<int* [2], Kokkos::LayoutLeft> dual("dual", 4);
  dual.view_host()(3, 1) = 9;
  dual.modify_host();
  auto array = Array<int, 2>::adopt(dual);
  EXPECT_EQ(array.deviceView(aether::read_write).data(), dual.view_device().data());
  EXPECT_EQ(array.hostView(aether::read)(1, 3), 9);
}

TEST(Adoption, ADualViewSeesWhatTheHostSideIsGiven) {
  Kokkos::DualView<int* [2], Kokkos::LayoutLeft> dual("dual", 4);
  auto array = Array<int, 2>::adopt(dual);
  array.hostView(aether::read_write)(1, 3) = 5;
  dual.sync_device();
  EXPECT_EQ(Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), dual.view_device())(3, 1), 5);
  array.resize(1000);
  EXPECT_EQ(sum(array), 5);
  EXPECT_EQ(array.hostView(aether::read)(1, 3), 5);
}

/// A DualView as it is on a GPU. Kokkos's own has one buffer and no flags in a CPU build.
struct TwoSided {
  Kokkos::View<int*, Kokkos::LayoutLeft, aether::HostSpace> host{"two-sided", 3};
  Kokkos::View<int*, Kokkos::LayoutLeft> device{"two-sided", 3};
  std::shared_ptr<int> newer = std::make_shared<int>(0);

  // NOLINTBEGIN(readability-identifier-naming)
  auto view_host() const { return host; }
  auto view_device() const { return device; }
  bool need_sync_device() const { return *newer == 1; }
  bool need_sync_host() const { return *newer == 2; }
  void modify_host() const { *newer = 1; }
  void modify_device() const { *newer = 2; }
  void clear_sync_state() const { *newer = 0; }
  // NOLINTEND(readability-identifier-naming)
};

TEST(Adoption, SharesTheRecordOfADualViewBothWays) {
  const TwoSided dual;
  dual.modify_host();
  auto array = Array<int>::adopt(dual);
  EXPECT_EQ(array.state(), MirrorState::host_newer);
  EXPECT_EQ(array.hostView().data(), dual.host.data());
  array.deviceView(aether::read_write);
  EXPECT_EQ(array.transferStats().uploads, 1U);
  EXPECT_TRUE(dual.need_sync_host());
  dual.clear_sync_state();
  dual.modify_host();
  array.deviceView(aether::read);
  EXPECT_EQ(array.transferStats().uploads, 2U);
  EXPECT_FALSE(dual.need_sync_device());
}

}  // namespace storage_tests
