#pragma once

// The one loop engine of a CPU. It cuts a nest of loops into a part for each thread, and each part
// into boxes that suit the cache. Kernels and expressions bring only the code for one box.

#include <aether/exec/chunks.h>
#include <aether/exec/relay.h>

namespace aether::detail {

struct LoopBox {
  index_t begin[max_rank];
  index_t end[max_rank];
};

/// How a nest may be cut.
struct LoopCuts {
  /// The most parts.
  int parts = 1;
  /// A bit for each axis that may be cut.
  unsigned divisible = ~0U;
  /// The last axis is cut at multiples of this.
  int grain = 1;
  /// The most steps of the last axis in one box, or 0 for all.
  index_t block = 0;
};

/// Cuts the axes whose bits are set in `divisible` into parts, at most `threads` in all, and
/// returns their number. It prefers the outermost axis that balances well.
int divide_among_threads(std::span<const index_t> shape, unsigned divisible, int threads,
                         std::span<int> parts);

/// How many steps of the last loop to run for all components before going on, so that kernels
/// that revisit a sample find it in cache. `width` is the number of samples in a step.
index_t cache_block(std::span<const index_t> shape, int width);

class HostLoops {
 public:
  /// `shape` lists the loops from the slowest to the fastest.
  HostLoops(std::span<const index_t> shape, const LoopCuts& cuts);

  /// 0 if the nest is empty.
  int parts() const { return count_; }

  /// Calls `work(box, views)` for each box of a part. `views` is null, unless `relay` passes the
  /// samples of the one loop through buffers.
  void run(int part, const Relay& relay, FunctionRef<const LoopBox&, const Footprint*> work) const;

 private:
  int rank_;
  int count_;
  int grain_;
  index_t block_;
  struct Axis {
    index_t extent;
    int parts;
  };
  Axis axes_[max_rank];
};

}  // namespace aether::detail
