#include <aether/algorithm/argsort.h>
#include <aether/algorithm/counting_sort.h>
#include <aether/exec/parallel_reduce.h>

#include <Kokkos_Sort.hpp>

#include <bit>

namespace aether::detail {

struct EntryOrder {
  AETHER_INLINE bool operator()(const SortEntry& a, const SortEntry& b) const {
    return a.key != b.key ? a.key < b.key : a.position < b.position;
  }
};

struct ListPositions {
  const SortEntry* entries;
  index_t* order;

  AETHER_INLINE void operator()(index_t k) const { order[k] = entries[k].position; }
};

struct FindKeyRange {
  using Reducer = Kokkos::MinMax<std::uint64_t, HostSpace>;
  const SortEntry* entries;

  AETHER_INLINE void operator()(index_t k, Reducer::value_type& range) const {
    range.min_val = Kokkos::min(range.min_val, entries[k].key);
    range.max_val = Kokkos::max(range.max_val, entries[k].key);
  }
};

namespace {

BufferPtr allocate_entries(const std::string& label, index_t count) {
  const index_t bytes = checked_product("argsort", count, sizeof(SortEntry));
  return allocate_bytes("argsort", Device::current(), static_cast<std::size_t>(bytes), label);
}

/// Sorts by the keys' distance from the smallest, the lowest digit first.
template <class Space>
void radix_sort(const std::string& label, SortEntry* from, index_t count, index_t* order,
                const Space& space) {
  FindKeyRange::Reducer::value_type range;
  aether::parallel_reduce(label, count, FindKeyRange{from}, FindKeyRange::Reducer(range), space);
  // The places that one pass writes to must fit the cache.
  constexpr int widest_digit = 11;
  const int bits = std::max(1, 64 - std::countl_zero(range.max_val - range.min_val));
  const int passes = (bits + widest_digit - 1) / widest_digit;
  const int digit_bits = (bits + passes - 1) / passes;
  const index_t digits = index_t{1} << digit_bits;

  const BufferPtr spare = allocate_entries(label, passes > 1 ? count : 0);
  auto* to = reinterpret_cast<SortEntry*>(spare->data());
  for (int pass = 0; pass < passes; ++pass, std::swap(from, to)) {
    const auto digit = [=, smallest = range.min_val, shift = pass * digit_bits](index_t k) {
      return static_cast<index_t>((from[k].key - smallest) >> shift) & (digits - 1);
    };
    const auto entry = [=](index_t k) { return from[k]; };
    const auto position = [=](index_t k) { return from[k].position; };
    if (pass + 1 < passes) {
      counting_sort(label, count, digits, digit, entry, to, nullptr, space);
    } else {
      counting_sort(label, count, digits, digit, position, order, nullptr, space);
    }
  }
}

template <class Space>
void sort_entries(const std::string& label, SortEntry* entries, index_t count, index_t* order,
                  const Space& space) {
  if constexpr (runs_on_host<Space>) {
    if (count > 1000) return radix_sort(label, entries, count, order, space);
    std::sort(entries, entries + count, EntryOrder{});
  } else {
    using Entries = Kokkos::View<SortEntry*, typename Space::memory_space>;
    Kokkos::sort(space, Entries(entries, static_cast<std::size_t>(count)), EntryOrder{});
  }
  aether::parallel_for(label, count, ListPositions{entries, order}, space);
}

}  // namespace

EntrySort::EntrySort(const std::string& label, index_t count)
    : label_(label), count_(count), entries_(allocate_entries(label, count)) {}

void EntrySort::run(index_t* order, const DeviceExecutionSpace& space) const {
  sort_entries(label_, entries(), count_, order, space);
  if (gpu_build) space.fence(label_);
}

}  // namespace aether::detail
