#include "engine.h"

namespace aether::detail {

void run_copy(const CopyJob& job, const CopyPlan& plan, const StreamRef& stream) {
  if (plan.kernel == CopyKernel::none) return;
  const auto transfer = [](const CopyJob& of, const CopyPlan& with) {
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
