#pragma once

// The host kernels that transpose in registers.

#include "isa.h"

namespace aether::detail {

template <class Isa>
struct Transposes {
  using Count = std::int64_t;
  using Vector = typename Isa::Vector;
  using Lane = Bytes<1>::type;
  template <int Size>
  using Unsigned = std::conditional_t<Size == 2, std::uint16_t,
                                      std::conditional_t<Size == 4, std::uint32_t, std::uint64_t>>;

  /// `Size` bytes, from 2 to 16, as the first of a lane.
  template <int Size>
  [[gnu::always_inline]] static Lane loadPiece(const std::byte* from) {
    std::conditional_t<Size == 16, Lane, Unsigned<Size>> piece;
    std::memcpy(&piece, from, Size);
    if constexpr (Size == 16) {
      return piece;
    } else {
      return (Lane) typename Bytes<1, Unsigned<Size>>::type{piece, 0};
    }
  }

  template <int Size>
  [[gnu::always_inline]] static void storePiece(std::byte* to, Lane lane, int piece) {
    if constexpr (Size == 16) {
      std::memcpy(to, &lane, Size);
    } else {
      const Unsigned<Size> word = ((typename Bytes<1, Unsigned<Size>>::type)lane)[piece];
      std::memcpy(to, &word, Size);
    }
  }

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

  /// Interleaves the low or the high half of the 16-byte lanes of a and b.
  template <bool High, std::size_t... K>
  [[gnu::always_inline]] static void zipLanes(Vector& out, const Vector& a, const Vector& b,
                                              std::index_sequence<K...>) {
    using Words = typename Bytes<Isa::lanes, std::uint64_t>::type;
    constexpr std::size_t n = sizeof...(K);
#if __has_builtin(__builtin_shufflevector) && !defined(__NVCC__)
    out = (Vector)__builtin_shufflevector((Words)a, (Words)b,
                                          (K % 2 + K / 4 * 2 + High * n / 2 + K / 2 % 2 * n)...);
#else
    out = (Vector)__builtin_shuffle((Words)a, (Words)b,
                                    Words{(K % 2 + K / 4 * 2 + High * n / 2 + K / 2 % 2 * n)...});
#endif
  }

  /// Transposes `Ways` registers by zipping them, each time with `zip_pair(out, a, b, high)`.
  template <int Ways, class Register, class Zip>
  [[gnu::always_inline]] static void butterfly(Register* v, const Zip& zip_pair) {
    AETHER_UNROLL
    for (int stage = 1; stage < Ways; stage *= 2) {
      Register w[Ways];
      AETHER_UNROLL
      for (int r = 0; r < Ways / 2; ++r) {
        zip_pair(w[2 * r], v[r], v[r + Ways / 2], std::false_type{});
        zip_pair(w[2 * r + 1], v[r], v[r + Ways / 2], std::true_type{});
      }
      AETHER_UNROLL
      for (int r = 0; r < Ways; ++r) v[r] = w[r];
    }
  }

  /// Interleaves the words of `Rows` registers, lane by lane.
  template <class Word, int Lanes, int Rows = 16 / sizeof(Word), class Register>
  [[gnu::always_inline]] static void transposeWithinLanes(Register* v) {
    constexpr int n = 16 / sizeof(Word);
    butterfly<Rows>(v, [](Register& out, const Register& a, const Register& b, auto high)
                           __attribute__((always_inline)) {
                             zip<Word, Lanes, decltype(high)::value>(
                                 out, a, b, std::make_index_sequence<std::size_t{n} * Lanes>{});
                           });
  }

  /// transposeIn for counts of at least a register, which reads each line of the source only once.
  /// A square of words must fit the registers.
  template <class Word, class RowAddress, class Hook>
  [[gnu::always_inline]] static void transposeWhole(SourceRows from, const RowAddress& to,
                                                    Count x_count, Count y_count,
                                                    const Hook& each_row) {
    constexpr Count size = sizeof(Word);
    constexpr int n = 16 / size;
    constexpr int lanes = Isa::lanes;
    constexpr Count side = Count{n} * lanes;
    for (Count strip = 0; strip < y_count; strip += side) {
      const Count y = strip + side <= y_count ? strip : y_count - side;
      AETHER_UNROLL
      for (int r = 0; r < side; ++r) each_row(y + r);
      for (Count block = 0; block < x_count; block += side) {
        const Count x = block + side <= x_count ? block : x_count - side;
        Vector v[lanes][n];
        AETHER_UNROLL
        for (int r = 0; r < n; ++r) {
          Vector rows[lanes];
          AETHER_UNROLL
          for (int l = 0; l < lanes; ++l)
            std::memcpy(&rows[l], from.base + x * size + from.offsets[y + r + n * l],
                        sizeof(Vector));
          butterfly<lanes>(rows, [](Vector& out, const Vector& a, const Vector& b,
                                    auto high) __attribute__((always_inline)) {
            zipLanes<decltype(high)::value>(out, a, b,
                                            std::make_index_sequence<sizeof(Vector) / 8>{});
          });
          AETHER_UNROLL
          for (int l = 0; l < lanes; ++l) v[l][r] = rows[l];
        }
        AETHER_UNROLL
        for (int l = 0; l < lanes; ++l) {
          transposeWithinLanes<Word, lanes>(v[l]);
          AETHER_UNROLL
          for (int r = 0; r < n; ++r) {
            const Vector result = v[l][r];
            std::memcpy(to(x + r + n * l) + y * size, &result, sizeof(Vector));
          }
        }
      }
    }
  }

