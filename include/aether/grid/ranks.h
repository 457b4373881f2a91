#pragma once

// What grids need of the other ranks of a Domain. mpi/ supplies it.

#include <aether/io/npy_job.h>

namespace aether::detail {

/// A run of a buffer's bytes, and the rank that they go to or come from.
struct GhostMessage {
  int rank;
  Range bytes;
};

/// One exchange. What it refers to lives until its end.
struct GhostRound {
  const char* function;
  /// By which neighbours notice that they make different calls.
  std::string what;
  std::span<const GhostMessage> sends;
  std::span<const GhostMessage> receives;
  /// Both may be null after a failure.
  BufferPtr outbox;
  std::byte* inbox;
  /// The neighbours get it in place of cells.
  std::exception_ptr failure;
};

/// All but `communicator` and `takesDeviceBuffers` are collective.
class GridRanks {
 public:
  GridRanks() = default;
  GridRanks(const GridRanks&) = delete;
  GridRanks& operator=(const GridRanks&) = delete;
  virtual ~GridRanks() = default;

  /// The same for Domains on the same ranks.
  virtual const void* communicator() const = 0;
  virtual bool takesDeviceBuffers() const = 0;

  virtual void begin(const GhostRound& round) = 0;
  /// Waits, and throws unless every message has come.
  virtual void end() = 0;

  /// Runs `work`. If it throws nowhere, each rank's `value` becomes the `join(into, other)` of all.
  virtual void combine(const char* function, std::string_view label, FunctionRef<> work,
                       std::span<std::byte> value, FunctionRef<void*, const void*> join) const = 0;

  virtual void save(const std::filesystem::path& path,
                    FunctionRef<FunctionRef<const NpySource&>> with_source, const NpyPart& part,
                    NpyOptions options, const StreamRef& stream) const = 0;
  /// `destination` has the whole's shape for its fixed one.
  virtual void load(const std::filesystem::path& path, const NpyDestination& destination,
                    const NpyPart& part, NpyOptions options, const StreamRef& stream) const = 0;
};

}  // namespace aether::detail
