#include <support/arrays.h>
#include <support/files.h>

#include <thread>

#include "ranks.h"

namespace mpi_npy_tests {

using Samples = aether::Array<double, 2, 3>;

TEST_F(SharedFile, IsWhatOneRankWouldSaveAndLoadsInAnyShares) {
  test::Random random(4 + rank);
  for (int trial = 0; trial < 8; ++trial) {
    const index_t count =
        trial == 0 || random.oneIn(3) ? 0 : random.integer(1, trial < 6 ? 9 : 50'000);
    const auto partition = mpi::Partition::fromLocal(count, communicator);
    const auto options = trial % 2 == 0 ? aether::durable : aether::samples_first;
    aether::BasicArray<double, aether::extents<2, 3, dyn>, aether::layout_left> part(count);
    number(part, partition.localRange().begin);
    Samples again(count);
    aether::copy(part, again);
    if (rank == 1) {
      mpi::save_npy(file, again, partition, options);
    } else {
      mpi::save_npy(file, part, partition, options);
    }
    decltype(part) whole(partition.globalSamples());
    number(whole, 0);
    aether::save_npy(own.path / "whole.npy", whole, options);
    EXPECT_TRUE(test::contents_of(file) == test::contents_of(own.path / "whole.npy"));

    aether::Array<std::int64_t, dyn, 3> even;
    const mpi::Partition loaded = mpi::load_npy(file, even, communicator, options);
    EXPECT_EQ(loaded.globalSamples(), partition.globalSamples());
    EXPECT_EQ(numbersIn(even),
              test::counting<index_t>(loaded.localSamples(), loaded.localRange().begin));
    again.fill(0);
    mpi::load_npy(file, again.deviceView(aether::write), partition, options);
    EXPECT_EQ(numbersIn(again), numbersIn(part));
  }
}

TEST_F(SharedFile, StaysWholeIfOneRankFailsToSave) {
  const mpi::Partition partition(1000 * ranks, communicator);
  const Samples part(1000);
  mpi::save_npy(file, part + 1.0, partition);
  const std::string old = test::contents_of(file);
  {
    const test::FileSizeLimit full(4096);  // MPI chooses which ranks write.
    EXPECT_THROWS_WITH(mpi::save_npy(file, part, partition), std::runtime_error,
                       "cannot write \"" + file.string());
  }
  EXPECT_REFUSED(mpi::save_npy(file, Samples(last() ? 3 : 1000), partition),
                 "the part has the shape (2, 3, 3), but the partition needs 1000");
  EXPECT_THROWS_WITH(mpi::save_npy(file / "y", part, partition), std::runtime_error,
                     "Not a directory");
  if (ranks > 1) {
    EXPECT_REFUSED(mpi::save_npy(own.path / "y.npy", part, partition), "the ranks disagree");
    EXPECT_REFUSED(mpi::save_npy(file, aether::Array<int, dyn>(last() ? 2 : 1, 1000), partition),
                   "int32 of shape (2)");
  }
  MPI_Barrier(communicator);
  EXPECT_TRUE(test::contents_of(file) == old);
  EXPECT_EQ(test::entries_in(file.parent_path()), 1);
}

TEST_F(SharedFile, ChangesNoRankUnlessAllCanLoadIt) {
  Samples part(2);
  number(part, 7);
  EXPECT_THROWS_WITH(mpi::load_npy(file, part, communicator), std::runtime_error,
                     "x.npy\": No such file");
  const mpi::Partition partition(2 * ranks, communicator);
  mpi::save_npy(file, Samples(2), partition, aether::samples_first);
  if (ranks != 1) {
    EXPECT_REFUSED(mpi::load_npy(file, part, communicator), "pass aether::samples_first");
  }
  EXPECT_REFUSED(mpi::load_npy(file, part, mpi::Partition(99, communicator), aether::samples_first),
                 "but the partition has 99");
  const auto some = aether::slice(part.deviceView(aether::read_write), aether::full_extent,
                                  aether::full_extent, aether::range(0, last() ? 1 : 2));
  EXPECT_REFUSED(mpi::load_npy(file, some, partition, aether::samples_first),
                 "gives this rank 2 samples, but the destination needs 1");
  if (rank == 0) resize_file(file, file_size(file) - 1);
  MPI_Barrier(communicator);
  EXPECT_REFUSED(mpi::load_npy(file, part, communicator, aether::samples_first), "is cut short");
  EXPECT_THAT(numbersIn(part), testing::ElementsAre(7, 8));
}

TEST_F(SharedFile, ThrowsIfTheDiskFillsInTheMiddleOfALargeOne) {
  const mpi::Partition partition(3'000'000, communicator);
  const aether::Array<double, 3> part(partition.localSamples());
  const test::FileSizeLimit full(1 << 20);
  EXPECT_THROWS_WITH(mpi::save_npy(file, part, partition), std::runtime_error, "cannot write");
}

TEST_F(SharedFile, LoadsWhatWasSavedInSeveralCalls) {
  const mpi::Partition partition(1'000'003, communicator);
  aether::Array<int, 3> part(partition.localSamples()), again;
  const auto host = part.hostView();
  test::for_each_index(host.extents(), [&](int c, int i) {
    host(c, i) = 3 * (partition.localRange().begin + i) + c;
  });
  mpi::save_npy(file, part, partition);
  mpi::load_npy(file, again, partition);
  EXPECT_TRUE(std::ranges::equal(std::span(host.data(), host.samples()),
                                 std::span(again.hostView().data(), host.samples())));
  EXPECT_EQ(std::as_const(again).hostView()(2, host.samples() - 1), host(2, host.samples() - 1));
}

TEST_F(SharedFile, IsNeverLoadedHalfOldAndHalfNew) {
  const mpi::Partition partition(ranks, communicator);
  aether::Array<int> part;
  for (int version = 1; version < 4; ++version) {
    if (rank == 0) {
      std::this_thread::sleep_for(std::chrono::milliseconds(20));
      aether::save_npy(file, test::array_of(std::vector(ranks, version)));
    }
    mpi::load_npy(file, part, partition);
    EXPECT_EQ(sum(part), version);
  }
}

TEST_F(SharedFile, ChangesNoRankIfOneValueDoesNotFit) {
  const mpi::Partition partition(ranks, communicator);
  mpi::save_npy(file, test::array_of(std::vector{last() ? 0.5 : 1.0}), partition);
  aether::Array<int> part = test::array_of({7});
  EXPECT_REFUSED(mpi::load_npy(file, part, partition),
                 "holds 0.5 at (" + std::to_string(ranks - 1));
  EXPECT_EQ(sum(part), 7);
}

}  // namespace mpi_npy_tests
