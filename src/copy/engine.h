#pragma once

// The three ways to carry out a plan.

#include <aether/copy/job.h>
#include <aether/exec/chunks.h>

namespace aether::detail {

/// A plan with what it applies to.
struct Transfer {
  const CopyPlan& plan;
  const Mover& mover;
  const void* source;
  const void* destination;
};

/// Which threads a host copy may use.
struct HostThreads {
  /// Null for the default instance, which is fetched only if the copy is large enough to need it.
  const HostExecutionSpace* space = nullptr;
  /// In a callback of the GPU's runtime, where Kokkos must not be called.
  bool inCallback = false;
};

void copy_on_host(const Transfer& transfer, const CopyTuning& tuning, HostThreads threads);
void copy_on_device(const Transfer& transfer, const DeviceExecutionSpace& space);
void copy_across(const CopyJob& job, const CopyPlan& plan, const StreamRef& stream);

/// The kernel that copy_on_host runs. It can differ from the plan's, since short shared runs are
/// moved as single elements.
CopyKernel host_kernel(const CopyPlan& plan, const Mover& mover);

/// Runs `work(HostThreads)` in stream order.
template <class Work>
void submit_host_copy(const StreamRef& stream, const Work& work) {
  if (!stream.deferred()) {
    stream.finish();
    work(HostThreads{});
  } else if constexpr (std::is_same_v<DeviceExecutionSpace, HostExecutionSpace>) {
    stream.submit([work](const auto& space) { work(HostThreads{&space}); });
  } else {
    stream.submitHost([work] { work(HostThreads{nullptr, true}); });
  }
}

}  // namespace aether::detail
