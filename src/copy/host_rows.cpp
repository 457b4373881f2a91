// The flat, row-wise and generic kernels: blocks of rows, each row one call.

#include "host.h"

namespace aether::detail {
namespace {

/// Rows run along `along`, and a block holds `height` of them, side by side along `across`.
struct RowBlocks {
  CopyAxis along{};
  CopyAxis across{1, 0, 0};
  index_t length = 1;
  index_t height = 1;
  AxisList grid;  ///< blocks along, blocks across, and the remaining axes
};

RowBlocks cut_into_blocks(const HostCopy& copy, int parts) {
  AxisList rest = copy.axes;
  const int fastest = copy.kernel == CopyKernel::generic ? fastest_in_source(rest) : 0;
  RowBlocks blocks;
  blocks.along = rest.take(0);
  if (rest.rank > 0) blocks.across = rest.take(std::max(fastest - 1, 0));

  // A call for a few elements costs more than they do, so very short rows turn sideways.
  const bool sideways = blocks.along.extent < 8 && blocks.across.extent > blocks.along.extent &&
                        blocks.along.extent * copy.destinationSize < 2 * cache_line;
  if (sideways) std::swap(blocks.along, blocks.across);
  if (sideways || fastest > 0) {
    blocks.length = sideways ? 512 : 64;
    blocks.height = 64;
  } else {
    // Whole rows, unless there are too few to keep every thread busy.
    const index_t rows = blocks.across.extent * rest.size();
    const index_t cuts = rows >= index_t{16} * parts ? 1 : parts;
    blocks.length = ceil_div(ceil_div(blocks.along.extent, cuts), cache_line) * cache_line;
    // While one piece streams out, the next is fetched; it must not arrive too early.
    if (copy.streaming && blocks.along.source > 0 && blocks.along.source <= cache_line) {
      blocks.length = std::min(blocks.length, 2048 / blocks.along.source);
    }
  }
  blocks.length = std::min(blocks.length, blocks.along.extent);
  blocks.height = std::min(blocks.height, blocks.across.extent);
  blocks.grid.push(in_blocks(blocks.along, blocks.length));
  blocks.grid.push(in_blocks(blocks.across, blocks.height));
  for (const CopyAxis& axis : rest) blocks.grid.push(axis);
  return blocks;
}

}  // namespace

void copy_rows(const HostCopy& copy, int part, int parts) {
  const auto [along, across, length, height, grid] = cut_into_blocks(copy, parts);
  const index_t begin = part_begin(grid.size(), parts, part);
  const index_t end = part_begin(grid.size(), parts, part + 1);
  const bool opaque = copy.mover->kind == Mover::Kind::opaque;
  // Streaming pays only for runs of many lines, or runs that continue each other.
  const index_t row_bytes = length * copy.destinationSize;
  const bool writes_runs = !opaque && height == 1 && along.destination == copy.destinationSize &&
                           (row_bytes >= 8 * cache_line || across.destination == row_bytes);
  const bool fetches = writes_runs && copy.streaming && along.source > 0 &&
                       along.source <= std::max(cache_line, copy.sourceSize);

  RunWriter writer(copy);
  Cursor next(grid, begin);
  for (index_t block = begin; block < end; ++block) {
    const index_t count = std::min(length, along.extent - next.index(0) * length);
    const index_t rows = std::min(height, across.extent - next.index(1) * height);
    index_t from = next.source();
    index_t to = next.destination();
    next.advance();
    if (writes_runs) {
      const index_t following = next.source();
      if (fetches) {
        const index_t next_count = std::min(length, along.extent - next.index(0) * length);
        writer.lookAhead(look_ahead(copy, {copy.source, &following}, 1, next_count * along.source,
                                    along.source));
      }
      writer.write(copy.destination + to, copy.source + from, along.source, count);
      continue;
    }
    for (index_t row = 0; row < rows; ++row, from += across.source, to += across.destination) {
      if (opaque) {
        copy.mover->row(copy.source, copy.destination,
                        {copy.origin.source + from, along.source, copy.origin.destination + to,
                         along.destination, count});
      } else {
        move_elements(copy, copy.source + from, copy.destination + to,
                      {count, along.source, along.destination});
      }
    }
  }
}

}  // namespace aether::detail
