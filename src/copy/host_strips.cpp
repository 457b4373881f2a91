// Transposes in strips: a few source rows pass through registers and are streamed out as whole
// cache lines, while the next strip is fetched.

#include "tiling.h"

namespace aether::detail {
namespace {

/// Axes are joined until each side's run is this long.
constexpr index_t joined_bytes = 4096;
/// The most columns that are asked of a strip. Cuts may give half as many again.
constexpr index_t most_columns = 1024;

/// Cuts `size` indices into nearly equal pieces whose inner borders lie at `phase` plus a multiple
/// of `grain`.
struct Cuts {
  Cuts(index_t total, index_t wanted, index_t grain, index_t first_border = 0)
      : size(total), length(total), phase(first_border) {
    if (total <= wanted + wanted / 2) return;
    length = ceil_div(ceil_div(total - phase, ceil_div(total - phase, wanted)), grain) * grain;
    count = std::max<index_t>((total - phase + length - grain) / length, 1);
  }

  index_t border(index_t piece) const {
    if (piece == 0) return 0;
    return piece == count ? size : phase + piece * length;
  }

  index_t size;
  index_t length;
  index_t phase;
  index_t count = 1;
};

Transposition matrices_of(const HostCopy& copy) {
  return group_axes(copy.axes, ceil_div(joined_bytes, copy.sourceSize));
}

/// The first y at which the first destination row reaches a cache line's start.
index_t aligned_border(const HostCopy& copy) {
  const auto gap = -reinterpret_cast<std::uintptr_t>(copy.destination) % cache_line;
  return static_cast<index_t>(gap) / copy.destinationSize;
}

void convert_elements(const void* mover, const std::byte* from, std::byte* to, index_t count) {
  static_cast<const Mover*>(mover)->row(from, to, {0, 1, 0, 1, count});
}

}  // namespace

bool takes_strips(const HostCopy& copy) {
  const index_t size = copy.sourceSize;
  if (!copy.streaming || !moves_in_registers(size) || cache_line % copy.destinationSize != 0 ||
      std::max(size, copy.destinationSize) > 2 * std::min(size, copy.destinationSize))
    return false;
  const auto [x, y, outer] = matrices_of(copy);
  // Each end of a destination row that lies inside a line costs an ordinary store.
  const index_t row_bytes = y.size() * copy.destinationSize;
  const bool whole_lines = row_bytes % cache_line == 0 && aligned_border(copy) == 0;
  return x.size() * size >= 16 && row_bytes >= (whole_lines ? 256 : 512) &&
         !(is_thin(copy, x, y) && y[0].source == x.size() * size);
}

void copy_strips(const HostCopy& copy, int part, int parts) {
  const index_t size = copy.sourceSize;
  auto [x, y, outer] = matrices_of(copy);
  if (copy.tiling.sourceOrder) outer.sortBy(&CopyAxis::source);
  const index_t line = cache_line / std::min(size, copy.destinationSize);
  const Cuts x_cuts(x.size(), std::min(copy.tiling.bytes / size, most_columns), 32);
  const Cuts y_cuts(y.size(), copy.tiling.lines * line, line, aligned_border(copy));
  AxisList grid;
  grid.push({y_cuts.count, 0, 0});
  grid.push({x_cuts.count, 0, 0});
  for (const CopyAxis& axis : outer) grid.push(axis);
  const index_t begin = part_begin(grid.size(), parts, part);
  const index_t end = part_begin(grid.size(), parts, part + 1);

  index_t source_rows[2][Strip::most_bytes];
  index_t destination_rows[most_columns + most_columns / 2];
  Cursor at(grid, begin);
  const auto locate = [&, &rows = y](index_t index) {
    const index_t first_x = x_cuts.border(at.index(1)), first_y = y_cuts.border(at.index(0));
    const Strip strip{.from = {copy.source + at.source() + first_x * size, source_rows[index % 2]},
                      .to = {copy.destination + at.destination() + first_y * copy.destinationSize,
                             destination_rows},
                      .xCount = x_cuts.border(at.index(1) + 1) - first_x,
                      .yCount = y_cuts.border(at.index(0) + 1) - first_y,
                      .destinationSize = copy.destinationSize,
                      .first = index == begin || first_y == 0,
                      .last = index + 1 == end || at.index(0) + 1 == y_cuts.count,
                      .wholeRegisters = copy.tiling.wholeRegisters,
                      .fetchesEarly = copy.tiling.fetchesEarly,
                      .fetchesColumns = copy.tiling.fetchesColumns,
                      .carried = thread_buffer(),
                      .convert = copy.bitwise() ? nullptr : convert_elements,
                      .context = copy.mover};
    tabulate<true>(rows, first_y, strip.yCount, source_rows[index % 2]);
    return strip;
  };

  const RunWriter orders_the_stores(copy);
  Strip next = locate(begin);
  for (index_t index = begin; index < end; ++index) {
    const Strip strip = next;
    if (strip.first) tabulate<false>(x, x_cuts.border(at.index(1)), strip.xCount, destination_rows);
    at.advance();
    next = locate(index + 1);
    copy.kernels->streamStrip[word_class(size)](
        strip, look_ahead(copy, next.from, next.yCount, next.xCount * size, size));
  }
}

}  // namespace aether::detail
