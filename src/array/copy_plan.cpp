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
  detail::CopyTuning& tuning = job_.tuning;
  const auto seconds = [&] {
    double least = std::numeric_limits<double>::infinity();
    for (int repeat = 0; repeat < 3; ++repeat) {
      const Kokkos::Timer timer;
      run();
      least = std::min(least, timer.seconds());
    }
    return least;
  };
  double best = seconds();
  // One choice at a time. A gain within the noise keeps what there is.
  const auto consider = [&]<class Choice>(Choice& choice, std::type_identity_t<Choice> other) {
    if (choice == other) return;
    const Choice before = std::exchange(choice, other);
    if (const double time = seconds(); time < 0.98 * best) {
      best = time;
    } else {
      choice = before;
    }
  };
  for (const bool streaming : {false, true}) consider(tuning.streaming, streaming);
  for (const index_t bytes : {512, 1024, 4096}) consider(tuning.strips.bytes, bytes);
  consider(tuning.strips.sourceOrder, !tuning.strips.sourceOrder);
  consider(tuning.strips.wholeRegisters, !tuning.strips.wholeRegisters);
  if (isa_supported(detail::Isa::avx512)) consider(tuning.isa, detail::Isa::avx2);
}

}  // namespace aether
