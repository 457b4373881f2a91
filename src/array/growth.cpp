// Changing an Array's capacity and its number of samples.

#include <aether/array/mirror.h>
#include <aether/memory/region.h>

namespace aether::detail {

void Mirror::beginGrowth(const char* function) {
  require_kokkos(function);
  finishSums(function, {});
  log_.drain();
}

void Mirror::take(Buffers::Reallocation fresh) noexcept {
  const Buffers::Pair old = buffers_.take(std::move(fresh));
  log_.keep(old);
  log_.endLoans();
  endRounds();
  record_.stopSharing();  // An adopted DualView keeps the old buffers, and so its own record.
}

void Mirror::makeRoom(const char* function, std::span<Mirror* const> arrays, index_t needed,
                      bool amortised) {
  std::vector<std::pair<Mirror*, Buffers::Reallocation>> grown;
  for (Mirror* array : arrays) {
    const Buffers& buffers = array->buffers_;
    if (needed <= buffers.capacity()) continue;
    const index_t capacity = amortised ? buffers.grownCapacity(needed) : needed;
    grown.emplace_back(array, buffers.reallocated(function, capacity));
  }
  for (auto& [array, fresh] : grown) array->take(std::move(fresh));
}

void Mirror::reserve(const char* function, std::span<Mirror* const> arrays, index_t capacity) {
  const Region region(function);
  for (Mirror* array : arrays) {
    array->buffers_.requireCount(function, capacity);
    array->beginGrowth(function);
  }
  makeRoom(function, arrays, capacity, false);
}

void Mirror::prepareResize(const char* function, std::span<Mirror* const> arrays, index_t samples) {
  for (Mirror* array : arrays) {
    array->buffers_.requireCount(function, samples);
    array->beginGrowth(function);
    array->checker_.requireBothUnchanged(function, "resizing would hide the change");
  }
  makeRoom(function, arrays, samples, true);
}

void Mirror::resize(const char* function, std::span<Mirror* const> arrays, index_t samples) {
  const Region region(function);
  prepareResize(function, arrays, samples);
  for (Mirror* array : arrays) {
    if (samples != array->buffers_.samples()) array->endRounds();
    if (samples == 0) array->written(Intent::write, nullptr);
    array->buffers_.resize(samples);
    array->checker_.rememberBoth();
  }
}

void Mirror::append() {
  const char* const function = "Array::push_back";
  buffer(Side::host);
  if (!quiet(Side::host)) {
    if (gpu_build || log_.hasStreams()) log_.drain();
    rethrowFailure();
    finishSums(function, {});
    endRounds();
    if (gpu_build && !buffers_.separate()) log_.order(useOf(Side::host, Intent::write), {});
  }
  if (record_.state() != MirrorState::host_newer) prepare(function, Side::host, Intent::read, {});
  if (buffers_.samples() == buffers_.capacity()) {
    const Region region(function);
    take(buffers_.reallocated(function, buffers_.grownCapacity(buffers_.samples() + 1)));
  }
  record_.set(MirrorState::host_newer);
  buffers_.append();
}

void Mirror::abandon() {
  log_.drain();
  endRounds();
  buffers_.resize(0);
}

void Mirror::shrinkToFit() {
  const char* const function = "Array::shrink_to_fit";
  const Region region(function);
  beginGrowth(function);
  if (buffers_.capacity() != buffers_.samples())
    take(buffers_.reallocated(function, buffers_.samples()));
  buffers_.setMayHaveSpare(false);
}

}  // namespace aether::detail
