#include <aether/algorithm/round_link.h>
#include <aether/exec/capture.h>

#include <cstdio>

#include "../exec/queue.h"

namespace aether::detail {
namespace {

StreamRef stream_of(const SumRound& round) {
  const std::lock_guard lock(round.queueMutex);
  const std::shared_ptr<Queue> queue = round.queue.lock();
  return queue && !queue->closed() ? StreamAccess::of(*queue) : StreamRef();
}

bool leads_nowhere(const SumRound& round) {
  const std::shared_ptr<Mirror> array = round.array.lock();
  return round.terms->ended || (round.ofArray && !(array && array->inArray));
}

/// Puts `stream` after the Stream of the round's kernels.
void follow_kernels(const SumRound& round, const StreamRef& stream) {
  const StreamRef earlier = stream_of(round);
  if (!earlier.deferred() || StreamAccess::queue(earlier) == StreamAccess::queue(stream)) return;
  const Event added = StreamAccess::recordWithoutFailure(earlier);
  stream.deferred() ? StreamAccess::wait(stream, added) : added.sync();
}

}  // namespace

RoundLink::RoundLink(const RoundLink& other) : capture_(other.capture_) {
  if (!other.round_ || thread_role().inKernel) return;
  round_ = other.round_;
  if (!Capture::isNew(capture_)) return;
  if (leads_nowhere(*round_)) {
    refuse("Accumulator", {"this view has ended, since its Array was resized or reallocated, or ",
                           "its Accumulator is gone; call view again"});
  }
  open_round("Accumulator", *round_, Capture::streamOr(stream_of(*round_)));
}

void open_round(const char* function, SumRound& round, const StreamRef& stream) {
  if (const std::shared_ptr<Mirror> array = round.array.lock()) {
    array->openRound(function, round, stream);
  } else {
    round.open();
  }
  // A bare instance may end before the round does.
  const std::lock_guard lock(round.queueMutex);
  round.queue.reset();
  if (StreamAccess::reportsAtSync(stream))
    round.queue = StreamAccess::queue(stream)->weak_from_this();
}

void finish_round(const char* function, std::shared_ptr<SumRound>& round, const Operand* view,
                  const StreamRef& stream) {
  if (!round) return;
  const Region region(function);
  if (leads_nowhere(*round)) {
    const std::shared_ptr<SumRound> lost = std::exchange(round, nullptr);
    if (!lost->isOpen() && !lost->terms->any()) return;
    refuse(function, {"the Array was resized or reallocated between view and finish, so its sums ",
                      "are incomplete; call view again after such a change"});
  }
  require_kokkos(function);
  if (view == nullptr) return round->array.lock()->closeRound(function, *round, stream);
  follow_kernels(*round, stream);
  launch(function, {view, 1}, stream, [&] {
    stream.submit([round](const DeviceExecutionSpace& space) { round->terms->collect(space); });
  });
  round->close();
}

void finish_last_round(std::shared_ptr<SumRound>& round, const Operand* view) noexcept {
  if (!round || Kokkos::is_finalized() || leads_nowhere(*round)) return;
  try {
    // The kernels may have run on a bare instance.
    if (gpu_build && round->isOpen() && view != nullptr) Kokkos::fence("aether::Accumulator");
    finish_round("Accumulator::finish", round, view, stream_of(*round));
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
  }
  // An Array still takes in what comes later.
  if (round && view != nullptr) round->terms->ended = true;
}

const std::shared_ptr<ArrayAnchor>& follow_moves(const std::shared_ptr<ArrayAnchor>& anchor) {
  const std::shared_ptr<ArrayAnchor>* last = &anchor;
  while ((*last)->movedTo) last = &(*last)->movedTo;
  return *last;
}

}  // namespace aether::detail
