#include <aether/aether.h>
#include <aether/mpi/mpi.h>
#include <support/arrays.h>

namespace usage_of_halos {

using test::values_of;
using testing::ElementsAre;

TEST(UsageMpi, AHaloFetchesGlobalIndices) {
  // [mpi::Halo]
  const aether::mpi::Partition partition(10, MPI_COMM_WORLD);
  const aether::Range own = partition.localRange();
  aether::Array<double> x;
  for (aether::index_t i = own.begin; i < own.end; ++i) x.push_back(0.5 * static_cast<double>(i));
  aether::mpi::Halo<double> halo(partition, {9, 2});
  aether::Array<double> ghosts(halo.ghosts());
  halo.begin(x, ghosts);
  halo.end();  // ghosts are 4.5, 1
  // [mpi::Halo]
  EXPECT_THAT(values_of(ghosts), ElementsAre(4.5, 1));
}

TEST(UsageMpi, AHaloTakesRunTimeExtents) {
  // [mpi::Halo_extents]
  const aether::mpi::Partition partition(10, MPI_COMM_WORLD);
  const aether::extents<aether::dyn> species(7);
  const aether::mpi::Halo<double, aether::dyn> halo(partition, {9, 2}, species);
  const aether::Array<double, aether::dyn> ghosts(7, halo.ghosts());  // 7 x 2
  // [mpi::Halo_extents]
  EXPECT_EQ(ghosts.size(), 14U);
  EXPECT_EQ(halo.traffic().bytesReceived, 14 * sizeof(double));
}

TEST(UsageMpi, AHaloIsBuiltFromSends) {
  // [mpi::Halo::fromSends]
  const auto partition = aether::mpi::Partition::fromLocal(5, MPI_COMM_WORLD);
  const int next = (partition.rank() + 1) % partition.ranks();
  // The last two of this rank's five samples become the ghosts of the next rank.
  const auto halo = aether::mpi::Halo<double>::fromSends(5, {3, 4}, {next, next}, MPI_COMM_WORLD);
  const aether::index_t count = halo.ghosts();  // 2
  // [mpi::Halo::fromSends]
  EXPECT_EQ(count, 2);
}

TEST(UsageMpi, AHaloCarriesSeveralFields) {
  // [mpi::Halo::begin]
  const aether::mpi::Partition partition(10, MPI_COMM_WORLD);
  aether::mpi::Halo<double> halo(partition, {9, 2});
  aether::Array<double> mass(partition.localSamples()), ghost_mass(2);
  aether::Array<int> kind(partition.localSamples()), ghost_kind(2);
  kind.fill(7);
  halo.begin(aether::zip(mass, kind), aether::zip(ghost_mass, ghost_kind));
  while (!halo.ready()) {
    // Work that needs no ghost goes here.
  }
  halo.end();  // ghost_kind is 7, 7
  // [mpi::Halo::begin]
  EXPECT_THAT(values_of(ghost_kind), ElementsAre(7, 7));
}

TEST(UsageMpi, AHaloAddsToOwners) {
  // [mpi::Halo::beginAdd]
  const auto partition = aether::mpi::Partition::fromLocal(2, MPI_COMM_WORLD);
  aether::mpi::Halo<double> halo(partition, {1, 1});
  aether::Array<double> force(2), ghost_force(halo.ghosts());
  ghost_force.fill(0.5);
  halo.beginAdd(ghost_force, force);
  halo.end();  // the global sample 1 has gained 1 from each rank
  // [mpi::Halo::beginAdd]
  EXPECT_THAT(values_of(force), ElementsAre(0, partition.rank() == 0 ? partition.ranks() : 0));
}

TEST(UsageMpi, AHaloCountsWhatItMoves) {
  // [mpi::Halo::traffic]
  const aether::mpi::Partition partition(10, MPI_COMM_WORLD);
  const aether::mpi::Halo<double, 3> halo(partition, {9, 2});
  const std::size_t bytes = halo.traffic().bytesReceived;  // 48, for two ghosts of three doubles
  const auto copies = halo.transferStats().uploads;        // 0 before the first exchange
  // [mpi::Halo::traffic]
  EXPECT_EQ(bytes, 48U);
  EXPECT_EQ(copies, 0U);
}

}  // namespace usage_of_halos
