// Halos that add, that are built from sends, that carry several fields, or that reach only their
// neighbours.

#include <support/arrays.h>

#include "ranks.h"

namespace halo_pattern_tests {

using mpi::Reach;
using mpi::Route;
using Samples = aether::Array<double, 2, 3>;

class HaloPatterns : public Ranks, public testing::WithParamInterface<Reach> {
 protected:
  /// Each rank owns one sample, and has that of the next as `count` ghosts.
  template <class Halo>
  Halo ring(std::size_t count = 1) const {
    return {mpi::Partition(ranks, communicator), std::vector(count, (rank + 1) % ranks),
            Route::through_host, GetParam()};
  }
};
INSTANTIATE_TEST_SUITE_P(, HaloPatterns, testing::Values(Reach::all_ranks, Reach::neighbours));

TEST_P(HaloPatterns, AddGhostsInTheStatedOrder) {
  test::Random random(8);  // Every rank draws every rank's ghosts.
  for (int trial = 0; trial < 6; ++trial) {
    const auto partition =
        mpi::Partition::fromLocal(rank == 1 ? 0 : 1 + 3 * trial + rank, communicator);
    std::vector<float> expected(partition.localSamples(), 1);
    std::vector<index_t> needed;
    std::vector<float> terms;
    for (int holder = 0; holder < ranks; ++holder) {
      for (index_t k = random.integer(0, 100); k > 0; --k) {
        const index_t global = random.integer(0, partition.globalSamples() - 1);
        const auto term = static_cast<float>(random.real());
        if (partition.owns(global)) expected[partition.toLocal(global)] += term;
        if (holder != rank) continue;
        needed.push_back(global);
        terms.push_back(term);
      }
    }
    const Route route =
        trial % 2 == 0 || !mpi_takes_device_memory() ? Route::through_host : Route::gpu_aware;
    mpi::Halo<float> halo(partition, test::array_of(needed), route, GetParam());
    aether::Array<float> ghosts(halo.ghosts());
    aether::Array<float> owned(partition.localSamples());
    for (int round = 0; round < 2; ++round) {
      owned.fill(1);
      halo.beginAdd(test::array_of(terms), owned);
      halo.end();
      EXPECT_EQ(test::values_of(owned), expected);
      halo.begin(owned, ghosts);
      halo.end();
    }
  }
}

TEST_P(HaloPatterns, AreBuiltFromSendsAndCarrySeveralFields) {
  test::Random random(9);
  for (int trial = 0; trial < 6; ++trial) {
    std::vector<int> samples;
    std::vector<int> goals;
    std::vector<index_t> expected;
    for (int from = 0; from < ranks; ++from) {
      for (index_t k = random.oneIn(3) ? 0 : random.integer(1, 400); k > 0; --k) {
        const auto sample = static_cast<int>(random.integer(0, 49));
        const auto to = static_cast<int>(random.integer(0, ranks - 1));
        if (to == rank) expected.push_back(50 * from + sample);
        if (from != rank) continue;
        samples.push_back(sample);
        goals.push_back(to);
      }
    }
    auto halo = mpi::Halo<double, 2, 3>::fromSends(50, test::array_of(samples), goals, communicator,
                                                   Route::through_host, GetParam());
    Samples x(50);
    aether::Array<std::int32_t, dyn, 1> y(3, 50);
    aether::Array<std::uint8_t> ones(50);
    number(x, 50 * rank);
    number(y, 50 * rank);
    ones.fill(1);
    Samples gx(halo.ghosts());
    aether::Array<std::int32_t, dyn, 1> gy(3, halo.ghosts());
    aether::Array<std::uint8_t> g1(halo.ghosts());
    halo.begin(aether::zip(ones, x, y), aether::zip(g1, gx, gy));
    halo.end();
    EXPECT_EQ(numbersIn(gx), expected);
    EXPECT_EQ(numbersIn(gy), expected);

    gx.fill(0);
    halo.begin(x, gx);
    halo.end();
    EXPECT_EQ(numbersIn(gx), expected);

    gy.fill(2);
    y.fill(0);
    halo.beginAdd(std::tie(g1, gy), std::tuple(ones.deviceView(aether::read_write),
                                               y.deviceView(aether::read_write)));
    halo.end();
    test::expect_elements(ones, [&](index_t i) { return 1 + std::ranges::count(samples, i); });
    test::expect_elements(
        y, [&](index_t, index_t, index_t i) { return 2 * std::ranges::count(samples, i); });
  }
}

TEST_P(HaloPatterns, RefuseBadSendsEverywhere) {
  const auto build = [&](const std::vector<int>& samples, const std::vector<int>& goals) {
    const std::vector<int> none;
    mpi::Halo<int>::fromSends(2, last() ? samples : none, last() ? goals : none, communicator,
                              Route::through_host, GetParam());
  };
  EXPECT_REFUSED(build({0, 2}, {0, 0}), "the index 2 at position 1 is out of range for 2 samples");
  EXPECT_REFUSED(build({0}, {-1}), "the rank -1 at position 0 is out of range");
  EXPECT_REFUSED(build({0, 1}, {0}), "there are 1 ranks for 2 samples");
  if (ranks == 1) return;
  EXPECT_REFUSED(mpi::Halo<int>::fromSends(0, {}, {}, communicator, Route::through_host,
                                           last() ? Reach::neighbours : Reach::all_ranks),
                 "among neighbours");
}

TEST_P(HaloPatterns, ReportAFailureWhereItsSamplesWereDue) {
  auto halo = ring<mpi::Halo<int>>(100'000);
  const auto own = test::array_of({rank});
  aether::Array<int> ghosts(halo.ghosts());
  ghosts.fill(-1);
  const aether::Array<int> wrong(2);
  halo.begin(rank == 0 ? wrong : own, ghosts);
  if (GetParam() == Reach::all_ranks || rank == 0 || last()) {
    EXPECT_REFUSED(halo.end(), "the shape of the source is (2), but must be (1)");
    EXPECT_EQ(max(ghosts), -1);
  } else {
    halo.end();
  }
  halo.begin(own, ghosts);
  halo.end();
  EXPECT_TRUE(all(ghosts == (rank + 1) % ranks));
  const auto twice = ghosts.deviceView(aether::write);
  halo.begin(std::tie(own, own), std::tuple(twice, twice));
  EXPECT_REFUSED(halo.end(), "fields 0 and 1 of the destination share memory");
}

TEST_P(HaloPatterns, NoticeRanksThatSendOtherFields) {
  if (ranks == 1) return;
  for (const std::size_t count : {1, 100'000}) {
    auto halo = ring<mpi::Halo<float>>(count);
    aether::Array<float, dyn> own(rank == 0 ? 2 : 1, 1);
    aether::Array<float, dyn> ghosts(own.extent(0), count);
    halo.begin(aether::zip(own), aether::zip(ghosts));
    if (GetParam() == Reach::all_ranks || rank == 0 || last()) {
      EXPECT_REFUSED(halo.end(), "the ranks disagree");
    } else {
      halo.end();
    }
    aether::Array<float> fetched(count);
    halo.begin(test::array_of(std::vector{1.0F * rank}), fetched);
    halo.end();
    EXPECT_TRUE(all(fetched == 1.0F * ((rank + 1) % ranks)));
  }
}

TEST_F(Ranks, AHaloNoticesRanksThatGoOppositeWays) {
  if (ranks == 1) return;
  const mpi::Partition partition(ranks, communicator);
  mpi::Halo<int> halo(partition, std::vector(100'000, (rank + 1) % ranks));
  auto own = test::array_of({rank});
  aether::Array<int> ghosts(halo.ghosts());
  if (last()) {
    halo.beginAdd(ghosts, own);
  } else {
    halo.begin(own, ghosts);
  }
  EXPECT_REFUSED(halo.end(), "calls mpi::Halo::beginAdd");
  halo.begin(own, ghosts);
  halo.end();
  EXPECT_TRUE(all(ghosts == (rank + 1) % ranks));
}

TEST_F(Ranks, BlockedSamplesTravelLikeAnyOthers) {
  using Blocked =
      aether::BasicArray<double, aether::extents<2, dyn, dyn>, aether::layout_blocked<4>>;
  const mpi::Partition partition(7 * ranks, communicator);
  Blocked whole(3, partition.globalSamples());
  number(whole, 0);
  Blocked x = mpi::scatter(whole, partition);
  EXPECT_EQ(numbersIn(mpi::gather(x, partition)),
            test::counting<index_t>(rank == 0 ? 7 * ranks : 0));

  const index_t next = 7 * ((rank + 1) % ranks);
  mpi::Halo<double, 2, 3> halo(partition, {next + 6, next});
  x.resize(9);
  const auto part = [all = x.deviceView(aether::read_write)](int begin, int end) {
    return aether::slice(all, aether::full_extent, aether::full_extent, aether::range(begin, end));
  };
  halo.begin(part(0, 7), part(7, 9));
  halo.end();
  const int previous = (rank + ranks - 1) % ranks;
  mpi::migrate(x,
               test::array_of({previous, previous, previous, previous, previous, previous, previous,
                               rank, rank}),
               communicator);
  auto expected = test::counting<index_t>(7, next);
  expected.insert(ranks == 1 ? expected.end() : expected.begin(), {next + 6, next});
  EXPECT_EQ(numbersIn(x), expected);
}

TEST_F(Ranks, ASenderMayRunAheadOfItsNeighbour) {
  const mpi::Partition partition(1, communicator);
  mpi::Halo<int> halo(partition, std::vector<int>(rank == 0 ? 0 : 1), Route::through_host,
                      Reach::neighbours);
  aether::Array<int> own(partition.localSamples());
  aether::Array<int> ghost(halo.ghosts());
  for (int round = 0; round < 200; ++round) {
    own.fill(round);
    halo.begin(own, ghost);
    halo.end();
    ASSERT_THAT(test::values_of(ghost), testing::Each(round));
  }
}

}  // namespace halo_pattern_tests
