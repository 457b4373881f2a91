#include <aether/exec/label.h>
#include <aether/exec/parallel_for.h>

#include <numeric>

#include "words.h"

namespace aether::detail {

template <class Word>
struct ZeroWords {
  Word* data;
  index_t pitch;
  AETHER_INLINE void operator()(index_t row, index_t column) const {
    data[row * pitch + column] = 0;
  }
};

template <class Word>
struct ZeroCells {
  WordCells<Word> cells;
  AETHER_INLINE void operator()(index_t row, index_t sample) const {
    for (index_t word = 0; word < cells.words; ++word) cells.cell(row, sample)[word] = 0;
  }
};

Buffers::Buffers(std::string label, const StorageFormat& format, index_t samples,
                 ArrayOptions options, bool separate)
    : samples_(samples),
      capacity_(samples),
      separate_(separate),
      options_(options),
      label_(std::move(label)),
      format_(format) {
  pitch_ = pitchFor("Array", samples);
  const BufferPtr device = allocate("Array", Side::device, pitch_);
  held_ = {separate ? nullptr : device, device};
}

Buffers::Buffers(std::string label, const StorageFormat& format, index_t samples, index_t pitch,
                 BufferPtr device, BufferPtr host, bool separate)
    : samples_(samples),
      capacity_(samples),
      pitch_(pitch),
      separate_(separate),
      label_(std::move(label)),
      format_(format) {
  if (!separate_ && !host) host = device;
  held_ = {std::move(host), std::move(device)};
}

void Buffers::requireCount(const char* function, index_t samples) const {
  if (samples < 0) refuse(function, {"the number of samples, ", samples, ", is negative"});
  checked_product(function, samples, format_.cellBytes);
}

void Buffers::requirePacked(const char* function) const {
  if (!format_.pads || format_.rows <= 1) return;
  const bool pads = isPadded() || (pitch_ != capacity_ && !mayHaveSpare_);
  if (!pads && !mayHaveSpare_) return;
  refuse(function, {"\"", label_, pads ? "\" is padded" : "\" may have spare capacity",
                    ", which code such as ScatterView would take for elements; ",
                    pads ? "" : "call shrink_to_fit() first, or ",
                    "pass aether::padded if the code follows the View's strides"});
}

index_t Buffers::pitchFor(const char* function, index_t capacity) const {
  requireCount(function, capacity);
  if (const index_t block = format_.block; block > 0)
    return checked_sum(function, capacity, block - 1) / block * block;
  if (!format_.pads || !isPadded() || capacity * format_.cellBytes < 4096) return capacity;
  const index_t grain = cache_line / std::gcd(cache_line, format_.cellBytes);
  // An odd number of cache lines sends the components to different cache sets.
  index_t grains = (checked_sum(function, capacity, grain - 1) / grain) | 1;
  // Where it costs under 5%, also keep those sets far apart, so that what is prefetched for one
  // component does not evict the next: 25 and 39 cut 64 sets in the golden ratio.
  while (grains > 1024 && grains % 64 != 25 && grains % 64 != 39) grains += 2;
  return checked_product(function, grains, grain);
}

BufferPtr Buffers::allocate(const char* function, Side side, index_t pitch) const {
  require_kokkos(function);
  checked_product(function, checked_product(function, pitch, format_.cellBytes), format_.rows);
  Shape<max_rank> extents = format_.extents;
  extents[format_.sampleAxis] = pitch;
  return format_.allocate(label_, side, has(options_, pinned), extents);
}

void Buffers::allocateHost() {
  BufferPtr host = allocate("Array", Side::host, pitch_);
  zero(*host, {0, pitch_});
  if (!hostFill_.empty()) repeatOnHost(host, {});
  held_[static_cast<std::size_t>(Side::host)] = std::move(host);
}

BufferPtr Buffers::startOver(index_t samples) {
  samples_ = samples;
  hostFill_.clear();
  hostFillSamples_ = 0;
  return std::exchange(held_[static_cast<std::size_t>(Side::host)], nullptr);
}

Footprint Buffers::plainCells(const Buffer& buffer, index_t samples) const {
  const index_t cell = format_.cellBytes;
  return make_footprint<3>(buffer.data(), 1, {format_.rows, cell, samples},
                           {samples * cell, 1, cell});
}

Footprint Buffers::cells(const Buffer& buffer, index_t pitch, Range range) const {
  Footprint all = plainCells(buffer, pitch);
  if (format_.block > 0) {
    all.strides[0] = format_.block * format_.cellBytes;
    all.blocks = {format_.block, format_.rows * all.strides[0]};
  }
  return samples_in(all, range.begin, range.end);
}

CopySide Buffers::cells(Side side, Range range) const {
  return {cells(*held(side), pitch_, range), held(side)->device(), 1, held(side)};
}

void Buffers::zero(Side side) const { zero(*held(side), {0, pitch_}); }

void Buffers::zero(const Buffer& buffer, Range range) const {
  const Footprint area = cells(buffer, pitch_, range);
  if (area.empty()) return;
  with_word(area.data, format_.cellBytes, [&]<class Word>(Word) {
    const WordCells<Word> words(area);
    const auto run = [&](index_t rows, index_t columns, const auto& kernel) {
      where_it_lives(buffer, [&](const auto& space) {
        aether::parallel_for(detail::label<"Array::zero">(), extents<dyn, dyn>(rows, columns),
                             kernel, space);
      });
    };
    if (words.samples == pitch_ && format_.block > 0) {
      run(1, words.rows * words.samples * words.words, ZeroWords<Word>{words.data, 0});
    } else if (format_.block == 0) {
      run(words.rows, words.samples * words.words, ZeroWords<Word>{words.data, words.pitch});
    } else {
      run(words.rows, words.samples, ZeroCells<Word>{words});
    }
  });
}

void Buffers::copyTo(Side to, Range range, const StreamRef& stream) const {
  copy_bytes("Array", cells(other(to), range), cells(to, range), stream);
}

void Buffers::fillHost(std::span<const std::byte> element, const StreamRef& stream) {
  hostFill_.assign(element.begin(), element.end());
  hostFillSamples_ = samples_;
  if (held(Side::host)) repeatOnHost(held(Side::host), stream);
}

void Buffers::repeatOnHost(const BufferPtr& buffer, const StreamRef& stream) const {
  const auto size = static_cast<index_t>(hostFill_.size());
  const Footprint whole = cells(*buffer, pitch_, {0, hostFillSamples_});
  // A cell holds one element or several.
  const Shape<4> shape{format_.rows, size, format_.cellBytes / size, hostFillSamples_};
  Footprint area =
      make_footprint<4>(whole.data, 1, shape, {whole.strides[0], 1, size, format_.cellBytes});
  area.blocks = whole.blocks;
  // The next fill may come before a stream has done this one.
  const auto kept =
      stream.deferred() ? std::make_shared<std::vector<std::byte>>(hostFill_) : nullptr;
  const std::byte* const element = kept ? kept->data() : hostFill_.data();
  copy_bytes("Array", {make_footprint<4>(element, 1, shape, {0, 1, 0, 0}), {}, 1, kept},
             {area, buffer->device(), 1, buffer}, stream);
}

void Buffers::copyFrom(const Buffers& source, Side newest) {
  options_ = source.options_;
  for (const Side side : {Side::host, Side::device}) {
    if (!source.held(side) || (side != newest && !separate_)) continue;
    if (!held(side)) allocateHost();
    copy_bytes("Array::clone", source.cells(side, {0, samples_}), cells(side, {0, samples_}), {});
  }
  hostFill_ = source.hostFill_;
  hostFillSamples_ = source.hostFillSamples_;
}

Buffers::Reallocation Buffers::reallocated(const char* function, index_t capacity) const {
  const index_t pitch = pitchFor(function, capacity);
  Pair fresh;
  for (const Side side : {Side::device, Side::host}) {
    BufferPtr& buffer = fresh[static_cast<std::size_t>(side)];
    if (side == Side::host && !separate_ && !gpu_build) {
      buffer = fresh[static_cast<std::size_t>(Side::device)];
    } else if (held(side)) {
      buffer = allocate(function, side, pitch);
      copy_bytes(function, cells(side, {0, samples_}),
                 {cells(*buffer, pitch, {0, samples_}), buffer->device(), 1, buffer}, {});
    }
  }
  return {std::move(fresh), capacity, pitch};
}

Buffers::Pair Buffers::take(Reallocation fresh) noexcept {
  pitch_ = fresh.pitch;
  capacity_ = fresh.capacity;
  separate_ = separate_ || gpu_build;  // There, only adopted memory serves both sides.
  return std::exchange(held_, std::move(fresh.buffers));
}

void Buffers::resize(index_t samples) {
  if (samples > samples_) {
    zero(*held(Side::device), {samples_, samples});
    if (separate_ && held(Side::host)) zero(*held(Side::host), {samples_, samples});
  }
  samples_ = samples;
  hostFillSamples_ = std::min(hostFillSamples_, samples);
}

}  // namespace aether::detail
