#include <support/events.h>

#include <set>
#include <thread>

#include "ranks.h"

namespace halo_tests {

using Halos = Ranks;
using Samples = aether::Array<double, 2, 3>;
using Halo = mpi::Halo<double, 2, 3>;

TEST_F(Halos, FetchRandomSamplesAgainAndAgain) {
  test::Random random(21 + rank);
  for (const index_t samples : {1, 2, 9, 2000}) {
    const mpi::Partition partition(samples, communicator);
    for (const auto route : {mpi::Route::through_host, mpi::Route::gpu_aware}) {
      if (route == mpi::Route::gpu_aware && !mpi_takes_device_memory()) continue;
      std::vector<index_t> needed(random.oneIn(4) ? 0 : random.integer(1, 2 * samples));
      for (index_t& index : needed) index = random.integer(0, samples - 1);
      Halo halo(partition, needed, route);
      Samples own(partition.localSamples());
      aether::BasicArray<double, aether::extents<2, dyn, dyn>, aether::layout_left> ghosts(
          3, halo.ghosts());
      for (int round = 0; round < 3; ++round) {
        number(own, partition.localRange().begin + round);
        halo.begin(own, ghosts);
        own.fill(-1);  // It has been packed.
        while (round == 1 && !halo.ready()) std::this_thread::yield();
        halo.end();
        EXPECT_EQ(numbersIn(ghosts), needed);
        for (index_t& index : needed) ++index;
      }
    }
  }
}

TEST_F(Halos, EmptyBracesNameNoSample) {
  EXPECT_EQ(Halo(mpi::Partition(5, communicator), {}).ghosts(), 0);
  EXPECT_EQ(Halo::fromSends(5, {}, {}, communicator).ghosts(), 0);
}

TEST_F(Halos, WaitForTheDeviceTwiceAtMostAndNeverForNothing) {
  const mpi::Partition partition(50, communicator);
  const Samples own(partition.localSamples());
  for (const index_t count : {0, 9}) {
    Halo halo(partition, test::counting<index_t>(count));
    Samples ghosts(count);
    const auto exchange = [&] {
      halo.begin(own, ghosts);
      halo.end();
    };
    exchange();
    static int fences;
    fences = 0;
    const test::Events until_the_end;
    Kokkos::Tools::Experimental::set_begin_fence_callback(
        [](const char* name, std::uint32_t, std::uint64_t*) {
          fences += std::string_view(name).starts_with("aether::") ? 1 : 0;
        });
    exchange();
    EXPECT_EQ(fences, aether::detail::gpu_build && count > 0 ? 2 : 0);
  }
}

// A mask is not a list of indices.
static_assert(!std::is_constructible_v<Halo, mpi::Partition, std::vector<bool>>);

TEST_F(Halos, TakeAnyListOfIntegers) {
  const mpi::Partition partition(5, communicator);
  Samples own(partition.localSamples());
  number(own, partition.localRange().begin);
  const auto fetched_by = [&](Halo halo) {
    Samples ghosts(halo.ghosts());
    halo.begin(own, ghosts);
    halo.end();
    return numbersIn(ghosts);
  };
  const std::vector<index_t> expected{0, 4};
  EXPECT_EQ(fetched_by(Halo(partition, {0, 4})), expected);
  EXPECT_EQ(fetched_by(Halo(partition, std::vector<int>{0, 4})), expected);
  EXPECT_EQ(fetched_by(Halo(partition, std::set<std::size_t>{4, 0})), expected);
  EXPECT_TRUE(fetched_by(Halo(partition, {})).empty());
  EXPECT_THROW(Halo(partition, std::vector<std::size_t>{SIZE_MAX}), std::invalid_argument);
}

TEST_F(Halos, FillTheTailOfOneArrayOnAStreamAndInAnyOrder) {
  const mpi::Partition partition(4 * ranks, communicator);
  const std::vector<index_t> next{(4 * rank + 4) % (4 * ranks)};
  const std::vector<index_t> previous{(4 * rank + 4 * ranks - 1) % (4 * ranks)};
  std::array halos{Halo(partition, next), Halo(partition, previous)};
  Samples x(6);
  number(x, 4 * rank);
  const aether::Stream stream;
  const auto part = [all = x.deviceView(aether::read_write, stream)](int begin, int end) {
    return aether::slice(all, aether::full_extent, aether::full_extent, aether::range(begin, end));
  };
  for (const int k : {rank % 2, 1 - rank % 2})
    halos[k].begin(part(0, 4), part(4 + k, 5 + k), stream);
  for (Halo& halo : halos) halo.end(stream);
  stream.sync();
  auto expected = test::counting<index_t>(4, 4 * rank);
  expected.insert(expected.end(), {next[0], previous[0]});
  EXPECT_EQ(numbersIn(x), expected);
}

TEST_F(Halos, StageThroughTheHostUnlessToldOtherwise) {
  const test::MirrorMode two_buffers("check");
  const mpi::Partition partition(2 * ranks, communicator);
  const std::vector<index_t> needed{0, 1, 0};
  for (const auto route : {mpi::Route::through_host, mpi::Route::gpu_aware}) {
    if (route == mpi::Route::gpu_aware && !mpi_takes_device_memory()) continue;
    Halo halo(partition, needed, route);
    Samples own(2);
    Samples ghosts(3);
    for (int round = 0; round < 2; ++round) {
      number(own, 2 * rank + round);
      halo.begin(own, ghosts);
      halo.end();
    }
    EXPECT_THAT(numbersIn(ghosts), testing::ElementsAre(1, 2, 1));
    const std::size_t received = sizeof(double) * ghosts.size();
    const std::size_t senders = rank == 0 ? ranks : 0;
    const auto [sent_messages, received_messages, sent_bytes, received_bytes] = halo.traffic();
    EXPECT_THAT((std::array{sent_messages, received_messages, sent_bytes, received_bytes}),
                testing::ElementsAre(senders, 1, senders * received, received));
    const std::size_t staged = route == mpi::Route::through_host ? 2 : 0;
    EXPECT_EQ(halo.transferStats().bytesUploaded, staged * received);
    EXPECT_EQ(halo.transferStats().bytesDownloaded, staged * sent_bytes);
  }
}

TEST_F(Halos, AreRefusedEverywhereIfOneRankErrs) {
  const mpi::Partition partition(10, communicator);
  EXPECT_REFUSED(Halo(partition, std::vector<index_t>{0, last() ? 10 : 9}),
                 "the index 10 at position 1 is out of range for 10 samples");
  if (ranks == 1) return;
  EXPECT_REFUSED((mpi::Halo<int, dyn>(partition, {}, aether::extents<dyn>(last() ? 5 : 4))),
                 "int32 of shape (5)");
}

TEST_F(Halos, WriteNothingAfterBadOperandsAndStayUsable) {
  const mpi::Partition partition(3 * ranks, communicator);
  const std::vector<index_t> needed{3 * ranks - 1, 0};
  Halo halo(partition, needed);
  Samples own(3);
  Samples ghosts(2);
  Samples wrong(7);
  number(own, 3 * rank);
  number(ghosts, 50);

  halo.begin(last() ? wrong : own, ghosts);
  EXPECT_REFUSED(halo.end(), "the shape of the source is (2, 3, 7), but must be (2, 3, 3)");
  halo.begin(own, rank == 0 ? wrong : ghosts);
  EXPECT_REFUSED(halo.end(), "the shape of the ghosts is (2, 3, 7)");
  EXPECT_THAT(numbersIn(ghosts), testing::ElementsAre(50, 51));

  EXPECT_REFUSED(halo.end(), "no exchange is pending");
  halo.begin(own, ghosts);
  EXPECT_REFUSED(halo.begin(own, ghosts), "an exchange is pending");
  halo.end();
  EXPECT_EQ(numbersIn(ghosts), needed);

  halo.begin(own, ghosts);
  ghosts.resize(1000);
  EXPECT_REFUSED(halo.end(), "was resized or reallocated since begin");
  halo.begin(own, Samples(2));  // The destructor waits, and the Halo keeps the Array alive.
}

TEST_F(Halos, ReachIndicesPastTwoToThe32) {
  // Every sample of a rank is one and the same, which takes no memory.
  const index_t each = index_t{1} << 33;
  const mpi::Partition partition(each * ranks, communicator);
  aether::Array<int> value(1);
  value.fill(rank);
  aether::Array<int> ghosts(2);
  mpi::Halo<int> halo(partition, std::vector{each * ranks - 1, each - 1});
  halo.begin(aether::broadcast<dyn>(value.deviceView(aether::read), each), ghosts);
  halo.end();
  EXPECT_EQ(ghosts.hostView(aether::read)(0), ranks - 1);
  EXPECT_EQ(ghosts.hostView(aether::read)(1), 0);
}

}  // namespace halo_tests
