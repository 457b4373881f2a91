#pragma once

#include <aether/io/file.h>

#include "messages.h"

namespace aether::mpi::detail {

/// A file that all ranks read or write together, so that MPI can join their short runs into long
/// ones. Ranks may move different numbers of pieces.
class SharedFile final : public File {
 public:
  /// Collective. `location` is where the bytes of `name` are.
  SharedFile(const char* function, const std::filesystem::path& name,
             const std::filesystem::path& location, bool writes, MPI_Comm communicator);
  /// Collective, unless it has been closed.
  ~SharedFile() override;

  /// Collective. Calls `move`, which reads or writes, then goes along with the other ranks until
  /// they are done too, and closes the file. Only then does it throw.
  void moveAndClose(FunctionRef<> move, bool to_disk);

  void read(std::span<const FileRun> runs) const override { moveTogether(runs); }
  void write(std::span<const FileRun> runs) const override { moveTogether(runs); }

 private:
  void check(int status) const;
  /// Returns false, and moves nothing, if no rank has any runs.
  bool moveTogether(std::span<const FileRun> runs) const;

  bool writes_;
  MPI_Comm communicator_;
  MPI_File handle_ = MPI_FILE_NULL;
};

}  // namespace aether::mpi::detail
