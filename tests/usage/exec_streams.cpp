#include <aether/aether.h>
#include <support/test.h>

namespace usage_of_streams {

KERNEL_TEST(UsageExec, RunsBesideTheCaller) {
  // [Stream]
  aether::Array<double> x(10);
  const aether::Stream stream;
  const auto v = x.deviceView(aether::write, stream);
  aether::parallel_for("count", 10, KOKKOS_LAMBDA(aether::index_t i) { v(i) = i; }, stream);
  stream.sync();
  const bool done = stream.ready();  // true
  // [Stream]
  EXPECT_TRUE(done);
  EXPECT_EQ(aether::sum(x), 45);
}

TEST(UsageExec, OrdersTwoStreams) {
  // [Event]
  int value = 0;
  const aether::Stream first;
  const aether::Stream second;
  first.submitHost([&value] { value = 3; });
  const aether::Event written = first.record();
  second.wait(written);
  second.submitHost([&value] { value *= 2; });
  second.record().sync();  // value is 6, and written.ready() is true
  // [Event]
  EXPECT_EQ(value, 6);
  EXPECT_TRUE(written.ready());
}

TEST(UsageExec, SubmitsKokkosCode) {
  // [Stream::submit]
  const Kokkos::View<double*> v("v", 10);
  const aether::Stream stream;
  stream.submit(
      [v](const aether::DeviceExecutionSpace& space) { Kokkos::deep_copy(space, v, 2.0); });
  stream.sync();
  // [Stream::submit]
  EXPECT_EQ(aether::sum(aether::from_kokkos(v)), 20);
}

TEST(UsageExec, SubmitsHostCode) {
  // [Stream::submitHost]
  aether::Array<double> x(10);
  double first = 0;
  const aether::Stream stream;
  aether::assign(x, 4.0, stream);
  const auto host = x.hostView(aether::read, stream);
  stream.submitHost([host, &first] { first = host(0); });  // after the download
  stream.sync();                                           // first is 4
  // [Stream::submitHost]
  EXPECT_EQ(first, 4);
}

TEST(UsageExec, GivesItsInstance) {
  // [Stream::space]
  const aether::Stream stream;
  const int threads = stream.space().concurrency();  // how many its kernels can use
  const int by_default = aether::StreamRef().space().concurrency();
  // [Stream::space]
  EXPECT_GE(threads, 1);
  EXPECT_EQ(by_default, aether::DeviceExecutionSpace().concurrency());
}

TEST(UsageExec, GivesAFunctionAnOptionalStream) {
  // [StreamRef]
  const auto set = [](const Kokkos::View<double*>& v, const aether::StreamRef& stream = {}) {
    stream.submit(
        [v](const aether::DeviceExecutionSpace& space) { Kokkos::deep_copy(space, v, 1.0); });
    stream.finish();
  };
  const Kokkos::View<double*> ones("ones", 10);
  set(ones);  // Done on return; with a Stream, it would only enqueue.
  // [StreamRef]
  EXPECT_EQ(aether::sum(aether::from_kokkos(ones)), 10);
}

TEST(UsageExec, DefersOnlyWithAStream) {
  // [StreamRef::deferred]
  int calls = 0;
  const aether::StreamRef none;            // none.deferred() is false
  none.submitHost([&calls] { ++calls; });  // runs now
  const aether::Stream stream;
  const aether::StreamRef queued = stream;  // queued.deferred() is true
  queued.submitHost([&calls] { ++calls; });
  const aether::Event counted = queued.record();
  queued.sync();  // calls is 2, and counted.ready() is true
  // [StreamRef::deferred]
  EXPECT_FALSE(none.deferred());
  EXPECT_TRUE(queued.deferred());
  EXPECT_EQ(calls, 2);
  EXPECT_TRUE(counted.ready());
}

}  // namespace usage_of_streams
