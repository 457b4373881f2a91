#pragma once

// A copy without its types, as the compiled engine in src/copy/ takes it.

#include <aether/copy/mover.h>
#include <aether/exec/stream.h>
#include <aether/memory/device.h>

namespace aether::detail {

struct CopySide {
  Footprint footprint;  ///< `data` is null for an accessor whose handle is no pointer
  Device device;
  index_t alignment = 1;  ///< that `data` must have, or 0 if it is not an address
  std::shared_ptr<const void> owner;
  const void* customAccess = nullptr;  ///< kept alive by `owner`

  const void* erased() const { return customAccess != nullptr ? customAccess : footprint.data; }
};

/// Between host and device, `pack` writes the source's values into a staging buffer and `unpack`
/// assigns them from another.
struct Movers {
  Mover direct;
  Mover pack;
  Mover unpack;
  bool canStage = true;
};

constexpr Movers bitwise_movers(index_t element_size) {
  const Mover mover = bitwise_mover(element_size);
  return {mover, mover, mover};
}

enum class CopyRoute { host, device, upload, download };

/// The instruction sets of the host kernels.
enum class Isa { portable, avx2, avx512 };

bool isa_supported(Isa isa);

struct HostKernels;

/// How the host cuts a large transposition into strips, and how it takes them.
struct Tiling {
  /// The cache lines that a strip gives each destination row, from 1 to 4.
  index_t lines = 2;
  /// Of each source row. Wider strips keep more pages of the destination in use.
  index_t bytes = 2048;
  /// Whether the matrices follow each other as in the source, or else as in the destination.
  bool sourceOrder = true;
  /// Whether rows are loaded as whole registers, or else 16 bytes at a time.
  bool wholeRegisters = true;
  /// Whether the next strip is fetched among the loads alone, or else among the stores too.
  bool fetchesEarly = false;
  /// Whether the next few columns are also fetched into the first cache level.
  bool fetchesColumns = true;
};

/// Makes the calling thread's next transpositions time the tilings anew.
void forget_races();

/// What the engine otherwise decides itself. Tests reach every path by it.
struct CopyTuning {
  std::optional<Isa> isa = {};
  std::optional<CopyRoute> route = {};
  std::optional<bool> streaming = {};
  index_t stagingBytes = index_t{16} << 20;
  index_t bytesPerThread = index_t{64} << 10;
  /// For each thread. A shorter trial of a tiling would time little but its start.
  index_t bytesPerTrial = index_t{512} << 10;
  std::optional<Tiling> tiling = {};
  /// In place of those of `isa`.
  const HostKernels* kernels = nullptr;
};

struct CopyJob {
  CopySide source;
  CopySide destination;
  const Movers* movers = nullptr;  ///< static, or kept alive by an owner
  CopyTuning tuning;

  bool blocked() const {
    return source.footprint.blocks.width + destination.footprint.blocks.width > 0;
  }
};

/// Checks everything that `copy` promises to check, and plans it, or the bulk of it if it is
/// blocked.
StridedPlan check_copy(const char* function, const CopyJob& job);

/// The plans of a blocked copy that is not empty.
void for_each_plan(const CopyJob& job, FunctionRef<const StridedPlan&> visit);

CopyRoute route_of(const CopyJob& job);

void run_copy(const CopyJob& job, const StridedPlan& plan, const StreamRef& stream);

/// Checks and runs a copy, and waits for it.
void copy_and_wait(const char* function, const CopyJob& job, const StreamRef& stream);

/// Checks and runs a copy between two sides whose elements are single bytes.
void copy_bytes(const char* function, const CopySide& source, const CopySide& destination,
                const StreamRef& stream);

/// The bytes that staging buffers hold now, on both sides together.
index_t staging_bytes_held();

}  // namespace aether::detail
