#pragma once

// Finding an index that is out of range or repeated, before anything is written through it.

#include <aether/array/bound.h>
#include <aether/exec/parallel_reduce.h>

#include <atomic>
#include <limits>

namespace aether::detail {

/// What a call asks of its indices, and its words for them.
struct IndexRule {
  const char* function;
  /// They lie from 0 to `count - 1`.
  index_t count;
  bool distinct = false;
  const char* index = "index";
  const char* counted = "samples";
};

/// In device memory, so that a later kernel can see it without the host.
struct IndexReport {
  static constexpr index_t none = std::numeric_limits<index_t>::max();
  index_t position = none;  ///< the first with a bad index, with the first axis running fastest
  index_t index = 0;
};

/// The device memory of one search, and the message for what it finds.
class IndexSearch {
 public:
  template <class Indices>
  IndexSearch(const IndexRule& rule, const Indices& indices)
      : IndexSearch(rule, footprint_of(indices), std::is_signed_v<typename Indices::value_type>) {}

  index_t count() const { return rule_.count; }
  IndexReport* report() const { return reinterpret_cast<IndexReport*>(memory_->data()); }
  /// A bit for each value, or null if indices may repeat.
  std::uint32_t* seen() const;

  void clear(const DeviceExecutionSpace& space) const;
  /// Throws if the report holds a position: now, or from the `sync` of a Stream.
  void raise(const StreamRef& stream) const;

 private:
  IndexSearch(const IndexRule& rule, const Footprint& indices, bool signed_indices);

  IndexRule rule_;
  Footprint indices_;
  index_t words_;
  bool signedIndices_;
  BufferPtr memory_;
};

template <class Indices, class AllAxes = Axes<Indices::rank()>>
struct CountOutside;
template <class Indices, std::size_t... Axis>
struct CountOutside<Indices, std::index_sequence<Axis...>> {
  Indices indices;
  index_t count;

  AETHER_INLINE void operator()(IndexFor<Axis>... position, index_t& outside) const {
    outside += static_cast<std::uint64_t>(read_element(indices(position...))) >=
               static_cast<std::uint64_t>(count);
  }
};

/// The quick answer, which the host waits for.
template <class Indices>
bool all_in_range(const Indices& indices, index_t end, const DeviceExecutionSpace& space) {
  const CountOutside<Indices> count{indices, end};
  if constexpr (gpu_build) {
    index_t outside = 0;
    aether::parallel_reduce(label<"indices::check">(), aether::indices(indices), count, outside,
                            space);
    space.fence(label<"indices::check">());
    return outside == 0;
  } else {
    // Kokkos's own reduction allocates.
    std::atomic<bool> inside = true;
    const HostNest nest(aether::indices(indices), space.concurrency());
    run_chunks(label<"indices::check">(), space, nest.chunks(), [&](int chunk) {
      index_t outside = 0;
      reduce_chunk(nest, chunk, count, outside);
      if (outside > 0) inside = false;
    });
    return inside;
  }
}

/// The index at a position of an IndexReport.
template <class Indices, class... Faster>
AETHER_INLINE index_t index_at(const Indices& indices, index_t position, Faster... faster) {
  if constexpr (sizeof...(Faster) + 1 == Indices::rank()) {
    return static_cast<index_t>(read_element(indices(faster..., position)));
  } else {
    const index_t extent = indices.extent(sizeof...(Faster));
    return index_at(indices, position / extent, faster..., position % extent);
  }
}

template <class Indices>
struct FindBadIndex {
  Indices indices;
  index_t count;
  std::uint32_t* seen;
  IndexReport* report;

  AETHER_INLINE void operator()(index_t position) const {
    const index_t index = index_at(indices, position);
    const std::uint32_t bit = 1U << (index & 31);
    if (index < 0 || index >= count ||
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
    report->index = index_at(indices, report->position);
  }
};

/// Fills the search's report, without waiting.
template <class Indices>
void search_indices(const IndexSearch& search, const Indices& indices,
                    const DeviceExecutionSpace& space) {
  search.clear(space);
  aether::parallel_for(
      label<"indices::search">(), indices.size(),
      FindBadIndex<Indices>{indices, search.count(), search.seen(), search.report()}, space);
  aether::parallel_for(label<"indices::report">(), 1,
                       ReadBadIndex<Indices>{indices, search.report()}, space);
}

/// Throws now for a bad index. It allocates only if indices must be distinct, or one is bad.
template <class Indices>
void check_indices(const IndexRule& rule, const Indices& indices,
                   const DeviceExecutionSpace& space) {
  if (!rule.distinct && all_in_range(indices, rule.count, space)) return;
  const IndexSearch search(rule, indices);
  search_indices(search, indices, space);
  if (gpu_build) space.fence(label<"indices::search">());
  search.raise({});
}

}  // namespace aether::detail
