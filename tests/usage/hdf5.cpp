#include <aether/hdf5/hdf5.h>
#include <aether/mpi/mpi.h>
#include <support/arrays.h>
#include <support/files.h>

namespace usage_of_hdf5 {

TEST(UsageHdf5, SavesAndLoads) {
  const test::Folder folder;
  const auto path = folder.path / "state.h5";
  // [hdf5::File]
  aether::hdf5::File file(path, aether::hdf5::create);
  file.save("atoms/x", aether::Array<double, 2>{{1, 2}, {3, 4}, {5, 6}}, aether::hdf5::compressed);
  file.close();

  const aether::hdf5::File again(path, aether::hdf5::open);
  aether::Array<float, 2> x;
  if (again.contains("atoms/x")) again.load("atoms/x", x);  // three samples
  // [hdf5::File]
  EXPECT_EQ(sum(x), 21);

  // [hdf5::File::attribute]
  file = aether::hdf5::File(path, aether::hdf5::create);
  file.setAttribute("time", 1.5);
  file.setAttribute("atoms", "element", "argon");
  file.close();
  const auto time = aether::hdf5::File(path, aether::hdf5::open).attribute<double>("time");
  // [hdf5::File::attribute]
  EXPECT_EQ(time, 1.5);
}

TEST(UsageHdf5, SharesAFile) {
  const test::Folder folder;
  const auto path = folder.path / "state.h5";
  // [hdf5::File::ranks]
  const aether::mpi::Partition partition(10, MPI_COMM_WORLD);
  aether::Array<double, 3> x(partition.localSamples());
  aether::hdf5::File file(path, aether::hdf5::create, MPI_COMM_WORLD);
  file.save("x", x, partition);
  file.close();

  const aether::hdf5::File again(path, aether::hdf5::open, MPI_COMM_WORLD);
  const aether::mpi::Partition even(again.shape("x").back(), MPI_COMM_WORLD);
  again.load("x", x, even);
  // [hdf5::File::ranks]
  EXPECT_EQ(even.globalSamples(), 10);
}

TEST(UsageHdf5, WritesSeries) {
  const test::Folder folder;
  // [hdf5::Series]
  using aether::hdf5::field;
  const aether::Grid<double, 2, 3> v("v", aether::Domain<2>({4, 6}));
  aether::hdf5::Series movie(folder.path / "flow.vtkhdf");
  const aether::hdf5::Geometry geometry{.spacing = 0.1};
  for (const double t : {0.0, 0.5})
    movie.addGrid(t, geometry, field("velocity", v), field("speed", norm(v)));
  // [hdf5::Series]
  // [hdf5::Series::addPoints]
  const aether::Array<double, 3> x{{0, 0, 0}, {1, 2, 3}};
  aether::hdf5::Series(folder.path / "atoms.vtkhdf").addPoints(0, x, field("distance", norm(x)));
  // [hdf5::Series::addPoints]
  EXPECT_THAT(aether::hdf5::File(folder.path / "flow.vtkhdf", aether::hdf5::open)
                  .shape("VTKHDF/Steps/Values"),
              testing::ElementsAre(2));
  EXPECT_THAT(
      aether::hdf5::File(folder.path / "atoms.vtkhdf", aether::hdf5::open).shape("VTKHDF/Points"),
      testing::ElementsAre(2, 3));
}

}  // namespace usage_of_hdf5
