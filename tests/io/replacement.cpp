#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <sys/xattr.h>
#include <unistd.h>

#include "files.h"

namespace npy_replacement_tests {

/// If set, it is called at each sync.
std::function<void()> on_sync;

}  // namespace npy_replacement_tests

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
extern "C" int fsync(int descriptor) {
  if (npy_replacement_tests::on_sync) npy_replacement_tests::on_sync();
  return static_cast<int>(syscall(SYS_fsync, descriptor));
}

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

TEST_F(Npy, AnOldFileGoesOnlyOnceTheNewOneIsSynced) {
  std::vector<std::string> at_sync;
  on_sync = [&] { at_sync.push_back(test::contents_of(file)); };
  aether::save_npy(file, test::array_of({1}));
  holding("old");
  aether::save_npy(file, test::array_of({1}));
  on_sync = nullptr;
  EXPECT_THAT(at_sync, testing::ElementsAre("old"));
}

TEST_F(Npy, SavingKeepsTheOwnerAndTheGroup) {
  if (chown(holding("old").c_str(), 1234, 2345) != 0)
    GTEST_SKIP() << "only root may give a file away";
  aether::save_npy(file, test::array_of({1}));
  struct stat now{};
  stat(file.c_str(), &now);
  EXPECT_EQ(now.st_uid, 1234U);
  EXPECT_EQ(now.st_gid, 2345U);
}

TEST_F(Npy, SavingKeepsTheAccessListAndAddsNone) {
  // A version, then a tag with rights and a number for the owner, user 0, group, mask and others.
  const std::string list = raw(std::vector<std::uint32_t>{2, 0x60001, ~0U, 0x40002, 0, 0x00004, ~0U,
                                                          0x40010, ~0U, 0x00020, ~0U});
  const char* const access = "system.posix_acl_access";
  const auto list_after_saving = [&] {
    aether::save_npy(file, test::array_of({1}));
    std::string found(100, '\0');
    found.resize(std::max<ssize_t>(0, getxattr(file.c_str(), access, found.data(), found.size())));
    return found;
  };
  if (setxattr(holding("old").c_str(), access, list.data(), list.size(), 0) != 0) {
    GTEST_SKIP() << "this file system has no access lists";
  }
  EXPECT_EQ(list_after_saving(), list);
  removexattr(file.c_str(), access);
  ASSERT_EQ(setxattr(folder.path.c_str(), "system.posix_acl_default", list.data(), list.size(), 0),
            0);
  EXPECT_EQ(list_after_saving(), "");
}

TEST_F(Npy, WhatKilledSavesLeaveGoesWithTheNextButALiveOneIsLeftAlone) {
  using aether::detail::Replacement;
  for (const auto sharing : {Replacement::Sharing::by_name, Replacement::Sharing::by_name,
                             Replacement::Sharing::alone}) {
    if (fork() == 0) {
      const Replacement killed("test", file, sharing);
      _exit(0);
    }
    wait(nullptr);
    EXPECT_LE(test::entries_in(folder.path), 2);
  }
  aether::save_npy(file, test::array_of({1}));
  EXPECT_EQ(test::entries_in(folder.path), 1);
  {
    Replacement live("test", file, Replacement::Sharing::by_name);
    live.write(0, std::as_bytes(std::span("new", 3)));
    aether::save_npy(file, test::array_of({2}));
    live.commit(false);
  }
  EXPECT_EQ(test::contents_of(file), "new");
  EXPECT_EQ(test::entries_in(folder.path), 1);
}

TEST_F(Npy, AProcessRemovesWhatKilledSavesOfOtherNamesLeft) {
  using aether::detail::Replacement;
  if (fork() == 0) {
    const Replacement killed("test", folder.path / "other.npy", Replacement::Sharing::by_name);
    _exit(0);
  }
  wait(nullptr);
  EXPECT_EQ(test::entries_in(folder.path), 2);
  aether::save_npy(file, test::array_of({1}));
  EXPECT_EQ(test::entries_in(folder.path), 1);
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
