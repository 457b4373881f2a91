// Changing an Array's capacity and its number of samples.

#include <aether/array/mirror.h>

namespace aether::detail {

void Mirror::beginGrowth(const char* function) {
  require_kokkos(function);
  log_.drain();
}

void Mirror::reallocate(const char* function, index_t capacity) {
  const Buffers::Pair old = buffers_.reallocate(function, capacity);
  log_.keep({old[0], old[1]});
  record_.stopSharing();  // An adopted DualView keeps the old buffers, and so its own record.
}

void Mirror::reserve(const char* function, index_t capacity) {
  buffers_.requireCount(function, capacity);
  beginGrowth(function);
  if (capacity > buffers_.capacity()) reallocate(function, capacity);
}

void Mirror::resize(const char* function, index_t samples) {
  buffers_.requireCount(function, samples);
  beginGrowth(function);
  checker_.requireBothUnchanged(function, "resizing would hide the change");
  if (samples > buffers_.capacity()) reallocate(function, buffers_.grownCapacity(samples));
  buffers_.resize(samples);
  checker_.rememberBoth();
}

void Mirror::append() {
  const char* const function = "Array::push_back";
  buffer(Side::host);
  if (gpu_build || log_.hasStreams()) log_.drain();
  if (record_.state() != MirrorState::host_newer) prepare(function, Side::host, Intent::read, {});
  if (buffers_.samples() == buffers_.capacity()) {
    reallocate(function, buffers_.grownCapacity(buffers_.samples() + 1));
  }
  record_.set(MirrorState::host_newer);
  buffers_.append();
}

void Mirror::shrinkToFit() {
  const char* const function = "Array::shrink_to_fit";
  beginGrowth(function);
  if (buffers_.capacity() > buffers_.samples()) reallocate(function, buffers_.samples());
}

}  // namespace aether::detail
