// Arrays order their own work, on whichever streams it runs.

#include <support/arrays.h>
#include <support/gate.h>

namespace order_tests {

using aether::Array;
using aether::range;
using aether::Stream;
using aether::StreamRef;
using test::Delay;
using test::Gate;
using testing::Each;

constexpr index_t n = 64;
constexpr std::array modes{"auto", "separate", "check"};

Array<int> filled(int value) {
  Array<int> x(n, aether::pinned);
  x.fill(value);
  return x;
}

Array<int> identity() {
  auto values = test::counting<int>(n);
  Array<int> x(n);
  aether::copy(aether::make_view<int, dyn>(values.data(), n), x);
  return x;
}

std::vector<int> values_of(const Array<int>& x) { return test::peek(x.hostView(aether::read)); }

template <class From, class To>
struct CopyElement {
  From from;
  To to;
  KOKKOS_FUNCTION void operator()(index_t i) const { to(i) = from(i); }
};

/// Each way to give `to` the values of `from`. `all` lists every index.
struct Call {
  const char* name;
  void (*run)(const Array<int>& from, Array<int>& to, const Array<int>& all, const StreamRef&);
};
using In = const Array<int>&;
const Call calls[] = {
    {"copy", [](In from, Array<int>& to, In, const StreamRef& s) { aether::copy(from, to, s); }},
    {"assign", [](In from, Array<int>& to, In, const StreamRef& s) { assign(to, from + 0, s); }},
    {"gather",
     [](In from, Array<int>& to, In all, const StreamRef& s) { gather(from, all, to, s); }},
    {"scatter",
     [](In from, Array<int>& to, In all, const StreamRef& s) { scatter(from, all, to, s); }},
    {"views by intent", [](In from, Array<int>& to, In, const StreamRef& s) {
       const auto source = from.deviceView(aether::read, s);
       const auto destination = to.deviceView(aether::write, s);
       const CopyElement<decltype(source), decltype(destination)> kernel{source, destination};
       aether::parallel_for("copy", n, kernel, s);
     }}};

/// Holds `earlier` back on one stream, gives `later` to another, and returns the four Arrays.
/// `plan` names the source and the destination of each.
std::vector<Array<int>> run_pair(const Call& earlier, const Call& later, std::array<int, 4> plan) {
  const Array<int> all = identity();
  std::vector<Array<int>> x;
  x.reserve(3);
  for (int k = 0; k < 3; ++k) x.push_back(filled(k));
  const Stream first;
  const Stream second;
  Gate gate(first);
  earlier.run(x[plan[0]], x[plan[1]], all, first);
  later.run(x[plan[2]], x[plan[3]], all, second);
  if (plan[0] == plan[2] && plan[1] != plan[3]) {
    second.sync();  // Two reads: this would wait for the gate if they were ordered.
  } else {
    EXPECT_FALSE(second.ready());
  }
  gate.open();
  return x;
}

GATED_TEST(Order, ConflictsOnTwoStreamsRunInTurnAndReadsSideBySide) {
  for (const Call& earlier : calls) {
    for (const Call& later : calls) {
      SCOPED_TRACE(std::string(earlier.name) + ", then " + later.name);
      EXPECT_THAT(values_of(run_pair(earlier, later, {0, 1, 1, 2})[2]), Each(0)) << "read a write";
      EXPECT_THAT(values_of(run_pair(earlier, later, {1, 2, 0, 1})[2]), Each(1)) << "write a read";
      EXPECT_THAT(values_of(run_pair(earlier, later, {0, 2, 1, 2})[2]), Each(1)) << "two writes";
      EXPECT_THAT(values_of(run_pair(earlier, later, {0, 1, 0, 2})[2]), Each(0)) << "two reads";
    }
  }
}

TEST(Order, TheDefaultInstanceIsOneMoreStream) {
  const Array<int> all = identity();
  const Stream stream;
  for (const Call& call : calls) {
    SCOPED_TRACE(call.name);
    Array<int> x = filled(1);
    Array<int> y = filled(2);
    const Delay on_the_stream(stream);
    x.fill(3, stream);
    call.run(x, y, all, {});
    EXPECT_THAT(values_of(y), Each(3));

    const Delay on_the_default{aether::DeviceExecutionSpace()};
    x *= 2;
    call.run(x, y, all, stream);
    EXPECT_THAT(values_of(y), Each(6));
    stream.sync();
  }
}

TEST(Order, ADownloadOnAStreamFollowsAKernelWithoutOne) {
  const test::MirrorMode mode("separate");
  Array<int> x = filled(4);
  const auto host = std::as_const(x).hostView();
  const Stream stream;
  const Delay delay{aether::DeviceExecutionSpace()};
  x *= 2;
  x.download(stream);
  stream.sync();
  EXPECT_EQ(host(n - 1), 8);
}

GATED_TEST(Order, DisjointTransfersRunSideBySide) {
  const test::MirrorMode mode("separate");
  Array<int> x = filled(0);
  const auto host = x.hostView(aether::write);
  std::fill_n(host.data(), n, 5);
  const Stream held;
  const Stream disjoint;
  const Stream overlapping;
  Gate gate(held);
  x.upload(range(0, n / 2), held);
  x.upload(range(n / 2, n), disjoint);
  disjoint.sync();
  x.upload(range(n / 2 - 1, n), overlapping);
  EXPECT_FALSE(overlapping.ready());
  gate.open();
  overlapping.sync();
  EXPECT_THAT(test::peek(std::as_const(x).deviceView()), Each(5));
}

TEST(Order, TheHostWaitsForTheArraysStreamsEveryTimeInEveryMode) {
  const std::pair<const char*, void (*)(Array<int>&)> waiters[] = {
      {"a read view", [](Array<int>& x) { x.hostView(aether::read); }},
      {"a write view", [](Array<int>& x) { x.hostView(aether::write); }},
      {"download", [](Array<int>& x) { x.download(); }},
      {"upload", [](Array<int>& x) { x.upload(); }},
      {"clone", [](Array<int>& x) { x.clone(); }},
      {"reserve", [](Array<int>& x) { x.reserve(2 * x.capacity()); }},
      {"resize", [](Array<int>& x) { x.resize(x.samples() + 1); }},
      {"push_back", [](Array<int>& x) { x.push_back(1); }}};
  for (const char* name : modes) {
    const test::MirrorMode mode(name);
    for (const auto& [waiter, wait] : waiters) {
      Array<int> x = filled(1);
      const Stream stream;
      x.fill(2, stream);
      for (int time = 0; time < 2; ++time) {
        const Delay delay(stream, std::chrono::milliseconds(5));
        wait(x);
        EXPECT_TRUE(delay.over()) << waiter << " in mode " << name << ", time " << time;
      }
    }
  }
}

GATED_TEST(Order, AnArrayMayEndWhileItsWorkIsQueued) {
  const Array<int> all = identity();
  for (const Call& call : calls) {
    Array<int> result = filled(0);
    const Stream stream;
    Gate gate(stream);
    call.run(filled(7), result, all, stream);
    const Array<int> would_reuse_the_memory = filled(8);
    EXPECT_FALSE(stream.ready()) << call.name;
    gate.open();
    EXPECT_THAT(values_of(result), Each(7)) << call.name;
  }
}

GATED_TEST(Order, FreeingMemoryDoesNotWaitForAnotherStream) {
  const Stream held;
  const Stream other;
  std::vector<int> result(n);
  const Gate gate(held);
  for (int k = 0; k < 3; ++k) {
    const Kokkos::View<int*> managed("managed", n);
    aether::copy(filled(k), managed, other);
    aether::copy(managed, aether::make_view<int, dyn>(result.data(), n), other);
    if (aether::detail::gpu_build) held.submit([managed](const auto&) {});  // Its end would fence.
    other.sync();
    EXPECT_THAT(result, Each(k));
  }
  EXPECT_FALSE(held.ready());
}

GATED_TEST(Order, BuildingAnExpressionDoesNotWaitForItsUpload) {
  const test::MirrorMode mode("separate");
  Array<int> x = filled(1);
  Array<int> y = filled(0);
  const Stream stream;
  Gate gate(stream);
  const auto host = x.hostView(aether::write, stream);
  stream.submitHost([host] { std::fill_n(host.data(), n, 4); });
  assign(y, 2 * x + x, stream);
  EXPECT_FALSE(stream.ready());
  gate.open();
  EXPECT_THAT(values_of(y), Each(12));
}

template <class Expression>
struct AddUp {
  Expression values;
  KOKKOS_FUNCTION void operator()(index_t i, int& partial) const { partial += values[i]; }
};

TEST(Order, AKernelThatCapturesAnExpressionSeesItsUpload) {
  const test::MirrorMode mode("separate");
  const Stream stream;
  for (const bool by_aether : {true, false}) {
    Array<int> x = filled(1);
    const Delay delay(stream);
    const auto host = x.hostView(aether::write, stream);
    stream.submitHost([host] { std::fill_n(host.data(), n, 4); });
    const AddUp<decltype(2 * x)> kernel{2 * x};
    int total = 0;
    if (by_aether) {
      aether::parallel_reduce("sum", n, kernel, total);
    } else {
      Kokkos::parallel_reduce("sum", n, kernel, total);
    }
    EXPECT_EQ(total, 8 * n);
  }
}

GATED_TEST(Order, AStreamsWorkTakesAHostViewWhileAnotherStreamWaitsForIt) {
  Array<int> x = filled(0);
  const Stream first;
  const Stream second;
  assign(x, 4, second);
  second.sync();
  int seen = 0;
  Gate gate(first);
  x.download(first);
  first.submitHost([&] { seen = x.hostView(aether::read)(0); });
  second.wait(first.record());
  gate.open();
  second.sync();
  first.sync();
  EXPECT_EQ(seen, 4);
}

TEST(Order, AnAssignmentHasReadHostMemoryWhenItReturns) {
  const Kokkos::View<int*, Kokkos::SharedHostPinnedSpace> source("source", n);
  Array<int> y = filled(0);
  const Delay delay{aether::DeviceExecutionSpace()};
  y = aether::from_kokkos(source) + 1;
  EXPECT_TRUE(delay.over());
}

TEST(Order, ALoanToABareInstanceOutlastsAWait) {
  Array<int> x = filled(1);
  const aether::DeviceExecutionSpace lender = Stream().space();
  const auto view = x.deviceView(aether::read_write, lender);
  for (int value = 2; value < 4; ++value) {
    const Delay delay(lender);
    assign(view, value, lender);
    EXPECT_EQ(max(x), value);
  }
}

TEST(Order, ABareInstanceMayEndAfterAnyCall) {
  const Array<int> all = identity();
  for (const Call& call : calls) {
    const Array<int> x = filled(5);
    Array<int> y = filled(0);
    {
      const aether::DeviceExecutionSpace instance = Stream().space();
      const Delay delay(instance);
      call.run(x, y, all, instance);
    }
    y += 1;
    EXPECT_THAT(values_of(y), Each(6)) << call.name;
  }
}

TEST(Order, ThreadsMayReadOneArrayOnTheirOwnStreams) {
  const Array<int> x = filled(3);
  std::array results{filled(0), filled(0), filled(0)};
  std::vector<std::thread> threads;
  threads.reserve(results.size());
  for (Array<int>& result : results) {
    threads.emplace_back([&, stream = Stream()] {
      for (int k = 0; k < 20; ++k) assign(result, result + x, stream);
      stream.sync();
    });
  }
  for (std::thread& thread : threads) thread.join();
  for (const Array<int>& result : results) EXPECT_THAT(values_of(result), Each(60));
}

TEST(Gate, FailsItsTestInsteadOfHangingIt) {
  const Stream stream;
  EXPECT_NONFATAL_FAILURE_ON_ALL_THREADS(
      {
        const Gate gate(stream, std::chrono::milliseconds(1));
        stream.sync();
      },
      "the gate timed out");
}

}  // namespace order_tests
