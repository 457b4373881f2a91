// Access to an Array's sides, and the transfers that it calls for.

#include <aether/array/mirror.h>
#include <aether/memory/region.h>

#include <cstdlib>

namespace aether::detail {
namespace {

enum class MirrorMode { automatic, separate, check };

MirrorMode mirror_mode() {
  const char* const set = std::getenv("AETHER_MIRROR");
  const std::string_view value = set != nullptr ? set : "";
  if (value.empty() || value == "auto") return MirrorMode::automatic;
  if (value == "separate") return MirrorMode::separate;
  if (value == "check") return MirrorMode::check;
  refuse("Array", {"AETHER_MIRROR is \"", value, "\"; the choices are auto, separate and check"});
}

bool wants_two_buffers() { return mirror_mode() != MirrorMode::automatic || gpu_build; }

const char* view_function(Side side) {
  return side == Side::host ? "Array::hostView" : "Array::deviceView";
}

constexpr const char* shows_stale = "this view would show stale values";

ThreadRole holding_an_array() {
  ThreadRole role = thread_role();
  role.holdsArray = true;
  return role;
}

}  // namespace

Mirror::Guard::Guard(Mirror& mirror) : mirror_(mirror), role_(holding_an_array()) {
  mirror.mutex_.lock();
  ++mirror.guards_;
  for (auto& quiet : mirror.quiet_) quiet.store(false, std::memory_order_relaxed);
}

Mirror::Guard::~Guard() {
  Mirror& array = mirror_;
  if (--array.guards_ == 0 && !gpu_build && !array.log_.hasWork() && !array.checker_.active() &&
      !array.record_.shared() && !array.hasRounds_ && array.failures_.empty()) {
    auto& [host, device] = array.quiet_;
    host.store(!array.log_.hasStreams(), std::memory_order_release);
    device.store(true, std::memory_order_release);
  }
  array.mutex_.unlock();
}

std::shared_ptr<Mirror> make_mirror(std::string label, const StorageFormat& format, index_t samples,
                                    ArrayOptions options) {
  const Region region("Array");
  return std::make_shared<Mirror>(std::move(label), format, samples, options);
}

Mirror::Mirror(std::string label, const StorageFormat& format, index_t samples,
               ArrayOptions options)
    : buffers_(std::move(label), format, samples, options, wants_two_buffers()),
      record_(MirrorState::synced),
      checker_(mirror_mode() == MirrorMode::check, buffers_, record_, log_) {
  const Guard guard(*this);
  hasHost_ = !buffers_.separate();
  if (checker_.active() || !has(options, uninitialized)) buffers_.zero(Side::device);
  checker_.remember(Side::device);
}

Mirror::Mirror(std::string label, const StorageFormat& format, index_t samples, index_t pitch,
               const BufferPtr& device, const BufferPtr& host, std::unique_ptr<SharedRecord> record)
    : buffers_(std::move(label), format, samples, pitch, device, host,
               host ? !host_can_access<DeviceSpace> || host->data() != device->data()
                    : wants_two_buffers()),
      record_(MirrorState::device_newer, std::move(record)),
      // Others may write a DualView.
      checker_(mirror_mode() == MirrorMode::check && !host, buffers_, record_, log_) {
  log_.lend(useOf(Side::device, Intent::read_write), {});
}

Mirror::~Mirror() { log_.keep(buffers_.both()); }

MirrorState Mirror::state() {
  const Guard guard(*this);
  return hasUncollectedSums() ? MirrorState::device_newer : record_.state();
}

TransferStats Mirror::stats() {
  const Guard guard(*this);
  return record_.stats();
}

Side Mirror::newestSlowly() {
  return state() == MirrorState::host_newer ? Side::host : Side::device;
}

void Mirror::allocateHost() {
  const Region region("Array");
  require_kokkos("Array");  // Once Kokkos has stopped, either side is missing.
  checker_.waitForStreams();
  const Guard guard(*this);
  if (!buffers_.held(Side::host)) {
    buffers_.allocateHost();
    checker_.remember(Side::host);
  }
  hasHost_.store(true, std::memory_order_release);
}

void Mirror::prepareSlowly(const char* function, Side side, Intent intent,
                           const StreamRef& stream) {
  finishSums(function, stream);
  makeCurrent(function, side, intent, stream);
}

void Mirror::makeCurrent(const char* function, Side side, Intent intent, const StreamRef& stream) {
  const Range all{0, buffers_.samples()};
  const auto needs_transfer = [&] {
    const Guard guard(*this);
    return intent != Intent::write && record_.stale(side);
  };
  if (buffers_.separate() && needs_transfer()) {
    const Region region(function);
    buffer(Side::host);
    if (!stream.deferred()) log_.drainBeforeUse();
    orderTransfer(side, all, stream);
    const Guard guard(*this);
    if (needs_transfer()) move(function, side, all, stream);
  } else if (checker_.active()) {
    checker_.waitForStreams();
    const Guard guard(*this);
    if (intent == Intent::write) checker_.remember(other(side));
    if (intent != Intent::write) checker_.requireUnchanged(other(side), function, shows_stale);
  }
  log_.order(useOf(side, intent), stream);
  const Guard guard(*this);
  if (intent != Intent::read) {
    record_.set(newer(side));
  } else if (record_.stale(side)) {
    record_.set(MirrorState::synced);  // There is one buffer.
  }
}

void Mirror::enter(const ArrayUse& use, const StreamRef& stream) {
  log_.note(use, stream);
  if (!gpu_build) const Guard ends_the_quiet(*this);
}

void Mirror::writtenSlowly(Intent intent, const OutcomePtr& outcome) {
  failures_.write(outcome, intent == Intent::write);
  if (!gpu_build) const Guard settles_the_quiet(*this);
}

void Mirror::rethrowFailure() {
  Outcomes doubts;
  listDoubts(doubts);
  rethrow_failures(doubts);
}

void Mirror::lendAfter(FunctionRef<> prepare, Side side, Intent intent, const StreamRef& stream) {
  const bool reports_later = StreamAccess::reportsAtSync(stream);
  Outcomes doubts;
  if (intent != Intent::write) {
    failures_.list(doubts, reports_later ? StreamAccess::queue(stream) : nullptr);
  }
  if (!reports_later) rethrow_failures(doubts);
  prepare();
  if (reports_later) pass_failures_on(stream, std::move(doubts));
  if (intent == Intent::write) failures_.write(nullptr, true);
  if (intent != Intent::read && reports_later) failures_.lend(stream, side == Side::host);
  log_.lend(useOf(side, intent), stream);
  if (!gpu_build) const Guard settles_the_quiet(*this);
}

void Mirror::lendSlowly(Side side, Intent intent, const StreamRef& stream) {
  if (side == Side::host && !stream.deferred()) log_.drainBeforeUse();
  lendAfter([&] { prepareSlowly(view_function(side), side, intent, stream); }, side, intent,
            stream);
}

void Mirror::transfer(const char* function, Side to, Range range, const StreamRef& stream) {
  select_range(function, 0, buffers_.samples(), {range.begin, range.end});
  const Region region(function);
  const bool reports_later = StreamAccess::reportsAtSync(stream);
  if (!stream.deferred()) log_.drainBeforeUse();
  Outcomes doubts;
  failures_.list(doubts, reports_later ? StreamAccess::queue(stream) : nullptr);
  if (!reports_later) rethrow_failures(doubts);
  buffer(Side::host);
  finishSums(function, stream);
  orderTransfer(to, range, stream);
  {
    const Guard guard(*this);
    move(function, to, range, stream);
  }
  if (reports_later) pass_failures_on(stream, std::move(doubts));
}

// One buffer moves nothing, but the stream takes the place in the order that it would with two.
std::array<ArrayUse, 2> Mirror::usesOfTransfer(Side to, Range range) const {
  return {useOf(other(to), Intent::read, range),
          useOf(to, buffers_.separate() ? Intent::write : Intent::read, range)};
}

void Mirror::orderTransfer(Side to, Range range, const StreamRef& stream) {
  checker_.waitForStreams();
  // The checker will wait for the transfer, and so for whatever lies before it.
  if (checker_.active() && is_free_caller()) StreamAccess::recordWithoutFailure(stream).sync();
  for (const ArrayUse& use : usesOfTransfer(to, range)) log_.order(use, stream);
}

void Mirror::move(const char* function, Side to, Range range, const StreamRef& stream) {
  checker_.requireUnchanged(to, function, "this transfer would overwrite the change");
  if (buffers_.separate()) {
    buffers_.copyTo(to, range, stream);
    const StorageFormat& format = buffers_.format();
    record_.countTransfer(
        to, static_cast<std::size_t>((range.end - range.begin) * format.cellBytes * format.rows));
  }
  if (stream.deferred()) {
    for (const ArrayUse& use : usesOfTransfer(to, range)) log_.note(use, stream);
  }

  const bool whole = range.end - range.begin == buffers_.samples();
  checker_.remember(to);
  if (whole || record_.state() != MirrorState::synced) {
    checker_.remember(other(to));
  } else {
    // The sides were equal, so they still are unless the source changed outside the range too.
    checker_.expectBothLike(to);
  }
  if (whole) record_.set(MirrorState::synced);
}

void Mirror::fillHost(std::span<const std::byte> element, const StreamRef& stream) {
  if (buffers_.separate()) {
    const ArrayUse writes = useOf(Side::host, Intent::write);
    log_.order(writes, stream);
    buffers_.fillHost(element, stream);
    if (buffers_.held(Side::host)) enter(writes, stream);
  } else if (gpu_build) {
    log_.order(useOf(Side::host, Intent::read), stream);
  }
  checker_.rememberBoth();
  record_.set(MirrorState::synced);
}

bool Mirror::recycle(index_t samples, const StreamRef& stream) {
  if (checker_.active() || hasRounds_ || log_.usedByOtherStream(stream)) return false;
  hasHost_ = false;
  log_.keep({buffers_.startOver(samples), nullptr});
  log_.endLoans();
  record_.startOver();
  return true;
}

std::shared_ptr<Mirror> Mirror::clone() {
  const char* const function = "Array::clone";
  const Region region(function);
  require_kokkos(function);
  rethrowFailure();
  finishSums(function, {});
  log_.drain();
  const Guard guard(*this);
  checker_.requireBothUnchanged(function, "the clone's sides would differ");
  auto copy = std::make_shared<Mirror>(buffers_.label(), buffers_.format(), buffers_.samples(),
                                       buffers_.options() | uninitialized);
  copy->buffers_.copyFrom(buffers_, record_.newest());
  copy->record_.set(record_.state());
  copy->checker_.rememberBoth();
  return copy;
}

}  // namespace aether::detail
