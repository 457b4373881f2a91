#pragma once

// The ranks of a file, of which there may be one, without MPI. Only the first calls HDF5 to write.
// That lays out each dataset, and all ranks then put their elements there as into a .npy file.

#include "library.h"

namespace aether::hdf5::detail {

/// All but `first` and `requireSame` are collective.
struct Ranks {
  bool first() const;

  /// Runs `work`. Then all throw if it threw on any, or if `arguments` differ.
  void agree(const char* function, std::string_view arguments,
             const std::function<void()>& work = {}) const;
  /// Runs `work` on the first rank, and gives all what it returns.
  std::string fromFirst(const char* function, const std::function<std::string()>& work) const;
  /// This rank's run, if each has `own` of the `total`, in their order.
  Range amongAll(index_t own, index_t& total) const;

  /// Refuses what is divided among other ranks than these.
  void requireSame(const char* function, const Division& division) const;

  /// Calls `write` with the existing file at `location`, which messages call `name`.
  void write(const char* function, const std::filesystem::path& name,
             const std::filesystem::path& location, bool to_disk,
             FunctionRef<const Bytes&> write) const;

  SharedRanks shared;
};

/// An existing file, opened to write into.
class WritableFile final : public SystemFile {
 public:
  WritableFile(const char* function, const std::filesystem::path& name,
               const std::filesystem::path& location);

  /// Lengthens it to at least `bytes`, and has the disk set them aside where it can.
  void reserve(index_t bytes) const;
  void close(bool to_disk);
};

}  // namespace aether::hdf5::detail
