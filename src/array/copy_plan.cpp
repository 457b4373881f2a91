#include <aether/array/copy_plan.h>

namespace aether {

void CopyPlan::run(const StreamRef& stream) const {
  using detail::Side;
  const char* const function = "CopyPlan::run";
  const char* const since = "after this plan was made; make it again";
  std::array<detail::Operand, 2> operands{{{Intent::read}, {Intent::write}}};
  operands[1].array = destination_.checked(function, since);
  std::optional<detail::CopyJob> moved;
  if (source_) {
    // Both sides of an Array have one geometry, so the plan serves whichever is newer.
    detail::Mirror& array = *source_.checked(function, since);
    operands[0] = {Intent::read, &array, array.newest()};
    if (const detail::BufferPtr& buffer = array.buffer(operands[0].side);
        buffer != job_.source.owner) {
      detail::CopySide& side = moved.emplace(job_).source;
      side.footprint.data = buffer->data();
      side.device = buffer->device();
      side.owner = buffer;
    }
  }
  detail::launch(function, operands, stream,
                 [&] { run_copy(moved ? *moved : job_, plan_, stream); });
}

void CopyPlan::tune() {
  const detail::Region region("CopyPlan::tune");
  run();  // Also touches the pages.
  if (route_of(job_) != detail::CopyRoute::host) return;
  const auto seconds = [&](bool streaming) {
    job_.tuning.streaming = streaming;
    double least = std::numeric_limits<double>::infinity();
    for (int repeat = 0; repeat < 4; ++repeat) {
      const Kokkos::Timer timer;
      run();
      least = std::min(least, timer.seconds());
    }
    return least;
  };
  job_.tuning.streaming = seconds(true) < seconds(false);
}

}  // namespace aether
