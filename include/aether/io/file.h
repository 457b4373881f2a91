#pragma once

// Files as bytes at offsets, and replacing one without ever leaving half of it.

#include <aether/core/error.h>

#include <filesystem>

namespace aether::detail {

/// Each member does all of its work, or throws with the path and the reason.
class File {
 public:
  File(const char* function, std::filesystem::path name)
      : function_(function), name_(std::move(name)) {}
  File(const File&) = delete;
  File& operator=(const File&) = delete;
  virtual ~File() = default;

  virtual index_t size() const = 0;
  virtual void read(index_t offset, std::span<std::byte> bytes) const = 0;
  virtual void write(index_t offset, std::span<const std::byte> bytes) const = 0;
  /// Some file systems report a failed write only now. `to_disk` waits until the disk has it.
  virtual void close(bool to_disk) = 0;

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

  index_t size() const override;
  void read(index_t offset, std::span<std::byte> bytes) const override;
  void write(index_t offset, std::span<const std::byte> bytes) const override;
  void close(bool to_disk) override;
  bool takesThreads() const override { return true; }

 protected:
  struct Unopened {};
  SystemFile(const char* function, const std::filesystem::path& path, Unopened)
      : File(function, path) {}

  /// Throws for the error in errno unless `succeeded`.
  void check(bool succeeded, const char* verb) const;

  int descriptor = -1;
};

/// A new file beside `path`, which takes that name and its permissions on `commit`, and is
/// otherwise removed. A symbolic link is followed.
class Replacement final : public SystemFile {
 public:
  Replacement(const char* function, const std::filesystem::path& path);
  ~Replacement() override;

  const std::filesystem::path& temporary() const { return temporary_; }
  void commit(bool to_disk);

 private:
  std::filesystem::path target_;
  std::filesystem::path temporary_;
};

}  // namespace aether::detail
