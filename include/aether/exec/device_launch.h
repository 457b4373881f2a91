#pragma once

// Every kernel for a GPU is launched through this file.

#include <aether/core/config.h>
#include <aether/core/function_ref.h>

#include <string>

namespace aether::detail {

/// Without this hint Kokkos passes a functor of 512 bytes or more through constant memory, and
/// first waits on the host for the last such kernel of any stream.
using LightWeight = Kokkos::Experimental::WorkItemProperty::HintLightWeight_t;

template <class Space>
using FlatPolicy = Kokkos::RangePolicy<Space, Kokkos::IndexType<index_t>, LightWeight>;

/// No team is larger. Every GPU can run so many threads, whatever registers they need.
inline constexpr int largest_team = 256;

template <class Space, unsigned Threads = largest_team>
using TilePolicy = Kokkos::TeamPolicy<Space, LightWeight, Kokkos::LaunchBounds<Threads>>;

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
void launch_checked(const std::string& label, FunctionRef<> launch);

template <LightPolicy Policy, class Kernel>
void device_for(const std::string& label, const Policy& policy, const Kernel& kernel) {
  launch_checked(label, [&] { Kokkos::parallel_for(label, policy, kernel); });
}

/// Kokkos moves a larger value between GPU threads in words of 4 bytes, and drops any remainder.
template <class Value>
inline constexpr bool moves_whole = sizeof(Value) < 4 || sizeof(Value) % 4 == 0;

/// `result` is a reducer or a variable of the kernel's `value_type`.
template <class Value, LightPolicy Policy, class Kernel, class Result>
void device_reduce(const std::string& label, const Policy& policy, const Kernel& kernel,
                   Result& result) {
  static_assert(moves_whole<Value>,
                "aether::parallel_reduce: a GPU would lose the last bytes of this value; declare "
                "its type alignas(4)");
  launch_checked(label, [&] { Kokkos::parallel_reduce(label, policy, kernel, result); });
}

}  // namespace aether::detail
