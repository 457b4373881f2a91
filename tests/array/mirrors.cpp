#include <support/arrays.h>
#include <support/gate.h>

namespace mirror_tests {

using aether::Array;
using aether::MirrorState;
using aether::range;
using aether::read_write;
using test::peek;
using testing::ElementsAre;

template <class View>
void poke(const View& view, int value) {
  aether::copy(aether::make_view<int>(&value), aether::slice(view, 0));
}

TEST(Mirror, AViewWithoutAnIntentReadsAndWrites) {
  const test::MirrorMode mode("separate");
  Array<int> x(2);
  x = 5;
  x.hostView()(1) += 4;
  EXPECT_THAT(peek(std::as_const(x).deviceView()), ElementsAre(5, 9));
  EXPECT_EQ(x.state(), MirrorState::synced);
  poke(x.deviceView(), 6);
  EXPECT_EQ(x.kokkosHostView()(0), 6);
}

TEST(Mirror, TransfersByHandAreTheOnlyOnes) {
  const test::MirrorMode mode("check");
  Array<int> x(2);
  x.hostView()(1) = 5;
  x.upload();
  poke(x.deviceView(), 6);
  x.download();
  EXPECT_EQ(x.hostView()(0) + x.hostView()(1), 11);
  EXPECT_EQ(x.transferStats(), (aether::TransferStats{1, 1, 8, 8}));
}

TEST(Mirror, CheckSeesAKeptViewAfterALookWithoutAnIntent) {
  const test::MirrorMode mode("check");
  Array<int> x(2);
  const auto kept = x.deviceView();
  x.hostView();
  poke(kept, 1);
  EXPECT_REFUSED(static_cast<void>(sum(x)), "was written through a view kept from earlier");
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
  const auto device = x.deviceView(aether::read);
  const auto host = x.hostView(read_write);
  host(0) = 1;
  host(3) = 4;
  x.upload(range(0, 2));
  EXPECT_EQ(x.transferStats().bytes(), 2 * sizeof(int));
  EXPECT_THAT(peek(device), ElementsAre(1, 0, 0, 0));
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

GATED_TEST(Mirror, TransfersWaitTheirTurnOnAStream) {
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

TEST(Mirror, CheckSeesAWriteThatACloneWouldHide) {
  const test::MirrorMode mode("check");
  Array<int> x(2);
  const auto host = x.hostView();
  x.upload();
  host(0) = 1;
  EXPECT_REFUSED(x.clone(), "the clone's sides would differ");
}

TEST(Mirror, AnUnknownModeListsTheChoices) {
  const test::MirrorMode mode("both");
  EXPECT_REFUSED(Array<int>(1), "\"both\"; the choices are auto, separate and check");
}

}  // namespace mirror_tests
