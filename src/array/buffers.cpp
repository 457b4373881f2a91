// Allocating, filling and copying an Array's buffers.

#include <aether/exec/parallel_for.h>

#include "words.h"

namespace aether::detail {

template <class Word>
struct ZeroWords {
  WordRows<Word> words;
  AETHER_INLINE void operator()(index_t row, index_t column) const { words(row, column) = 0; }
};

Footprint Mirror::rows(const Buffer& buffer, index_t pitch, Range range) const {
  const index_t cell = format_.cellBytes;
  return make_footprint<2>(buffer.data() + (format_.rows > 0 ? range.begin * cell : 0), 1,
                           {format_.rows, (range.end - range.begin) * cell}, {pitch * cell, 1});
}

void Mirror::copyRows(const BufferPtr& from, index_t from_pitch, const BufferPtr& to,
                      index_t to_pitch, Range range, const StreamRef& stream) const {
  copy_bytes("Array", {rows(*from, from_pitch, range), from->device(), 1, from},
             {rows(*to, to_pitch, range), to->device(), 1, to}, stream);
}

void Mirror::zero(const Buffer& buffer, index_t pitch, Range range) const {
  Footprint area = rows(buffer, pitch, range);
  if (range.end - range.begin == pitch) area.extents = {1, area.extents[0] * area.extents[1]};
  if (area.extents[0] * area.extents[1] == 0) return;
  with_word(area.data, format_.cellBytes, [&]<class Word>(Word) {
    const ZeroWords<Word> kernel{WordRows<Word>(area)};
    where_it_lives(buffer, [&](const auto& space) {
      aether::parallel_for("aether::Array::zero", kernel.words.shape, kernel, space);
    });
  });
}

void Mirror::repeatOnHost(const BufferPtr& buffer, const StreamRef& stream) const {
  const Footprint area = rows(*buffer, pitch_, {0, hostFillSamples_});
  const auto size = static_cast<index_t>(hostFill_->size());
  const Shape<3> shape{area.extents[0], area.extents[1] / size, size};
  copy_bytes("Array", {make_footprint<3>(hostFill_->data(), 1, shape, {0, 0, 1}), {}, 1, hostFill_},
             {make_footprint<3>(area.data, 1, shape, {area.strides[0], size, 1}), buffer->device(),
              1, buffer},
             stream);
}

BufferPtr Mirror::allocate(const char* function, Side side, index_t pitch) const {
  require_kokkos(function);
  checked_product(function, checked_product(function, pitch, format_.cellBytes), format_.rows);
  return format_.allocate(label_, side, has(options_, pinned), pitch);
}

void Mirror::provide(Side side) {
  require_kokkos("Array");
  BufferPtr host = allocate("Array", side, pitch_);
  zero(*host, pitch_, {0, samples_});
  if (hostFill_) repeatOnHost(host, {});
  buffers_[static_cast<std::size_t>(side)] = std::move(host);
  remember(side);
}

}  // namespace aether::detail
