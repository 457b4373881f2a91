#pragma once

// One .npy file for parts that lie on different ranks, however they are cut.

#include <aether/io/npy_job.h>

#include "shared_file.h"

namespace aether::mpi::detail {

/// `with_source` calls its argument with this rank's part, or throws. The ranks compare `division`.
void save_parts(const char* function, const std::filesystem::path& path,
                const Communicator& communicator,
                FunctionRef<FunctionRef<const NpySource&>> with_source, const NpyPart& part,
                const std::string& division, NpyOptions options, const StreamRef& stream);

/// A file that all ranks have opened, and whose header suits the destination.
class PartsLoader {
 public:
  /// Collective. `part` says how many axes the samples have, and whether their extents are known.
  PartsLoader(const char* function, const std::filesystem::path& path,
              const Communicator& communicator, const NpyDestination& destination,
              const NpyPart& part, NpyOptions options);

  /// With the samples last.
  const std::vector<index_t>& shape() const { return shape_; }
  const File& file() const { return *file_; }

  /// Collective. `prepare` may refuse the file, and readies the destination.
  void load(const NpyPart& part, const std::string& division, const StreamRef& stream,
            FunctionRef<> prepare);

 private:
  const char* function_;
  const Communicator& communicator_;
  const NpyDestination& destination_;
  NpyOptions options_;
  std::optional<SystemFile> file_;
  NpyHeader header_;
  std::vector<index_t> shape_;
  index_t written_ = 0;
  std::optional<SharedFile> shared_;
};

}  // namespace aether::mpi::detail
