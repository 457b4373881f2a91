// Who calls, and on whose threads the work then runs.

#include <support/arrays.h>
#include <support/events.h>
#include <support/gate.h>

#include <set>

namespace caller_tests {

using aether::Array;
using aether::DeviceExecutionSpace;

constexpr index_t large = 100'000;

/// One call of each kind on new Arrays. Returns 3 * large.
double use_the_library(const aether::StreamRef& stream = {}) {
  Array<double> x(large);
  Array<double> y(large);
  const Array<int> firsts(large);
  x.fill(1, stream);
  aether::copy(x, y, stream);
  assign(x, x + 2.0 * y, stream);
  aether::gather(x, firsts, y, stream);
  return sum(y, stream);
}

TEST(Threads, EachGetsTheTotalsOfItsOwnArray) {
  std::atomic<int> wrong = 0;
  const auto total_often = [&](int value) {
    Array<int> own(300), sums(300);
    own.fill(value);
    for (int repeat = 0; repeat < 150; ++repeat) {
      wrong += sum(own) == 300 * value ? 0 : 1;
      aether::inclusive_scan(own, sums);
      wrong += max(sums) == 300 * value ? 0 : 1;
    }
  };
  std::vector<std::thread> threads;
  for (const int value : {1, 2, 3, 4}) threads.emplace_back(total_often, value);
  for (std::thread& thread : threads) thread.join();
  EXPECT_EQ(wrong, 0);
}

GATED_TEST(Streams, HostWorkOnOneHoldsUpNoCallOnAnother) {
  const aether::Stream held, running;
  const auto values = test::counting<int>(2000);
  std::vector<int> back(1000);
  Array<int> x(1000), y(1000);
  const Array<int> firsts(1000);
  const auto every_other =
      slice(aether::make_view<const int, dyn>(values.data(), 2000), aether::range(1, 2000, 2));
  test::Gate gate(held);
  aether::copy(every_other, x, running);
  aether::gather(x, firsts, y, running);
  assign(y, x + y, running);
  aether::copy(y, aether::make_view<int, dyn>(back.data(), 1000), running);
  running.sync();
  EXPECT_EQ(back[999], 2000);
  gate.open();
}

#ifdef AETHER_DETAIL_HAS_GPU

TEST(Instance, GetsEveryKernelOfTheCall) {
  const aether::Stream stream;
  const DeviceExecutionSpace instance = stream.space();
  for (const aether::StreamRef& given : {aether::StreamRef(stream), aether::StreamRef(instance)}) {
    const test::Events events;
    EXPECT_EQ(use_the_library(given), 3 * large);
    std::set<std::string> on_it;
    for (std::size_t k = 0; k < events.kernels.size(); ++k) {
      if (events.instances[k] == Kokkos::Tools::Experimental::device_id(instance)) {
        on_it.insert(events.kernels[k]);
      }
    }
    EXPECT_THAT(on_it, testing::IsSupersetOf({"aether::Array::fill", "aether::copy::rows",
                                              "aether::assign", "aether::gather", "aether::sum"}));
  }
}

#else

/// The threads that a sum and an assignment use when they are given `stream`.
std::set<std::thread::id> threads_used(const aether::StreamRef& stream) {
  std::mutex mutex;
  std::set<std::thread::id> threads;
  const auto note = [&](double value) {
    const std::lock_guard lock(mutex);
    threads.insert(std::this_thread::get_id());
    return value;
  };
  Array<double> x(large);
  sum(aether::map(note, x), stream);
  assign(x, aether::map(note, x), stream);
  stream.sync();
  return threads;
}

TEST(Instance, LimitsTheThreadsOfTheCall) {
  EXPECT_EQ(threads_used({}).size() > 1, DeviceExecutionSpace().concurrency() > 1);
#ifdef KOKKOS_ENABLE_SERIAL
  EXPECT_EQ(threads_used(Kokkos::Serial()).size(), 1U);
#endif
#ifdef KOKKOS_ENABLE_OPENMP
  EXPECT_EQ(threads_used(Kokkos::OpenMP(1)).size(), 1U);
  EXPECT_LE(threads_used(aether::Stream(Kokkos::OpenMP(1))).size(), 2U);  // One for each call.
#endif
}

TEST(Caller, MayBeAKernel) {
  std::array<double, 4> results{};
  aether::parallel_for("outer", results.size(), [&](index_t k) { results[k] = use_the_library(); });
  EXPECT_THAT(results, testing::Each(3 * large));
}

TEST(Caller, ThatIsAKernelCannotWaitForAStream) {
  Array<int> x(1);
  const aether::Stream stream;
  const test::Gate gate(stream);
  x.fill(1, stream);
  EXPECT_THROWS_WITH(aether::parallel_for("outer", 1, [&](index_t) { sum(x); }), std::logic_error,
                     "a kernel cannot wait for a stream");
}

TEST(Caller, MayBeTheWorkOfTheArraysStream) {
  Array<int> x(5);
  const aether::Stream stream;
  int total = 0;
  x.fill(2, stream);
  stream.submitHost([&] { total = static_cast<int>(sum(x)) + x.hostView(aether::read)(0); });
  stream.sync();
  EXPECT_EQ(total, 12);
}

TEST(Caller, ThatClosesACircleOfWaitsThrows) {
  const std::array<aether::Stream, 2> streams;
  std::atomic<int> refused = 0;
  std::atomic<bool> both_queued = false;
  for (const int k : {0, 1}) {
    streams.at(k).submitHost([&, k] {
      both_queued.wait(false);
      try {
        streams.at(1 - k).sync();
      } catch (const std::logic_error&) {
        ++refused;
      }
    });
  }
  both_queued = true;
  both_queued.notify_all();
  for (const aether::Stream& stream : streams) stream.sync();
  EXPECT_EQ(refused, 1);
}

#ifdef KOKKOS_ENABLE_OPENMP
TEST(Caller, MayBeAParallelRegion) {
  std::array<double, 4> results{};
#pragma omp parallel for num_threads(2)
  for (double& result : results) result = use_the_library();
  EXPECT_THAT(results, testing::Each(3 * large));

  results = {};
  Kokkos::parallel_for("outer", results.size(), [&](int k) { results[k] = use_the_library(); });
  EXPECT_THAT(results, testing::Each(3 * large));
}
#endif

#endif

}  // namespace caller_tests
