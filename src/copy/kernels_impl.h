#pragma once

// The host kernels, written once for registers of any number of 16-byte lanes. An instruction set
// is a class in an anonymous namespace, which keeps each instantiation local to its file, with
//   lanes, Vector                 Vector is Bytes<lanes>::type
//   gather(vector, address_of_lane), scatter(vector, address_of_lane)
//   shuffles, addPicked(out, in, picks)   ORs in a byte shuffle within each lane, if it has one
//   unrolled_ways                 up to how many ways a shuffle gets code of its own
//   stream(to, vector)            an aligned store past the cache
//   fence()

#include <cstring>
#include <utility>

#include "kernels.h"

// As in <aether/core/config.h>, which would bring Kokkos with it.
#if defined(__NVCC__) || !defined(__OPTIMIZE__)
#define AETHER_UNROLL
#else
#define AETHER_UNROLL _Pragma("GCC unroll 16")
#endif

namespace aether::detail {

template <int Lanes, class Word = std::uint8_t>
struct Bytes {
  using type [[gnu::vector_size(16 * Lanes)]] = Word;
};

template <class Isa>
class Kernels {
  using Count = std::int64_t;
  using Vector = typename Isa::Vector;
  static constexpr Count line = 64;

  /// Interleaves the low or the high words of each lane of a and b.
  template <class Word, int Lanes, bool High, class Register, std::size_t... K>
  [[gnu::always_inline]] static void zip(Register& out, const Register& a, const Register& b,
                                         std::index_sequence<K...>) {
    using Words = typename Bytes<Lanes, Word>::type;
    constexpr std::size_t n = 16 / sizeof(Word);
#if __has_builtin(__builtin_shufflevector) && !defined(__NVCC__)
    out = (Register)__builtin_shufflevector(
        (Words)a, (Words)b, (K / n * n + K % n / 2 + High * n / 2 + K % 2 * n * Lanes)...);
#else
    out = (Register)__builtin_shuffle(
        (Words)a, (Words)b, Words{(K / n * n + K % n / 2 + High * n / 2 + K % 2 * n * Lanes)...});
#endif
  }

  /// Calls `each_row(y)` before it reads row y. Transposes n x n words within each lane. Lane l of
  /// register r comes from row r + n l, so each resulting register is contiguous in a destination
  /// row.
  template <class Word, int Lanes, class RowAddress, class Hook>
  [[gnu::always_inline]] static void transposeIn(SourceRows from, const RowAddress& to,
                                                 Count x_count, Count y_count,
                                                 const Hook& each_row) {
    using Register = typename Bytes<Lanes>::type;
    constexpr Count size = sizeof(Word);
    constexpr int n = 16 / size;
    constexpr auto words = std::make_index_sequence<std::size_t{n} * Lanes>{};
    constexpr Count height = Count{n} * Lanes;
    // A last, partial block moves back to overlap the one before it.
    for (Count strip = 0; strip < y_count; strip += height) {
      const Count y = strip + height <= y_count ? strip : y_count - height;
      Count rows[height];
      AETHER_UNROLL
      for (int r = 0; r < height; ++r) {
        rows[r] = from.offsets[y + r];
        each_row(y + r);
      }
      for (Count block = 0; block < x_count; block += n) {
        const Count x = block + n <= x_count ? block : x_count - n;
        const std::byte* const column = from.base + x * size;
        Register v[n];
        AETHER_UNROLL
        for (int r = 0; r < n; ++r) {
          if constexpr (Lanes == 1) {
            std::memcpy(&v[r], column + rows[r], 16);
          } else {
            Isa::gather(v[r], [&](int lane) { return column + rows[r + n * lane]; });
          }
        }
        AETHER_UNROLL
        for (int stage = 1; stage < n; stage *= 2) {
          Register w[n];
          AETHER_UNROLL
          for (int r = 0; r < n / 2; ++r) {
            zip<Word, Lanes, false>(w[2 * r], v[r], v[r + n / 2], words);
            zip<Word, Lanes, true>(w[2 * r + 1], v[r], v[r + n / 2], words);
          }
          AETHER_UNROLL
          for (int r = 0; r < n; ++r) v[r] = w[r];
        }
        AETHER_UNROLL
        for (int r = 0; r < n; ++r) {
          const Register result = v[r];
          std::memcpy(to(x + r) + y * size, &result, sizeof(Register));
        }
      }
    }
  }

