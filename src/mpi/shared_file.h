#pragma once

#include <aether/core/function_ref.h>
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

  void read(std::span<const FileRun> runs) const override { moveAll(runs); }
  void write(std::span<const FileRun> runs) const override { moveAll(runs); }

 private:
  void check(int status) const;
  void moveAll(std::span<const FileRun> runs) const;
  /// Collective. The lowest of the offsets that the ranks want to move next.
  index_t lowestOffset(index_t own) const;
  /// Collective. The runs lie within one window.
  void moveTogether(std::span<const FileRun> runs) const;

  bool writes_;
  MPI_Comm communicator_;
  MPI_File handle_ = MPI_FILE_NULL;
  /// How many bytes of the file one call may span.
  index_t window_ = 0;
};

}  // namespace aether::mpi::detail
