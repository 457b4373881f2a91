// Counts what Aether asks of MPI, through MPI's profiling interface.

#include <support/arrays.h>
#include <support/files.h>

#include <map>

#include "ranks.h"

namespace traffic_tests {

struct Calls {
  std::map<int, int> messagesTo;
  std::map<std::string, int> collectives;
  /// For each send, how many receives had been started before it.
  std::vector<int> receivesBeforeSend;
  int receives = 0;
};
Calls calls;

}  // namespace traffic_tests

// NOLINTBEGIN(readability-identifier-naming)
#define COUNT_SEND(name)                                                                       \
  extern "C" int MPI_##name(const void* data, int count, MPI_Datatype type, int peer, int tag, \
                            MPI_Comm communicator, MPI_Request* request) {                     \
    traffic_tests::calls.receivesBeforeSend.push_back(traffic_tests::calls.receives);          \
    ++traffic_tests::calls.messagesTo[peer];                                                   \
    return PMPI_##name(data, count, type, peer, tag, communicator, request);                   \
  }
COUNT_SEND(Isend)
COUNT_SEND(Issend)

extern "C" int MPI_Irecv(void* data, int count, MPI_Datatype type, int peer, int tag,
                         MPI_Comm communicator, MPI_Request* request) {
  ++traffic_tests::calls.receives;
  return PMPI_Irecv(data, count, type, peer, tag, communicator, request);
}

#define COUNT_COLLECTIVE(name, parameters, ...) \
  extern "C" int MPI_##name parameters {        \
    ++traffic_tests::calls.collectives[#name];  \
    return PMPI_##name(__VA_ARGS__);            \
  }
COUNT_COLLECTIVE(Ibarrier, (MPI_Comm c, MPI_Request* r), c, r)
COUNT_COLLECTIVE(Comm_idup, (MPI_Comm c, MPI_Comm* made, MPI_Request* r), c, made, r)
COUNT_COLLECTIVE(Ibcast, (void* data, int n, MPI_Datatype t, int root, MPI_Comm c, MPI_Request* r),
                 data, n, t, root, c, r)
COUNT_COLLECTIVE(Iallreduce,
                 (const void* from, void* to, int n, MPI_Datatype t, MPI_Op op, MPI_Comm c,
                  MPI_Request* r),
                 from, to, n, t, op, c, r)
COUNT_COLLECTIVE(Iallgather,
                 (const void* from, int n, MPI_Datatype t, void* to, int m, MPI_Datatype u,
                  MPI_Comm c, MPI_Request* r),
                 from, n, t, to, m, u, c, r)
COUNT_COLLECTIVE(Ialltoall,
                 (const void* from, int n, MPI_Datatype t, void* to, int m, MPI_Datatype u,
                  MPI_Comm c, MPI_Request* r),
                 from, n, t, to, m, u, c, r)
COUNT_COLLECTIVE(File_write_at_all,
                 (MPI_File f, MPI_Offset at, const void* data, int n, MPI_Datatype t,
                  MPI_Status* s),
                 f, at, data, n, t, s)
COUNT_COLLECTIVE(File_read_at_all,
                 (MPI_File f, MPI_Offset at, void* data, int n, MPI_Datatype t, MPI_Status* s), f,
                 at, data, n, t, s)
// NOLINTEND(readability-identifier-naming)

namespace traffic_tests {

/// On a ring, where each rank has two neighbours at most.
class Traffic : public Ranks {
 protected:
  using Collectives = std::map<std::string, int>;

  void expectCalls(const std::function<void()>& work, const Collectives& collectives) const {
    std::map<int, int> one_each{{next, 1}, {previous, 1}};
    calls = {};
    work();
    EXPECT_EQ(calls.messagesTo, one_each);
    EXPECT_EQ(calls.collectives, collectives);
  }

  int next = (rank + 1) % ranks;
  int previous = (rank + ranks - 1) % ranks;
  mpi::Partition partition{ranks, communicator};
  aether::Array<double, 3> x{1}, ghosts{2};
  aether::Array<int> id{1}, ghostIds{2};
};

TEST_F(Traffic, OfBuildingAHaloDoesNotGrowWithTheRanks) {
  const Collectives expected{{"Iallreduce", 2}, {"Ibarrier", 1}};
  expectCalls([&] { mpi::Halo<double, 3>(partition, {next, previous}); },
              {{"Iallreduce", 2}, {"Ibarrier", 1}, {"Comm_idup", 1}});
  expectCalls([&] { mpi::Halo<double, 3>(partition, {next, previous}); }, expected);
  expectCalls([&] { mpi::Halo<double, 3>::fromSends(1, {0, 0}, {next, previous}, communicator); },
              expected);
}

TEST_F(Traffic, OfAnExchangeIsOneMessageForEachNeighbour) {
  for (const auto reach : {mpi::Reach::all_ranks, mpi::Reach::neighbours}) {
    mpi::Halo<double, 3> halo(partition, {next, previous}, mpi::Route::through_host, reach);
    const auto expected =
        reach == mpi::Reach::neighbours ? Collectives{} : Collectives{{"Iallreduce", 1}};
    expectCalls([&] { halo.begin(x, ghosts), halo.end(); }, expected);
    expectCalls([&] { halo.begin(aether::zip(x, id), aether::zip(ghosts, ghostIds)), halo.end(); },
                expected);
    expectCalls([&] { halo.beginAdd(ghosts, x), halo.end(); }, expected);
  }
}

TEST_F(Traffic, OfAMigrationIsOneMessageForEachNeighbour) {
  if (ranks == 1) return;
  aether::zip(x, id).resize(4);
  const auto goals = test::array_of({next, previous, rank, next});
  expectCalls([&] { mpi::migrate(aether::zip(x, id), goals, communicator); },
              {{"Iallreduce", 2}, {"Ibarrier", 1}});
}

TEST_F(Traffic, OfANumberIsOneAllreduce) {
  calls = {};
  mpi::allreduce(1.0, mpi::Reduction::min, communicator);
  mpi::allreduce(3, mpi::Reduction::sum, communicator);
  mpi::sum(x, communicator);
  mpi::max(id, communicator);
  EXPECT_EQ(calls.collectives, (Collectives{{"Iallreduce", 4}}));
  EXPECT_THAT(calls.messagesTo, testing::IsEmpty());
}

TEST_F(Traffic, OfAGatherReachesTheRootOnlyWhenItAsks) {
  calls = {};
  mpi::gather(x, partition);
  // The root asks the next rank once it has the last one's samples, and the others wait for that.
  EXPECT_EQ(calls.receivesBeforeSend, rank == 0 ? test::counting<int>(ranks - 1) : std::vector{1});
  EXPECT_EQ(calls.collectives, (Collectives{{"Iallreduce", 3}}));
}

TEST_F(Traffic, OfAFileIsOneCollectiveCallForAllComponents) {
  const test::Folder own;
  std::string path = own.path / "x.npy";
  MPI_Bcast(path.data(), static_cast<int>(path.size()), MPI_CHAR, 0, communicator);
  aether::Array<double, 40> wide(1);
  calls = {};
  mpi::save_npy(path, wide, partition);
  mpi::load_npy(path, wide, partition);
  EXPECT_EQ(calls.collectives["File_write_at_all"], 1);
  EXPECT_EQ(calls.collectives["File_read_at_all"], 1);
  EXPECT_EQ(calls.collectives["Iallreduce"], 15);
  EXPECT_THAT(calls.messagesTo, testing::IsEmpty());
}

}  // namespace traffic_tests
