#include <aether/exec/parallel_reduce.h>
#include <aether/memory/chunk.h>
#include <support/gate.h>
#include <support/test.h>

#include <thread>

namespace stream_tests {

using aether::Event;
using aether::Stream;
using test::Gate;

/// Integers that both a kernel and the host can reach.
class Shared {
 public:
  explicit Shared(std::size_t count)
      : chunk_(aether::Chunk::allocate(aether::Device::pinned(), count * sizeof(int))) {
    std::fill_n(data(), count, 0);
  }
  int* data() const { return static_cast<int*>(chunk_.data()); }

 private:
  aether::Chunk chunk_;
};

/// Appends a decimal digit, so that the result shows the order of the kernels.
struct AppendDigit {
  int* values;
  int digit;
  KOKKOS_FUNCTION void operator()(index_t i) const { values[i] = 10 * values[i] + digit; }
};

struct MakesAStream {
  Stream stream;
  operator Stream() const { return stream; }
};

KERNEL_TEST(Stream, KernelsTakeWhatConvertsToOne) {
  const Shared values(3);
  const MakesAStream maker;
  aether::parallel_for("append", 3, AppendDigit{values.data(), 4}, maker);
  const int* const digits = values.data();
  int total = 0;
  aether::parallel_reduce(
      "add", 3, KOKKOS_LAMBDA(index_t i, int& sum) { sum += digits[i]; }, total, maker);
  maker.stream.sync();
  EXPECT_EQ(total, 12);
}

GATED_TEST(Stream, TheCallerGoesOnWhileWorkWaitsInOrder) {
  const Shared values(100);
  const Stream stream;
  Gate gate(stream);
  for (const int digit : {1, 2, 3}) {
    aether::parallel_for("append", 100, AppendDigit{values.data(), digit}, stream);
  }
  const Event done = stream.record();
  EXPECT_FALSE(stream.ready());
  EXPECT_FALSE(done.ready());
  EXPECT_EQ(values.data()[99], 0);
  gate.open();
  done.sync();
  EXPECT_TRUE(done.ready());
  EXPECT_EQ(values.data()[99], 123);
  stream.sync();
  EXPECT_TRUE(stream.ready());
}

GATED_TEST(Stream, WaitOrdersTwoStreamsWithoutBlockingTheCaller) {
  const Shared value(1);
  const Stream first;
  const Stream second;
  Gate gate(first);
  aether::parallel_for("one", 1, AppendDigit{value.data(), 1}, first);
  second.wait(first.record());
  second.wait(Event());
  aether::parallel_for("two", 1, AppendDigit{value.data(), 2}, second);
  EXPECT_FALSE(second.ready());
  gate.open();
  second.sync();
  EXPECT_EQ(*value.data(), 12);
}

GATED_TEST(Stream, AHeldStreamHoldsNoOther) {
  const Shared values(100);
  const Stream held;
  const Stream free;
  const Gate gate(held);
  aether::parallel_for("free", 100, AppendDigit{values.data(), 4}, free);
  free.sync();
  aether::parallel_for("default", 100, AppendDigit{values.data(), 5});
  aether::DeviceExecutionSpace().fence();
  EXPECT_EQ(values.data()[0], 45);
  EXPECT_FALSE(held.ready());
}

KERNEL_TEST(Stream, AReductionIsWrittenBySync) {
  const Stream stream{aether::DeviceExecutionSpace()};
  index_t sum = 0;
  aether::parallel_reduce(
      "sum", 100, KOKKOS_LAMBDA(index_t i, index_t & partial) { partial += i; }, sum, stream);
  stream.sync();
  EXPECT_EQ(sum, 4950);
}

KERNEL_TEST(StreamRef, IsTakenByLoopsAndReductions) {
  const Stream stream;
  for (const aether::StreamRef& given :
       {aether::StreamRef(), aether::StreamRef(stream), aether::StreamRef(stream.space())}) {
    const Shared values(100);
    int* const data = values.data();
    int sum = 0;
    aether::parallel_for("append", 100, AppendDigit{data, 2}, given);
    aether::parallel_reduce(
        "sum", 100, KOKKOS_LAMBDA(index_t i, int& partial) { partial += data[i]; }, sum, given);
    given.sync();
    EXPECT_EQ(sum, 200);
  }
}

// A GPU launches no other policy, since Kokkos would make the host wait for a large functor.
static_assert(
    aether::detail::LightPolicy<aether::detail::FlatPolicy<aether::DeviceExecutionSpace>>);
static_assert(
    aether::detail::LightPolicy<aether::detail::TilePolicy<aether::DeviceExecutionSpace>>);
static_assert(!aether::detail::LightPolicy<Kokkos::RangePolicy<>>);

TEST(Stream, TheFirstExceptionSurfacesOnceAtSync) {
  const Stream stream;
  stream.submitHost([] { throw std::runtime_error("first"); });
  const Event after = stream.record();
  stream.submitHost([] { throw std::runtime_error("second"); });
  EXPECT_THROW(after.sync(), std::runtime_error);
  EXPECT_THROWS_WITH(stream.sync(), std::runtime_error, "first");
  EXPECT_NO_THROW(stream.sync());
}

#ifndef AETHER_DETAIL_HAS_GPU
TEST(Stream, AnExceptionLeavesAThreadedKernel) {
  const auto failing = [](index_t i) {
    if (i == 77) throw std::runtime_error("at 77");
  };
  EXPECT_THROWS_WITH(aether::parallel_for("now", 100, failing), std::runtime_error, "at 77");
  const Stream stream;
  aether::parallel_for("later", 100, failing, stream);
  EXPECT_THROWS_WITH(stream.sync(), std::runtime_error, "at 77");
}

TEST(Stream, WorkThatWaitsForItsOwnStreamThrows) {
  const Stream stream;
  stream.submitHost([&] { stream.sync(); });
  EXPECT_THROWS_WITH(stream.sync(), std::logic_error, "its own stream");
}
#endif

TEST(Stream, TheLastCopyFinishesItsWorkAndReportsALostError) {
  bool ran = false;
  testing::internal::CaptureStderr();
  {
    const Stream stream;
    stream.submitHost([&] { ran = true; });
    stream.submitHost([] { throw std::runtime_error("unseen"); });
  }
  EXPECT_THAT(testing::internal::GetCapturedStderr(), testing::HasSubstr("never synced: unseen"));
  EXPECT_TRUE(ran);
}

TEST(Stream, TakesWorkFromManyThreads) {
  const Stream stream;
  int count = 0;
  std::vector<std::thread> threads(4);
  for (auto& thread : threads) {
    thread = std::thread([&] {
      for (int k = 0; k < 200; ++k) {
        stream.submitHost([&] { ++count; });
        if (k % 50 == 0) stream.record().sync();
      }
    });
  }
  for (auto& thread : threads) thread.join();
  stream.sync();
  EXPECT_EQ(count, 800);
}

}  // namespace stream_tests
