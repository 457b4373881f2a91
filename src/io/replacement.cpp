#include <aether/io/file.h>

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <mutex>
#include <set>
#include <vector>

#ifdef __linux__
#include <sys/xattr.h>
#endif

namespace aether::detail {
namespace {

std::string path_of_descriptor(int descriptor) { return join({"/proc/self/fd/", descriptor}); }

/// What a lock file holds.
std::string host_name() {
  std::array<char, 256> name{};
  ::gethostname(name.data(), name.size() - 1);
  return name.data();
}

/// Some file systems keep locks only within a machine, so another machine's file must also be old.
void remove_if_abandoned(const std::filesystem::path& lock_path) {
  const int lock = ::open(lock_path.c_str(), O_RDWR | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
  if (lock < 0) return;
  const auto partial = std::filesystem::path(lock_path).replace_extension(".partial");
  std::array<char, 256> writer{};
  struct stat status{};
  if (::flock(lock, LOCK_EX | LOCK_NB) == 0 && names_descriptor(lock_path, lock) &&
      ::read(lock, writer.data(), writer.size() - 1) >= 0 &&
      (::stat(partial.c_str(), &status) == 0 || ::fstat(lock, &status) == 0) &&
      (writer.data() == host_name() || std::time(nullptr) - status.st_mtime > 3600)) {
    ::unlink(partial.c_str());
    ::unlink(lock_path.c_str());
  }
  ::close(lock);
}

/// Only once in a process, and only so far, since a folder may hold a file for each rank and step.
void remove_abandoned_files(const std::filesystem::path& folder) {
  static std::mutex mutex;
  static auto& searched = *new std::set<std::filesystem::path>;
  const std::lock_guard lock(mutex);
  if (!searched.insert(folder).second) return;
  std::error_code ignored;
  std::filesystem::directory_iterator entry(folder, ignored);
  for (int count = 0; count < 100'000 && entry != end(entry); ++count, entry.increment(ignored)) {
    const std::string name = entry->path().filename();
    if (name.starts_with(".aether-") && name.ends_with(".lock")) remove_if_abandoned(entry->path());
  }
}

}  // namespace

Replacement::Replacement(const char* function, const std::filesystem::path& path, Sharing sharing)
    : Replacement(function, path, Unopened{}) {
  struct stat old{};
  replaces_ = ::stat(path.c_str(), &old) == 0;
  check(replaces_ ? ::access(path.c_str(), W_OK) == 0 : errno == ENOENT && !path.empty(), "write");
  if (replaces_ && !S_ISREG(old.st_mode)) {
    refuse({"is a folder, a pipe or a device, not an ordinary file"});
  }
  target_ = absolute(path);
  while (is_symlink(target_)) target_ = target_.parent_path() / read_symlink(target_);
  remove_abandoned_files(target_.parent_path());

  const mode_t mode = replaces_ ? 0600 : 0666;  // Until `keepAccess`.
#ifdef O_TMPFILE
  // A file without a name goes with its process. Network file systems have none.
  if (sharing == Sharing::alone && ::access("/proc/self/fd", X_OK) == 0) {
    descriptor = ::open(target_.parent_path().c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, mode);
    if (descriptor >= 0) return;
  }
#endif
  claimName();
  descriptor = ::open(temporary_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
  check(descriptor >= 0, "write");
}

Replacement::~Replacement() {
  if (!temporary_.empty()) ::unlink(temporary_.c_str());
  if (!lockPath_.empty()) ::unlink(lockPath_.c_str());
  if (lock_ >= 0) ::close(lock_);
}

// The name follows from the target's, so that the next save finds what a killed one has left. The
// lock is on a file of its own, since MPI locks the one that it writes.
void Replacement::claimName() {
  const std::size_t hash = std::hash<std::string>{}(target_.filename());
  for (int rivals = 0;;) {
    const std::string stem = target_.parent_path() / join({".aether-", hash, "-", rivals});
    const std::string lock_path = stem + ".lock";
    lock_ =
        ::open(lock_path.c_str(), O_WRONLY | O_CREAT | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC, 0666);
    struct stat foreign{};
    const int error = errno;
    if (lock_ < 0 && ::lstat(lock_path.c_str(), &foreign) != 0) {
      errno = error;
      check(false, "write");
    }
    if (lock_ < 0 || (::flock(lock_, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)) {
      ++rivals;
    } else if (names_descriptor(lock_path, lock_)) {
      lockPath_ = lock_path;
      temporary_ = stem + ".partial";
      ::unlink(temporary_.c_str());
      const std::string host = host_name();
      return check(::write(lock_, host.c_str(), host.size() + 1) >= 0, "write");
    }
    if (lock_ >= 0) ::close(std::exchange(lock_, -1));
  }
}

void Replacement::keepAccess(const struct stat& old) const {
  mode_t mode = old.st_mode & 0777;
  // Another group must not gain what the old one had.
  if (::fchown(descriptor, old.st_uid, old.st_gid) != 0 &&
      ::fchown(descriptor, static_cast<uid_t>(-1), old.st_gid) != 0) {
    mode &= ~S_IRWXG | (mode & S_IRWXO) << 3;
  }
  ::fchmod(descriptor, mode);  // A file system without permissions may refuse.
#ifdef __linux__
  for (const char* const name : {"system.posix_acl_access", "system.nfs4_acl"}) {
    std::vector<char> list(std::size_t{1} << 16);
    const ssize_t size = ::getxattr(target_.c_str(), name, list.data(), list.size());
    if (size < 0) {
      ::fremovexattr(descriptor, name);  // The folder may have handed one down.
    } else {
      check(::fsetxattr(descriptor, name, list.data(), static_cast<std::size_t>(size), 0) == 0,
            "keep the access list of");
    }
  }
  if (mode != (old.st_mode & 0777)) ::fchmod(descriptor, mode);
#endif
}

void Replacement::commit(bool durable) {
  struct stat old{};
  const bool exists = ::stat(target_.c_str(), &old) == 0;
  if (exists) keepAccess(old);
  if (exists || durable) check(::fsync(descriptor) == 0, "write");
  if (temporary_.empty()) {
    claimName();
    check(::linkat(AT_FDCWD, path_of_descriptor(descriptor).c_str(), AT_FDCWD, temporary_.c_str(),
                   AT_SYMLINK_FOLLOW) == 0,
          "write");
  }
  // Where locks hold only within a machine, another may have taken the name.
  if (!names_descriptor(temporary_, descriptor)) {
    temporary_.clear();
    throw std::runtime_error(cannot("write") + ": another process is saving it too");
  }
  // Some file systems report a failed write only now.
  check(::close(std::exchange(descriptor, -1)) == 0, "write");
  // The new name is part of its folder.
  if (durable)
    descriptor = ::open(target_.parent_path().c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  check(!durable || descriptor >= 0, "write");
  check(::rename(temporary_.c_str(), target_.c_str()) == 0, "write");
  temporary_.clear();
  // Some file systems cannot sync a folder, and say EINVAL.
  check(!durable || ::fsync(descriptor) == 0 || errno == EINVAL, "sync the folder of");
}

}  // namespace aether::detail
