#include "ranks.h"

namespace partition_tests {

using Partitions = Ranks;

TEST_F(Partitions, AreBalancedAndCoverEverySampleOnce) {
  for (const index_t samples : {index_t{0}, index_t{1}, index_t{2}, index_t{7}, index_t{12},
                                (index_t{1} << 40) + 1, std::numeric_limits<index_t>::max()}) {
    const mpi::Partition partition(samples, communicator);
    EXPECT_EQ(partition.rank(), rank);
    EXPECT_EQ(partition.globalSamples(), samples);
    index_t next = 0;
    for (int r = 0; r < partition.ranks(); ++r) {
      const auto [begin, end] = partition.rangeOf(r);
      EXPECT_EQ(begin, next);
      EXPECT_EQ(end - begin, samples / ranks + (r < samples % ranks ? 1 : 0));
      next = end;
      if (begin == end) continue;
      EXPECT_EQ(partition.owner(begin), r);
      EXPECT_EQ(partition.owner(end - 1), r);
      EXPECT_EQ(partition.owns(end - 1), r == rank);
      if (r != rank) continue;
      EXPECT_EQ(partition.toLocal(end - 1), partition.localSamples() - 1);
      EXPECT_EQ(partition.toGlobal(0), begin);
    }
    EXPECT_EQ(next, samples);
  }
}

TEST_F(Partitions, RefuseWhatIsOutOfRange) {
  const mpi::Partition partition(10, communicator);
  EXPECT_REFUSED(partition.owner(10), "10 is out of range for 10 samples");
  EXPECT_REFUSED(partition.toLocal(partition.localRange().end), "does not own the sample");
  EXPECT_REFUSED(partition.toGlobal(partition.localSamples()), "out of range");
  EXPECT_REFUSED(partition.rangeOf(ranks), "there is no rank");
  EXPECT_REFUSED(mpi::Partition(-1, communicator), "-1, is negative");
  EXPECT_REFUSED(mpi::Partition(1, MPI_COMM_NULL), "MPI_COMM_NULL");
}

TEST_F(Partitions, NameTheRanksThatDisagree) {
  if (ranks == 1) GTEST_SKIP();
  EXPECT_REFUSED(mpi::Partition(last() ? 11 : 10, communicator),
                 "rank 0 calls mpi::Partition with 10 samples, but rank " +
                     std::to_string(ranks - 1) + " calls mpi::Partition with 11 samples");
  const auto different_calls = [&] {
    if (last()) {
      mpi::allreduce(1.0, mpi::Reduction::sum, communicator);
    } else {
      const mpi::Partition partition(10, communicator);
    }
  };
  EXPECT_REFUSED(different_calls(), "calls mpi::allreduce with the sum of float64");
}

TEST_F(Partitions, WorkOnAPartOfTheWorldAndOutliveIt) {
  MPI_Comm half = MPI_COMM_NULL;
  MPI_Comm_split(communicator, rank % 2, rank, &half);
  const mpi::Partition partition(5 + rank % 2, half);
  MPI_Comm_free(&half);
  EXPECT_EQ(partition.ranks(), (ranks + 1 - rank % 2) / 2);
  const auto whole = mpi::gather(aether::Array<int>(partition.localSamples()), partition);
  EXPECT_EQ(whole.samples(), partition.rank() == 0 ? 5 + rank % 2 : 0);
}

TEST_F(Ranks, AllThrowWhatOneThrew) {
  const auto on_last = [&](const auto& error) {
    mpi::collectively(
        [&] {
          if (last()) throw error;
        },
        communicator);
  };
  EXPECT_THROWS_WITH(on_last(std::length_error("too long")), std::length_error, "too long");
  EXPECT_THROWS_WITH(on_last(std::domain_error("odd")), std::runtime_error, "odd");
  EXPECT_THROW(on_last(std::bad_alloc()), std::bad_alloc);
  int runs = 0;
  mpi::collectively([&] { ++runs; }, communicator);
  EXPECT_EQ(runs, 1);
}

TEST_F(Ranks, APartitionTakesAnyLocalCounts) {
  test::Random random(12);  // Every rank draws every rank's count.
  for (int trial = 0; trial < 10; ++trial) {
    std::vector<index_t> counts(ranks);
    for (index_t& count : counts) count = random.oneIn(2) ? 0 : random.integer(1, 20);
    const auto partition = mpi::Partition::fromLocal(counts[rank], communicator);
    index_t next = 0;
    for (int other = 0; other < ranks; ++other) {
      EXPECT_EQ(partition.rangeOf(other).begin, next);
      for (index_t k = 0; k < counts[other]; ++k) EXPECT_EQ(partition.owner(next++), other);
    }
    EXPECT_EQ(partition.globalSamples(), next);
    EXPECT_EQ(partition.localSamples(), counts[rank]);
    aether::Array<double, 2, 3> whole(next);
    number(whole, 0);
    const auto part = mpi::scatter(whole, partition);
    EXPECT_EQ(numbersIn(part), test::counting<index_t>(counts[rank], partition.localRange().begin));
    EXPECT_EQ(numbersIn(mpi::gather(part, partition)),
              test::counting<index_t>(rank == 0 ? next : 0));
  }
  EXPECT_REFUSED(mpi::Partition::fromLocal(last() ? -1 : 1, communicator), "-1, is negative");
  if (ranks == 1) return;
  EXPECT_THROW(mpi::Partition::fromLocal(index_t{1} << 62, communicator), std::length_error);
  const mpi::Partition even(4, communicator);
  const auto uneven = mpi::Partition::fromLocal(last() ? 4 : 0, communicator);
  EXPECT_REFUSED(mpi::Halo<int>(last() ? uneven : even, {}), "4 samples in uneven runs");
}

}  // namespace partition_tests