  template <class Word>
  static void transpose(SourceRows from, DestinationRows to, Count x_count, Count y_count) {
    const auto row = [to](Count x) { return to.base + to.offsets[x]; };
    if (y_count * Count{sizeof(Word)} >= Count{sizeof(Vector)}) {
      transposeIn<Word, Isa::lanes>(from, row, x_count, y_count, [](Count) {});
    } else {
      transposeIn<Word, 1>(from, row, x_count, y_count, [](Count) {});
    }
  }

  /// Moves `size` bytes, at least Piece, in pieces of which the last overlaps.
  template <Count Piece>
  [[gnu::always_inline]] static void moveInPieces(std::byte* to, const std::byte* from,
                                                  Count size) {
    using Unaligned [[gnu::vector_size(Piece), gnu::aligned(1), gnu::may_alias]] = char;
    const auto move = [&](Count at) {
      *reinterpret_cast<Unaligned*>(to + at) = *reinterpret_cast<const Unaligned*>(from + at);
    };
    if constexpr (Piece == sizeof(Vector)) {
      for (Count at = 0; at + Piece < size; at += Piece) move(at);
    } else if (size > Piece) {
      move(0);
    }
    move(size - Piece);
  }

  template <Count Piece = sizeof(Vector)>
  static void transposeBlocks(SourceRows from, DestinationRows to, Count x_count, Count y_count,
                              Count size) {
    if constexpr (Piece > 1) {
      if (size < Piece) return transposeBlocks<Piece / 2>(from, to, x_count, y_count, size);
    }
    if (x_count >= y_count) {
      for (Count y = 0; y < y_count; ++y) {
        const std::byte* const row = from.base + from.offsets[y];
        for (Count x = 0; x < x_count; ++x) {
          moveInPieces<Piece>(to.base + to.offsets[x] + y * size, row + x * size, size);
        }
      }
    } else {
      for (Count x = 0; x < x_count; ++x) {
        std::byte* const row = to.base + to.offsets[x];
        for (Count y = 0; y < y_count; ++y) {
          moveInPieces<Piece>(row + y * size, from.base + from.offsets[y] + x * size, size);
        }
      }
    }
  }

  /// Ways is shuffle.ways, or 0 to leave that to run time. Lane l of interleaved register i holds
  /// the bytes from 16 (i + ways l).
  template <int Ways, bool Split>
  static void weave(const std::byte* from, std::byte* to, const Count* offsets, Count bytes,
                    const Shuffle& shuffle) {
    constexpr Count width = sizeof(Vector);
    constexpr int most = Ways > 0 ? Ways : Shuffle::most_ways;
    const int ways = Ways == 0 && shuffle.ways < most ? shuffle.ways : most;
    Count rows[most] = {};
    Vector picks[most][most];
    Vector in[most] = {};
    for (int j = 0; j < ways; ++j) {
      rows[j] = offsets[j];
      for (int i = 0; i < ways; ++i) {
        Isa::gather(picks[j][i], [&](int) { return shuffle.picks[j][i]; });
      }
    }
    for (Count block = 0; block < bytes; block += width) {
      const Count at = block + width <= bytes ? block : bytes - width;
      const auto woven = [&](int i, int lane) { return at * ways + Count{16} * (i + ways * lane); };
      AETHER_UNROLL
      for (int i = 0; i < ways; ++i) {
        Vector loaded;
        if constexpr (Split) {
          Isa::gather(loaded, [&](int lane) { return from + woven(i, lane); });
        } else {
          std::memcpy(&loaded, from + rows[i] + at, width);
        }
        in[i] = loaded;
      }
      AETHER_UNROLL
      for (int j = 0; j < ways; ++j) {
        Vector out{};
        AETHER_UNROLL
        for (int i = 0; i < ways; ++i) Isa::addPicked(out, in[i], picks[j][i]);
        if constexpr (Split) {
          std::memcpy(to + rows[j] + at, &out, width);
        } else {
          Isa::scatter(out, [&](int lane) { return to + woven(j, lane); });
        }
      }
    }
  }

