// The rounds of an Array's Accumulators.

#include <aether/array/mirror.h>

#include <algorithm>

namespace aether::detail {

void Mirror::joinTerms(FunctionRef<TermsOfArray&> join) {
  const Guard guard(*this);
  join(terms_);
  hasRounds_ = true;
}

void Mirror::openRound(const char* function, SumRound& round, const StreamRef& stream) {
  const auto open = [&] {
    makeCurrent(function, Side::device, Intent::read, stream);
    {
      const Guard guard(*this);
      round.open();
      uncollected_ = true;
    }
    // Only now, so that it comes after another thread's `collectSums`.
    makeCurrent(function, Side::device, Intent::read_write, stream);
  };
  lendAfter(open, Side::device, Intent::read_write, stream);
}

void Mirror::closeRound(const char* function, SumRound& round, const StreamRef& stream) {
  {
    const Guard guard(*this);
    round.close();
    if (hasOpenRound()) return;
  }
  log_.order(useOf(Side::device, Intent::read_write), stream);
  collectSums(function, false, stream);
}

void Mirror::finishSums(const char* function, const StreamRef& stream) {
  if (!hasRounds_) return;
  // Code that has the view by reference shows itself only by its terms.
  log_.order(useOf(Side::device, Intent::read), stream);
  {
    const Guard guard(*this);
    if (!hasUncollectedSums()) {
      std::erase_if(terms_, [](const auto& terms) { return terms.use_count() == 1; });
      hasRounds_ = !terms_.empty();
      return;
    }
  }
  log_.order(useOf(Side::device, Intent::read_write), stream);
  collectSums(function, true, stream);
}

void Mirror::collectSums(const char* function, bool even_if_open, const StreamRef& stream) {
  const Guard guard(*this);
  if (!hasUncollectedSums() || (!even_if_open && hasOpenRound())) return;
  if (buffers_.separate() && record_.stale(Side::device)) {
    endRounds();
    refuse(function,
           {"\"", buffers_.label(), "\" was written on the host and added to on the ",
            "device, so its sums are incomplete; capture an Accumulator's view by value"});
  }
  stream.submit([all = terms_](const DeviceExecutionSpace& space) {
    for (const auto& terms : all) terms->collect(space);
  });
  enqueued(Side::device, Intent::read_write, stream);
  record_.set(MirrorState::device_newer);
  for (const auto& terms : terms_) terms->closeAllRounds();
  uncollected_ = false;
}

bool Mirror::hasUncollectedSums() const {
  return uncollected_ || std::ranges::any_of(terms_, &PendingTerms::any);
}

bool Mirror::hasOpenRound() const {
  return std::ranges::any_of(terms_, [](const auto& terms) { return terms->openRounds > 0; });
}

void Mirror::endRounds() noexcept {
  if (!hasRounds_) return;
  const Guard guard(*this);
  for (const auto& terms : std::exchange(terms_, {})) terms->ended = true;
  hasRounds_ = uncollected_ = false;
}

}  // namespace aether::detail
