#pragma once

#include <aether/algorithm/input.h>

namespace aether {
namespace detail {

/// An integer that is ordered as the keys are. NaN is last, and the two zeros are equal.
template <class T>
AETHER_INLINE std::uint64_t sortable_key(T key) {
  if constexpr (std::is_unsigned_v<T>) {
    return key;
  } else if constexpr (std::is_integral_v<T>) {
    return static_cast<std::uint64_t>(key) ^ (std::uint64_t{1} << 63);
  } else {
    constexpr std::int64_t infinite = infinite_bits<T>;
    const std::int64_t magnitude = magnitude_bits(key);
    return sortable_key(magnitude > infinite ? infinite + 1
                        : bits_of(key) < 0   ? -magnitude
                                             : magnitude);
  }
}

/// No two are equal, so every sort of them is stable.
struct SortEntry {
  std::uint64_t key;
  index_t position;
};

/// Sorts entries on the device: by Kokkos on a GPU, and by digits on a CPU.
class EntrySort {
 public:
  EntrySort(const std::string& label, index_t count);

  /// For the caller to fill.
  SortEntry* entries() const { return reinterpret_cast<SortEntry*>(entries_->data()); }

  /// Writes the sorted positions. On a GPU it also leaves the entries sorted.
  void run(index_t* order, const DeviceExecutionSpace& space) const;

 private:
  const std::string& label_;
  index_t count_;
  BufferPtr entries_;
};

template <class Key, class Keys>
struct ListEntries {
  Keys keys;
  SortEntry* entries;

  AETHER_INLINE void operator()(index_t k) const {
    entries[k] = {sortable_key(static_cast<Key>(read_element(keys(k)))), k};
  }
};

/// Orders `keys`, each read as a Key.
template <class Key, class Keys>
EntrySort sort_keys(const std::string& label, const Keys& keys, index_t* order,
                    const DeviceExecutionSpace& space) {
  EntrySort sort(label, keys.extent(0));
  aether::parallel_for(label, keys.extent(0), ListEntries<Key, Keys>{keys, sort.entries()}, space);
  sort.run(order, space);
  return sort;
}

}  // namespace detail

/// The indices that gather `keys` into rising order. Equal keys keep their order, -0 equals 0, and
/// NaN comes last. It waits for `stream`.
/// @needs One real number for each sample, on the device.
/// @use{argsort}
template <detail::Batch Keys>
Array<index_t> argsort(const Keys& keys, const StreamRef& stream = {}) {
  using Key = detail::Computed<typename Keys::value_type>;
  static_assert(detail::rank_of<Keys> == 1 && (std::integral<Key> || detail::FloatOrDouble<Key>),
                "aether::argsort: give one real number for each sample");
  const detail::Region region("argsort");
  const auto& values = detail::in_memory(keys, stream);
  const auto bound = detail::bind_input(values);
  detail::require_on_device(bound);
  const std::string& label = detail::label<"argsort">();
  Array<index_t> order(label, values.samples(), uninitialized);
  const auto sorted = detail::bind_output(order);
  const std::array operands{bound.operand("keys", Intent::read),
                            sorted.operand("order", Intent::write)};
  detail::run_and_wait("argsort", operands, stream, [&](const DeviceExecutionSpace& space) {
    detail::sort_keys<Key>(label, bound.view, sorted.view.data(), space);
  });
  return order;
}

}  // namespace aether
