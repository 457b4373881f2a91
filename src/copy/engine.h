#pragma once

// The three ways to carry out a plan.

#include <aether/copy/job.h>
#include <aether/exec/chunks.h>

namespace aether::detail {

/// A plan with what it applies to.
struct Transfer {
  const StridedPlan& plan;
  const Mover& mover;
  const void* source;
  const void* destination;
};

void copy_on_host(const Transfer& transfer, const CopyTuning& tuning,
                  const HostExecutionSpace& space);
void copy_on_device(const Transfer& transfer, const DeviceExecutionSpace& space);
void copy_across(const CopyJob& job, const StridedPlan& plan, const StreamRef& stream);

/// The kernel that copy_on_host runs. It can differ from the plan's, since short shared runs are
/// moved as single elements.
CopyKernel host_kernel(const StridedPlan& plan, const Mover& mover);

}  // namespace aether::detail
