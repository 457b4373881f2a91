// The tiled kernel. Large copies go in strips: a few source rows are transposed in registers and
// streamed out as whole cache lines, while the next strip is fetched. Other tiles pass through a
// buffer that stays in cache, so that neither side's strides can make the cache thrash.

#include <memory>

#include "host.h"

namespace aether::detail {
namespace {

/// Axes are joined until each side's run is this long.
constexpr index_t run_bytes = 4096;
/// A buffered tile, and its destination rows.
constexpr index_t tile_bytes = 64 << 10;
constexpr index_t tile_row_bytes = 512;
/// A shuffled tile, which with the one being fetched must stay in the first cache level.
constexpr index_t thin_tile_bytes = 4096;
/// The longest side that is asked of a tile whose rows need a table. Cuts may give half as much
/// again.
constexpr index_t long_side = 1024;
constexpr index_t most_rows = long_side + long_side / 2;
/// A copy this small fits the first cache level, where a buffer only adds work.
constexpr index_t direct_bytes = 32 << 10;

/// Fills `table` with the offsets, on one side, of `count` flat indices from `first`.
template <bool Source>
void tabulate(const AxisList& axes, index_t first, index_t count, index_t* table) {
  const index_t step = Source ? axes[0].source : axes[0].destination;
  if (axes.rank == 1) {
    for (index_t k = 0, offset = first * step; k < count; ++k, offset += step) table[k] = offset;
    return;
  }
  Cursor cursor(axes, first);
  while (count > 0) {
    const index_t run = std::min(count, axes[0].extent - cursor.index(0));
    index_t offset = Source ? cursor.source() : cursor.destination();
    for (index_t k = 0; k < run; ++k, offset += step) *table++ = offset;
    cursor.advance(run);
    count -= run;
  }
}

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

std::byte* thread_buffer() {
  struct alignas(cache_line) Storage {
    // Both sides of a tile may exceed their share by half, and each row is padded.
    std::byte bytes[3 * tile_bytes + 2 * cache_line * most_rows];
  };
  thread_local const auto storage = std::unique_ptr<Storage>(new Storage);
  return storage->bytes;
}

/// Cuts `size` indices into nearly equal pieces whose inner borders lie at `phase` plus a multiple
/// of `grain`.
struct Cuts {
  Cuts() = default;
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

  index_t size = 0;
  index_t length = 0;
  index_t phase = 0;
  index_t count = 1;
};

class Tiles {
  /// A thin side whose elements are interleaved with the other's is shuffled, not transposed.
  enum class Method { transpose, strips, split, merge };

  struct Tile {
    const std::byte* source;
    std::byte* destination;
    index_t firstX;
    index_t firstY;
    index_t xCount;
    index_t yCount;
    index_t* sourceRows;
  };

 public:
  explicit Tiles(const HostCopy& copy)
      : copy_(copy),
        size_(copy.sourceSize),
        source_(copy.source),
        destination_(copy.destination),
        shape_(group_axes(forwards(copy.axes), ceil_div(run_bytes, size_))),
        buffered_(!copy.bitwise() || copy.streaming || copy.axes.size() * size_ > direct_bytes) {
    chooseMethod();
    if (copy.strips.sourceOrder) shape_.outer.sortBy(&CopyAxis::source);
    cut();
  }

  void run(int part, int parts) {
    AxisList grid;
    grid.push({yCuts_.count, 0, 0});
    grid.push({xCuts_.count, 0, 0});
    for (const CopyAxis& axis : shape_.outer) grid.push(axis);
    const index_t begin = parts == 1 ? 0 : part_begin(grid.size(), parts, part);
    const index_t end = parts == 1 ? grid.size() : part_begin(grid.size(), parts, part + 1);
    if (begin == end) return;

    RunWriter writer(copy_);
    Cursor cursor(grid, begin);
    Tile next = locate(cursor, sourceRows_[begin % 2]);
    for (index_t index = begin; index < end; ++index) {
      const Tile tile = next;
      if (index + 1 < end) {
        cursor.advance();
        next = locate(cursor, sourceRows_[(index + 1) % 2]);
      }
      const bool first = index == begin || tile.firstY == 0;
      if (first) {
        tabulate<false>(shape_.x, tile.firstX, method_ == Method::merge ? 1 : tile.xCount,
                        destinationRows_);
      }
      if (method_ == Method::strips) {
        streamStrip(tile, next, first, index + 1 == end || next.firstY == 0);
      } else if (buffered_) {
        throughBuffer(tile, next, writer);
      } else {
        rearrange(tile, {tile.destination, destinationRows_});
      }
    }
  }

