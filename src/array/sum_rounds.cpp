// The rounds of an Array's Accumulators.

#include <aether/array/mirror.h>

#include <algorithm>

namespace aether::detail {

void Mirror::addRound(FunctionRef<SumRounds&> add) {
  const Guard guard(*this);
  // A program that makes an Accumulator in each step must not pile them up.
  if (!hasUncollectedSums()) std::erase_if(rounds_, [](auto& one) { return one.use_count() == 1; });
  add(rounds_);
  hasRounds_ = true;
}

void Mirror::openRound(const char* function, SumRound& round, const StreamRef& stream) {
  const auto open = [&] {
    makeCurrent(function, Side::device, Intent::read, stream);
    {
      const Guard guard(*this);
      round.open = uncollected_ = true;
    }
    // Only now, so that it comes after another thread's `collectSums`.
    makeCurrent(function, Side::device, Intent::read_write, stream);
  };
  lendAfter(open, Side::device, Intent::read_write, stream);
}

void Mirror::closeRound(const char* function, SumRound& round, const StreamRef& stream) {
  {
    const Guard guard(*this);
    round.open = false;
    if (std::ranges::any_of(rounds_, [](const auto& other) { return other->open.load(); })) return;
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
      std::erase_if(rounds_, [](const auto& round) { return round.use_count() == 1; });
      hasRounds_ = !rounds_.empty();
      return;
    }
  }
  log_.order(useOf(Side::device, Intent::read_write), stream);
  collectSums(function, true, stream);
}

void Mirror::collectSums(const char* function, bool even_if_open, const StreamRef& stream) {
  const Guard guard(*this);
  const auto is_open = [](const auto& round) { return round->open.load(); };
  if (!hasUncollectedSums() || (!even_if_open && std::ranges::any_of(rounds_, is_open))) return;
  if (buffers_.separate() && record_.stale(Side::device)) {
    endRounds();
    refuse(function,
           {"\"", buffers_.label(), "\" was written on the host and added to on the ",
            "device, so its sums are incomplete; capture an Accumulator's view by value"});
  }
  stream.submit([rounds = rounds_](const DeviceExecutionSpace& space) {
    for (const auto& round : rounds) round->collect(space);
  });
  enqueued(Side::device, Intent::read_write, stream);
  record_.set(MirrorState::device_newer);
  for (const auto& round : rounds_) round->open = false;
  uncollected_ = false;
}

bool Mirror::hasUncollectedSums() const {
  return uncollected_ || std::ranges::any_of(rounds_, &SumRound::hasTerms);
}

void Mirror::endRounds() noexcept {
  if (!hasRounds_) return;
  const Guard guard(*this);
  for (const auto& round : std::exchange(rounds_, {})) round->ended = true;
  hasRounds_ = uncollected_ = false;
}

}  // namespace aether::detail
