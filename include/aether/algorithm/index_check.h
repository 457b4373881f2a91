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

/// A search leaves one in device memory, so that a later kernel can see it without the host.
struct IndexReport {
  static constexpr index_t none = std::numeric_limits<index_t>::max();
  index_t position = none;  ///< the first with a bad index, with the first axis running fastest
  index_t index = 0;
};

/// Where the kernels of one search work.
struct IndexSearch {
  index_t count;
  IndexReport* report;
  /// A bit for each value, or null if indices may repeat.
  std::uint32_t* seen;
  index_t words;
  /// The copy of the report that the host reads.
  IndexReport* forHost;

  void clear(const DeviceExecutionSpace& space) const;
};

/// Calls `enqueue`, which gives a search to `stream`. If that finds a bad index, this throws: now,
/// or from the `sync` of a Stream.
void with_index_search(const IndexRule& rule, const Footprint& indices, bool signed_indices,
                       const StreamRef& stream, FunctionRef<const IndexSearch&> enqueue);

template <class Indices, class... Position>
AETHER_INLINE bool is_outside(const Indices& indices, index_t count, Position... position) {
  return static_cast<std::uint64_t>(indices(position...)) >= static_cast<std::uint64_t>(count);
}

template <class Indices, class AllAxes = Axes<Indices::rank()>>
struct CountOutside;
template <class Indices, std::size_t... Axis>
struct CountOutside<Indices, std::index_sequence<Axis...>> {
  Indices indices;
  index_t count;

  AETHER_INLINE void operator()(IndexFor<Axis>... position, index_t& outside) const {
    outside += is_outside(indices, count, position...);
  }
};

/// Each thread looks at every `gap`-th sample from its own on. Without a report it only sets
/// `flag`.
template <class Indices, class SlotAxes = Axes<Indices::rank() - 1>>
struct FindBadIndex;
template <class Indices, std::size_t... Axis>
struct FindBadIndex<Indices, std::index_sequence<Axis...>> {
  static constexpr int batch = 16;

  Indices indices;
  IndexSearch search;
  int* flag = nullptr;
  index_t gap = 0;

  AETHER_INLINE void operator()(IndexFor<Axis>... slot, index_t first) const {
    const index_t samples = indices.extent(sizeof...(Axis));
    if (search.seen == nullptr && first + (batch - 1) * gap < samples) {
      bool outside = false;
      AETHER_UNROLL
      for (int k = 0; k < batch; ++k) {
        outside |= is_outside(indices, search.count, slot..., first + k * gap);
      }
      if (!outside) return;
    }
    AETHER_DETAIL_ROLLED
    for (index_t sample = first; sample < samples; sample += gap) {
      if (!is_outside(indices, search.count, slot..., sample) && !repeats(slot..., sample))
        continue;
      if (search.report == nullptr) {
        *flag = 1;
      } else {
        // nvcc can garble a mapping's deduced extents.
        const layout_left::mapping<typename Indices::extents_type> flat(indices.extents());
        Kokkos::atomic_min(&search.report->position, flat(slot..., sample));
      }
    }
  }

  AETHER_INLINE bool repeats(IndexFor<Axis>... slot, index_t sample) const {
    if (search.seen == nullptr) return false;
    const auto index = static_cast<index_t>(indices(slot..., sample));
    const std::uint32_t bit = 1U << (index & 31);
    return (Kokkos::atomic_fetch_or(search.seen + (index >> 5), bit) & bit) != 0;
  }

  void run(const std::string& label, const DeviceExecutionSpace& space) {
    const index_t samples = indices.extent(sizeof...(Axis));
    constexpr index_t warp = team_limits.warp;
    gap = gpu_build ? std::min(samples, (samples + batch * warp - 1) / (batch * warp) * warp)
                    : samples;
    const auto starts = slice(indices, (static_cast<void>(Axis), full_extent)..., range(0, gap));
    aether::parallel_for(label, aether::indices(starts), *this, space);
  }
};

/// The quick answer, which the host waits for.
template <class Indices>
bool all_in_range(const Indices& indices, index_t end, const DeviceExecutionSpace& space) {
  const std::string& name = label<"indices::check">();
  if constexpr (gpu_build) {
    const ResultSlot slot = take_result_slot();
    int* const flag = new (slot.get()) int(0);
    FindBadIndex<Indices>{indices, {end, nullptr, nullptr, 0, nullptr}, flag}.run(name, space);
    space.fence(name);
    return *flag == 0;
  } else {
    // Kokkos's own reduction allocates.
    std::atomic<bool> inside = true;
    const CountOutside<Indices> count{indices, end};
    const HostNest nest(aether::indices(indices), space.concurrency());
    run_chunks(name, space, nest.chunks(), [&](int chunk) {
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
    return static_cast<index_t>(indices(faster..., position));
  } else {
    const index_t extent = indices.extent(sizeof...(Faster));
    return index_at(indices, position / extent, faster..., position % extent);
  }
}

template <class Indices>
struct ReadBadIndex {
  Indices indices;
  IndexSearch search;

  AETHER_INLINE void operator()(index_t) const {
    const index_t position = search.report->position;
    *search.forHost = {position, position == IndexReport::none ? 0 : index_at(indices, position)};
  }
};

/// Searches on `stream`, and then gives it `work(space, report)`.
template <class Indices, class Work>
void search_indices(const IndexRule& rule, const Indices& indices, const StreamRef& stream,
                    const Work& work) {
  const auto enqueue = [&](const IndexSearch& search) {
    stream.submit([=](const DeviceExecutionSpace& space) {
      search.clear(space);
      FindBadIndex<Indices>{indices, search}.run(label<"indices::search">(), space);
      aether::parallel_for(label<"indices::report">(), 1, ReadBadIndex<Indices>{indices, search},
                           space);
      work(space, search.report);
    });
  };
  with_index_search(rule, footprint_of(indices), std::is_signed_v<typename Indices::value_type>,
                    stream, enqueue);
}

/// Throws now for a bad index. It needs scratch only if indices must be distinct, or one is bad.
template <class Indices>
void check_indices(const IndexRule& rule, const Indices& indices,
                   const DeviceExecutionSpace& space) {
  if (!rule.distinct && all_in_range(indices, rule.count, space)) return;
  search_indices(rule, indices, space, [](const DeviceExecutionSpace&, const IndexReport*) {});
}

}  // namespace aether::detail
