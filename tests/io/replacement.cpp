#include <sys/stat.h>

#include "files.h"

namespace npy_replacement_tests {

namespace fs = std::filesystem;

TEST_F(Npy, AFailedSaveLeavesTheOldFileAndNothingElse) {
  holding("old");
  const aether::Array<double> x(1000);
  {
    const test::FileSizeLimit full(4096);
    EXPECT_THROWS_WITH(aether::save_npy(file, x), std::system_error,
                       "aether::save_npy: cannot write \"" + file.string() + "\": File too large");
  }
  EXPECT_REFUSED(aether::save_npy(file, aether::make_view<int, 3>(nullptr)), "null");
  EXPECT_EQ(test::contents_of(file), "old");
  EXPECT_EQ(test::entries_in(folder.path), 1);
}

TEST_F(Npy, NamesThePathAndTheReason) {
  aether::Array<int> x(1);
  EXPECT_THROWS_WITH(aether::load_npy(file, x), std::system_error, "x.npy\": No such file");
  EXPECT_THROWS_WITH(aether::save_npy(file / "y.npy", x), std::system_error,
                     "y.npy\": No such file");
  EXPECT_THROWS_WITH(aether::save_npy("", x), std::system_error, "No such file");
  ASSERT_EQ(mkfifo(file.c_str(), 0600), 0);
  for (const fs::path& special : {file, folder.path}) {
    EXPECT_REFUSED(aether::save_npy(special, x), "not an ordinary file");
    EXPECT_REFUSED(aether::load_npy(special, x), "not an ordinary file");
  }
}

TEST_F(Npy, SavingKeepsALinkAndThePermissions) {
  const fs::path link = folder.path / "link.npy";
  create_symlink(file.filename(), link);
  aether::save_npy(link, test::array_of({1}));
  const auto shared = fs::perms::owner_read | fs::perms::owner_write | fs::perms::group_write;
  permissions(file, shared);
  aether::save_npy(link, test::array_of({1, 2}));
  EXPECT_TRUE(is_symlink(link));
  EXPECT_EQ(status(file).permissions(), shared);
  EXPECT_EQ(aether::load_npy(file).size(), 2);
}

/// Needs 5 GB of memory and of disk, so it runs only when asked for.
TEST_F(Npy, DISABLED_MovesGigabytesWithLittleMoreMemory) {
  const auto peak = [] {
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    return index_t{usage.ru_maxrss} << 10;
  };
  const auto round_trips = [&](aether::Array<std::uint8_t, 2>& x) {
    const index_t samples = x.extent(1);
    const auto last =
        aether::slice(x.deviceView(aether::read_write), 1, aether::range(samples - 1, samples));
    aether::assign(last, 7);
    for (const auto options : {aether::NpyOptions{}, aether::samples_first}) {
      remove(file);
      aether::save_npy(file, x, options);
      EXPECT_EQ(file_size(file), 2 * samples + 128);
      aether::assign(last, 0);
      aether::load_npy(file, x, options);
      EXPECT_EQ(sum(last), 7);
    }
  };
  aether::Array<std::uint8_t, 2> small(10'000);
  round_trips(small);  // Loads the kernels, which takes memory too.
  aether::Array<std::uint8_t, 2> large((index_t{1} << 31) + 5);
  Kokkos::fence();
  const index_t before = peak();
  round_trips(large);
  EXPECT_LT(peak() - before, 64 << 20);
}

}  // namespace npy_replacement_tests
