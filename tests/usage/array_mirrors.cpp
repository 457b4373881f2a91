#include <aether/aether.h>
#include <support/test.h>

namespace usage_of_mirrors {

TEST(UsageArray, RecordsTheNewerSide) {
  // [Array::state]
  aether::Array<double> x(10);
  x.hostView(aether::read_write)(0) = 1;
  const aether::MirrorState before = x.state();  // host_newer
  x.deviceView(aether::read);
  const aether::MirrorState after = x.state();  // synced
  // [Array::state]
  EXPECT_EQ(before, aether::MirrorState::host_newer);
  EXPECT_EQ(after, aether::MirrorState::synced);
}

TEST(UsageArray, CountsTransfers) {
  // [TransferStats]
  aether::Array<double> x(10);
  x.upload();
  x.download();
  const aether::TransferStats stats = x.transferStats();
  const std::size_t count = stats.transfers();  // 2 with two buffers, and 0 with one
  const std::size_t bytes = stats.bytes();      // 160, or 0
  // [TransferStats]
  const bool two_buffers = x.hostView().data() != x.deviceView().data();
  EXPECT_EQ(count, two_buffers ? 2U : 0U);
  EXPECT_EQ(bytes, two_buffers ? 160U : 0U);
}

TEST(UsageArray, ATemporaryGivesAViewThatOwns) {
  // [OwningView]
  aether::Array<double> x(3);
  x.hostView()(0) = 5;
  const auto order = aether::argsort(x).hostView(aether::read);  // keeps the Array alive
  const aether::index_t largest = order(2);                      // 0
  // [OwningView]
  EXPECT_EQ(largest, 0);
}

TEST(UsageArray, LendsItsHostSide) {
  // [Array::hostView]
  aether::Array<double> x(4);
  const auto values = x.hostView(aether::write);
  for (int i = 0; i < 4; ++i) values(i) = i;
  x = 2.0 * x;                                      // uploads first
  const double last = x.hostView(aether::read)(3);  // downloads first; 6
  // [Array::hostView]
  EXPECT_EQ(last, 6);
}

KERNEL_TEST(UsageArray, LendsItsDeviceSide) {
  // [Array::deviceView]
  aether::Array<double> x(4);
  x.hostView(aether::read_write)(0) = 10;
  const auto v = x.deviceView(aether::read_write);                                  // uploads first
  aether::parallel_for("add", 4, KOKKOS_LAMBDA(aether::index_t i) { v(i) += 1; });  // 11, 1, 1, 1
  // [Array::deviceView]
  EXPECT_EQ(x.hostView(aether::read)(0), 11);
  EXPECT_EQ(aether::sum(x), 14);
}

TEST(UsageArray, LendsKokkosViews) {
  // [Array::kokkosView]
  aether::Array<double, 3> x(10);
  Kokkos::deep_copy(x.kokkosView(aether::write), 2.0);
  const auto host = x.kokkosHostView(aether::read);
  const double corner = host(9, 2);  // 2; the sample comes first
  // [Array::kokkosView]
  EXPECT_EQ(corner, 2);
}

TEST(UsageArray, Uploads) {
  // [Array::upload]
  aether::Array<double> x(10);
  x.hostView(aether::read_write)(3) = 5;
  const aether::Stream stream;
  x.upload(stream);  // The host can do other work meanwhile.
  stream.sync();
  // [Array::upload]
  EXPECT_EQ(x.state(), aether::MirrorState::synced);
  EXPECT_EQ(aether::sum(x), 5);
}

TEST(UsageArray, Downloads) {
  // [Array::download]
  aether::Array<double> x(10);
  x = 4.0;                                // on the device
  x.download(aether::range(0, 2));        // two samples; the host side stays stale
  const double second = x.hostView()(1);  // 4
  x.download();                           // all; now x.state() is synced
  // [Array::download]
  EXPECT_EQ(second, 4);
  EXPECT_EQ(x.state(), aether::MirrorState::synced);
}

}  // namespace usage_of_mirrors
