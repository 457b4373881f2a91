#pragma once

#include <aether/exec/capture.h>
#include <aether/exec/device_loops.h>
#include <aether/exec/host_nest.h>
#include <aether/exec/index_parameters.h>
#include <aether/exec/stream.h>
#include <aether/memory/runtime.h>

namespace aether {
namespace detail {

template <class Range>
constexpr bool is_own_range() {
  constexpr bool policy = Kokkos::is_execution_policy<Range>::value;
  static_assert(!policy,
                "aether: a kernel takes no Kokkos policy; give a count, range(begin, end), extents "
                "or teams, or call Kokkos's own function");
  return !policy;
}

inline namespace AETHER_DETAIL_BUILD {

template <class Space, class Loops, class Function>
void run_loops(const std::string& label, const Space& space, const Loops& loops,
               const Function& function) {
  if constexpr (runs_on_host<Space>) {
    ready_captures(function);
    const HostNest nest(loops, space.concurrency());
    run_chunks(label, space, nest.chunks(), [&](int chunk) { nest.run(chunk, function); });
  } else {
    const FlatNest nest(loops, function);
    device_for(label, nest.policy(space), nest);
  }
}

}  // namespace AETHER_DETAIL_BUILD
}  // namespace detail

inline namespace AETHER_DETAIL_BUILD {

/// As `parallel_for` without a stream, on the Kokkos execution space instance `space`.
template <class Range, class Function, detail::ExecutionSpace Space>
void parallel_for(const std::string& label, const Range& range, const Function& function,
                  const Space& space) {
  detail::require_kokkos("parallel_for");
  if constexpr (detail::is_own_range<Range>()) {
    // Unqualified, so that teams.h can add its own.
    run_loops(label, space, detail::loops_for<Function>("parallel_for", range), function);
  }
}

/// Calls `function(index...)` once for each index of `range`, in parallel on the default instance.
/// [The range](kernels.md) is a count, a `Range`, `extents`, `indices(...)`, `lanes<T>(...)` or
/// `teams<T, Tile...>(...)`, and `label` names the kernel in Kokkos Tools. On a GPU it does not
/// wait.
/// @needs `range` is not a Kokkos policy, has no negative count and does not run backwards.
/// `function` is a `KOKKOS_LAMBDA` or a functor whose parameters can hold the indices. Its calls
/// are independent of each other; this is unchecked.
/// @throws std::runtime_error if a GPU fails to launch the kernel. On a CPU, what `function` throws
/// reaches the caller.
/// @use{parallel_for}
template <class Range, class Function>
void parallel_for(const std::string& label, const Range& range, const Function& function) {
  detail::require_kokkos("parallel_for");
  const detail::CaptureFor<Function> capture(detail::no_stream);
  aether::parallel_for(label, range, function, DeviceExecutionSpace());
}

/// As `parallel_for` without a stream, but enqueues a copy of `function` on `stream`. The range is
/// checked at once; a `Stream` rethrows the kernel's failure at its next `sync()`.
/// @use{Stream}
template <class Range, class Function>
void parallel_for(const std::string& label, const Range& range, const Function& function,
                  const StreamRef& stream) {
  detail::require_kokkos("parallel_for");
  if constexpr (detail::is_own_range<Range>()) {
    const detail::CaptureFor<Function> capture(stream);
    stream.submit([label, loops = detail::loops_for<Function>("parallel_for", range),
                   function](const DeviceExecutionSpace& space) {
      aether::parallel_for(label, loops, function, space);
    });
  }
}

}  // namespace AETHER_DETAIL_BUILD
}  // namespace aether
