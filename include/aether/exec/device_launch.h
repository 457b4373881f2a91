#pragma once

// Every kernel for a GPU is launched through this file.

#include <aether/core/config.h>
#include <aether/core/function_ref.h>
#include <aether/memory/device.h>
#include <aether/memory/result_slot.h>

#include <string>

namespace aether::detail {

/// Without this hint Kokkos passes a functor of 512 bytes or more through constant memory, and
/// first waits on the host for the last such kernel of any stream.
using LightWeight = Kokkos::Experimental::WorkItemProperty::HintLightWeight_t;

/// No team is larger. Every GPU can run so many threads, whatever registers they need.
inline constexpr int largest_team = 256;

/// Without the bound, HIP leaves room for 1024 threads, and so for half the registers.
template <class Space>
using FlatPolicy = Kokkos::RangePolicy<Space, Kokkos::IndexType<index_t>, LightWeight,
                                       Kokkos::LaunchBounds<largest_team>>;

template <class Space, unsigned Threads = largest_team>
using TilePolicy = Kokkos::TeamPolicy<Space, LightWeight, Kokkos::LaunchBounds<Threads>>;

/// A GPU fetches no less from its memory.
inline constexpr std::size_t sector_bytes = 32;

/// What the shape of a team depends on.
struct TeamLimits {
  /// A multiple of the number of threads that run in step.
  int warp;
  /// The shared memory that Kokkos grants a team.
  std::size_t sharedBytes;
};

#if defined(KOKKOS_ENABLE_HIP)
inline constexpr TeamLimits team_limits{64, std::size_t{55} << 10};
#elif defined(KOKKOS_ENABLE_CUDA)
inline constexpr TeamLimits team_limits{32, std::size_t{39} << 10};
#else
inline constexpr TeamLimits team_limits{32, std::size_t{32} << 10};
#endif

template <class Policy>
concept LightPolicy = std::is_same_v<typename Policy::work_item_property, LightWeight>;

/// Throws std::runtime_error if the kernel of `launch` did not start, which Kokkos does not check.
/// Before ROCm 7 any later call of the runtime hides that, so `launch` must not go on to wait or
/// copy. Threads take turns on `space`, since Kokkos 4 does not guard an instance's buffers.
void launch_checked(const std::string& label, const DeviceExecutionSpace& space,
                    FunctionRef<> launch);

template <LightPolicy Policy, class Kernel>
void device_for(const std::string& label, const Policy& policy, const Kernel& kernel) {
  launch_checked(label, policy.space(), [&] { Kokkos::parallel_for(label, policy, kernel); });
}

/// Kokkos keeps 34 values of a reduction in shared memory, of which every GPU has 32 KiB to spare.
inline constexpr std::size_t largest_reduced_value = result_slot_bytes;

/// How a kernel's `join` must hold its second value. Kokkos's SYCL joins all neighbours at once, so
/// there that value changes as soon as the first is written.
template <class Value>
#ifdef KOKKOS_ENABLE_SYCL
using Joined = const Value;
#else
using Joined = const Value&;
#endif

/// Waits for the Value that the kernel of `launch(view)` leaves in that view.
template <class Value, class Launch>
Value launch_for_result(const std::string& label, const DeviceExecutionSpace& space,
                        const Launch& launch) {
  static_assert(sizeof(Value) <= result_slot_bytes);
  const ResultSlot slot = take_result_slot();
  const Kokkos::View<Value, PinnedSpace, Kokkos::MemoryTraits<Kokkos::Unmanaged>> result(
      static_cast<Value*>(slot.get()));
  launch_checked(label, space, [&] { launch(result); });
  space.fence(label);
  return *result.data();
}

/// The total of a kernel that adds, or has its own `init` and `join`.
template <class Value, LightPolicy Policy, class Kernel>
Value device_reduce(const std::string& label, const Policy& policy, const Kernel& kernel) {
  return launch_for_result<Value>(label, policy.space(), [&](const auto& result) {
    Kokkos::parallel_reduce(label, policy, kernel, result);
  });
}

}  // namespace aether::detail
