// Capacity, pitch and the number of samples.

#include <aether/array/mirror.h>

#include <numeric>

namespace aether::detail {

index_t Mirror::bytesOfRow(const char* function, index_t samples) const {
  if (samples < 0) refuse(function, {"the number of samples, ", samples, ", is negative"});
  return checked_product(function, samples, format_.cellBytes);
}

index_t Mirror::pitchFor(const char* function, index_t capacity) const {
  const index_t bytes = bytesOfRow(function, capacity);
  if (!format_.pads || has(options_, packed) || bytes < 4096) return capacity;
  const index_t grain = cache_line / std::gcd(cache_line, format_.cellBytes);
  // An odd number of cache lines sends the components to different cache sets.
  index_t grains = (checked_sum(function, capacity, grain - 1) / grain) | 1;
  // Where it costs under 5%, also keep those sets far apart, so that what is prefetched for one
  // component does not evict the next: 25 and 39 cut 64 sets in the golden ratio.
  while (grains > 1024 && grains % 64 != 25 && grains % 64 != 39) grains += 2;
  return checked_product(function, grains, grain);
}

index_t Mirror::grownCapacity(index_t needed) const { return std::max(needed, 2 * samples_); }

void Mirror::reallocate(const char* function, index_t capacity) {
  const index_t pitch = pitchFor(function, capacity);
  std::array<BufferPtr, 2> fresh;
  for (const Side side : {Side::device, Side::host}) {
    const auto at = static_cast<std::size_t>(side);
    if (side == Side::host && !separate_) {
      fresh[at] = fresh[static_cast<std::size_t>(Side::device)];
    } else if (buffers_[at]) {
      fresh[at] = allocate(function, side, pitch);
      drainStreams();
      copyRows(buffers_[at], pitch_, fresh[at], pitch, {0, samples_}, {});
    }
  }
  // Nothing below can fail. An adopted DualView keeps the old buffers, and so its own record.
  state_ = state();
  record_.reset();
  watched_ = checked_;
  buffers_ = std::move(fresh);
  pitch_ = pitch;
  capacity_ = capacity;
}

void Mirror::reserve(const char* function, index_t capacity) {
  require_kokkos(function);
  if (capacity > capacity_ || capacity < 0) reallocate(function, capacity);
}

void Mirror::resize(const char* function, index_t samples) {
  require_kokkos(function);
  bytesOfRow(function, samples);  // Refuses a bad count before anything changes.
  for (const Side side : {Side::host, Side::device}) {
    requireUnchanged(side, function, "resizing would hide the change");
  }
  if (samples > capacity_) reallocate(function, grownCapacity(samples));
  if (samples > samples_) {
    drainStreams();
    zero(*buffer(Side::device), pitch_, {samples_, samples});
    const BufferPtr& host = buffers_[static_cast<std::size_t>(Side::host)];
    if (separate_ && host) zero(*host, pitch_, {samples_, samples});
  }
  samples_ = samples;
  hostFillSamples_ = std::min(hostFillSamples_, samples);
  remember(Side::host);
  remember(Side::device);
}

void Mirror::append() {
  buffer(Side::host);
  drainStreams();
  if (state() != MirrorState::host_newer) access(Side::host, Intent::read, {});
  if (samples_ == capacity_) reallocate("Array::push_back", grownCapacity(samples_ + 1));
  setState(MirrorState::host_newer);
  ++samples_;
}

void Mirror::shrinkToFit() {
  require_kokkos("Array::shrink_to_fit");
  if (capacity_ > samples_) reallocate("Array::shrink_to_fit", samples_);
}

}  // namespace aether::detail
