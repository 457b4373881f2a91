#pragma once

// The innermost host kernels, compiled once for each instruction set. This header and
// those that include isa.h must stay free of inline library code: the linker could pick its AVX
// copy for all.

#include <cstddef>
#include <cstdint>

namespace aether::detail {

/// Row k begins at `base + offsets[k]`.
struct SourceRows {
  const std::byte* base;
  const std::int64_t* offsets;
};
struct DestinationRows {
  std::byte* base;
  const std::int64_t* offsets;
};

/// `count` matrices, which lie a step apart on each side. Each has `yCount` rows in the source, and
/// `xCount` in the destination.
struct Matrices {
  std::int64_t xCount;
  std::int64_t yCount;
  std::int64_t count;
  std::int64_t sourceStep;
  std::int64_t destinationStep;
};

/// Source rows that will be read next. Streaming stores fetch them a line at a time as they go, so
/// that reading and writing overlap.
struct Lookahead {
  SourceRows rows;
  std::int64_t rowCount;
  std::int64_t rowBytes;
  std::int64_t linesPerStore;
  std::int64_t row;
  const std::byte* next;
  const std::byte* rowEnd;
};

/// Writes with streaming stores, which must cover whole cache lines. The end of one run waits here
/// in case the next run continues it.
struct LineWriter {
  alignas(64) std::byte pending[128];
  std::byte* end;        ///< one past the last byte given
  std::int64_t waiting;  ///< how many of those are in `pending`
};

/// Byte shuffles between `ways` separate rows and their interleaved form: 16 bytes of output j take
/// the bytes `picks[j][i]` of input i, where a pick of 0x80 takes nothing.
struct Shuffle {
  static constexpr int most_ways = 15;
  alignas(16) std::uint8_t picks[most_ways][most_ways][16];
  int ways;
};

/// A few source rows, which become a few cache lines of each of many destination rows.
struct Strip {
  static constexpr std::int64_t most_bytes = 768;  ///< of one row, before and after conversion

  SourceRows from;
  DestinationRows to;
  std::int64_t xCount;
  std::int64_t yCount;
  std::int64_t destinationSize;
  /// Whether no strip comes before or after it along y. Between strips, the unfinished line of
  /// destination row x waits at `carried + 64 x`.
  bool first;
  bool last;
  bool wholeRegisters;
  bool fetchesEarly;
  bool fetchesColumns;
  std::byte* carried;
  /// Null, or converts `count` adjacent elements.
  void (*convert)(const void* context, const std::byte* from, std::byte* to, std::int64_t count);
  const void* context;
};

/// Short elements that lie a few bytes apart on both sides. One shuffle of 16 bytes moves `each`.
struct Respacing {
  alignas(16) std::uint8_t picks[16];
  /// The bytes that belong to those elements in the destination.
  std::uint16_t written;
  std::int64_t each;
  std::int64_t sourceStride;
  std::int64_t destinationStride;
  bool leavesGaps;
};

struct HostKernels {
  /// By log2 of the element's size: element x of source row y becomes element y of destination row
  /// x.
  void (*transpose[4])(SourceRows, DestinationRows, const Matrices&);

  /// The same, through a buffer in the first cache level and out with streaming stores. Each
  /// destination row must get at least a cache line.
  void (*streamStrip[4])(const Strip&, Lookahead);

  /// Transposes one matrix of elements of any size.
  void (*transposeBlocks)(SourceRows, DestinationRows, std::int64_t x_count, std::int64_t y_count,
                          std::int64_t size);

  /// Null where bytes cannot be shuffled cheaply. A row has `bytes` bytes, at least 64.
  void (*split)(const std::byte* interleaved, DestinationRows, std::int64_t bytes, const Shuffle&);
  void (*merge)(SourceRows, std::byte* interleaved, std::int64_t bytes, const Shuffle&);

  /// Moves the first elements of `count`, and returns how many. It may read what lies between
  /// elements, and writes only them.
  std::int64_t (*respace)(const std::byte* from, std::byte* to, std::int64_t count,
                          const Respacing&);

  void (*stream)(LineWriter&, std::byte* to, const std::byte* from, std::int64_t bytes, Lookahead&);
  /// Writes what is pending, and orders streaming stores before later ones.
  void (*finish)(LineWriter&);
};

extern const HostKernels portable_kernels;
#ifdef __x86_64__
extern const HostKernels avx2_kernels;
extern const HostKernels avx512_kernels;
#endif

}  // namespace aether::detail
