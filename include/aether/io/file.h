#pragma once

// Files as bytes at offsets, and replacing one without ever leaving half of it.

#include <aether/core/error.h>

#include <filesystem>

struct stat;

namespace aether::detail {

/// Bytes that lie together both in a file and in memory.
struct FileRun {
  index_t offset = 0;
  std::span<std::byte> bytes;
};

/// Each member does all of its work, or throws with the path and the reason.
class File {
 public:
  File(const char* function, std::filesystem::path name)
      : function_(function), name_(std::move(name)) {}
  File(const File&) = delete;
  File& operator=(const File&) = delete;
  virtual ~File() = default;

  /// The runs' offsets rise, and together they have at most 1 GiB.
  virtual void read(std::span<const FileRun> runs) const = 0;
  virtual void write(std::span<const FileRun> runs) const = 0;

  /// Whether several threads may read or write at once.
  virtual bool takesThreads() const { return false; }

  const char* function() const { return function_; }
  /// The path that the user gave.
  const std::filesystem::path& name() const { return name_; }

  /// Throws std::invalid_argument for what the file holds.
  [[noreturn]] void refuse(std::initializer_list<Phrase> phrases) const;

 protected:
  /// The start of the message of a failure to "read" or "write".
  std::string cannot(const char* verb) const;

 private:
  const char* function_;
  std::filesystem::path name_;
};

/// Through the system's own calls, whose failures are std::system_error.
class SystemFile : public File {
 public:
  /// Opens an ordinary file for reading.
  SystemFile(const char* function, const std::filesystem::path& path);
  ~SystemFile() override;

  index_t size() const;
  /// When it was last written, in nanoseconds.
  index_t time() const;
  /// Whether its path still leads to it.
  bool isCurrent() const;

  void read(index_t offset, std::span<std::byte> bytes) const;
  void write(index_t offset, std::span<const std::byte> bytes) const;
  void read(std::span<const FileRun> runs) const override;
  void write(std::span<const FileRun> runs) const override;
  bool takesThreads() const override { return true; }

 protected:
  struct Unopened {};
  SystemFile(const char* function, const std::filesystem::path& path, Unopened)
      : File(function, path) {}

  /// Throws for the error in errno unless `succeeded`.
  void check(bool succeeded, const char* verb) const;

  int descriptor = -1;
};

bool names_descriptor(const std::filesystem::path& path, int descriptor);

/// A new file beside `path`, which on `commit` takes that name and the old file's owner, group and
/// rights, and is otherwise removed. A symbolic link is followed.
class Replacement final : public SystemFile {
 public:
  /// Whether other processes write it too, by its `temporary` name.
  enum class Sharing { alone, by_name };

  Replacement(const char* function, const std::filesystem::path& path,
              Sharing sharing = Sharing::alone);
  ~Replacement() override;

  const std::filesystem::path& temporary() const { return temporary_; }
  /// Whether there was an old file at first.
  bool replaces() const { return replaces_; }
  /// An old file goes only once the disk has the new one. With `durable`, the disk has the new one
  /// and its name in any case.
  void commit(bool durable);

 private:
  /// Once this has run, the destructor cleans up after a constructor that throws.
  Replacement(const char* function, const std::filesystem::path& path, Unopened tag)
      : SystemFile(function, path, tag) {}

  void claimName();
  void keepAccess(const struct ::stat& old) const;

  std::filesystem::path target_;
  std::filesystem::path temporary_;
  std::filesystem::path lockPath_;
  int lock_ = -1;
  bool replaces_ = false;
};

}  // namespace aether::detail
