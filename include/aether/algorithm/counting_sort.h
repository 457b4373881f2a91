#pragma once

// One stable pass of a counting sort on a CPU. Kokkos's BinSort is not stable, and its sort_by_key
// compares on one thread.

#include <aether/exec/chunks.h>
#include <aether/memory/buffer.h>

#include <algorithm>

namespace aether::detail {

/// The items cut into one stretch for each thread, and a counter for each stretch and bin.
class StretchCounters {
 public:
  /// There are fewer stretches where the counters would be more than twice the items.
  StretchCounters(const std::string& label, index_t items, index_t bins,
                  const HostExecutionSpace& space);

  int stretches() const { return stretches_; }
  index_t begin(int stretch) const { return part_begin(items_, stretches_, stretch); }
  index_t* of(int stretch) const {
    return reinterpret_cast<index_t*>(memory_->data()) + stretch * pitch_;
  }

  /// Turns each count into the place of its first item. `offsets` is null, or gets the start of
  /// each bin and the end of the last.
  void countsToPlaces(index_t* offsets) const;

 private:
  const std::string& label_;
  const HostExecutionSpace& space_;
  index_t items_;
  index_t bins_;
  index_t pitch_;
  int stretches_;
  BufferPtr memory_;
};

/// Fills `sorted` with each `value_of(item)`, in the order of `bin_of(item)`.
template <class BinOf, class ValueOf, class T>
void counting_sort(const std::string& label, index_t items, index_t bins, const BinOf& bin_of,
                   const ValueOf& value_of, T* sorted, index_t* offsets,
                   const HostExecutionSpace& space) {
  const StretchCounters counters(label, items, bins, space);
  run_chunks(label, space, counters.stretches(), [&](int stretch) {
    const BinOf bin = bin_of;  // A store to a counter cannot change a copy.
    index_t* const counts = counters.of(stretch);
    std::fill_n(counts, bins, 0);
    const index_t end = counters.begin(stretch + 1);
    for (index_t item = counters.begin(stretch); item < end; ++item) ++counts[bin(item)];
  });
  counters.countsToPlaces(offsets);
  run_chunks(label, space, counters.stretches(), [&](int stretch) {
    const BinOf bin = bin_of;
    const ValueOf value = value_of;
    T* const out = sorted;
    index_t* const next = counters.of(stretch);
    const index_t end = counters.begin(stretch + 1);
    index_t item = counters.begin(stretch);
    // The lines that many bins are filling outgrow the cache, and stores miss one at a time.
    for (constexpr index_t ahead = 24; bins > 4096 && item + ahead < end; ++item) {
      __builtin_prefetch(out + next[bin(item + ahead)], 1);
      out[next[bin(item)]++] = value(item);
    }
    for (; item < end; ++item) out[next[bin(item)]++] = value(item);
  });
}

}  // namespace aether::detail
