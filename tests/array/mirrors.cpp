#include <aether/aether.h>
#include <support/gate.h>
#include <support/test.h>

namespace mirror_tests {

using aether::Array;
using aether::MirrorState;
using aether::range;
using aether::read_write;
using testing::ElementsAre;

/// The values of a device view, fetched without telling its Array.
template <class View>
std::vector<int> peek(const View& view) {
  std::vector<int> values(view.size());
  aether::copy(view, aether::make_view<int, dyn>(values.data(), values.size()));
  return values;
}

template <class View>
void poke(const View& view, int value) {
  aether::copy(aether::make_view<int>(&value), aether::slice(view, 0));
}

TEST(Mirror, AMissingUploadShowsWithSeparateBuffers) {
  const test::MirrorMode mode("separate");
  Array<int> x(2);
  x.hostView()(1) = 5;
  EXPECT_THAT(peek(x.deviceView()), ElementsAre(0, 0));
  EXPECT_EQ(x.state(), MirrorState::host_newer);
  x.upload();
  EXPECT_THAT(peek(x.deviceView()), ElementsAre(0, 5));
}

TEST(Mirror, IntentMovesOnlyWhatIsStale) {
  const test::MirrorMode mode("separate");
  Array<double, 3> x(1000);
  x.reserve(5000);
  x.hostView(read_write);
  x.deviceView(aether::read);
  x.deviceView(aether::read);
  x.hostView(aether::read);
  x.deviceView(read_write);
  x.hostView(aether::write);
  x.deviceView(aether::write);
  EXPECT_EQ(x.transferStats(), (aether::TransferStats{1, 0, 24000, 0}));
  std::as_const(x).hostView(aether::read);
  EXPECT_EQ(x.transferStats(), (aether::TransferStats{1, 1, 24000, 24000}));
  EXPECT_EQ(x.state(), MirrorState::synced);
}

TEST(Mirror, APartialUploadLeavesTheRestStale) {
  const test::MirrorMode mode("separate");
  Array<int> x(4);
  const auto host = x.hostView(read_write);
  host(0) = 1;
  host(3) = 4;
  x.upload(range(0, 2));
  EXPECT_EQ(x.transferStats().bytes(), 2 * sizeof(int));
  EXPECT_THAT(peek(x.deviceView()), ElementsAre(1, 0, 0, 0));
  EXPECT_THAT(peek(x.deviceView(aether::read)), ElementsAre(1, 0, 0, 4));
  EXPECT_REFUSED(x.download(range(2, 5)), "Array::download: the range from 2 to 5");
}

TEST(Mirror, CopyReadsTheNewerSideAndRecordsOnlyWhatItWrote) {
  const test::MirrorMode mode("separate");
  Array<int> x(2);
  Array<int> y(2);
  x.hostView(aether::write)(0) = 3;
  y.hostView(aether::write)(0) = 4;
  EXPECT_THROW(aether::copy(Array<int>(3), y), std::invalid_argument);
  EXPECT_EQ(y.state(), MirrorState::host_newer);
  aether::copy(x, y);
  EXPECT_EQ(x.transferStats().transfers() + y.transferStats().transfers(), 0U);
  EXPECT_EQ(y.hostView(aether::read)(0), 3);
}

TEST(Mirror, TransfersWaitTheirTurnOnAStream) {
  const test::MirrorMode mode("separate");
  Array<int> x(1, aether::pinned);
  const auto host = x.hostView();
  const aether::Stream stream;
  poke(x.deviceView(aether::write), 6);
  test::Gate gate(stream);
  x.download(stream);
  EXPECT_EQ(host(0), 0);
  gate.open();
  x.resize(100);  // Must wait for the download by itself.
  EXPECT_EQ(x.hostView()(0), 6);
}

TEST(Mirror, CheckNamesTheArrayAndTheCallToAdd) {
  const test::MirrorMode mode("check");
  Array<int> x("velocity", 2);
  const auto host = x.hostView(aether::write);
  const auto device = x.deviceView(read_write);
  x.download();
  host(0) = 1;
  EXPECT_REFUSED(x.deviceView(aether::read), "the host side of \"velocity\" was written");
  EXPECT_REFUSED(x.deviceView(), "call hostView(aether::read_write) before that write");
  EXPECT_REFUSED(x.download(), "this transfer would overwrite the change");
  EXPECT_EQ(host(0), 1);
  x.upload();
  poke(device, 2);
  EXPECT_REFUSED(x.hostView(aether::read), "or download() after it");
  x.download();
  EXPECT_EQ(x.hostView(aether::read)(0), 2);
}

TEST(Mirror, CheckSeesAWriteOutsideAPartialUpload) {
  const test::MirrorMode mode("check");
  Array<int> x(4);
  const auto host = x.hostView();
  x.upload();
  host(0) = 1;
  x.upload(range(0, 2));
  EXPECT_NO_THROW(x.deviceView(aether::read));
  host(0) = host(3) = 2;
  x.upload(range(0, 2));
  EXPECT_REFUSED(x.deviceView(aether::read), "the host side");
}

TEST(Mirror, AnUnknownModeListsTheChoices) {
  const test::MirrorMode mode("both");
  EXPECT_REFUSED(Array<int>(1), "\"both\"; the choices are auto, separate and check");
}

Array<int> array_of(std::initializer_list<int> values) {
  Array<int> array;
  for (const int value : values) array.push_back(value);
  return array;
}

TEST(Reorder, ABadIndexThrowsAndWritesNothing) {
  const Array<int> source = array_of({5, 6, 7});
  Array<int> target = array_of({1, 2, 3});
  EXPECT_REFUSED(aether::gather(source, array_of({0, 3, 1}), target),
                 "the index 3 at position 1 is out of range for 3 samples");
  EXPECT_REFUSED(aether::scatter(source, array_of({0, 1, -1}), target),
                 "the index -1 at position 2");
  EXPECT_REFUSED(aether::scatter(source, array_of({2, 1, 2}), target), "the index 2 appears twice");
  EXPECT_REFUSED(aether::gather(source, array_of({0}), target), "there are 1 indices");
  EXPECT_REFUSED(aether::gather(target, array_of({0, 1, 2}), target), "also an input");
  const aether::Stream stream;
  aether::gather(source, array_of({0, 3, 1}), target, stream);
  EXPECT_REFUSED(stream.sync(), "out of range");
  EXPECT_THAT(peek(target.deviceView(aether::read)), ElementsAre(1, 2, 3));
}

KERNEL_TEST(Reorder, EraseIfIsStableAcrossManyRounds) {
  constexpr int n = 400'000;
  auto values = test::counting<int>(n);
  Array<int> x(n);
  aether::copy(aether::make_view<int, dyn>(values.data(), n), x);
  const auto erased = KOKKOS_LAMBDA(index_t i) { return i > 150'000 && i % 7 < 3; };
  EXPECT_EQ(aether::erase_if_index(x, erased), std::erase_if(values, erased));
  EXPECT_TRUE(peek(x.deviceView(aether::read)) == values);
}

}  // namespace mirror_tests
