#include <aether/hdf5/hdf5.h>
#include <support/arrays.h>

#include "../mpi/ranks.h"

namespace hdf5_tests {

using namespace aether;
using testing::ElementsAre;

class Hdf5 : public testing::Test {
 protected:
  hdf5::File opened() const { return {path, hdf5::open}; }

  void saveOld() const {
    hdf5::File file(path, hdf5::create);
    file.save("old", 7);
    file.close();
  }

  void expectOnlyOld() const {
    EXPECT_TRUE(opened().contains("old"));
    EXPECT_EQ(test::entries_in(folder.path), 1);
  }

  test::Folder folder;
  std::filesystem::path path = folder.path / "at 12:30, 100%.h5";
};

TEST_F(Hdf5, EveryLayoutComesBackInEveryOther) {
  test::Random random(1);
  for (const index_t count : {0, 1, 37, 100'003}) {
    const auto x = test::randomised(Array<double, 2, 3>(count), random);
    for (const NpyOptions options :
         {NpyOptions{}, samples_first, hdf5::compressed, hdf5::compressed | samples_first}) {
      BlockedArray<double, 2, 3> blocked;
      BasicArray<float, extents<2, dyn, dyn>, layout_left> narrow;
      hdf5::File file(path, hdf5::create);
      file.save("a/b/x", x, options);
      file.save("a/twice", 2 * x, options);
      file.close();
      opened().load("a/b/x", blocked, options);
      opened().load("/a/twice", narrow, options);
      ASSERT_TRUE(all(blocked == x));
      ASSERT_TRUE(all(narrow == cast<float>(2 * x)));
      EXPECT_EQ(opened().shape("a/b/x")[0],
                aether::detail::has(options, samples_first) ? count : 2);
    }
  }
}

TEST_F(Hdf5, KeepsItemsNumbersAndAttributes) {
  const Item<int, 2, 3> matrix{{1, 2, 3}, {4, 5, 6}};
  hdf5::File file(path, hdf5::create);
  file.save("matrix", matrix);
  file.save("z", Kokkos::complex<float>(1, 2), hdf5::compressed);
  file.setAttribute("time", 1);
  file.setAttribute("time", 2.5);
  file.setAttribute("matrix", "copy", matrix);
  file.setAttribute("new/group", "unité", "m/s, 100%\n");
  file.setAttribute("long", std::string(100'000, 'x'));
  file.close();

  Array<double, 2> rows;
  Kokkos::complex<double> z;
  const hdf5::File again = opened();
  again.load("matrix", rows);
  again.load("z", z);
  EXPECT_EQ(rows.hostView()(1, 0), 4);
  EXPECT_EQ(z, Kokkos::complex<double>(1, 2));
  EXPECT_EQ(again.attribute<float>("time"), 2.5);
  EXPECT_TRUE(all(again.attribute<Item<index_t, 2, 3>>("matrix", "copy") == matrix));
  EXPECT_EQ(again.attribute<std::string>("new/group", "unité"), "m/s, 100%\n");
  EXPECT_EQ(again.attribute<std::string>("long").size(), 100'000U);
  EXPECT_REFUSED(again.attribute<int>("time"), "holds 2.5");
  EXPECT_REFUSED(again.attribute<int>("long"), "holds strings");
  EXPECT_REFUSED(again.attribute<std::string>("time"), "is not one text");
  EXPECT_REFUSED(again.attribute<int>("nowhere", "time"), "does not exist");
  EXPECT_FALSE(again.contains("matrix/below"));
}

TEST_F(Hdf5, RefusesWithThePathAndChangesNothing) {
  test::Random random(2);
  hdf5::File file(path, hdf5::create);
  file.save("g/x", test::randomised(Array<double, 3>(200'000), random), hdf5::compressed);
  EXPECT_REFUSED(file.save("g/x", 1), "100%.h5:g/x\" has been saved already");
  EXPECT_REFUSED(file.save("", 1), "a name is empty");
  Array<double, 3> x{{1, 2, 3}};
  EXPECT_REFUSED(file.load("g/x", x), "is being written");
  file.close();
  EXPECT_REFUSED(file.save("y", 1), "has been closed");

  testing::internal::CaptureStderr();
  EXPECT_REFUSED(opened().load("g/y/z", x), "100%.h5:g/y/z\" does not exist");
  EXPECT_REFUSED(opened().load("g", x), "not a dataset");
  EXPECT_REFUSED(opened().load("g/x", x, samples_first), "leave out samples_first");
  Array<int, 3> whole;
  EXPECT_REFUSED(opened().load("g/x", whole), "at (0, 0), which does not fit int32");

  std::string bytes = test::contents_of(path);
  bytes[bytes.size() - 1000] ^= 1;
  test::write_file(path, bytes);
  EXPECT_REFUSED(opened().load("g/x", x), "may be damaged");
  test::write_file(path, bytes.substr(0, bytes.size() / 2));
  EXPECT_REFUSED(opened(), "truncated");
  test::write_file(path, "text");
  EXPECT_REFUSED(opened(), "is not an HDF5 file");
  std::filesystem::remove(path);
  EXPECT_THROWS_WITH(opened(), std::system_error, "No such file");
  EXPECT_EQ(testing::internal::GetCapturedStderr(), "");
  EXPECT_EQ(x.samples() + whole.samples(), 1U);
  EXPECT_EQ(sum(x), 6);
}

TEST_F(Hdf5, ReplacesAFileOnlyWhenClosed) {
  saveOld();
  testing::internal::CaptureStderr();
  hdf5::File(path, hdf5::create).save("x", 1);
  EXPECT_THAT(testing::internal::GetCapturedStderr(), testing::HasSubstr("was not closed"));
  expectOnlyOld();

  const hdf5::File reading = opened();
  hdf5::File file(path, hdf5::create);
  file.close();
  int old = 0;
  reading.load("old", old);
  EXPECT_EQ(old, 7);
  EXPECT_FALSE(opened().contains("old"));
  EXPECT_LT(file_size(path), 4096U);
}

TEST_F(Hdf5, AFullDiskLeavesTheOldFile) {
  saveOld();
  test::Random random(3);
  const auto x = test::randomised(Array<double>(100'000), random);
  for (const NpyOptions options : {NpyOptions{}, hdf5::compressed}) {
    for (const rlim_t room : {300'000, 900'000, 1'500'000}) {
      const test::FileSizeLimit full(room);
      hdf5::File file(path, hdf5::create);
      EXPECT_THROWS_WITH((file.save("x", x, options), file.save("y", x, options)),
                         std::system_error, "File too large");
      EXPECT_THROWS_WITH(file.close(), std::runtime_error, "has been discarded");
    }
    expectOnlyOld();
  }
}

TEST(StoredHdf5, OfVersion03Opens) {
  const std::filesystem::path stored = AETHER_STORED_FILES;
  const hdf5::File file(stored / "file-0.3.h5", hdf5::open);
  for (const char* const name : {"plain", "group/compressed"}) {
    Array<double, 2> x;
    file.load(name, x);
    EXPECT_TRUE(all(x == Array<double, 2>{{1, 2}, {3, 4}, {5, 6}}));
  }
  EXPECT_EQ(file.attribute<double>("time"), 1.5);
  EXPECT_EQ(file.attribute<std::string>("plain", "unit"), "m");
}

class Hdf5Series : public Hdf5 {
 protected:
  std::vector<double> times() const {
    Array<double> values;
    opened().load("VTKHDF/Steps/Values", values);
    return test::values_of(values);
  }

  static void addPoints(hdf5::Series& series, double time, index_t count = 2) {
    series.addPoints(time, Array<double, 3>(count), hdf5::field("id", Array<int>(count)));
  }
};

TEST_F(Hdf5Series, GoesOnFromTheTimeOfARestart) {
  hdf5::Series series(path);
  for (int step = 0; step < 100; ++step) addPoints(series, step, step % 7);
  EXPECT_REFUSED(addPoints(series, 99), "is not later");
  EXPECT_LT(test::entries_in(path.string() + ".steps"), 40);

  hdf5::Series restarted(path);
  EXPECT_EQ(times().size(), 100U);
  addPoints(restarted, 2);
  addPoints(restarted, 2.5);
  EXPECT_THAT(times(), ElementsAre(0, 1, 2, 2.5));
  EXPECT_LE(test::entries_in(path.string() + ".steps"), 4);
  EXPECT_REFUSED(restarted.addPoints(3, Array<double, 3>(2)), "has earlier steps of points");
  hdf5::Series(path).addGrid(0, {}, hdf5::field("u", Grid<float, 1>("u", Domain<1>({3}))));
  EXPECT_THAT(times(), ElementsAre(0));
  EXPECT_EQ(test::entries_in(path.string() + ".steps"), 1);
}

TEST_F(Hdf5Series, LeavesTheFilesOfARenamedOneAlone) {
  hdf5::Series series(path);
  addPoints(series, 0);
  std::filesystem::rename(path, folder.path / "kept.vtkhdf");
  hdf5::Series again(path);
  addPoints(again, 0);
  EXPECT_EQ(test::entries_in(path.string() + ".steps"), 4);
}

TEST_F(Hdf5Series, RefusesWhatVtkCouldNotShow) {
  using hdf5::field;
  hdf5::Series series(path);
  const Array<double, 3> x(2);
  const Grid<double, 2> u("u", Domain<2>({2, 3}));
  EXPECT_REFUSED(series.addPoints(NAN, x), "is not finite");
  EXPECT_REFUSED(series.addPoints(0, x, field("m/s", x)), "cannot name a field \"m/s\"");
  EXPECT_REFUSED(series.addPoints(0, x, field("v", x), field("v", x)), "two fields are named");
  EXPECT_REFUSED(series.addPoints(0, x, field("v", Array<int>(3))), "but there are 2 points");
  EXPECT_REFUSED(series.addGrid(0, {.spacing = {1, 2, 3}}, field("u", u)),
                 "the spacing has 3 numbers");
  EXPECT_REFUSED(series.addGrid(0, {.spacing = 0.0}, field("u", u)), "the spacing cannot be 0");
  EXPECT_REFUSED(series.addGrid(0, {}, field("u", Grid<double, 1>("u", Domain<1>({1})))),
                 "of one cell");
  EXPECT_EQ(test::entries_in(folder.path), 0);
  saveOld();
  EXPECT_REFUSED(hdf5::Series{path}, "was not written by a Series");
  expectOnlyOld();
}

TEST_F(Hdf5Series, AFailedStepLeavesTheEarlierOnes) {
  hdf5::Series series(path);
  addPoints(series, 0);
  {
    const test::FileSizeLimit full(1'000'000);
    EXPECT_THROWS_WITH(addPoints(series, 1, 100'000), std::system_error, "File too large");
  }
  addPoints(series, 1);
  EXPECT_THAT(times(), ElementsAre(0, 1));
  std::filesystem::remove_all(path.string() + ".steps");
  EXPECT_REFUSED(addPoints(series, 2), "lacks the values of its earlier steps");
}

TEST_F(Hdf5Series, OfVersion03GoOn) {
  std::filesystem::copy(std::filesystem::path(AETHER_STORED_FILES) / "series-0.3", folder.path,
                        std::filesystem::copy_options::recursive);
  hdf5::Series points(path = folder.path / "points.vtkhdf");
  addPoints(points, 2);
  EXPECT_THAT(times(), ElementsAre(0, 1, 2));
  hdf5::Series(path = folder.path / "grid.vtkhdf")
      .addGrid(2, {.spacing = 0.5}, hdf5::field("u", Grid<float, 2>("u", Domain<2>({2, 3}))));
  EXPECT_THAT(times(), ElementsAre(0, 1, 2));
}

using SharedHdf5 = SharedFile;

TEST_F(SharedHdf5, HoldsAllPartsAndLoadsInAnyShares) {
  for (const NpyOptions options : {NpyOptions{}, samples_first, hdf5::compressed}) {
    const auto uneven = mpi::Partition::fromLocal(rank == 1 ? 0 : 50 + rank, communicator);
    Array<int, 2, 3> x(uneven.localSamples());
    number(x, uneven.localRange().begin);
    Grid<index_t, 2> cells("cells", mpi::decompose<2>({5, 9}, {}, communicator));
    const auto local = cells.hostView();
    const auto origin = cells.domain().origin();
    test::for_each_index(local.extents(), [&](index_t y, index_t z) {
      local(y, z) = 9 * (origin[0] + y) + origin[1] + z;
    });

    hdf5::File shared(file, hdf5::create, communicator);
    shared.save("x", x, uneven, options);
    shared.save("cells", cells + 1, options);
    shared.save("item", Item<int, 2>{4, 5}, options);
    shared.setAttribute("ranks", ranks);
    shared.close();

    const hdf5::File again(file, hdf5::open, communicator);
    const mpi::Partition even(uneven.globalSamples(), communicator);
    again.load("x", x, even, options);
    EXPECT_EQ(numbersIn(x), test::counting<index_t>(even.localSamples(), even.localRange().begin));
    auto loaded = cells.similar();
    again.load("cells", loaded, options);
    EXPECT_TRUE(all(loaded == cells + 1));
    EXPECT_EQ(again.attribute<int>("ranks"), ranks);

    Array<index_t, 5> whole;
    Item<int, 2> item;
    hdf5::File(file, hdf5::open).load("cells", whole);
    again.load("item", item, options);
    EXPECT_EQ(whole.hostView()(3, 7), 35);
    EXPECT_EQ(item(1), 5);
    EXPECT_REFUSED(again.load("x", x, mpi::Partition(1, communicator), options),
                   "but the destination needs");
  }
}

TEST_F(SharedHdf5, ThrowsOnAllRanks) {
  const mpi::Partition partition(100'000 * ranks, communicator);
  const Array<double> x(100'000);
  hdf5::File shared(file, hdf5::create, communicator);
  EXPECT_REFUSED(shared.save("x", Array<double>(last() ? 1 : 100'000), partition),
                 "but the partition needs");
  if (ranks > 1) {
    EXPECT_REFUSED(shared.save("x", x), "give the Partition");
    EXPECT_REFUSED(shared.setAttribute("rank", rank), "the ranks disagree");
    EXPECT_REFUSED(shared.save("rank", rank), "the ranks disagree");
    hdf5::File alone(own.path / "alone.h5", hdf5::create);
    EXPECT_REFUSED(alone.save("x", x, partition), "give the file the communicator");
    alone.close();
  }
  {
    const test::FileSizeLimit full(rank == 0 ? 500'000 : RLIM_INFINITY);
    EXPECT_THROWS_WITH(shared.save("x", x, partition), std::runtime_error, "File too large");
  }
  EXPECT_THROWS_WITH(shared.close(), std::runtime_error, "has been discarded");
  EXPECT_FALSE(exists(file));
}

}  // namespace hdf5_tests