 private:
  /// Flips axes other than the first so that the source is read upwards.
  AxisList forwards(const AxisList& axes) {
    AxisList result;
    for (CopyAxis axis : axes) {
      if (result.rank > 0 && axis.source == -size_) {
        source_ += (axis.extent - 1) * axis.source;
        destination_ += (axis.extent - 1) * axis.destination;
        axis = {axis.extent, -axis.source, -axis.destination};
      }
      result.push(axis);
    }
    return result;
  }

  void chooseMethod() {
    if (!inRegisters()) return;
    auto& [x, y, outer] = shape_;
    const index_t wider = std::max(size_, copy_.destinationSize);
    const index_t narrower = std::min(size_, copy_.destinationSize);
    // Each end of a destination row that lies inside a line costs an ordinary store.
    const index_t row_bytes = y.size() * copy_.destinationSize;
    const bool whole_lines = row_bytes % cache_line == 0 && alignedBorder() == 0;
    if (copy_.streaming && x.size() * size_ >= 16 && row_bytes >= (whole_lines ? 256 : 512) &&
        wider <= 2 * narrower && cache_line % copy_.destinationSize == 0) {
      method_ = Method::strips;
    }
    if (copy_.kernels->split == nullptr) return;
    const auto thin = [&](const AxisList& side, const AxisList& other) {
      return side.size() <= std::max<index_t>(4, 16 / size_ - 1) && other[0].extent * size_ >= 256;
    };
    const bool splits = thin(x, y) && y[0].source == x.size() * size_;
    const bool merges = thin(y, x) && x[0].destination == y.size() * copy_.destinationSize;
    if (!splits && !merges) return;
    method_ = splits ? Method::split : Method::merge;
    AxisList& woven = splits ? y : x;
    while (woven.rank > 1) outer.push(woven.take(1));
    fill_shuffle(shuffle_, (splits ? x : y).size(), size_, splits);
  }

  int sizeClass() const { return size_ == 8 ? 3 : static_cast<int>(size_ / 2); }
  bool inRegisters() const { return size_ <= 8 && (size_ & (size_ - 1)) == 0; }

  void cut() {
    const index_t x_size = shape_.x.size();
    const index_t y_size = shape_.y.size();
    if (method_ == Method::strips) {
      // Two lines of each destination row at a time.
      const index_t line = cache_line / std::min(size_, copy_.destinationSize);
      xCuts_ = Cuts(x_size, std::min(copy_.strips.bytes / size_, long_side), 32);
      yCuts_ = Cuts(y_size, 2 * line, line, alignedBorder());
      return;
    }
    const index_t elements = (method_ == Method::transpose ? tile_bytes : thin_tile_bytes) / size_;
    const index_t grain = std::max<index_t>(cache_line / size_, 1);
    const index_t limit = method_ == Method::transpose ? long_side : elements;
    // A side that is shorter than its share leaves the rest to the other.
    const index_t y_wanted =
        std::clamp(std::max(ceil_div(tile_row_bytes, size_), elements / x_size), grain, limit);
    yCuts_ = Cuts(y_size, y_wanted, grain, alignedBorder());
    xCuts_ = Cuts(x_size, std::clamp(elements / yCuts_.length, grain, limit), grain);
  }

  /// The first y at which the first destination row reaches a cache line's start.
  index_t alignedBorder() const {
    if (!copy_.streaming || cache_line % copy_.destinationSize != 0) return 0;
    const auto gap = -reinterpret_cast<std::uintptr_t>(destination_) % cache_line;
    return static_cast<index_t>(gap) / copy_.destinationSize;
  }

