#include <aether/io/file.h>

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <chrono>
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

index_t SystemFile::time() const {
  const auto written = std::filesystem::last_write_time(name()).time_since_epoch();
  return std::chrono::duration_cast<std::chrono::nanoseconds>(written).count();
}

bool SystemFile::isCurrent() const { return names_descriptor(name(), descriptor); }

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

void SystemFile::read(std::span<const FileRun> runs) const {
  for (const FileRun& run : runs) read(run.offset, run.bytes);
}

void SystemFile::write(std::span<const FileRun> runs) const {
  for (const FileRun& run : runs) write(run.offset, run.bytes);
}

bool names_descriptor(const std::filesystem::path& path, int descriptor) {
  struct stat named{};
  struct stat open{};
  return ::stat(path.c_str(), &named) == 0 && ::fstat(descriptor, &open) == 0 &&
         named.st_dev == open.st_dev && named.st_ino == open.st_ino;
}

}  // namespace aether::detail
