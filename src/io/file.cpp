#include <aether/io/file.h>

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <random>
#include <system_error>

namespace aether::detail {

void File::refuse(std::initializer_list<Phrase> phrases) const {
  detail::refuse(function_, {"\"", name_.string(), "\" ", join(phrases)});
}

std::string File::cannot(const char* verb) const {
  return join({"aether::", function_, ": cannot ", verb, " \"", name_.string(), "\""});
}

SystemFile::SystemFile(const char* function, const std::filesystem::path& path)
    : SystemFile(function, path, Unopened{}) {
  descriptor = ::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK);  // A pipe would wait.
  struct stat status{};
  check(descriptor >= 0 && ::fstat(descriptor, &status) == 0, "read");
  if (!S_ISREG(status.st_mode)) refuse({"is a folder, a pipe or a device, not an ordinary file"});
}

SystemFile::~SystemFile() {
  if (descriptor >= 0) ::close(descriptor);
}

void SystemFile::check(bool succeeded, const char* verb) const {
  if (succeeded) return;
  const int error = errno;
  throw std::system_error(error, std::generic_category(), cannot(verb));
}

index_t SystemFile::size() const {
  struct stat status{};
  check(::fstat(descriptor, &status) == 0, "read");
  return status.st_size;
}

void SystemFile::read(index_t offset, std::span<std::byte> bytes) const {
  while (!bytes.empty()) {
    const auto count = ::pread(descriptor, bytes.data(), bytes.size(), offset);
    if (count < 0 && errno == EINTR) continue;
    check(count >= 0, "read");
    if (count == 0) throw std::runtime_error(cannot("read") + ": it has shrunk meanwhile");
    offset += count;
    bytes = bytes.subspan(static_cast<std::size_t>(count));
  }
}

void SystemFile::write(index_t offset, std::span<const std::byte> bytes) const {
  while (!bytes.empty()) {
    const auto count = ::pwrite(descriptor, bytes.data(), bytes.size(), offset);
    if (count < 0 && errno == EINTR) continue;
    check(count >= 0, "write");
    offset += count;
    bytes = bytes.subspan(static_cast<std::size_t>(count));
  }
}

void SystemFile::close(bool to_disk) {
  if (to_disk) check(::fsync(descriptor) == 0, "write");
  check(::close(std::exchange(descriptor, -1)) == 0, "write");
}

Replacement::Replacement(const char* function, const std::filesystem::path& path)
    : SystemFile(function, path, Unopened{}) {
  struct stat old{};
  const bool exists = ::stat(path.c_str(), &old) == 0;
  check(exists ? ::access(path.c_str(), W_OK) == 0 : errno == ENOENT && !path.empty(), "write");
  if (exists && !S_ISREG(old.st_mode)) {
    refuse({"is a folder, a pipe or a device, not an ordinary file"});
  }
  target_ = absolute(path);
  while (is_symlink(target_)) target_ = target_.parent_path() / read_symlink(target_);

  std::random_device random;
  auto temporary = target_.parent_path() / join({".aether-", random(), random(), ".partial"});
  descriptor = ::open(temporary.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC,
                      exists ? (old.st_mode & 0777) | S_IRUSR | S_IWUSR : 0666);
  check(descriptor >= 0, "write");
  temporary_ = std::move(temporary);
  // Restores what the umask took. A file system without permissions may refuse.
  if (exists) ::fchmod(descriptor, (old.st_mode & 0777) | S_IRUSR | S_IWUSR);
}

Replacement::~Replacement() {
  if (!temporary_.empty()) ::unlink(temporary_.c_str());
}

void Replacement::commit(bool to_disk) {
  close(to_disk);
  // The new name is part of its folder.
  if (to_disk)
    descriptor = ::open(target_.parent_path().c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  check(!to_disk || descriptor >= 0, "write");
  check(::rename(temporary_.c_str(), target_.c_str()) == 0, "write");
  temporary_.clear();
  // Some file systems cannot sync a folder, and say EINVAL.
  check(!to_disk || ::fsync(descriptor) == 0 || errno == EINVAL, "sync the folder of");
}

}  // namespace aether::detail
