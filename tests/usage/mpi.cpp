#include <aether/aether.h>
#include <aether/mpi/mpi.h>
#include <support/arrays.h>
#include <support/files.h>

namespace usage_of_ranks {

using test::values_of;
using testing::ElementsAre;

int world_size() {
  int ranks = 0;
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  return ranks;
}

/// The folder of rank 0, which lasts until all ranks are done with it.
struct SharedFolder {
  SharedFolder() {
    std::string name = own.path.string();
    name.resize(4096);
    MPI_Bcast(name.data(), static_cast<int>(name.size()), MPI_CHAR, 0, MPI_COMM_WORLD);
    path = name.substr(0, name.find('\0'));
  }
  ~SharedFolder() { MPI_Barrier(MPI_COMM_WORLD); }

  test::Folder own;
  std::filesystem::path path;
};

TEST(UsageMpi, APartitionDealsOutRuns) {
  // [mpi::Partition]
  const aether::mpi::Partition partition(10, MPI_COMM_WORLD);  // on 3 ranks: 4, 3 and 3
  const aether::Array<double, 3> x(partition.localSamples());
  const bool is_root = partition.rank() == 0;
  const aether::Range own = partition.localRange();                     // from 0 on the root
  const aether::Range last = partition.rangeOf(partition.ranks() - 1);  // up to 10
  const aether::index_t all = partition.globalSamples();                // 10
  // [mpi::Partition]
  EXPECT_EQ(x.extent(1), own.end - own.begin);
  EXPECT_EQ(own.begin == 0, is_root);
  EXPECT_EQ(last.end, 10);
  EXPECT_EQ(all, 10);
}

TEST(UsageMpi, APartitionTakesEachRanksCount) {
  // [mpi::Partition::fromLocal]
  const aether::Array<double, 3> x(5);  // any number on each rank
  const auto partition = aether::mpi::Partition::fromLocal(x.samples(), MPI_COMM_WORLD);
  const aether::index_t first = partition.localRange().begin;  // 5 times the rank
  // [mpi::Partition::fromLocal]
  EXPECT_EQ(first, 5 * partition.rank());
}

TEST(UsageMpi, APartitionTranslatesIndices) {
  // [mpi::Partition::owner]
  const auto partition = aether::mpi::Partition::fromLocal(5, MPI_COMM_WORLD);
  const aether::index_t global = partition.toGlobal(2);     // 5 times the rank, plus 2
  const aether::index_t local = partition.toLocal(global);  // 2
  const bool is_mine = partition.owns(global);              // true
  const int owner = partition.owner(4);                     // 0
  // [mpi::Partition::owner]
  EXPECT_EQ(global, 5 * partition.rank() + 2);
  EXPECT_EQ(local, 2);
  EXPECT_TRUE(is_mine);
  EXPECT_EQ(owner, 0);
}

TEST(UsageMpi, ScatterGivesEachRankItsPart) {
  // [mpi::scatter]
  const aether::mpi::Partition partition(10, MPI_COMM_WORLD);
  aether::Array<double> whole(partition.rank() == 0 ? 10 : 0);
  whole.fill(0.5);
  const auto part = aether::mpi::scatter(whole, partition);  // localSamples() of 0.5
  // [mpi::scatter]
  EXPECT_EQ(values_of(part), std::vector<double>(partition.localSamples(), 0.5));
}

TEST(UsageMpi, GatherGivesTheRootTheWhole) {
  // [mpi::gather]
  const aether::mpi::Partition partition(10, MPI_COMM_WORLD);
  aether::Array<double> part(partition.localSamples());
  part.fill(0.5);
  const auto whole = aether::mpi::gather(part, partition);  // 10 samples on rank 0, else none
  // [mpi::gather]
  EXPECT_EQ(values_of(whole), std::vector<double>(partition.rank() == 0 ? 10 : 0, 0.5));
}

TEST(UsageMpi, ScatterAndGatherTakeViews) {
  // [mpi::scatter_view]
  const aether::mpi::Partition partition(3, MPI_COMM_WORLD);
  std::vector<double> input{1, 2, 3};
  const auto view = aether::make_view<double, aether::dyn>(input.data(), input.size());
  const auto part = aether::mpi::scatter(view, partition);
  const auto whole = aether::mpi::gather(part.deviceView(aether::read), partition);  // 1, 2, 3 on 0
  // [mpi::scatter_view]
  EXPECT_EQ(values_of(whole), partition.rank() == 0 ? input : std::vector<double>());
}

TEST(UsageMpi, AllreduceOfANumber) {
  // [mpi::allreduce]
  const aether::Array<double> x(5);
  const std::size_t all =
      aether::mpi::allreduce(x.samples(), aether::mpi::Reduction::sum, MPI_COMM_WORLD);
  // 5 times the number of ranks
  // [mpi::allreduce]
  EXPECT_EQ(all, static_cast<std::size_t>(5 * world_size()));
}

TEST(UsageMpi, ReducesTheSamplesOfAllRanks) {
  // [mpi::sum]
  const aether::mpi::Partition partition(2, MPI_COMM_WORLD);  // A third rank has no samples.
  aether::Array<double> x(partition.localSamples());
  x = 1.5;
  const double total = aether::mpi::sum(x, MPI_COMM_WORLD);         // 3
  const double step = aether::mpi::min(0.5 * x, MPI_COMM_WORLD);    // 0.75
  const double fastest = aether::mpi::max(abs(x), MPI_COMM_WORLD);  // 1.5
  // [mpi::sum]
  EXPECT_EQ(total, 3);
  EXPECT_EQ(step, 0.75);
  EXPECT_EQ(fastest, 1.5);
}

TEST(UsageMpi, AllreduceOfAnItem) {
  // [mpi::allreduce_item]
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  const aether::Item<int, 2> own{rank, -rank};
  const auto most = aether::mpi::allreduce(own, aether::mpi::Reduction::max, MPI_COMM_WORLD);
  // {the last rank, 0}
  // [mpi::allreduce_item]
  EXPECT_EQ(most(0), world_size() - 1);
  EXPECT_EQ(most(1), 0);
}

TEST(UsageMpi, AllreduceOfAnArray) {
  // [mpi::allreduce_array]
  aether::Array<int> counts(2);
  counts.fill(1);
  const auto all = aether::mpi::allreduce(counts, aether::mpi::Reduction::sum, MPI_COMM_WORLD);
  // both samples are the number of ranks
  // [mpi::allreduce_array]
  EXPECT_THAT(values_of(all), ElementsAre(world_size(), world_size()));
}

TEST(UsageMpi, AllRanksLearnOfOneFailure) {
  // [mpi::collectively]
  const aether::mpi::Partition partition(10, MPI_COMM_WORLD);
  const auto read_input = [&] {
    if (partition.rank() == 0) throw std::runtime_error("no input");
  };
  std::string message;
  try {
    aether::mpi::collectively(read_input, MPI_COMM_WORLD);
  } catch (const std::runtime_error& error) {
    message = error.what();  // starts with "no input", on every rank
  }
  // [mpi::collectively]
  EXPECT_THAT(message, testing::StartsWith("no input"));
}

TEST(UsageMpi, MigrateMovesAllFields) {
  // [mpi::migrate]
  aether::Array<double, 3> x(2);
  aether::Array<int> home(2);  // both samples belong on rank 0
  const std::size_t came = aether::mpi::migrate(aether::zip(x, home), home, MPI_COMM_WORLD);
  // rank 0 gets two from each of the others, which are left with none
  // [mpi::migrate]
  const bool is_root = aether::mpi::Partition(0, MPI_COMM_WORLD).rank() == 0;
  EXPECT_EQ(static_cast<int>(came), is_root ? 2 * (world_size() - 1) : 0);
  EXPECT_EQ(x.extent(1), is_root ? 2 * world_size() : 0);
}

TEST(UsageMpi, MigrateMovesOneArray) {
  // [mpi::migrate_array]
  const auto partition = aether::mpi::Partition::fromLocal(1, MPI_COMM_WORLD);
  aether::Array<int> origin, next;
  origin.push_back(partition.rank());
  next.push_back((partition.rank() + 1) % partition.ranks());
  aether::mpi::migrate(origin, next, MPI_COMM_WORLD);  // now the rank before, around a ring
  // [mpi::migrate_array]
  EXPECT_THAT(values_of(origin), ElementsAre((partition.rank() + world_size() - 1) % world_size()));
}

TEST(UsageMpi, AllRanksShareOneFile) {
  const SharedFolder shared;
  const std::filesystem::path& folder = shared.path;
  // [mpi::save_npy]
  const aether::mpi::Partition partition(10, MPI_COMM_WORLD);
  aether::Array<double> x(partition.localSamples()), y;
  x.fill(0.5);
  aether::mpi::save_npy(folder / "x.npy", x, partition);  // one file of 10 samples
  const auto even = aether::mpi::load_npy(folder / "x.npy", y, MPI_COMM_WORLD);  // y equals x
  // [mpi::save_npy]
  EXPECT_EQ(even.globalSamples(), 10);
  EXPECT_EQ(values_of(y), std::vector<double>(partition.localSamples(), 0.5));
}

TEST(UsageMpi, AFileLoadsInChosenShares) {
  const SharedFolder shared;
  const std::filesystem::path& folder = shared.path;
  // [mpi::load_npy]
  const aether::mpi::Partition even(10, MPI_COMM_WORLD);
  aether::Array<double> x(even.localSamples());
  aether::mpi::save_npy(folder / "x.npy", x, even);
  const auto uneven = aether::mpi::Partition::fromLocal(even.rank() == 0 ? 10 : 0, MPI_COMM_WORLD);
  aether::mpi::load_npy(folder / "x.npy", x, uneven);  // all 10 samples on rank 0
  // [mpi::load_npy]
  EXPECT_EQ(x.extent(0), even.rank() == 0 ? 10 : 0);
}

}  // namespace usage_of_ranks
