#include "engine.h"

namespace aether::detail {
namespace {

void run_strided(const CopyJob& job, const StridedPlan& plan, const StreamRef& stream) {
  const auto transfer = [](const CopyJob& of, const StridedPlan& with) {
    return Transfer{with, of.movers->direct, of.source.erased(), of.destination.erased()};
  };
  const CopyRoute route = route_of(job);
  if (route == CopyRoute::host && !stream.deferred()) {
    // Small copies cannot afford to copy the job.
    StreamAccess::runHereOnHost(stream, [&](const HostExecutionSpace& space) {
      copy_on_host(transfer(job, plan), job.tuning, space);
    });
  } else if (route == CopyRoute::host) {
    submit_to_host(stream, [=](const HostExecutionSpace& space) {
      copy_on_host(transfer(job, plan), job.tuning, space);
    });
  } else if (route == CopyRoute::device) {
    stream.submit(
        [=](const DeviceExecutionSpace& space) { copy_on_device(transfer(job, plan), space); });
    stream.finish();
  } else {
    copy_across(job, plan, stream);
    stream.finish();
  }
}

}  // namespace

void run_copy(const CopyJob& job, const StridedPlan& plan, const StreamRef& stream) {
  if (plan.kernel == CopyKernel::none) return;
  if (!job.blocked()) return run_strided(job, plan, stream);
  for_each_plan(job, [&](const StridedPlan& piece) { run_strided(job, piece, stream); });
}

void copy_and_wait(const char* function, const CopyJob& job, const StreamRef& stream) {
  run_copy(job, check_copy(function, job), stream);
  StreamAccess::settle(stream);
}

void copy_bytes(const char* function, const CopySide& source, const CopySide& destination,
                const StreamRef& stream) {
  static constexpr Movers movers = bitwise_movers(1);
  const CopyJob job{source, destination, &movers, {}};
  run_copy(job, check_copy(function, job), stream);
}

}  // namespace aether::detail
