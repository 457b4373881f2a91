#pragma once

// A ReduceKernel on a GPU.

#include <aether/array/spare.h>
#include <aether/exec/axis_plan.h>
#include <aether/exec/device_slots.h>
#include <aether/expr/device_sweep.h>
#include <aether/expr/reducers.h>

namespace aether::detail {

/// Reduces through Kokkos, whose every step goes through shared memory. So each step takes several
/// words of a row, far apart, so that those of neighbouring threads lie side by side.
template <class Kernel>
struct DeviceReduce {
  using Reducer = typename Kernel::reducer_type;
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

  AETHER_INLINE void init(value_type& value) const { Reducer::init(value.total); }
  AETHER_INLINE void join(value_type& value, const value_type& other) const {
    Joined<Totals> held = other.total;
    Reducer::join(value.total, held);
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
      Reducer::join(partials, kernel.template at<Partial>(row, k));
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
    const int word = wide > 1 ? word_length(plan, views, wide) : 1;
    const index_t each = index_t{words} * word;
    const index_t row = plan.extents[0];
    plan.extents[0] = (row + each - 1) / each;
    return device_reduce<value_type>(
               label, FlatPolicy<DeviceExecutionSpace>(space, 0, plan.size()),
               DeviceReduce{kernel, decltype(sweep)(plan), row, plan.extents[0], word > 1})
        .total;
  }
};

/// Reduces over samples that are too large for that, or whose components may lie side by side. Each
/// component has `count` slots, each for every `count`-th sample.
template <class Kernel>
struct SlotReduce {
  using Reducer = typename Kernel::reducer_type;
  using Total = typename Kernel::Total;
  using Totals = typename Kernel::template Each<Total>;
  using Shape = typename Kernel::Shape;
  static constexpr index_t components = sizeof(Totals) / sizeof(Total);
  /// A thread fills one slot if it can compute a component alone, and otherwise one of each.
  static constexpr bool separable = decltype(Kernel::tree)::separable;

  Kernel kernel;
  index_t samples;
  index_t count;
  Slot<Total>* slots;
  /// Whether neighbouring threads take neighbouring samples, or else components.
  bool samplesFastest;
  Divisor byFastest;

  AETHER_INLINE void operator()(index_t thread) const {
    if constexpr (separable) {
      const index_t slow = byFastest.quotient(thread);
      const index_t fast = thread - slow * (samplesFastest ? count : components);
      const index_t c = samplesFastest ? slow : fast;
      const index_t slot = samplesFastest ? fast : slow;
      slots[c * count + slot] = {totalOf(slot, static_cast<unsigned>(c))};
    } else {
      for (index_t sample = thread; sample < samples; sample += count) addSample(thread, sample);
    }
  }

  /// `rest` numbers the component on the axes after those of `faster`.
  template <class... Index>
  AETHER_INLINE Total totalOf(index_t slot, [[maybe_unused]] unsigned rest, Index... faster) const {
    if constexpr (sizeof...(Index) < Shape::rank()) {
      constexpr unsigned extent = Shape::static_extent(sizeof...(Index));
      return totalOf(slot, rest / extent, faster..., index_t{rest % extent});
    } else {
      auto total = identity_of<Reducer, Total>();
      for (index_t sample = slot; sample < samples; sample += count) {
        Reducer::join(total, widened(component_of(kernel.tree.lazy(sample), faster...)));
      }
      return total;
    }
  }

  AETHER_INLINE void addSample(index_t slot, index_t sample) const {
    auto values = kernel.tree.lazy(sample);
    Slot<Total>* next = slots + slot;
    for_each_component(Shape{}, [&](auto... index) {
      Slot<Total> total{widened(component_of(values, index...))};
      if (sample != slot) Reducer::join(total.value, Slot<Total>(*next).value);
      *next = total;
      next += count;
    });
  }

  template <class Value>
  AETHER_INLINE static Total widened(const Value& value) {
    return widen<Total>(widen<typename Kernel::Partial>(value));
  }

  static Totals run(const std::string& label, const Kernel& kernel, const SweepPlan& plan,
                    std::span<const Footprint> views, const DeviceExecutionSpace& space) {
    Totals result = Kernel::template identity<Total>();
    if (plan.size() == 0) return result;
    constexpr index_t warp = team_limits.warp;
    constexpr index_t threads_for_slot = separable ? components : 1;
    const index_t wanted =
        std::min(space.concurrency() / threads_for_slot, DeviceSlots<Total>::most(components));
    const index_t count = std::min(plan.size(), std::max(wanted / warp * warp, warp));
    const Footprint& widest = *std::ranges::max_element(views, {}, &Footprint::rank);
    const bool samples_fastest =
        order_axes(widest.shape(), widest.strides.data()).loops[0].axis + 1 == widest.rank;

    const auto memory =
        spare_array<std::byte>(label, DeviceSlots<Total>::bytes(components, count), {});
    const DeviceSlots<Total> slots(ArrayAccess::deviceView(memory).data(), components, count);
    device_for(label, FlatPolicy<DeviceExecutionSpace>(space, 0, count * threads_for_slot),
               SlotReduce{kernel, plan.size(), count, slots.data(), samples_fastest,
                          Divisor(samples_fastest ? count : components)});
    std::ranges::transform(slots.join(label, Reducer{}, space), result.data(), &Slot<Total>::value);
    return result;
  }
};

template <class Kernel>
constexpr bool reduces_in_slots() {
  using Tree = decltype(Kernel::tree);
  constexpr AxisOrder order = order_of<typename Tree::layout_type>;
  constexpr std::size_t bytes = sizeof(typename Kernel::template Each<typename Kernel::Total>);
  if (bytes <= sizeof(typename Kernel::Total)) return false;
  if (!Tree::separable) return bytes > largest_reduced_value;
  return bytes > 64 || order == AxisOrder::first_fastest || order == AxisOrder::by_strides;
}

template <class Kernel>
using DeviceReduceOf =
    std::conditional_t<reduces_in_slots<Kernel>(), SlotReduce<Kernel>, DeviceReduce<Kernel>>;

}  // namespace aether::detail
