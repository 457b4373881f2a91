// Transposes a box of indices at a time. A box passes through a buffer that stays in cache, so that
// neither side's strides can make the cache thrash, and leaves it in the longest runs it has.

#include <memory>

#include "tiling.h"

namespace aether::detail {
namespace {

/// A tile grows until both sides have runs of this length and it is worth its set-up, or until it
/// fills the buffer. Padding can treble it there.
constexpr index_t run_bytes = 1024;
constexpr index_t most_tile_bytes = thread_buffer_bytes / 3;
/// The longest side of a matrix, whose rows need a table.
constexpr index_t most_rows = 2048;
/// A copy this small fits the first cache level, where a buffer only adds work.
constexpr index_t direct_bytes = 32 << 10;

void fill_shuffle(Shuffle& shuffle, index_t ways, index_t size, bool split) {
  shuffle.ways = static_cast<int>(ways);
  for (index_t j = 0; j < ways; ++j) std::memset(shuffle.picks[j], 0x80, ways * 16);
  for (index_t row = 0; row < ways; ++row) {
    for (index_t byte = 0; byte < 16; ++byte) {
      const index_t woven = (byte & -size) * ways + row * size + (byte & (size - 1));
      if (split) {
        shuffle.picks[row][woven / 16][byte] = static_cast<std::uint8_t>(woven % 16);
      } else {
        shuffle.picks[woven / 16][row][woven % 16] = static_cast<std::uint8_t>(byte);
      }
    }
  }
}

/// `axes` with the extents of a whole tile. The side with the shorter run doubles it first.
AxisList tile_of(const AxisList& axes, index_t size) {
  // Elements of a line or more are written well as they are, so their room goes to the source.
  const index_t source_lead = size >= cache_line ? 32 : 1;
  const index_t least_tile_bytes = size >= cache_line ? 64 << 10 : 16 << 10;
  AxisList tile = axes;
  for (CopyAxis& axis : tile) axis.extent = 1;
  struct Run {
    index_t bytes;
    int openAxis;
  };
  const auto run_of = [&](index_t CopyAxis::* stride) {
    // A repeated source has a stride of zero, which counts as the largest.
    const auto reach = [&](int k) {
      return static_cast<std::size_t>(std::abs(axes[k].*stride) - 1);
    };
    Run run{size, -1};
    for (int k = 0; k < axes.rank; ++k) {
      if (tile[k].extent < axes[k].extent && (run.openAxis < 0 || reach(k) < reach(run.openAxis)))
        run.openAxis = k;
    }
    for (int k = 0; k < axes.rank && run.openAxis >= 0; ++k) {
      if (reach(k) <= reach(run.openAxis)) run.bytes *= tile[k].extent;
    }
    return run;
  };
  const auto grow = [&](const Run& run) {
    const index_t bytes = tile.size() * size;
    if (run.openAxis < 0 || (run.bytes >= run_bytes && bytes >= least_tile_bytes)) return false;
    index_t& extent = tile[run.openAxis].extent;
    const index_t longer = std::min(
        {2 * extent, axes[run.openAxis].extent, most_rows, most_tile_bytes * extent / bytes});
    return std::exchange(extent, longer) < longer;
  };
  for (bool grew = true; grew;) {
    const Run in = run_of(&CopyAxis::source), out = run_of(&CopyAxis::destination);
    grew = in.bytes < source_lead * out.bytes ? grow(in) || grow(out) : grow(out) || grow(in);
  }
  // Nearly equal pieces, of whole cache lines where an axis is a side's fastest.
  for (int k = 0; k < axes.rank; ++k) {
    const index_t grain = k == 0 || axes[k].source == size ? ceil_div(cache_line, size) : 1;
    const index_t even = ceil_div(axes[k].extent, ceil_div(axes[k].extent, tile[k].extent));
    tile[k].extent = std::min(tile[k].extent, ceil_div(even, grain) * grain);
  }
  return tile;
}

/// Takes the first axes, as far as they are contiguous on one side, and returns their elements.
index_t take_run(AxisList& axes, index_t CopyAxis::* stride, index_t size) {
  index_t count = 1;
  while (axes.rank > 0 && (axes[0].*stride == count * size || axes[0].extent == 1))
    count *= axes.take(0).extent;
  if (axes.rank == 0) axes.push({1, 0, 0});
  return count;
}

/// Rearranges boxes of one shape, as a series of matrices.
class Rearrangement {
  /// A thin side whose elements are interleaved with the other's is shuffled, not transposed.
  enum class Method { transpose, split, merge };

 public:
  explicit Rearrangement(const HostCopy& copy) : copy_(copy), size_(copy.sourceSize) {}

  /// An element has the source's size on both sides of `box`.
  void plan(const AxisList& box) {
    shape_ = group_axes(box, most_rows / 2);
    auto& [x, y, outer] = shape_;
    const bool splits = is_thin(copy_, x, y) && y[0].source == x.size() * size_;
    const bool merges = is_thin(copy_, y, x) && x[0].destination == y.size() * size_;
    method_ = splits ? Method::split : merges ? Method::merge : Method::transpose;
    while (x.size() > most_rows || (method_ == Method::merge && x.rank > 1))
      outer.push(x.take(x.rank - 1));
    while (y.size() > most_rows || (method_ == Method::split && y.rank > 1))
      outer.push(y.take(y.rank - 1));
    if (splits || merges) fill_shuffle(shuffle_, (splits ? x : y).size(), size_, splits);
    tabulate<true>(y, 0, splits ? 0 : y.size(), sourceRows_);
    tabulate<false>(x, 0, method_ == Method::merge ? 0 : x.size(), destinationRows_);
    matrices_ = {x.size(), y.size(), 1, 0, 0};
    if (method_ == Method::transpose && moves_in_registers(size_) && outer.rank > 0) {
      const CopyAxis next = outer.take(
          static_cast<int>(std::ranges::max_element(outer, {}, &CopyAxis::extent) - outer.begin()));
      matrices_ = {x.size(), y.size(), next.extent, next.source, next.destination};
    }
  }

