#pragma once

// Reductions that do not fit a GPU's shared memory: each thread leaves its total in device memory,
// and further kernels join those.

#include <aether/exec/device_launch.h>
#include <aether/exec/divisor.h>

#include <algorithm>
#include <vector>

namespace aether::detail {

/// Aligned so that a GPU loads it in the widest words.
template <class Value>
struct alignas(sizeof(Value) % 16 == 0 && alignof(Value) < 16 ? 16 : alignof(Value)) Slot {
  Value value;
};

/// Joins the `count` slots of each group into `kept`.
template <class Value, class Reducer>
struct JoinSlots {
  Reducer reducer;
  const Slot<Value>* from;
  Slot<Value>* to;
  index_t count;
  index_t kept;
  Divisor byKept;

  AETHER_INLINE void operator()(index_t thread) const {
    const index_t group = byKept.quotient(thread);
    const index_t first = thread - group * kept;
    Slot<Value> total = from[group * count + first];
    for (index_t slot = first + kept; slot < count; slot += kept) {
      const Slot<Value> other = from[group * count + slot];
      reducer.join(total.value, other.value);
    }
    to[thread] = total;
  }
};

/// `groups` runs of `count` uninitialised slots each. Both are positive.
template <class Value>
class DeviceSlots {
 public:
  /// The most slots of a group that are worth their memory.
  static index_t most(index_t groups) {
    constexpr index_t budget = index_t{32} << 20;
    return budget / (groups * index_t{sizeof(Value)}) + 1;
  }

  static index_t bytes(index_t groups, index_t count) {
    return groups * (count + keptOf(count)) * index_t{sizeof(Slot<Value>)};
  }

  /// `memory` is so many `bytes` of the device's.
  DeviceSlots(std::byte* memory, index_t groups, index_t count)
      : data_(reinterpret_cast<Slot<Value>*>(memory)), groups_(groups), count_(count) {}

  Slot<Value>* data() const { return data_; }

  /// Waits for each group's slots, combined by `reducer.join(total, other)` in a fixed order.
  template <class Reducer>
  std::vector<Slot<Value>> join(const std::string& label, const Reducer& reducer,
                                const DeviceExecutionSpace& space) const {
    Slot<Value>* from = data();
    Slot<Value>* to = from + groups_ * count_;
    index_t count = count_;
    for (; count > run; count = keptOf(count), std::swap(from, to)) {
      const index_t kept = keptOf(count);
      device_for(label, FlatPolicy<DeviceExecutionSpace>(space, 0, groups_ * kept),
                 JoinSlots<Value, Reducer>{reducer, from, to, count, kept, Divisor(kept)});
    }
    std::vector<Slot<Value>> totals(groups_ * count);
    using Unmanaged = Kokkos::MemoryTraits<Kokkos::Unmanaged>;
    Kokkos::deep_copy(
        space, Kokkos::View<Slot<Value>*, HostSpace, Unmanaged>(totals.data(), totals.size()),
        Kokkos::View<Slot<Value>*, DeviceSpace, Unmanaged>(from, totals.size()));
    space.fence(label);
    for (index_t group = 0; group < groups_; ++group) {
      totals[group] = totals[group * count];
      for (index_t slot = 1; slot < count; ++slot) {
        reducer.join(totals[group].value, totals[group * count + slot].value);
      }
    }
    totals.resize(groups_);
    return totals;
  }

 private:
  /// So many neighbouring threads load whole sectors. The host joins the last run.
  static constexpr index_t run = 8;
  static constexpr index_t joined_at_once = 32;

  static index_t keptOf(index_t count) { return ((count - 1) / (joined_at_once * run) + 1) * run; }

  Slot<Value>* data_;
  index_t groups_;
  index_t count_;
};

}  // namespace aether::detail