  Tile locate(const Cursor& cursor, index_t* source_rows) const {
    const index_t xi = cursor.index(1), yi = cursor.index(0);
    const index_t x = xCuts_.border(xi);
    const index_t y = yCuts_.border(yi);
    const Tile tile{source_ + cursor.source() + x * size_,
                    destination_ + cursor.destination() + y * copy_.destinationSize,
                    x,
                    y,
                    xCuts_.border(xi + 1) - x,
                    yCuts_.border(yi + 1) - y,
                    source_rows};
    tabulate<true>(shape_.y, y, method_ == Method::split ? 1 : tile.yCount, source_rows);
    return tile;
  }

  void rearrange(const Tile& tile, DestinationRows to) const {
    const HostKernels& kernels = *copy_.kernels;
    const SourceRows from{tile.source, tile.sourceRows};
    if (method_ == Method::split) {
      kernels.split(from.base + from.offsets[0], to, tile.yCount * size_, shuffle_);
    } else if (method_ == Method::merge) {
      kernels.merge(from, to.base + to.offsets[0], tile.xCount * size_, shuffle_);
    } else if (inRegisters() && std::min(tile.xCount, tile.yCount) * size_ >= 16) {
      kernels.transpose[sizeClass()](from, to, tile.xCount, tile.yCount);
    } else {
      kernels.transposeBlocks(from, to, tile.xCount, tile.yCount, size_);
    }
  }

  Lookahead lookAhead(const Tile& tile) const {
    const bool one_run = method_ == Method::split;
    return look_ahead(copy_, {tile.source, tile.sourceRows}, one_run ? 1 : tile.yCount,
                      (one_run ? tile.yCount : 1) * tile.xCount * size_, size_);
  }

  void streamStrip(const Tile& tile, const Tile& next, bool first, bool last) const {
    const auto convert = [](const void* mover, const std::byte* from, std::byte* to,
                            index_t count) {
      static_cast<const Mover*>(mover)->row(from, to, {0, 1, 0, 1, count});
    };
    copy_.kernels->streamStrip[sizeClass()]({{tile.source, tile.sourceRows},
                                             {tile.destination, destinationRows_},
                                             tile.xCount,
                                             tile.yCount,
                                             copy_.destinationSize,
                                             first,
                                             last,
                                             copy_.strips.wholeRegisters,
                                             thread_buffer(),
                                             copy_.bitwise() ? nullptr : +convert,
                                             copy_.mover},
                                            lookAhead(next));
  }

  void throughBuffer(const Tile& tile, const Tile& next, RunWriter& writer) {
    const bool merges = method_ == Method::merge;
    const index_t rows = merges ? 1 : tile.xCount;
    const index_t length = merges ? tile.xCount * tile.yCount : tile.yCount;
    // Short rows that continue each other in the destination do so here too, and leave as one run.
    // Otherwise, an odd number of lines spreads the rows over all cache sets.
    const index_t row_bytes = length * copy_.destinationSize;
    const bool joins = shape_.x[0].destination == row_bytes && length * size_ < tile_row_bytes;
    const index_t pitch =
        joins ? length * size_ : (ceil_div(length * size_, cache_line) | 1) * cache_line;
    for (index_t row = 0; row < rows; ++row) bufferRows_[row] = row * pitch;
    std::byte* const buffer = thread_buffer();
    rearrange(tile, {buffer, bufferRows_});

    writer.lookAhead(lookAhead(next));
    for (index_t row = 0, end = 1; row < rows; row = end++) {
      while (joins && end < rows && destinationRows_[end] == destinationRows_[end - 1] + row_bytes)
        ++end;
      writer.write(tile.destination + destinationRows_[row], buffer + row * pitch, size_,
                   (end - row) * length);
    }
  }

  const HostCopy& copy_;
  index_t size_;
  const std::byte* source_;
  std::byte* destination_;
  Transposition shape_;
  bool buffered_;
  Method method_ = Method::transpose;
  Cuts xCuts_;
  Cuts yCuts_;
  // Written before they are read; clearing them would cost a small copy more than its work.
  Shuffle shuffle_;
  index_t sourceRows_[2][most_rows];
  index_t destinationRows_[most_rows];
  index_t bufferRows_[most_rows];
};

}  // namespace

void copy_tiles(const HostCopy& copy, int part, int parts) { Tiles(copy).run(part, parts); }

}  // namespace aether::detail
