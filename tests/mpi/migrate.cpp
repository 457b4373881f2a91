#include <support/arrays.h>
#include <support/events.h>

#include "ranks.h"

namespace migrate_tests {

using Migration = Ranks;

TEST_F(Migration, PutsRandomSamplesInTheStatedOrder) {
  test::Random random(5);  // Every rank draws every rank's samples.
  for (int trial = 0; trial < 12; ++trial) {
    std::vector<index_t> staying;
    std::vector<index_t> arriving;
    std::vector<int> goals;
    index_t first = 0;
    for (int from = 0; from < ranks; ++from) {
      const index_t count = random.oneIn(3) ? 0 : random.integer(1, trial % 4 == 0 ? 3000 : 9);
      for (index_t k = 0; k < count; ++k) {
        const auto to = static_cast<int>(trial == 1        ? 0
                                         : random.oneIn(2) ? from
                                                           : random.integer(0, ranks - 1));
        if (from == rank) goals.push_back(to);
        if (to == rank) (from == rank ? staying : arriving).push_back(10000 * from + k);
      }
      if (from == rank) first = 10000 * index_t{from};
    }
    aether::Array<double, 2, 3> x(goals.size());
    aether::BasicArray<std::int64_t, aether::extents<dyn, 1, dyn>, aether::layout_left> y(
        3, goals.size());
    number(x, first);
    number(y, first);
    auto tag = test::array_of(std::vector<std::int8_t>(goals.begin(), goals.end()));
    const aether::Stream stream;
    const auto fields = aether::zip(tag, x, y);
    EXPECT_EQ(trial % 2 == 0 ? mpi::migrate(fields, tag, communicator)
                             : mpi::migrate(fields, tag + 0, communicator, stream),
              arriving.size());
    staying.insert(staying.end(), arriving.begin(), arriving.end());
    EXPECT_EQ(numbersIn(x), staying);
    EXPECT_EQ(numbersIn(y), staying);
    EXPECT_THAT(test::values_of(tag), testing::Each(rank));
  }
}

TEST_F(Migration, CountsSamplesThatHaveNoElements) {
  aether::Array<float, dyn> x(0, 2);
  mpi::migrate(x, test::array_of({0, 0}), communicator);
  EXPECT_EQ(x.samples(), rank == 0 ? 2 * ranks : 0);
}

TEST_F(Migration, ThrowsEverywhereAndMovesNothing) {
  auto x = test::array_of({1, 2, 3});
  auto y = x.clone();
  const auto both = aether::zip(x, y);
  const int next = (rank + 1) % ranks;
  EXPECT_REFUSED(mpi::migrate(both, test::array_of({next, next, last() ? ranks : 0}), communicator),
                 "the rank " + std::to_string(ranks) + " of the sample 2 is out of range");
  EXPECT_REFUSED(mpi::migrate(both, test::array_of({rank == 0 ? -1 : 0, next, 0}), communicator),
                 "the rank -1 of the sample 0");
  EXPECT_REFUSED(mpi::migrate(both, aether::Array<int>(last() ? 2 : 3), communicator),
                 "has 2 entries for 3 samples");
  if (ranks > 1) {
    aether::Array<float, dyn> wide(last() ? 2 : 1, 3);
    EXPECT_REFUSED(mpi::migrate(aether::zip(x, wide), x * 0, communicator),
                   "int32 of shape () and float32 of shape (2)");
  }
  if (last()) y.resize(4);
  EXPECT_REFUSED(mpi::migrate(both, x * 0, communicator), "the numbers of samples differ");
  EXPECT_THAT(test::values_of(x), testing::ElementsAre(1, 2, 3));
}

TEST_F(Migration, IsOneRegionForKokkosTools) {
  aether::Array<int> goals(5);
  EXPECT_EQ(test::regions_of([&] { aether::mpi::migrate(goals, goals, MPI_COMM_WORLD); }),
            "aether::mpi::migrate()");
}

}  // namespace migrate_tests
