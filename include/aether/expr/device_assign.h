#pragma once

// An AssignKernel on a GPU.

#include <aether/exec/device_launch.h>
#include <aether/expr/device_sweep.h>

namespace aether::detail {

/// The first threads move words of several elements, and the others single ones.
template <class Kernel>
struct DeviceAssignElements {
  using Walk = DeviceWalk<Kernel::operands, sweep_rank<Kernel>>;
  /// Each element of a word repeats the expression's code.
  static constexpr int wide =
      Kernel::widest_element > 8
          ? 1
          : static_cast<int>(std::min<std::size_t>(16 / Kernel::widest_element, 4));

  Kernel kernel;
  Walk words;
  Walk rest;
  index_t wordThreads;

  AETHER_INLINE void operator()(index_t thread) const {
    if constexpr (wide > 1) {
      if (thread < wordThreads) {
        return words(thread, [&](const auto& row) { kernel(row, InWord<wide>{0}); });
      }
      thread -= wordThreads;
    }
    rest(thread, [&](const auto& row) { kernel(row, Adjacent{0}); });
  }

  static void run(const void* erased, const SweepPlan& plan, const DeviceExecutionSpace& space) {
    const auto& kernel = *static_cast<const Kernel*>(erased);
    const index_t components = sample_size(kernel.destination);
    std::array<Footprint, Kernel::operands> views{footprint_of(kernel.destination)};
    kernel.tree.collect(views.data() + 1);
    const WordsAndRest parts(plan, wide > 1 ? word_length(plan, views, wide) : 1);
    const WalkPlan words = plan_walk(parts.words, components, space.concurrency());
    const WalkPlan rest = plan_walk(parts.rest, components, space.concurrency());
    device_for(
        label<"assign">(),
        FlatPolicy<DeviceExecutionSpace>(space, 0, words.starts.size() + rest.starts.size()),
        DeviceAssignElements{kernel, Walk(words, views), Walk(rest, views), words.starts.size()});
  }
};

/// A thread takes whole samples, `threads` apart.
template <class Kernel>
struct DeviceAssignSamples {
  Kernel kernel;
  index_t samples;
  index_t threads;

  AETHER_INLINE void operator()(index_t sample) const {
    AETHER_DETAIL_ROLLED
    do {
      if constexpr (Kernel::large) {
        kernel.write(sample, kernel.tree.lazy(sample));
      } else {
        kernel.write(sample, kernel.tree.sample(sample));
      }
    } while ((sample += threads) < samples);
  }

  static void run(const void* erased, const SweepPlan& plan, const DeviceExecutionSpace& space) {
    const index_t threads = plan_walk(plan, 1, space.concurrency()).starts.size();
    device_for(label<"assign">(), FlatPolicy<DeviceExecutionSpace>(space, 0, threads),
               DeviceAssignSamples{*static_cast<const Kernel*>(erased), plan.size(), threads});
  }
};

template <class Kernel>
using DeviceAssign =
    std::conditional_t<Kernel::flat, DeviceAssignElements<Kernel>, DeviceAssignSamples<Kernel>>;

}  // namespace aether::detail
