// Ranks that make calls in different orders, make different calls, or leave.

#include <support/arrays.h>

#include <deque>
#include <thread>

#include "ranks.h"

namespace vote_tests {

using aether::Array;
using testing::ElementsAre;

class Votes : public Ranks {
 protected:
  void SetUp() override {
    if (ranks == 1) GTEST_SKIP() << "needs two ranks";
  }

  /// Each rank has `length` samples, and fetches those of the next.
  mpi::Halo<int> ring(MPI_Comm on, mpi::Reach reach = mpi::Reach::all_ranks, int length = 1) const {
    return {mpi::Partition(index_t{ranks} * length, on), test::counting<int>(length, next * length),
            mpi::Route::automatic, reach};
  }

  int next = (rank + 1) % ranks;
};

TEST_F(Votes, HalosAndBlockingCallsMayComeInAnyOrderThatCanEnd) {
  constexpr int count = 5;
  std::vector<mpi::Halo<int>> halos;
  std::vector<Array<int>> ghosts;
  for (int k = 0; k < count; ++k) {
    halos.push_back(ring(communicator, k == 0 ? mpi::Reach::neighbours : mpi::Reach::all_ranks));
    ghosts.emplace_back(1);
  }
  test::Random own(255 + rank);
  for (int trial = 0; trial < 30; ++trial) {
    // Rank 0 spoils one Halo, and only that one throws.
    const int spoilt = trial % 3 == 0 ? 1 + trial % 4 : -1;
    std::vector<int> order = test::counting<int>(count + 1);
    std::ranges::shuffle(order, own.engine());
    for (const int k : order) {
      if (k == count) {
        EXPECT_EQ(mpi::allreduce(trial, mpi::Reduction::sum, communicator), trial * ranks);
      } else {
        const bool spoils = k == spoilt && rank == 0;
        halos[k].begin(test::array_of(std::vector(spoils ? 2 : 1, 100 * rank + k + trial)),
                       ghosts[k]);
        if (own.oneIn(2)) halos[k].ready();
      }
    }
    std::ranges::shuffle(order, own.engine());
    for (const int k : order) {
      if (k == spoilt) {
        EXPECT_REFUSED(halos[k].end(), "(on rank 0)");
      } else if (k != count) {
        halos[k].end();
        EXPECT_THAT(test::values_of(ghosts[k]), ElementsAre(100 * next + k + trial));
      }
    }
  }
}

TEST_F(Votes, HalosBegunInAnyOrderEndWithoutTheOtherRanks) {
  std::array halos{ring(communicator), ring(communicator)};
  Array<int> x(1), first(1), second(1);
  halos[rank % 2].begin(x, first);
  halos[1 - rank % 2].begin(x, second);
  if (last()) MPI_Barrier(communicator);
  for (mpi::Halo<int>& halo : halos) EXPECT_NO_THROW(halo.end());
  if (!last()) MPI_Barrier(communicator);
}

TEST_F(Votes, NeighboursThatWaitForEachOtherThrow) {
  if (ranks > 2) GTEST_SKIP() << "slow, and no different";
  std::array halos{ring(communicator, mpi::Reach::neighbours),
                   ring(communicator, mpi::Reach::neighbours)};
  Array<int> x(1), ghosts(1), none;
  halos[rank].begin(x, ghosts);
  EXPECT_REFUSED(halos[rank].end(), "waits in another call");

  mpi::Halo<int> one_way(mpi::Partition(2, communicator), std::vector(rank == 0 ? 1 : 0, 1),
                         mpi::Route::automatic, mpi::Reach::neighbours);
  rank == 0 ? one_way.begin(x, ghosts) : one_way.beginAdd(none, x);
  EXPECT_REFUSED(one_way.end(), "waits in another call");
  MPI_Barrier(communicator);  // Otherwise the slower rank would hear that the other has left.
}

TEST_F(Votes, ARankThatOnlyAsksMayStillJoinAnotherCall) {
  if (ranks > 2) GTEST_SKIP() << "slow, and no different";
  auto halo = ring(communicator, mpi::Reach::neighbours);
  Array<int> x(1), ghosts(1);
  if (rank == 0) halo.begin(x, ghosts);
  for (const double start = MPI_Wtime(); rank == 0 && MPI_Wtime() < start + 3.5;) {
    EXPECT_FALSE(halo.ready());
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
  mpi::allreduce(1, mpi::Reduction::sum, communicator);
  if (rank == 1) halo.begin(x, ghosts);
  EXPECT_NO_THROW(halo.end());
}

TEST_F(Votes, AnExchangeAgainstAnotherCallThrowsOnAllRanks) {
  constexpr int length = 100'000;  // Too long to be sent before it is received.
  auto halo = ring(communicator, mpi::Reach::all_ranks, length);
  Array<int> x(length), ghosts(length);
  if (last()) {
    EXPECT_REFUSED(mpi::migrate(x, x, communicator), "calls mpi::Halo::begin");
  } else {
    halo.begin(x, ghosts);
    EXPECT_REFUSED(halo.end(), "calls mpi::migrate");
  }
  EXPECT_EQ(mpi::allreduce(1, mpi::Reduction::sum, communicator), ranks);
  halo.begin(x, ghosts);
  EXPECT_REFUSED(halo.end(), "build the Halo again");
}

TEST_F(Votes, ExchangesOfDifferentHalosThrowOnAllRanks) {
  std::array halos{ring(communicator), ring(communicator)};
  Array<int> x(1), ghosts(1);
  mpi::Halo<int>& chosen = halos[last() ? 1 : 0];
  chosen.begin(x, ghosts);
  EXPECT_REFUSED(chosen.end(), "on Halo 2");
}

TEST_F(Votes, ANeighbourThatWaitsInAnotherCallIsNoticed) {
  auto halo = ring(communicator, mpi::Reach::neighbours);
  Array<int> x(1), ghosts(1);
  if (!last()) halo.begin(x, ghosts);
  if (next == ranks - 1) {
    EXPECT_REFUSED(halo.end(), "waits in another call");
  } else if (!last()) {
    halo.end();
  }
  EXPECT_EQ(mpi::allreduce(1, mpi::Reduction::sum, communicator), ranks);
}

TEST_F(Votes, AMessageOfAnotherCallIsFoundBehindThatOfAnotherHalo) {
  auto first = ring(communicator, mpi::Reach::neighbours);
  auto second = ring(communicator, mpi::Reach::neighbours);
  Array<int> x(1), ghosts(1), more(1);
  Array<float> reals(1), real_ghosts(1);
  if (last()) {
    first.begin(x, more);
    second.begin(aether::zip(reals), aether::zip(real_ghosts));
  } else {
    second.begin(x, ghosts);
  }
  if (last() || next == ranks - 1) {
    EXPECT_REFUSED(second.end(), "is of another call");
  } else {
    second.end();
  }
  if (!last()) first.begin(x, more);
  first.end();
}

TEST_F(Votes, ARankThatFreesTheCommunicatorIsNamed) {
  MPI_Comm shared = MPI_COMM_NULL;
  MPI_Comm_dup(communicator, &shared);
  mpi::allreduce(1, mpi::Reduction::sum, shared);
  for (int call = 0; !last() && call < 2; ++call) {
    EXPECT_THROWS_WITH(mpi::Partition(4, shared), std::runtime_error,
                       "rank " + std::to_string(ranks - 1) + " has left");
  }
  MPI_Comm_free(&shared);
}

TEST_F(Ranks, HalosAndCommunicatorsDoNotUseUpMpis) {
  if (ranks > 1 || aether::detail::gpu_build) GTEST_SKIP() << "slow, and no different";
  const mpi::Partition partition(1, communicator);
  std::deque<mpi::Halo<int>> halos;
  while (halos.size() < 5000) halos.emplace_back(partition, std::vector{0});
  for (int k = 0; k < 1500; ++k) {
    MPI_Comm brief = MPI_COMM_NULL;
    MPI_Comm_dup(communicator, &brief);
    EXPECT_EQ(mpi::Partition(1, brief).ranks(), ranks);
    MPI_Comm_free(&brief);
  }
  Array<int> first(1), second(1);
  halos.front().begin(test::array_of({1}), first);
  halos.back().begin(test::array_of({2}), second);
  halos.back().end();
  halos.front().end();
  EXPECT_EQ(sum(first + 10 * second), 21);
}

TEST_F(Ranks, ReduceTheSamplesOfAllWhereSomeHaveNone) {
  test::Random random(256);
  for (int trial = 0; trial < 20; ++trial) {
    std::vector<int> all;
    std::vector<int> own;
    for (int owner = 0; owner < ranks; ++owner) {
      for (index_t k = random.integer(-2, 3); k > 0; --k) {
        all.push_back(static_cast<int>(random.integer(-1000, 1000)));
        if (owner == rank) own.push_back(all.back());
      }
    }
    const Array<int> x = test::array_of(own);
    EXPECT_EQ(mpi::sum(x, communicator), std::accumulate(all.begin(), all.end(), 0));
    EXPECT_EQ(mpi::sum(0.5 * aether::cast<double>(x), communicator),
              0.5 * std::accumulate(all.begin(), all.end(), 0));
    if (all.empty()) {
      EXPECT_REFUSED(mpi::min(x, communicator), "empty on all ranks");
      EXPECT_REFUSED(mpi::max(aether::cast<float>(x), communicator), "empty on all ranks");
      continue;
    }
    EXPECT_EQ(mpi::min(x, communicator), std::ranges::min(all));
    EXPECT_EQ(mpi::max(x, communicator), std::ranges::max(all));
    EXPECT_EQ(mpi::min(aether::cast<float>(x), communicator), std::ranges::min(all));
    EXPECT_EQ(mpi::max(aether::cast<float>(x), communicator), std::ranges::max(all));
  }
  const Array<double> odd =
      test::array_of(last() ? std::vector<double>{1, NAN} : std::vector<double>{});
  EXPECT_TRUE(std::isnan(mpi::min(odd, communicator)));
}

TEST_F(Ranks, AFailureBeforeAReductionThrowsOnAll) {
  Array<int> x(1);
  const auto stored = x + 1;
  if (last()) x.resize(2);
  EXPECT_REFUSED(mpi::sum(stored, communicator), "resized or reallocated");
}

TEST_F(Ranks, DeviceBuffersAreUsedWhereMpiTakesThem) {
  if (!mpi_takes_device_memory()) GTEST_SKIP() << "this MPI does not";
  mpi::detail::Communicator::of("test", communicator)->takesDeviceBuffers = true;
  const int next = (rank + 1) % ranks;
  const int previous = (rank + ranks - 1) % ranks;
  Array<int> x = test::array_of({10 * rank, 10 * rank + 1, 10 * rank + 2});
  Array<int> ghosts(1);
  mpi::Halo<int> halo(mpi::Partition(index_t{3} * ranks, communicator), {index_t{3} * next});
  halo.begin(x, ghosts);
  halo.end();
  EXPECT_EQ(sum(ghosts), 10 * next);
  EXPECT_EQ(halo.transferStats().transfers(), 0U);
  mpi::migrate(x, test::array_of({rank, next, next}), communicator);
  EXPECT_THAT(test::values_of(x), ElementsAre(10 * rank, 10 * previous + 1, 10 * previous + 2));
}

}  // namespace vote_tests
