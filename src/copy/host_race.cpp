// No way to cut a transposition suits every shape and CPU, and all give the same bytes. So a large
// copy times several on a few per cent of its own work, and finishes with the fastest.

#include "tiling.h"

namespace aether::detail {
namespace {

constexpr std::array<Tiling, 5> entrants{{
    {},
    {.wholeRegisters = false, .fetchesColumns = false},
    {.fetchesEarly = true},
    {.bytes = 4096, .sourceOrder = false},
    {.lines = 1, .wholeRegisters = false, .fetchesEarly = true},
}};
/// One for each entrant, after one that warms up.
constexpr auto laps = static_cast<index_t>(entrants.size()) + 1;
/// Trials are noisy, so the first entrant is beaten only clearly.
constexpr double handicap = 1.05;
/// A shape races more than once, since its first copy may time little but page faults.
constexpr int races_of_a_shape = 3;

struct Record {
  std::size_t shape = 0;
  int races = 0;
  std::array<double, entrants.size()> seconds{};

  const Tiling& winner() const {
    return entrants[std::ranges::min_element(seconds) - seconds.begin()];
  }
};

thread_local std::array<Record, 61> records;

/// Shapes that collide cost only speed.
Record& record_of(const HostCopy& copy, index_t trial_bytes) {
  auto shape = reinterpret_cast<std::size_t>(copy.kernels);
  const auto mix = [&](index_t value) {
    shape = shape * 1000003 + static_cast<std::size_t>(value);
  };
  for (const CopyAxis& axis : copy.axes) {
    for (const index_t value : {axis.extent, axis.source, axis.destination}) mix(value);
  }
  mix(trial_bytes);
  Record& record = records[shape % records.size()];
  if (record.shape != shape) record = {.shape = shape};
  return record;
}

struct Portion {
  int axis = 0;
  index_t count = 0;
};

/// The way to take at most one of `shares` shares that leaves the longest runs on both sides.
/// Its count is 0 if there is none.
Portion gentlest_cut(const HostCopy& copy, index_t shares) {
  Portion best;
  // With shorter runs, a lap would say nothing of the whole.
  index_t longest = 8 * cache_line - 1;
  for (int k = 0; k < copy.axes.rank; ++k) {
    const auto [extent, source, destination] = copy.axes[k];
    const index_t stride = std::min(std::abs(source), std::abs(destination));
    const index_t grain = stride == 0 ? 1 : ceil_div(2 * cache_line, stride);
    const index_t count = extent / shares / grain * grain;
    if (count * stride <= longest) continue;
    longest = count * stride;
    best = {k, count};
  }
  return best;
}

HostCopy take_front(HostCopy& copy, Portion cut) {
  HostCopy front = copy;
  front.axes[cut.axis].extent = cut.count;
  CopyAxis& axis = copy.axes[cut.axis];
  axis.extent -= cut.count;
  copy.source += cut.count * axis.source;
  copy.destination += cut.count * axis.destination;
  return front;
}

}  // namespace

void forget_races() { records = {}; }

void race_tilings(HostCopy copy, index_t least_trial_bytes, FunctionRef<const HostCopy&> run) {
  Record& record = record_of(copy, least_trial_bytes);
  const index_t bytes = copy.axes.size() * copy.destinationSize;
  const index_t shares = std::min<index_t>(bytes / (laps * least_trial_bytes), 24);
  if (shares >= 4 && record.races < races_of_a_shape) {
    HostCopy rest = copy;
    HostCopy course = take_front(rest, gentlest_cut(copy, shares));
    if (const Portion lap = gentlest_cut(course, laps); lap.count > 0 && course.axes.size() > 0) {
      run(take_front(course, lap));
      for (std::size_t k = 0; k < entrants.size(); ++k) {
        course.tiling = entrants[k];
        const Kokkos::Timer timer;
        run(take_front(course, lap));
        const double seconds = timer.seconds() * (k == 0 ? 1 : handicap);
        record.seconds[k] = record.races == 0 ? seconds : std::min(record.seconds[k], seconds);
      }
      ++record.races;
      course.tiling = record.winner();
      if (course.axes.size() > 0) run(course);
      copy = rest;
    }
  }
  copy.tiling = record.winner();
  run(copy);
}

}  // namespace aether::detail
