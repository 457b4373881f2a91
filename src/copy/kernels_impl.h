#pragma once

// The host kernels that write past the cache, and the table of all kernels.

#include "shuffles.h"
#include "transposes.h"

namespace aether::detail {

template <class Isa>
class Kernels {
  using Count = std::int64_t;
  using Vector = typename Isa::Vector;
  using Turn = Transposes<Isa>;
  static constexpr Count line = 64;

  [[gnu::always_inline]] static void fetchLine(Lookahead& ahead) {
    if (ahead.next >= ahead.rowEnd) {
      if (ahead.row == ahead.rowCount) return;
      const std::byte* const row = ahead.rows.base + ahead.rows.offsets[ahead.row++];
      ahead.next = row - reinterpret_cast<std::uintptr_t>(row) % line;
      ahead.rowEnd = row + ahead.rowBytes;
    }
    __builtin_prefetch(ahead.next, 0, 2);
    ahead.next += line;
  }

  [[gnu::always_inline]] static void streamLine(std::byte* to, const std::byte* from) {
    AETHER_UNROLL
    for (Count at = 0; at < line; at += sizeof(Vector)) {
      Vector vector;
      std::memcpy(&vector, from + at, sizeof(Vector));
      Isa::stream(to + at, vector);
    }
  }

  static void writePending(LineWriter& writer) {
    if (writer.waiting > 0) moveFew(writer.end - writer.waiting, writer.pending, writer.waiting);
    writer.waiting = 0;
  }

  static void stream(LineWriter& writer, std::byte* to, const std::byte* from, Count bytes,
                     Lookahead& shared_ahead) {
    if (to != writer.end) writePending(writer);
    writer.end = to + bytes;
    Lookahead ahead = shared_ahead;
    const Count gap = static_cast<Count>(-reinterpret_cast<std::uintptr_t>(to) % line);
    Count at = gap < bytes ? gap : bytes;
    if (writer.waiting > 0) {
      if (bytes >= line) {
        std::memcpy(writer.pending + writer.waiting, from, line);
      } else {
        moveFew(writer.pending + writer.waiting, from, at);
      }
      writer.waiting += at;
      if (writer.waiting < line) return;
      streamLine(to + at - line, writer.pending);
      fetchLine(ahead);
    } else if (at > 0) {
      moveFew(to, from, at);
    }
    for (; at + line <= bytes; at += line) {
      for (Count k = 0; k < ahead.linesPerStore; ++k) fetchLine(ahead);
      streamLine(to + at, from + at);
    }
    writer.waiting = bytes - at;
    if (writer.waiting > 0) moveFew(writer.pending, from + at, writer.waiting);
    fetchLine(ahead);
    shared_ahead = ahead;
  }

  /// Copies less than a line.
  static void moveFew(std::byte* to, const std::byte* from, Count size) {
    if (size >= 16) {
      for (Count at = 0; at + 16 < size; at += 16) std::memcpy(to + at, from + at, 16);
      std::memcpy(to + size - 16, from + size - 16, 16);
    } else if (size >= 4) {
      for (Count at = 0; at + 4 < size; at += 4) std::memcpy(to + at, from + at, 4);
      std::memcpy(to + size - 4, from + size - 4, 4);
    } else {
      for (Count at = 0; at < size; ++at) to[at] = from[at];
    }
  }

  static Count misalignment(const std::byte* address) {
    return static_cast<Count>(reinterpret_cast<std::uintptr_t>(address) % line);
  }

  /// Streams a line whose first `held` bytes come from `carried`, and the rest from `from`.
  [[gnu::always_inline]] static void streamJoined(std::byte* to, const std::byte* carried,
                                                  const std::byte* from, Count held) {
    static constexpr std::int64_t ones_then_zeros[16] = {-1, -1, -1, -1, -1, -1, -1, -1};
    const auto* const mask = reinterpret_cast<const std::byte*>(ones_then_zeros) + line - held;
    AETHER_UNROLL
    for (Count at = 0; at < line; at += sizeof(Vector)) {
      Vector old;
      Vector fresh;
      Vector keep;
      std::memcpy(&old, carried + at, sizeof(Vector));
      std::memcpy(&fresh, from + at, sizeof(Vector));
      std::memcpy(&keep, mask + at, sizeof(Vector));
      Isa::stream(to + at, fresh ^ ((old ^ fresh) & keep));
    }
  }

  /// Writes one destination row of a strip. Lines may be read past either end of `from`.
  [[gnu::always_inline]] static void emitRow(std::byte* to, const std::byte* from, Count bytes,
                                             std::byte* carried, bool first, bool last) {
    const Count held = misalignment(to);
    const Count lines = bytes % line == 0 ? bytes / line : (held + bytes) / line;
    to -= held;
    from -= held;
    if (held == 0) {
      streamLine(to, from);
    } else if (first) {
      moveFew(to + held, from + held, line - held);
    } else {
      streamJoined(to, carried, from, held);
    }
    for (Count k = 1; k < lines; ++k) streamLine(to + k * line, from + k * line);
    const Count rest = held + bytes - lines * line;
    if (rest == 0) return;
    if (last) {
      moveFew(to + lines * line, from + lines * line, rest);
    } else {
      Turn::template moveInPieces<sizeof(Vector)>(carried, from + lines * line, line);
    }
  }

