// Blocked samples as a few strided pieces.

#include <aether/core/footprint.h>

namespace aether::detail {

index_t sample_offset(const Footprint& footprint, index_t sample) {
  const index_t stride = footprint.strides[footprint.rank - 1];
  const auto [width, block_stride, first_lane] = footprint.blocks;
  if (width == 0) return sample * stride;
  const index_t position = sample + first_lane;
  return (position % width - first_lane) * stride + position / width * block_stride;
}

Footprint samples_in(Footprint footprint, index_t begin, index_t end) {
  if (!footprint.empty() && begin < end) {
    footprint.data = static_cast<const std::byte*>(footprint.data) +
                     sample_offset(footprint, begin) * footprint.elementSize;
  }
  footprint.extents[footprint.rank - 1] = end - begin;
  Blocks& blocks = footprint.blocks;
  if (blocks.width > 0) blocks.firstLane = (blocks.firstLane + begin) % blocks.width;
  return footprint;
}

void for_each_piece(index_t samples, std::span<const Footprint> operands,
                    FunctionRef<const SamplePiece&> visit) {
  Blocks widest{1};
  for (const Footprint& operand : operands) {
    if (operand.blocks.width > widest.width) widest = operand.blocks;
  }
  const index_t period = widest.width;
  // Cuts samples of one period wherever any operand starts a block.
  const auto cut = [&](index_t begin, index_t end, index_t repeats) {
    while (begin < end && repeats > 0) {
      index_t length = end - begin;
      for (const Footprint& operand : operands) {
        const auto [width, stride, first_lane] = operand.blocks;
        if (width > 0) length = std::min(length, width - (begin + first_lane) % width);
      }
      visit({begin, length, repeats, period});
      begin += length;
    }
  };
  const index_t head = std::min(samples, (period - widest.firstLane) % period);
  const index_t periods = (samples - head) / period;
  cut(head, head + period, periods);
  cut(0, head, 1);
  cut(head + periods * period, samples, 1);
}

Footprint piece_of(const Footprint& footprint, const SamplePiece& piece) {
  Footprint part = samples_in(footprint, piece.first, piece.first + piece.length);
  part.blocks = {};
  part.extents[part.rank] = piece.repeats;
  part.strides[part.rank++] = sample_offset(footprint, piece.period);
  return part;
}

}  // namespace aether::detail
