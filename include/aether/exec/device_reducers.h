#pragma once

// A kernel's reduction with a Kokkos reducer, on a GPU.

#include <aether/exec/accumulators.h>
#include <aether/exec/device_slots.h>
#include <aether/memory/buffer.h>

namespace aether::detail {

/// A kernel that joins as `reducer` does, so that its result can go elsewhere.
template <class Kernel, class Reducer>
struct ReducingKernel {
  using value_type = typename Reducer::value_type;

  Kernel kernel;
  Reducer reducer;

  template <class Index>
  AETHER_INLINE void operator()(const Index& index, value_type& total) const {
    kernel(index, total);
  }
  AETHER_INLINE void init(value_type& total) const { total = identity_of(reducer); }
  AETHER_INLINE void join(value_type& total, const value_type& other) const {
    Joined<value_type> held = other;
    reducer.join(total, held);
  }
  AETHER_INLINE void final([[maybe_unused]] value_type& total) const {
    if constexpr (requires { reducer.final(total); }) reducer.final(total);
  }
};

template <class Value>
inline constexpr bool needs_slots = sizeof(Value) > largest_reduced_value;

/// Kokkos moves a larger value between GPU threads in words of 4 bytes, and drops any remainder.
template <class Value>
inline constexpr bool moves_whole = sizeof(Value) < 4 || sizeof(Value) % 4 == 0;

/// It waits unless the device can write the result.
template <LightPolicy Policy, class Kernel, class Reducer>
void reduce_through_kokkos(const std::string& label, const Policy& policy, const Kernel& kernel,
                           const Reducer& reducer) {
  using Value = typename Reducer::value_type;
  static_assert(moves_whole<Value>,
                "aether::parallel_reduce: a GPU would lose the last bytes of this value; declare "
                "its type alignas(4)");
  const ReducingKernel<Kernel, Reducer> reducing{kernel, reducer};
  if constexpr (device_can_access<typename Reducer::result_view_type::memory_space>) {
    launch_checked(label, policy.space(),
                   [&] { Kokkos::parallel_reduce(label, policy, reducing, reducer.view()); });
    if constexpr (requires { reducer.references_scalar(); }) {
      if (!reducer.references_scalar()) return;
    }
    policy.space().fence(label);
  } else {
    *reducer.view().data() = device_reduce<Value>(label, policy, reducing);
  }
}

/// `fill(slots)` launches a kernel that writes `count` slots. It waits.
template <class Reducer, class Fill>
void reduce_through_slots(const std::string& label, const DeviceExecutionSpace& space,
                          index_t count, const Reducer& reducer, const Fill& fill) {
  auto total = identity_of(reducer);
  if (count > 0) {
    using Slots = DeviceSlots<typename Reducer::value_type>;
    const BufferPtr memory =
        allocate_bytes("parallel_reduce", Device::current(), Slots::bytes(1, count), label);
    const Slots slots(memory->data(), 1, count);
    fill(slots.data());
    total = slots.join(label, reducer, space).front().value;
  }
  hand_out(reducer, total, space);
}

/// Each of `count` threads takes every `count`-th of `size` indices.
template <class Kernel, class Reducer>
struct FillFlatSlots {
  Kernel kernel;
  Reducer reducer;
  Slot<typename Reducer::value_type>* slots;
  index_t count;
  index_t size;

  AETHER_INLINE void operator()(index_t slot) const {
    auto total = identity_of(reducer);
    for (index_t index = slot; index < size; index += count) kernel(index, total);
    slots[slot].value = total;
  }
};

/// Reduces `kernel(index, total)` over the indices below `size`.
template <class Kernel, class Reducer>
void reduce_flat(const std::string& label, const DeviceExecutionSpace& space, index_t size,
                 const Kernel& kernel, const Reducer& reducer) {
  using Value = typename Reducer::value_type;
  using Policy = FlatPolicy<DeviceExecutionSpace>;
  if constexpr (needs_slots<Value>) {
    const auto count = std::min({size, index_t{space.concurrency()}, DeviceSlots<Value>::most(1)});
    reduce_through_slots(label, space, count, reducer, [&](Slot<Value>* slots) {
      device_for(label, Policy(space, 0, count),
                 FillFlatSlots<Kernel, Reducer>{kernel, reducer, slots, count, size});
    });
  } else {
    reduce_through_kokkos(label, Policy(space, 0, size), kernel, reducer);
  }
}

}  // namespace aether::detail
