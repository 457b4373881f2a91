#pragma once

#include <aether/algorithm/argsort.h>
#include <aether/algorithm/counting_sort.h>
#include <aether/algorithm/index_check.h>

namespace aether {

/// Samples grouped by their keys, as `bin_by_key` returns them. Those with the key b are
/// `order[offsets[b]]` to `order[offsets[b + 1] - 1]`, rising.
struct Bins {
  /// Where each bin starts in `order`, and then the number of samples.
  Array<index_t> offsets;
  /// The numbers of the samples, bin after bin.
  Array<index_t> order;
};

namespace detail {

/// Finds by bisection where each bin starts among sorted entries.
struct FindBinStarts {
  const SortEntry* entries;
  index_t count;
  index_t* offsets;

  AETHER_INLINE void operator()(index_t bin) const {
    index_t low = 0;
    for (index_t high = count; low < high;) {
      const index_t middle = low + (high - low) / 2;
      if (entries[middle].key < static_cast<std::uint64_t>(bin)) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    offsets[bin] = low;
  }
};

/// The keys have been checked.
template <class Keys, class Space>
void fill_bins(const Keys& keys, index_t bins, index_t* offsets, index_t* order,
               const Space& space) {
  const std::string& name = label<"bin_by_key">();
  if constexpr (!runs_on_host<Space>) {
    const EntrySort sort = sort_keys<std::uint64_t>(name, keys, order, space);
    aether::parallel_for(name, bins + 1, FindBinStarts{sort.entries(), keys.extent(0), offsets},
                         space);
    space.fence(name);
  } else {
    counting_sort(
        name, keys.extent(0), bins,
        [keys](index_t k) { return static_cast<index_t>(read_element(keys(k))); }, std::identity(),
        order, offsets, space);
  }
}

}  // namespace detail

/// Groups the samples into `count` bins by their keys. It waits for `stream`.
/// @needs One integer for each sample, on the device, from 0 to `count - 1`. `count` is not
/// negative.
/// @use{bin_by_key}
template <detail::Batch Keys, detail::Integer Count>
Bins bin_by_key(const Keys& keys, Count count, const StreamRef& stream = {}) {
  static_assert(detail::rank_of<Keys> == 1 && std::integral<typename Keys::value_type>,
                "aether::bin_by_key: give one integer for each sample");
  const char* const function = "bin_by_key";
  const detail::Region region(function);
  const detail::IndexRule rule{function, detail::checked_bins(function, count), false, "key",
                               "bins"};
  const auto& values = detail::in_memory(keys, stream);
  const auto bound = detail::bind_input(values);
  detail::require_on_device(bound);
  Bins bins{Array<index_t>("aether::Bins::offsets", rule.count + 1, uninitialized),
            Array<index_t>("aether::Bins::order", values.samples(), uninitialized)};
  const auto offsets = detail::bind_output(bins.offsets);
  const auto order = detail::bind_output(bins.order);
  const std::array operands{bound.operand("keys", Intent::read),
                            offsets.operand("offsets", Intent::write),
                            order.operand("order", Intent::write)};
  detail::run_and_wait(function, operands, stream, [&](const DeviceExecutionSpace& space) {
    detail::check_indices(rule, bound.view, space);
    detail::fill_bins(bound.view, rule.count, offsets.view.data(), order.view.data(), space);
  });
  return bins;
}

}  // namespace aether