  /// A steady strip is the common case, in which every bound is a constant: `Lines` lines high,
  /// between two others, with nothing to convert. Any other has 0.
  template <class Word, Count Lines>
  static void streamStripAs(const Strip& shared_strip, Lookahead ahead) {
    constexpr bool steady = Lines > 0;
    constexpr Count size = sizeof(Word);
    constexpr Count width = size == 1 ? 32 : 16;
    const Strip strip = shared_strip;
    const Count height = steady ? Lines * line / size : strip.yCount;
    const Count bytes = steady ? Lines * line : height * strip.destinationSize;
    const bool first = !steady && strip.first;
    const bool last = !steady && strip.last;
    const bool converts = !steady && strip.convert != nullptr;
    const Count fetches = strip.fetchesEarly ? 0 : (height * size + 2 * line - 1) / (2 * line);
    constexpr Count fetches_per_row = (width * size + line - 1) / line;
    alignas(line)
        std::byte buffers[2][width * (steady ? Lines * line : Strip::most_bytes) + 2 * line];
    std::byte* const transposed = buffers[0] + line;
    std::byte* const finished = buffers[converts ? 1 : 0] + line;

    for (Count block = 0; block < strip.xCount; block += width) {
      // A last, partial block moves back, and its first columns are not written again.
      const Count count = steady || strip.xCount >= width ? width : strip.xCount;
      const Count x = block + count <= strip.xCount ? block : strip.xCount - count;
      const std::byte* const column = strip.from.base + x * size;
      const bool more = block + width < strip.xCount;
      const SourceRows next =
          more ? SourceRows{column + width * size, strip.from.offsets} : ahead.rows;
      const Count next_rows = more ? height : ahead.rowCount;
      const auto row = [=](Count r) { return transposed + r * height * size; };
      const auto fetch = [&](Count y) __attribute__((always_inline)) {
        if (y % 2 == 0 || strip.fetchesEarly) {
          for (Count k = 0; k < fetches_per_row; ++k) fetchLine(ahead);
        }
        if (!strip.fetchesColumns || y >= next_rows) return;
        for (Count at = 0; at < width * size; at += line)
          __builtin_prefetch(next.base + next.offsets[y] + at);
      };
      constexpr bool square_fits = Isa::lanes == 4 && size >= 4;
      if (square_fits && strip.wholeRegisters && count * size >= line) {
        if constexpr (square_fits)
          Turn::template transposeWhole<Word>({column, strip.from.offsets}, row, count, height,
                                              fetch);
      } else {
        Turn::template transposeIn<Word>({column, strip.from.offsets}, row, count, height, fetch);
      }
      if (converts) strip.convert(strip.context, transposed, finished, count * height);

      for (Count r = block - x; r < count; ++r) {
        for (Count k = 0; k < fetches; ++k) fetchLine(ahead);
        // Partial lines at the ends of a row take ordinary stores, which must not wait for them.
        if ((first || last) && x + r + width < strip.xCount) {
          const std::byte* const later = strip.to.base + strip.to.offsets[x + r + width];
          if (first && misalignment(later) != 0) __builtin_prefetch(later, 1);
          if (last && misalignment(later + bytes) != 0) __builtin_prefetch(later + bytes, 1);
        }
        emitRow(strip.to.base + strip.to.offsets[x + r], finished + r * bytes, bytes,
                strip.carried + (x + r) * line, first, last);
      }
    }
    while (ahead.row < ahead.rowCount || ahead.next < ahead.rowEnd) fetchLine(ahead);
  }

  template <class Word>
  static void streamStrip(const Strip& strip, Lookahead ahead) {
    const bool steady = strip.xCount >= 32 && !strip.first && !strip.last && !strip.convert;
    const Count bytes = steady ? strip.yCount * Count{sizeof(Word)} : 0;
    if (bytes == line) return streamStripAs<Word, 1>(strip, ahead);
    if (bytes == 2 * line) return streamStripAs<Word, 2>(strip, ahead);
    streamStripAs<Word, 0>(strip, ahead);
  }

  static void finish(LineWriter& writer) {
    writePending(writer);
    Isa::fence();
  }

 public:
  static constexpr HostKernels table() {
    HostKernels kernels{
        {Turn::template transpose<std::uint8_t>, Turn::template transpose<std::uint16_t>,
         Turn::template transpose<std::uint32_t>, Turn::template transpose<std::uint64_t>},
        {streamStrip<std::uint8_t>, streamStrip<std::uint16_t>, streamStrip<std::uint32_t>,
         streamStrip<std::uint64_t>},
        Turn::template transposeBlocks<>,
        nullptr,
        nullptr,
        Shuffles<Isa>::respace,
        stream,
        finish};
    if constexpr (Isa::shuffles) {
      kernels.split = Shuffles<Isa>::split;
      kernels.merge = Shuffles<Isa>::merge;
    }
    return kernels;
  }
};

}  // namespace aether::detail
