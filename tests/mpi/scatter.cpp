#include "ranks.h"

namespace scatter_tests {

class Scatter : public Ranks {
 protected:
  template <class Layout>
  void roundTrip(index_t samples, int root) {
    using Owner = aether::BasicArray<double, aether::extents<2, dyn, dyn>, Layout>;
    const mpi::Partition partition(samples, communicator);
    Owner whole;  // Only the root knows the run-time extent.
    if (rank == root) whole = Owner(3, samples);
    number(whole, 0);
    const Owner part = mpi::scatter(whole, partition, root);
    EXPECT_EQ(part.extent(1), 3);
    EXPECT_EQ(numbersIn(part),
              test::counting<index_t>(partition.localSamples(), partition.localRange().begin));
    const int other = (root + 1) % ranks;
    EXPECT_EQ(numbersIn(mpi::gather(part, partition, other)),
              test::counting<index_t>(rank == other ? samples : 0));
  }
};

TEST_F(Scatter, AndGatherKeepEverySampleInEveryLayout) {
  test::Random random(8);
  for (const index_t samples : {0, 1, 2, 5, 64, 3001}) {
    const auto root = static_cast<int>(random.integer(0, ranks - 1));
    roundTrip<aether::layout_soa>(samples, root);
    roundTrip<aether::layout_left>(samples, root);
    roundTrip<aether::layout_right>(samples, root);
  }
}

TEST_F(Scatter, TakesViewsAndAStream) {
  const mpi::Partition partition(7, communicator);
  aether::Array<double, 2, 3> whole(9);
  number(whole, 0);
  const aether::Stream stream;
  const auto inner = slice(whole.deviceView(aether::read, stream), aether::full_extent,
                           aether::full_extent, aether::range(1, 8));
  auto part = mpi::scatter(inner, partition, 0, stream);
  assign(part, part + 100.0, stream);
  EXPECT_EQ(numbersIn(mpi::gather(part, partition)), test::counting<index_t>(rank == 0 ? 7 : 0, 2));
  EXPECT_EQ(numbersIn(mpi::gather(part.hostView(aether::read), partition, 0, stream)),
            test::counting<index_t>(rank == 0 ? 7 : 0, 2));
}

TEST_F(Scatter, ThrowsEverywhereWhatIsWrongAnywhere) {
  const mpi::Partition partition(10, communicator);
  using Vectors = aether::Array<float, dyn>;
  const index_t local = partition.localSamples();
  EXPECT_REFUSED(mpi::scatter(Vectors(2, 9), partition),
                 "has 9 samples, but the partition needs 10");
  EXPECT_REFUSED(mpi::gather(Vectors(2, last() ? 99 : local), partition), "has 99 samples");
  EXPECT_REFUSED(mpi::gather(Vectors(2, local), partition, ranks), "the root");
  if (ranks == 1) return;
  EXPECT_REFUSED(mpi::gather(Vectors(last() ? 3 : 2, local), partition), "of shape (3)");
  EXPECT_REFUSED(mpi::scatter(Vectors(2, 10), partition, rank),
                 "of shape (dyn) and the root 0, but rank");
  const auto different_types = [&] {
    if (last()) {
      mpi::gather(aether::Array<int>(local), partition);
    } else {
      mpi::gather(aether::Array<float>(local), partition);
    }
  };
  EXPECT_REFUSED(different_types(), "int32");
  const mpi::Partition another(11, communicator);
  EXPECT_REFUSED(mpi::scatter(Vectors(2, 10), last() ? another : partition), "11 samples");
}

/// The bytes of a huge Array that hold 1, 2, 3 and 4.
constexpr std::array<index_t, 4> marks{0, (index_t{1} << 30) + 1, (index_t{1} << 31) - 1,
                                       (index_t{1} << 31) + 2};

// These need 9 GB, so they run only when asked for.
TEST_F(Scatter, DISABLED_CountsSamplesPastTwoToThe31) {
  const mpi::Partition partition(marks.back() + 1, communicator);
  aether::Array<std::uint8_t> whole(rank == 0 ? partition.globalSamples() : 0);
  for (std::size_t k = 0; rank == 0 && k < marks.size(); ++k) whole.hostView()(marks[k]) = k + 1;
  const auto part = mpi::scatter(whole, partition);
  whole = {};
  whole = mpi::gather(part, partition);
  for (std::size_t k = 0; k < marks.size(); ++k) {
    if (partition.owns(marks[k])) {
      EXPECT_EQ(part.hostView(aether::read)(partition.toLocal(marks[k])), k + 1);
    }
    if (rank == 0) {
      EXPECT_EQ(whole.hostView(aether::read)(marks[k]), k + 1);
    }
  }
}

TEST_F(Scatter, DISABLED_SendsOneSampleOfMoreThanTwoToThe31Bytes) {
  using Sample = aether::BasicArray<std::uint8_t, aether::extents<dyn, dyn>, aether::layout_left>;
  const mpi::Partition partition(1, communicator);
  Sample whole(marks.back() + 1, last() ? 1 : 0);
  for (std::size_t k = 0; last() && k < marks.size(); ++k) whole.hostView()(marks[k], 0) = k + 1;
  const Sample part = mpi::scatter(whole, partition, ranks - 1);
  for (std::size_t k = 0; rank == 0 && k < marks.size(); ++k) {
    EXPECT_EQ(part.hostView(aether::read)(marks[k], 0), k + 1);
  }
}

}  // namespace scatter_tests
