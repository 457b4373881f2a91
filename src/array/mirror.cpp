// Access to an Array's sides, and the transfers that it calls for.

#include <aether/array/mirror.h>
#include <aether/exec/chunks.h>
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

}  // namespace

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
  if (checker_.active() || !has(options, uninitialized)) buffers_.zero(Side::device);
  checker_.remember(Side::device);
}

Mirror::Mirror(std::string label, const StorageFormat& format, index_t samples, index_t pitch,
               BufferPtr device, const BufferPtr& host, std::unique_ptr<SharedRecord> record)
    : buffers_(std::move(label), format, samples, pitch, std::move(device), host,
               host ? record != nullptr : wants_two_buffers()),
      record_(MirrorState::device_newer, std::move(record)),
      // Others may write a DualView.
      checker_(mirror_mode() == MirrorMode::check && !host, buffers_, record_, log_) {
  log_.lend(useOf(Side::device, Intent::read_write), {});
}

Mirror::~Mirror() { log_.keep({buffers_.held(Side::host), buffers_.held(Side::device)}); }

void Mirror::allocateHost() {
  const Region region("Array");
  require_kokkos("Array");  // Once Kokkos has stopped, either side is missing.
  buffers_.allocateHost();
  checker_.remember(Side::host);
}

void Mirror::look(Side side, bool writable) {
  // Kernels without a stream are the usual use, and later calls can come after those for free.
  if (gpu_build) log_.lend(useOf(side, writable ? Intent::write : Intent::read), {});
  if (record_.stale(side)) return;
  checker_.requireUnchanged(other(side), view_function(side), shows_stale);
  if (writable) record_.set(newer(side));
}

void Mirror::prepareSlowly(const char* function, Side side, Intent intent,
                           const StreamRef& stream) {
  if (intent == Intent::write) {
    checker_.remember(other(side));
  } else if (!record_.stale(side)) {
    checker_.requireUnchanged(other(side), function, shows_stale);
  } else if (buffers_.separate()) {
    transfer(function, side, {0, buffers_.samples()}, stream);
  } else {
    record_.set(MirrorState::synced);
  }
  log_.order(useOf(side, intent), stream);
  if (intent != Intent::read) record_.set(newer(side));
}

void Mirror::lendSlowly(Side side, Intent intent, const StreamRef& stream) {
  if (side == Side::host && !stream.deferred()) log_.drainBeforeUse();
  prepareSlowly(view_function(side), side, intent, stream);
  log_.lend(useOf(side, intent), stream);
}

void Mirror::transfer(const char* function, Side to, Range range, const StreamRef& stream) {
  select_range(function, 0, buffers_.samples(), {range.begin, range.end});
  if (!stream.deferred()) log_.drainBeforeUse();
  move(function, to, range, stream);
}

void Mirror::move(const char* function, Side to, Range range, const StreamRef& stream) {
  const Region region(function);
  buffer(Side::host);
  checker_.requireUnchanged(to, function, "this transfer would overwrite the change");
  // One buffer moves nothing, but the stream takes the place in the order that it would with two.
  const ArrayUse reads = useOf(other(to), Intent::read, range);
  const ArrayUse writes = useOf(to, buffers_.separate() ? Intent::write : Intent::read, range);
  log_.order(reads, stream);
  log_.order(writes, stream);
  if (buffers_.separate()) {
    buffers_.copyTo(to, range, stream);
    const StorageFormat& format = buffers_.format();
    record_.countTransfer(
        to, static_cast<std::size_t>((range.end - range.begin) * format.cellBytes * format.rows));
  }
  if (stream.deferred()) {
    log_.note(reads, stream);
    log_.note(writes, stream);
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

bool Mirror::uploadEarlySlowly() {
  const char* const function = view_function(Side::device);
  if (!record_.stale(Side::device)) {
    checker_.requireUnchanged(Side::host, function, shows_stale);
  } else if (!buffers_.separate()) {
    record_.set(MirrorState::synced);
  } else {
    std::optional<StreamRef> busy = log_.busyStream(useOf(Side::host, Intent::read));
    if (!busy) busy = log_.busyStream(useOf(Side::device, Intent::write));
    move(function, Side::device, {0, buffers_.samples()}, busy.value_or(StreamRef()));
    earlyUpload_ = busy ? StreamAccess::recordWithoutFailure(*busy) : Event();
  }
  if (earlyUpload_.ready()) return false;
  captures_may_wait = true;
  return true;
}

void Mirror::fillHost(std::span<const std::byte> element, const StreamRef& stream) {
  if (buffers_.separate()) {
    const ArrayUse writes = useOf(Side::host, Intent::write);
    log_.order(writes, stream);
    buffers_.fillHost(element, stream);
    if (buffers_.held(Side::host)) log_.note(writes, stream);
  } else if (gpu_build) {
    log_.order(useOf(Side::host, Intent::read), stream);
  }
  checker_.rememberBoth();
  record_.set(MirrorState::synced);
}

bool Mirror::recycle(index_t samples, const StreamRef& stream) {
  if (checker_.active() || log_.usedByOtherStream(stream)) return false;
  log_.keep({buffers_.startOver(samples), nullptr});
  record_ = SyncRecord(MirrorState::synced);
  return true;
}

std::shared_ptr<Mirror> Mirror::clone() {
  const char* const function = "Array::clone";
  const Region region(function);
  require_kokkos(function);
  log_.drain();
  checker_.requireBothUnchanged(function, "the clone's sides would differ");
  auto copy = std::make_shared<Mirror>(buffers_.label(), buffers_.format(), buffers_.samples(),
                                       buffers_.options() | uninitialized);
  copy->buffers_.copyFrom(buffers_, record_.newest());
  copy->record_.set(record_.state());
  copy->checker_.rememberBoth();
  return copy;
}

}  // namespace aether::detail
