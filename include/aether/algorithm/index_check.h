#pragma once

// Finding an index that is out of range or repeated, before anything is written through it.

#include <aether/exec/label.h>
#include <aether/exec/parallel_reduce.h>
#include <aether/memory/buffer.h>

#include <atomic>
#include <limits>

namespace aether::detail {

/// In device memory, so that a later kernel can see it without the host.
struct IndexReport {
  static constexpr index_t none = std::numeric_limits<index_t>::max();
  index_t position = none;  ///< the first with a bad index
  index_t index = 0;
};

/// The device memory of one search, and the message for what it finds.
class IndexSearch {
 public:
  IndexSearch(const char* function, index_t samples, bool distinct, bool signed_indices);

  index_t samples() const { return samples_; }
  IndexReport* report() const { return reinterpret_cast<IndexReport*>(memory_->data()); }
  /// A bit for each sample, or null if indices may repeat.
  std::uint32_t* seen() const;

  void clear(const DeviceExecutionSpace& space) const;
  /// Throws if the report holds a position: now, or from the `sync` of a Stream.
  void raise(const StreamRef& stream) const;

 private:
  const char* function_;
  index_t samples_;
  index_t words_;
  bool signedIndices_;
  BufferPtr memory_;
};

template <class Indices>
struct CountOutside {
  Indices indices;
  index_t samples;

  AETHER_INLINE void operator()(index_t position, index_t& count) const {
    count += static_cast<std::uint64_t>(indices(position)) >= static_cast<std::uint64_t>(samples);
  }
};

/// The quick answer, which the host waits for.
template <class Indices>
bool all_in_range(const Indices& indices, index_t samples, const DeviceExecutionSpace& space) {
  const CountOutside<Indices> count{indices, samples};
  if constexpr (gpu_build) {
    index_t outside = 0;
    aether::parallel_reduce(label<"indices::check">(), indices.extents(), count, outside, space);
    space.fence(label<"indices::check">());
    return outside == 0;
  } else {
    // Kokkos's own reduction allocates.
    std::atomic<bool> inside = true;
    const HostNest nest(to_loops("gather", indices.extents()), space.concurrency());
    run_chunks(label<"indices::check">(), space, nest.chunks(), [&](int chunk) {
      index_t outside = 0;
      reduce_chunk(nest, chunk, count, outside);
      if (outside > 0) inside = false;
    });
    return inside;
  }
}

template <class Indices>
struct FindBadIndex {
  Indices indices;
  index_t samples;
  std::uint32_t* seen;
  IndexReport* report;

  AETHER_INLINE void operator()(index_t position) const {
    const auto index = static_cast<index_t>(indices(position));
    const std::uint32_t bit = 1U << (index & 31);
    if (index < 0 || index >= samples ||
        (seen != nullptr && (Kokkos::atomic_fetch_or(seen + (index >> 5), bit) & bit) != 0)) {
      Kokkos::atomic_min(&report->position, position);
    }
  }
};

template <class Indices>
struct ReadBadIndex {
  Indices indices;
  IndexReport* report;

  AETHER_INLINE void operator()(index_t) const {
    if (report->position == IndexReport::none) return;
    report->index = static_cast<index_t>(indices(report->position));
  }
};

/// Fills the search's report, without waiting.
template <class Indices>
void search_indices(const IndexSearch& search, const Indices& indices,
                    const DeviceExecutionSpace& space) {
  search.clear(space);
  aether::parallel_for(
      label<"indices::search">(), indices.extents(),
      FindBadIndex<Indices>{indices, search.samples(), search.seen(), search.report()}, space);
  aether::parallel_for(label<"indices::report">(), 1,
                       ReadBadIndex<Indices>{indices, search.report()}, space);
}

/// Throws now for a bad index. It allocates only if indices must be distinct, or one is bad.
template <class Indices>
void check_indices(const char* function, const Indices& indices, index_t samples, bool distinct,
                   const DeviceExecutionSpace& space) {
  if (!distinct && all_in_range(indices, samples, space)) return;
  const IndexSearch search(function, samples, distinct,
                           std::is_signed_v<typename Indices::value_type>);
  search_indices(search, indices, space);
  if (gpu_build) space.fence(label<"indices::search">());
  search.raise({});
}

}  // namespace aether::detail
