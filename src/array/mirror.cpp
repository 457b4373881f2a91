// The record of the newer side, and the transfers that it calls for.

#include <aether/array/mirror.h>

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

const char* view_function(Side side) {
  return side == Side::host ? "Array::hostView" : "Array::deviceView";
}

}  // namespace

Mirror::Mirror(std::string label, StorageFormat format, index_t samples, ArrayOptions options)
    : separate_(gpu_build || mirror_mode() != MirrorMode::automatic),
      checked_(mirror_mode() == MirrorMode::check),
      watched_(checked_),
      samples_(samples),
      capacity_(samples),
      label_(std::move(label)),
      format_(std::move(format)),
      options_(options) {
  require_kokkos("Array");
  pitch_ = pitchFor("Array", samples);
  const BufferPtr device = allocate("Array", Side::device, pitch_);
  buffers_ = {separate_ ? nullptr : device, device};
  if (checked_ || !has(options, uninitialized)) zero(*device, pitch_, {0, pitch_});
  remember(Side::device);
}

Mirror::Mirror(std::string label, StorageFormat format, index_t samples, index_t pitch,
               BufferPtr device, BufferPtr host, std::unique_ptr<SharedRecord> record)
    : state_(MirrorState::device_newer),
      separate_(host || gpu_build || mirror_mode() != MirrorMode::automatic),
      checked_(mirror_mode() == MirrorMode::check && !record),  // Others may write a DualView.
      watched_(checked_ || record),
      samples_(samples),
      capacity_(samples),
      pitch_(pitch),
      label_(std::move(label)),
      format_(std::move(format)),
      record_(std::move(record)) {
  if (!separate_) host = device;
  buffers_ = {std::move(host), std::move(device)};
}

void Mirror::setState(MirrorState state) {
  state_ = state;
  if (record_) record_->set(state);
}

void Mirror::noteStream(const StreamRef& stream) {
  const auto queue = queue_of(stream).lock();
  if (!queue) return;
  std::erase_if(streams_,
                [&](const auto& known) { return known.expired() || known.lock() == queue; });
  streams_.push_back(queue);
}

void Mirror::drainStreams() const {
  for (const auto& queue : streams_) drain(queue);
  streams_.clear();
}

void Mirror::look(Side side, bool writable) {
  if (state() == newer(other(side))) return;
  requireUnchanged(other(side), view_function(side), "this view would show stale values");
  if (writable) setState(newer(side));
}

void Mirror::accessSlowly(Side side, Intent intent, const StreamRef& stream) {
  const bool stale = state() == newer(other(side));
  if (intent == Intent::write) {
    remember(other(side));
  } else if (stale) {
    transfer(view_function(side), side, {0, samples_}, stream);
  } else {
    requireUnchanged(other(side), view_function(side), "this view would show stale values");
  }
  noteStream(stream);
  if (intent != Intent::read) setState(newer(side));
}

void Mirror::transfer(const char* function, Side to, Range range, const StreamRef& stream) {
  select_range(function, 0, samples_, {range.begin, range.end});
  const BufferPtr& source = buffer(other(to));
  const BufferPtr& destination = buffer(to);
  const bool whole = range.end - range.begin == samples_;
  if (separate_) {
    requireUnchanged(to, function, "this transfer would overwrite the change");
    if (!stream.deferred()) drainStreams();
    noteStream(stream);
    copyRows(source, pitch_, destination, pitch_, range, stream);
    const auto bytes =
        static_cast<std::size_t>((range.end - range.begin) * format_.cellBytes * format_.rows);
    (to == Side::device ? stats_.uploads : stats_.downloads) += bytes > 0 ? 1 : 0;
    (to == Side::device ? stats_.bytesUploaded : stats_.bytesDownloaded) += bytes;
    remember(to);
    if (whole || state() != MirrorState::synced) {
      remember(other(to));
    } else {
      // The sides were equal, so they still are unless the source changed outside the range too.
      fingerprints_.fill(fingerprints_[static_cast<std::size_t>(to)]);
    }
  }
  if (whole) setState(MirrorState::synced);
}

void Mirror::fillHost(std::span<const std::byte> element, const StreamRef& stream) {
  if (separate_) {
    hostFill_ = std::make_shared<std::vector<std::byte>>(element.begin(), element.end());
    hostFillSamples_ = samples_;
    if (const BufferPtr& host = buffers_[static_cast<std::size_t>(Side::host)]) {
      repeatOnHost(host, stream);
    }
  }
  noteStream(stream);
  remember(Side::host);
  remember(Side::device);
  setState(MirrorState::synced);
}

std::shared_ptr<Mirror> Mirror::clone() const {
  auto copy = std::make_shared<Mirror>(label_, format_, samples_, options_ | uninitialized);
  drainStreams();
  copy->options_ = options_;
  copy->state_ = state();
  copy->hostFill_ = hostFill_;
  copy->hostFillSamples_ = hostFillSamples_;
  // With one buffer in the copy, the newer side must be the one that lands in it last.
  const Side newest = state() == MirrorState::host_newer ? Side::host : Side::device;
  for (const Side side : {other(newest), newest}) {
    const BufferPtr& held = buffers_[static_cast<std::size_t>(side)];
    if (!held || (side != newest && !copy->separate_)) continue;
    copyRows(held, pitch_, copy->buffer(side), copy->pitch_, {0, samples_}, {});
    copy->remember(side);
  }
  return copy;
}

}  // namespace aether::detail