  template <bool Split, int Ways = Isa::unrolled_ways>
  static void weaveAny(const std::byte* from, std::byte* to, const Count* offsets, Count bytes,
                       const Shuffle& shuffle) {
    if constexpr (Ways < 2) {
      weave<0, Split>(from, to, offsets, bytes, shuffle);
    } else if (shuffle.ways == Ways) {
      weave<Ways, Split>(from, to, offsets, bytes, shuffle);
    } else {
      weaveAny<Split, Ways - 1>(from, to, offsets, bytes, shuffle);
    }
  }

  static void split(const std::byte* from, DestinationRows to, Count bytes,
                    const Shuffle& shuffle) {
    weaveAny<true>(from, to.base, to.offsets, bytes, shuffle);
  }
  static void merge(SourceRows from, std::byte* to, Count bytes, const Shuffle& shuffle) {
    weaveAny<false>(from.base, to, from.offsets, bytes, shuffle);
  }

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
      moveInPieces<sizeof(Vector)>(carried, from + lines * line, line);
    }
  }

  /// A Steady strip is the common case, in which every bound is a constant: two lines high, between
  /// two others, with nothing to convert.
  template <class Word, bool Steady>
  static void streamStripAs(const Strip& shared_strip, Lookahead ahead) {
    constexpr Count size = sizeof(Word);
    constexpr Count width = size == 1 ? 32 : 16;
    const Strip strip = shared_strip;
    const Count height = Steady ? 2 * line / size : strip.yCount;
    const Count bytes = Steady ? 2 * line : height * strip.destinationSize;
    const bool first = !Steady && strip.first;
    const bool last = !Steady && strip.last;
    const bool converts = !Steady && strip.convert != nullptr;
    const Count fetches = Steady ? 1 : (height * size + 2 * line - 1) / (2 * line);
    constexpr Count fetches_per_pair = (width * size + line - 1) / line;
    alignas(line) std::byte buffers[2][width * (Steady ? 2 * line : Strip::most_bytes) + 2 * line];
    std::byte* const transposed = buffers[0] + line;
    std::byte* const finished = buffers[converts ? 1 : 0] + line;

    for (Count block = 0; block < strip.xCount; block += width) {
      // A last, partial block moves back, and its first columns are not written again.
      const Count count = Steady || strip.xCount >= width ? width : strip.xCount;
      const Count x = block + count <= strip.xCount ? block : strip.xCount - count;
      const std::byte* const column = strip.from.base + x * size;
      const bool more = block + width < strip.xCount;
      const SourceRows next =
          more ? SourceRows{column + width * size, strip.from.offsets} : ahead.rows;
      const Count next_rows = more ? height : ahead.rowCount;
      transposeIn<Word, Isa::lanes>(
          {column, strip.from.offsets}, [=](Count r) { return transposed + r * height * size; },
          count, height,
          [&](Count y) {
            // Half of the next strip is fetched here and half among the stores, so memory never
            // idles.
            if (y % 2 == 0) {
              for (Count k = 0; k < fetches_per_pair; ++k) fetchLine(ahead);
            }
            if (y >= next_rows) return;
            for (Count at = 0; at < width * size; at += line) {
              __builtin_prefetch(next.base + next.offsets[y] + at);
            }
          });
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
    if (strip.yCount * Count{sizeof(Word)} == 2 * line && strip.xCount >= 32 && !strip.first &&
        !strip.last && strip.convert == nullptr) {
      streamStripAs<Word, true>(strip, ahead);
    } else {
      streamStripAs<Word, false>(strip, ahead);
    }
  }

  static void finish(LineWriter& writer) {
    writePending(writer);
    Isa::fence();
  }

 public:
  static constexpr HostKernels table() {
    HostKernels kernels{{transpose<std::uint8_t>, transpose<std::uint16_t>,
                         transpose<std::uint32_t>, transpose<std::uint64_t>},
                        {streamStrip<std::uint8_t>, streamStrip<std::uint16_t>,
                         streamStrip<std::uint32_t>, streamStrip<std::uint64_t>},
                        transposeBlocks<>,
                        nullptr,
                        nullptr,
                        stream,
                        finish};
    if constexpr (Isa::shuffles) {
      kernels.split = split;
      kernels.merge = merge;
    }
    return kernels;
  }
};

}  // namespace aether::detail