  void operator()(const std::byte* source, std::byte* destination) const {
    Cursor at(shape_.outer, 0);
    for (index_t left = shape_.outer.size(); left > 0; --left, at.advance()) {
      const SourceRows from{source + at.source(), sourceRows_};
      const DestinationRows to{destination + at.destination(), destinationRows_};
      if (method_ == Method::split) {
        copy_.kernels->split(from.base, to, matrices_.yCount * size_, shuffle_);
      } else if (method_ == Method::merge) {
        copy_.kernels->merge(from, to.base, matrices_.xCount * size_, shuffle_);
      } else if (moves_in_registers(size_)) {
        copy_.kernels->transpose[word_class(size_)](from, to, matrices_);
      } else {
        copy_.kernels->transposeBlocks(from, to, matrices_.xCount, matrices_.yCount, size_);
      }
    }
  }

 private:
  const HostCopy& copy_;
  index_t size_;
  // Written before they are read; clearing them would cost a small copy more than its work.
  Transposition shape_;
  Method method_;
  Matrices matrices_;
  Shuffle shuffle_;
  index_t sourceRows_[most_rows];
  index_t destinationRows_[most_rows];
};

/// Where the runs of a box lie, in the buffer (as their source) and in the destination.
struct BufferedRuns {
  index_t length = 0;
  AxisList starts;
};

/// Points the destination of `box` into the buffer.
BufferedRuns buffer_runs(AxisList& box, const HostCopy& copy) {
  BufferedRuns runs{0, box};
  runs.length = take_run(runs.starts, &CopyAxis::destination, copy.destinationSize);
  // An odd number of lines spreads the runs over all cache sets.
  const index_t bytes = runs.length * copy.sourceSize;
  const index_t pitch = bytes < cache_line ? bytes : (ceil_div(bytes, cache_line) | 1) * cache_line;
  index_t stride = copy.sourceSize;
  for (CopyAxis& axis : box) {
    axis.destination = stride;
    stride *= axis.extent;
    if (stride == bytes) stride = pitch;
  }
  stride = pitch;
  for (CopyAxis& axis : runs.starts) axis.source = std::exchange(stride, stride * axis.extent);
  return runs;
}

}  // namespace

std::byte* thread_buffer() {
  struct alignas(cache_line) Storage {
    std::byte bytes[thread_buffer_bytes];
  };
  thread_local const auto storage = std::unique_ptr<Storage>(new Storage);
  return storage->bytes;
}

void copy_tiles(const HostCopy& copy, int part, int parts) {
  const AxisList& axes = copy.axes;
  const index_t size = copy.sourceSize;
  Rearrangement rearrange(copy);
  const auto fits_table = [](const CopyAxis& axis) { return axis.extent <= most_rows; };
  if (copy.bitwise() && !copy.streaming && axes.size() * size <= direct_bytes &&
      std::ranges::all_of(axes, fits_table)) {
    if (part > 0) return;
    rearrange.plan(axes);
    return rearrange(copy.source, copy.destination);
  }

  const AxisList tile = tile_of(axes, size);
  AxisList grid;
  for (int k = 0; k < axes.rank; ++k) grid.push(in_blocks(axes[k], tile[k].extent));
  // The source runs of a whole tile serve for fetching any.
  AxisList fetched = tile;
  fetched.sortBy(&CopyAxis::source);
  const index_t fetched_bytes = take_run(fetched, &CopyAxis::source, size) * size;
  const index_t fetched_runs = copy.streaming ? std::min(fetched.size(), most_rows) : 0;
  index_t fetched_starts[most_rows];
  tabulate<true>(fetched, 0, fetched_runs, fetched_starts);

  std::byte* const buffer = thread_buffer();
  RunWriter writer(copy);
  AxisList box = tile;
  BufferedRuns runs;
  const index_t begin = part_begin(grid.size(), parts, part);
  Cursor next(grid, begin);
  for (index_t left = part_begin(grid.size(), parts, part + 1) - begin; left > 0; --left) {
    bool changed = runs.length == 0;
    for (int k = 0; k < axes.rank; ++k) {
      const index_t extent =
          std::min(tile[k].extent, axes[k].extent - next.index(k) * tile[k].extent);
      changed |= std::exchange(box[k].extent, extent) != extent;
    }
    if (changed) {
      AxisList buffered = box;
      runs = buffer_runs(buffered, copy);
      rearrange.plan(buffered);
    }
    rearrange(copy.source + next.source(), buffer);
    std::byte* const destination = copy.destination + next.destination();
    next.advance();
    writer.lookAhead(look_ahead(copy, {copy.source + next.source(), fetched_starts}, fetched_runs,
                                fetched_bytes, size));
    Cursor run(runs.starts, 0);
    for (index_t k = runs.starts.size(); k > 0; --k, run.advance())
      writer.write(destination + run.destination(), buffer + run.source(), size, runs.length);
  }
}

}  // namespace aether::detail
