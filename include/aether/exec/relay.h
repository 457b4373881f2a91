#pragma once

// A sample of many components that lie apart has more streams than a CPU can follow, and at some
// pitches they all fall into one set of its cache. So a thread copies a few runs of samples into a
// buffer, where the kernel finds them together.

#include <aether/core/footprint.h>
#include <aether/core/slice.h>

namespace aether::detail {

/// What a kernel does with one of its views. If it neither loads nor stores, it is left in place.
struct Relayed {
  bool loads = false;
  bool stores = false;
  /// Whether the stores go past the cache.
  bool streams = false;
  /// The width of the buffer's blocks, or 0 for `layout_soa`.
  int block = 0;
};

struct Relay {
  /// Those that are relayed have adjacent samples. Empty if none is.
  std::span<const Footprint> views;
  const Relayed* uses = nullptr;
  /// The samples in one step of the loop.
  int width = 1;

  /// Calls `work(steps, views)` for consecutive parts of `steps`. Each view then takes the same
  /// indices as before, but only those of that part.
  void run(Range steps, FunctionRef<Range, const Footprint*> work) const;
};

/// How many components of a view fall into the same sets of a cache.
index_t crowded_components(const Footprint& view);

/// Whether so many of them, in all the views of a kernel, are faster through buffers.
bool needs_relay(index_t crowded, index_t bytes);

/// Whether a kernel on so many bytes would push its own results out of the cache.
bool outgrows_cache(index_t bytes);

}  // namespace aether::detail
