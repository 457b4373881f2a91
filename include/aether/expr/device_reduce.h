#pragma once

// A ReduceKernel on a GPU.

#include <aether/exec/device_launch.h>
#include <aether/expr/reducers.h>
#include <aether/expr/sweep.h>
#include <aether/memory/buffer.h>

namespace aether::detail {

/// Kokkos keeps 34 values of a reduction in shared memory, of which every GPU has 32 KiB to spare.
inline constexpr std::size_t largest_reduced_value = 512;

/// Whether each row of each of `views` is adjacent, and starts a word of `count` elements.
bool rows_start_words(const SweepPlan& plan, std::span<const Footprint> views, int count);

/// Reduces through Kokkos, whose every step goes through shared memory. So each step takes several
/// words of a row, far apart, so that those of neighbouring threads lie side by side.
template <class Kernel>
struct DeviceReduce {
  using Partial = typename Kernel::Partial;
  using Partials = typename Kernel::template Each<Partial>;
  using Totals = typename Kernel::template Each<typename Kernel::Total>;

  static constexpr int words = sizeof(Partials) <= 64 ? 4 : 1;
  /// The elements of the widest word that a thread can load.
  static constexpr int wide =
      Kernel::flat && Kernel::widest_element < 16 ? 16 / Kernel::widest_element : 1;

  // A single alignas: given two, nvcc leaves the size as it is.
  struct alignas(alignof(Totals) < 4 ? 4 : alignof(Totals)) value_type {
    Totals total;
  };

  Kernel kernel;
  DeviceSweep<Kernel::operands, sweep_rank<Kernel>> sweep;
  index_t length;
  index_t stepsInRow;
  bool aligned;

  AETHER_INLINE void init(value_type& value) const {
    value.total = Kernel::template identity<typename Kernel::Total>();
  }
  AETHER_INLINE void join(value_type& value, const value_type& other) const {
    value.total = Kernel::combine(value.total, other.total);
  }
  AETHER_INLINE void operator()(index_t flat, value_type& value) const {
    const auto place = sweep.at(flat);
    const Partials partials =
        wide > 1 && aligned ? step<wide>(place.row, place.along) : step<1>(place.row, place.along);
    join(value, {widen_each<typename Kernel::Total>(partials)});
  }

  template <int Count>
  AETHER_INLINE Partials step(const Row<Kernel::operands>& row, index_t word) const {
    Partials partials = Kernel::template identity<Partial>();
    const auto add = [&](const auto& k) {
      partials = Kernel::combine(partials, kernel.template at<Partial>(row, k));
    };
    const index_t first = word * Count;
    const index_t gap = stepsInRow * Count;
    if (first + (words - 1) * gap + Count <= length) {
      AETHER_UNROLL
      for (int k = 0; k < words; ++k) {
        if constexpr (Count > 1) {
          add(InWord<Count>{first + k * gap});
        } else {
          add(first + k * gap);
        }
      }
    } else {
      for (index_t begin = first; begin < length; begin += gap) {
        for (index_t k = begin; k < Kokkos::min(begin + Count, length); ++k) add(k);
      }
    }
    return partials;
  }

  static Totals run(const std::string& label, const Kernel& kernel, SweepPlan plan,
                    std::span<const Footprint> views, const DeviceExecutionSpace& space) {
    static_assert(sizeof(value_type) <= largest_reduced_value);
    const bool in_words = wide > 1 && rows_start_words(plan, views, wide);
    const index_t each = index_t{words} * (in_words ? wide : 1);
    const index_t row = plan.extents[0];
    plan.extents[0] = (row + each - 1) / each;
    value_type result;
    device_reduce<value_type>(
        label, FlatPolicy<DeviceExecutionSpace>(space, 0, plan.size()),
        DeviceReduce{kernel, decltype(sweep)(plan), row, plan.extents[0], in_words}, result);
    return result.total;
  }
};

/// Reduces samples that are too large for that. Each thread totals some of them in a slot of device
/// memory, and then one thread for each component totals the slots.
template <class Kernel>
struct SlotReduce {
  using Total = typename Kernel::Total;
  using Totals = typename Kernel::template Each<Total>;
  static constexpr index_t components = sizeof(Totals) / sizeof(Total);

  Kernel kernel;
  index_t samples;
  index_t slots;
  Total* totals;  // slots x components, then the result
  bool combining;

  AETHER_INLINE void operator()(index_t thread) const {
    combining ? totalSlots(thread) : totalSamples(thread);
  }

  AETHER_INLINE void totalSamples(index_t slot) const {
    for (index_t sample = slot; sample < samples; sample += slots) {
      auto values = kernel.template at<typename Kernel::Partial>(Row<1>{}, Adjacent{sample});
      for (index_t c = 0; c < components; ++c) {
        Total& total = totals[c * slots + slot];
        const auto value = widen<Total>(values.data()[c]);
        total = sample == slot ? value : Kernel::combine(total, value);
      }
    }
  }

  AETHER_INLINE void totalSlots(index_t c) const {
    Total total = Kernel::reducer_type::template identity<Total>();
    for (index_t slot = 0; slot < slots; ++slot) {
      total = Kernel::combine(total, totals[c * slots + slot]);
    }
    totals[components * slots + c] = total;
  }

  static Totals run(const std::string& label, const Kernel& kernel, const SweepPlan& plan,
                    std::span<const Footprint>, const DeviceExecutionSpace& space) {
    constexpr index_t budget = index_t{32} << 20;
    constexpr index_t bytes = components * index_t{sizeof(Total)};
    const index_t slots = std::min({plan.size(), index_t{space.concurrency()}, budget / bytes + 1});
    const BufferPtr buffer = allocate_bytes("reduce", Device::current(),
                                            static_cast<std::size_t>((slots + 1) * bytes), label);
    for (const bool combining : {false, true}) {
      device_for(label, FlatPolicy<DeviceExecutionSpace>(space, 0, combining ? components : slots),
                 SlotReduce{kernel, plan.size(), slots, reinterpret_cast<Total*>(buffer->data()),
                            combining});
    }
    Totals result;
    using Unmanaged = Kokkos::MemoryTraits<Kokkos::Unmanaged>;
    Kokkos::deep_copy(
        space, Kokkos::View<Total*, HostSpace, Unmanaged>(result.data(), components),
        Kokkos::View<Total*, DeviceSpace, Unmanaged>(
            reinterpret_cast<Total*>(buffer->data()) + components * slots, components));
    space.fence(label);
    return result;
  }
};

template <class Kernel>
using DeviceReduceOf =
    std::conditional_t<sizeof(typename Kernel::template Each<typename Kernel::Total>) <=
                           largest_reduced_value,
                       DeviceReduce<Kernel>, SlotReduce<Kernel>>;

}  // namespace aether::detail