  /// Calls `each_row(y)` before it reads row y. Transposes n x n words within each lane. Lane l of
  /// register r comes from row r + n l, so each resulting register is contiguous in a destination
  /// row.
  template <class Word, class RowAddress, class Hook>
  [[gnu::always_inline]] static void transposeIn(SourceRows from, const RowAddress& to,
                                                 Count x_count, Count y_count,
                                                 const Hook& each_row) {
    constexpr Count size = sizeof(Word);
    constexpr int n = 16 / size;
    constexpr Count height = Count{n} * Isa::lanes;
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
        Vector v[n];
        AETHER_UNROLL
        for (int r = 0; r < n; ++r) {
          Isa::gather(v[r], [&](int lane) { return column + rows[r + n * lane]; });
        }
        transposeWithinLanes<Word, Isa::lanes>(v);
        AETHER_UNROLL
        for (int r = 0; r < n; ++r) {
          const Vector result = v[r];
          std::memcpy(to(x + r) + y * size, &result, sizeof(Vector));
        }
      }
    }
  }

  /// Transposes the block of Y rows of X words at (x, y) of each matrix. Where a Spilling block
  /// exceeds the matrix, it reads and writes past the ends of the rows.
  template <class Word, int X, int Y, bool Spilling>
  static void transposeEach(SourceRows from, DestinationRows to, const Matrices& matrices, Count x,
                            Count y) {
    const auto [x_count, y_count, count, from_step, to_step] = matrices;
    constexpr Count size = sizeof(Word);
    constexpr int n = 16 / size;
    Count rows[Y];
    Count columns[X];
    AETHER_UNROLL
    for (int r = 0; r < Y; ++r) rows[r] = from.offsets[Spilling && r >= y_count ? 0 : y + r];
    AETHER_UNROLL
    for (int c = 0; c < X; ++c) columns[c] = to.offsets[Spilling && c >= x_count ? 0 : x + c];
    const std::byte* in = from.base + x * size;
    std::byte* out = to.base + y * size;
    for (Count left = count; left > 0; --left, in += from_step, out += to_step) {
      Lane v[Y];
      AETHER_UNROLL
      for (int r = 0; r < Y; ++r) v[r] = loadPiece<X * size>(in + rows[r]);
      transposeWithinLanes<Word, 1, Y>(v);
      AETHER_UNROLL
      for (int c = 0; c < X; ++c) {
        if (!Spilling || c <= X / 2 || c < x_count)
          storePiece<Y * size>(out + columns[c], v[c * Y / n], c % (n / Y));
      }
    }
  }

  /// In the largest blocks that fit a matrix and a lane. The last ones overlap.
  template <class Word, int X = 16 / sizeof(Word), int Y = X>
  static void transposeNarrow(SourceRows from, DestinationRows to, const Matrices& matrices) {
    const auto [x_count, y_count, count, from_step, to_step] = matrices;
    if constexpr (X > 1 && Y > 1) {
      if (x_count < X) return transposeNarrow<Word, X / 2, Y>(from, to, matrices);
      if (y_count < Y) return transposeNarrow<Word, X, Y / 2>(from, to, matrices);
      for (Count y = 0; y < y_count; y += Y) {
        for (Count x = 0; x < x_count; x += X) {
          transposeEach<Word, X, Y, false>(from, to, matrices, x + X <= x_count ? x : x_count - X,
                                           y + Y <= y_count ? y : y_count - Y);
        }
      }
    } else {
      for (Count k = 0; k < count; ++k) {
        transposeBlocks<sizeof(Word)>({from.base + k * from_step, from.offsets},
                                      {to.base + k * to_step, to.offsets}, x_count, y_count,
                                      sizeof(Word));
      }
    }
  }

  /// In the smallest block that holds a matrix, whose sides are from 3 to a lane.
  template <class Word, int X = 16 / sizeof(Word), int Y = X>
  static void transposeSpilling(SourceRows from, DestinationRows to, const Matrices& matrices) {
    if constexpr (X > 2 && Y > 2) {
      if (matrices.xCount <= X / 2) return transposeSpilling<Word, X / 2, Y>(from, to, matrices);
      if (matrices.yCount <= Y / 2) return transposeSpilling<Word, X, Y / 2>(from, to, matrices);
      transposeEach<Word, X, Y, true>(from, to, matrices, 0, 0);
    }
  }

  /// Whether, in all matrices but the last, what follows a source row lies within the source, and
  /// what follows a destination row is written later.
  static bool maySpill(DestinationRows to, const Matrices& matrices, Count size) {
    const auto [x_count, y_count, count, from_step, to_step] = matrices;
    const Count row_bytes = y_count * size;
    if (count < 2 || x_count < 3 || y_count < 3 || x_count * size > 16 || row_bytes > 16 ||
        from_step < x_count * size)
      return false;
    bool dense = to_step == x_count * row_bytes;
    for (Count x = 1; x < x_count; ++x) dense &= to.offsets[x] == to.offsets[x - 1] + row_bytes;
    return dense || to_step == row_bytes;
  }

  template <class Word>
  static void transpose(SourceRows from, DestinationRows to, const Matrices& matrices) {
    const auto [x_count, y_count, count, from_step, to_step] = matrices;
    if (maySpill(to, matrices, sizeof(Word))) {
      transposeSpilling<Word>(from, to, {x_count, y_count, count - 1, from_step, to_step});
      from.base += (count - 1) * from_step;
      to.base += (count - 1) * to_step;
      return transposeNarrow<Word>(from, to, {x_count, y_count, 1, 0, 0});
    }
    if (x_count * sizeof(Word) < 16 || y_count * sizeof(Word) < sizeof(Vector))
      return transposeNarrow<Word>(from, to, matrices);
    for (Count k = 0; k < count; ++k, from.base += from_step, to.base += to_step) {
      const auto row = [to](Count x) { return to.base + to.offsets[x]; };
      transposeIn<Word>(from, row, x_count, y_count, [](Count) {});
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

  /// Elements that are shorter than `Padded` bytes, and more than half as long. A shuffle widens
  /// them, and another narrows them again. The excess of each 16 bytes reaches two elements at
  /// most.
  template <Count Padded>
  static void transposePadded(SourceRows from, DestinationRows to, Count x_count, Count y_count,
                              Count size) {
    constexpr int n = 16 / Padded;
    constexpr Count height = Count{n} * Isa::lanes;
    std::uint8_t picks[2][16] = {};
    for (Count at = 0; at < n * size; ++at) {
      picks[0][at / size * Padded + at % size] = static_cast<std::uint8_t>(at);
      picks[1][at] = static_cast<std::uint8_t>(at / size * Padded + at % size);
    }
    Vector widen;
    Vector narrow;
    Isa::gather(widen, [&](int) { return picks[0]; });
    Isa::gather(narrow, [&](int) { return picks[1]; });
    const Count x_end = x_count - 2;
    const Count y_end = y_count - 2;
    for (Count strip = 0; strip < y_end; strip += height) {
      const Count y = strip + height <= y_end ? strip : y_end - height;
      for (Count block = 0; block < x_end; block += n) {
        const Count x = block + n <= x_end ? block : x_end - n;
        Vector v[n] = {};
        AETHER_UNROLL
        for (int r = 0; r < n; ++r) {
          Vector in;
          Isa::gather(
              in, [&](int lane) { return from.base + x * size + from.offsets[y + r + n * lane]; });
          Isa::addPicked(v[r], in, widen);
        }
        if constexpr (n > 1)
          transposeWithinLanes<std::conditional_t<n == 4, std::uint32_t, std::uint64_t>,
                               Isa::lanes>(v);
        AETHER_UNROLL
        for (int r = 0; r < n; ++r) {
          Vector out{};
          Isa::addPicked(out, v[r], narrow);
          std::byte* const row = to.base + to.offsets[x + r] + y * size;
          Isa::scatter(out, [&](int lane) { return row + size * n * lane; });
        }
      }
    }
    transposeBlocks({from.base, from.offsets + y_end}, {to.base + y_end * size, to.offsets}, x_end,
                    2, size);
    transposeBlocks({from.base + x_end * size, from.offsets}, {to.base, to.offsets + x_end}, 2,
                    y_count, size);
  }

  template <Count Piece = sizeof(Vector)>
  static void transposeBlocks(SourceRows from, DestinationRows to, Count x_count, Count y_count,
                              Count size) {
    if constexpr (Piece > 1) {
      if (size < Piece) return transposeBlocks<Piece / 2>(from, to, x_count, y_count, size);
    }
    if constexpr (Isa::shuffles && Piece > 1 && Piece < 16) {
      if (size > Piece && x_count >= 8 && y_count >= 18)
        return transposePadded<2 * Piece>(from, to, x_count, y_count, size);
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
};

}  // namespace aether::detail
