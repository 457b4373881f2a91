#include <support/arrays.h>

#include "ranks.h"

namespace allreduce_tests {

using Allreduce = Ranks;
using mpi::Reduction;

TEST_F(Allreduce, CombinesScalarsAndItems) {
  EXPECT_EQ(mpi::allreduce(rank - 5, Reduction::sum, communicator), ranks * (ranks - 11) / 2);
  EXPECT_EQ(mpi::allreduce(0.5F * rank, Reduction::max, communicator), 0.5F * (ranks - 1));
  EXPECT_EQ(mpi::allreduce(last(), Reduction::min, communicator), ranks == 1);
  EXPECT_TRUE(mpi::allreduce(last(), Reduction::max, communicator));
  EXPECT_EQ(mpi::allreduce(std::complex(1.0, -2.0), Reduction::sum, communicator),
            std::complex(1.0 * ranks, -2.0 * ranks));
  const double r = rank;
  const auto least = mpi::allreduce(aether::Item<double, 2, 2>{{r, -r}, {7, r * r - r}},
                                    Reduction::min, communicator);
  EXPECT_THAT((std::array{least(0, 0), least(0, 1), least(1, 0), least(1, 1)}),
              testing::ElementsAre(0, 1 - ranks, 7, 0));
}

TEST_F(Allreduce, CombinesArraysOfAnyLayoutElementByElement) {
  for (const index_t samples : {0, 5, 180'000}) {
    aether::Array<std::int64_t, 2, 3> x(samples);
    aether::BasicArray<std::int64_t, aether::extents<2, 3, dyn>, aether::layout_left> y(samples);
    number(x, rank);
    number(y, rank);
    const auto highest =
        last() ? numbersIn(mpi::allreduce(y.deviceView(aether::read), Reduction::max, communicator))
               : numbersIn(mpi::allreduce(x, Reduction::max, communicator));
    EXPECT_EQ(highest, test::counting<index_t>(samples, ranks - 1));
  }
  const auto own = test::array_of({rank, 1});
  EXPECT_THAT(test::values_of(mpi::allreduce(2 * own, Reduction::sum, communicator)),
              testing::ElementsAre(ranks * (ranks - 1), 2 * ranks));
  if (ranks == 1) return;
  EXPECT_REFUSED(std::ignore = mpi::allreduce(aether::Array<int>(last() ? 0 : 2), Reduction::sum,
                                              communicator),
                 "int32 of shape (0)");
}

TEST_F(Allreduce, KeepsEveryBitOfWideIntegers) {
  test::Random random(3);
  for (int trial = 0; trial < 20; ++trial) {
    std::vector<index_t> values(ranks);
    for (index_t& value : values) value = random.integer(-(index_t{1} << 60), index_t{1} << 60);
    EXPECT_EQ(mpi::allreduce(values[rank], Reduction::sum, communicator),
              std::accumulate(values.begin(), values.end(), index_t{0}));
    EXPECT_EQ(mpi::allreduce(values[rank], Reduction::min, communicator), std::ranges::min(values));
    const std::vector<std::uint64_t> bits(values.begin(), values.end());
    EXPECT_EQ(mpi::allreduce(bits[rank], Reduction::max, communicator), std::ranges::max(bits));
  }
  const auto largest = std::numeric_limits<std::uint64_t>::max();
  EXPECT_EQ(mpi::allreduce(last() ? largest : 0, Reduction::sum, communicator), largest);
}

TEST_F(Allreduce, PassesOnNaNFromAnyRank) {
  for (int source = 0; source < ranks; ++source) {
    const aether::Item<double, 2> item{rank == source ? std::nan("") : 1.0, 2.0};
    for (const auto reduction : {Reduction::sum, Reduction::min, Reduction::max}) {
      const auto result = mpi::allreduce(item, reduction, communicator);
      EXPECT_TRUE(std::isnan(result[0]));
      EXPECT_EQ(result[1], reduction == Reduction::sum ? 2 * ranks : 2);
    }
  }
}

TEST_F(Allreduce, ThrowsEverywhereOnOverflowAndMismatch) {
  EXPECT_REFUSED(mpi::allreduce(std::complex(1.0, 0.0), Reduction::max, communicator), "complex");
  if (ranks == 1) return;
  EXPECT_THROWS_WITH(mpi::allreduce(1 << 30, Reduction::sum, communicator), std::overflow_error,
                     "int32");
  EXPECT_THROWS_WITH(mpi::allreduce(index_t{1} << 62, Reduction::sum, communicator),
                     std::overflow_error, "int64");
  EXPECT_REFUSED(mpi::allreduce(1.0, last() ? Reduction::max : Reduction::min, communicator),
                 "the maximum of float64");
  const auto different_shapes = [&] {
    if (last()) {
      mpi::allreduce(aether::Item<double, 3>{}, Reduction::sum, communicator);
    } else {
      mpi::allreduce(aether::Item<double, 2>{}, Reduction::sum, communicator);
    }
  };
  EXPECT_REFUSED(different_shapes(), "float64 of shape (3)");
}

}  // namespace allreduce_tests
