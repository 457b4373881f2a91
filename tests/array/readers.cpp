// Several threads that read one Array, and a caller that runs ahead of its stream.

#include <support/arrays.h>
#include <support/gate.h>

#include <latch>

namespace reader_tests {

using namespace aether;

void on_threads(int count, const std::function<void(int)>& work) {
  std::latch start(count);
  std::vector<std::thread> threads;
  threads.reserve(count);
  for (int k = 0; k < count; ++k) {
    threads.emplace_back([&, k] {
      start.arrive_and_wait();
      work(k);
    });
  }
  for (std::thread& thread : threads) thread.join();
}

TEST(Readers, AnyNumberMayCallConstMembers) {
  test::Random random(252);
  for (int trial = 0; trial < 30; ++trial) {
    const Stream stream;
    Array<int> x(1000);
    const bool on_host = random.oneIn(2);
    if (on_host) std::ranges::fill(std::span(x.hostView(aether::write).data(), 1000), 3);
    if (!on_host) assign(x, 3, random.oneIn(2) ? stream : StreamRef());
    const Array<int>& shared = x;
    const auto first = static_cast<int>(random.integer(0, 4));
    on_threads(5, [&](int thread) {
      for (int turn = 0; turn < 5; ++turn) {
        const int kind = (first + thread + turn) % 5;
        const int seen = kind == 0   ? shared.hostView()(999)
                         : kind == 1 ? test::peek(shared.deviceView())[999]
                         : kind == 2 ? shared.clone().hostView()(999)
                         : kind == 3 ? min(shared)
                                     : max(shared, stream);
        EXPECT_EQ(seen, 3) << kind;
        EXPECT_LE(shared.transferStats().transfers(), 1U);
      }
    });
    EXPECT_EQ(shared.state(), MirrorState::synced);
  }
}

#ifndef AETHER_DETAIL_HAS_GPU
TEST(Readers, AStreamsWorkMayBeOneUnderTheChecker) {
  const test::MirrorMode checked("check");
  const Stream stream;
  const Array<int> x = test::array_of({4});
  const test::Delay busy(stream);
  stream.submitHost([&] { EXPECT_EQ(x.hostView()(0), 4); });
  EXPECT_EQ(sum(x, stream), 4);
}
#endif

TEST(Readers, ShareTheFirstAllocation) {
  const Array<int> start_kokkos(1);
  for (int trial = 0; trial < 30; ++trial) {
    const BasicArray<int, extents<64>> x;
    std::array<const int*, 4> seen{};
    on_threads(4, [&](int thread) { seen[thread] = x.hostView().data(); });
    EXPECT_THAT(seen, testing::Each(x.hostView().data()));
  }
}

KERNEL_TEST(Loans, OutlastASyncOnAnyThread) {
  const Stream stream;
  Array<int> x(1);
  const auto view = x.deviceView(read_write, stream);
  for (int value = 1; value < 3; ++value) {
    std::thread([&] { stream.sync(); }).join();
    const test::Delay busy(stream);
    parallel_for("write", 1, KOKKOS_LAMBDA(index_t i) { view(i) = value; }, stream);
    EXPECT_EQ(sum(x), value);
  }
}

int total_on(const Kokkos::DefaultExecutionSpace& space, const Array<int>::device_view_type& view) {
  int total = 0;
  Kokkos::parallel_reduce(
      "read", Kokkos::RangePolicy<>(space, 0, 1),
      KOKKOS_LAMBDA(int i, int& partial) { partial += view(i); }, total);
  return total;
}

TEST(Loans, WorkOnTheInstanceFollowsTheStreamsEvenIfThatWasKept) {
  const Stream stream;
  Array<int> x(1);
  const auto view = x.deviceView(read_write, stream);
  const test::Delay first(stream);
  assign(x, 1, stream);
  const auto space = stream.space();
  EXPECT_EQ(total_on(space, view), 1);
  const test::Delay second(stream);
  assign(x, 2, stream);
  EXPECT_EQ(total_on(space, view), 2);
}

TEST(Backlog, ACallerWaitsBeforeItHoldsMuchMoreThanAGibibyte) {
  // The memory is only claimed: a real gibibyte would take long under a sanitizer.
  const Stream stream;
  const test::Delay busy(stream, std::chrono::milliseconds(300));
  std::array<char, 200> addresses{};
  int ahead = 0;
  for (char& address : addresses) {
    stream.submitHost([] {});
    if (!busy.over()) ++ahead;
    detail::StreamAccess::holds(stream, &address, 8 << 20);
  }
  EXPECT_LE(ahead, 129);
  stream.sync();
}

GATED_TEST(Backlog, ManyQueuedRangesStayInOrder) {
  const Stream stream;
  const Stream reader;
  constexpr int n = 500;
  Array<int> x(n, pinned);
  Array<int> y(n);
  const auto host = x.hostView(aether::write);
  x.upload();
  std::iota(host.data(), host.data() + n, 0);
  test::Gate gate(stream);
  for (int k = n - 1; k >= 0; --k) x.upload(range(k, k + 1), stream);
  assign(y, x, reader);
  gate.open();
  EXPECT_EQ(test::values_of(y), test::counting<int>(n));
}

}  // namespace reader_tests
