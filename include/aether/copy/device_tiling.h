#pragma once

// How the device kernel cuts a copy into tiles, one for each team.

#include <aether/copy/plan.h>
#include <aether/exec/device_launch.h>
#include <aether/exec/index_decoder.h>

namespace aether::detail {

struct Offsets {
  index_t source;
  index_t destination;
};

/// Some axes, flattened to one index.
struct AxisGroup {
  AxisGroup() = default;
  explicit AxisGroup(const AxisList& list);

  /// `Index` is `int` only if that holds `size`.
  template <class Index>
  AETHER_INLINE Offsets offsets(Index flat) const {
    Offsets result{0, 0};
    decoder.decodeAs(flat, [&](std::size_t axis, Index index) {
      const auto at = static_cast<index_t>(static_cast<std::make_unsigned_t<Index>>(index));
      result.source += at * strides[axis].source;
      result.destination += at * strides[axis].destination;
    });
    return result;
  }

  Offsets strides[max_loops] = {};
  IndexDecoder<DynamicExtents<max_loops>> decoder;
  int rank = 0;
  index_t size = 1;
};

/// One edge of a tile.
struct TileEdge {
  AxisGroup group;
  int length = 1;
  index_t tiles = 1;
  Divisor byTiles;
  int lastLength = 1;
  /// From one tile to the next, unless the tiling has tables.
  int sourceStride = 0;
  int destinationStride = 0;
};

/// How a thread steps along one edge.
struct TileSteps {
  int step = 1;
  /// From one element to the next, unless the tiling has tables.
  int sourceStride = 0;
  int destinationStride = 0;
  int slotStride = 0;
  int slotSkew = 31;
  /// slot(at + step) - slot(at), which is the same everywhere.
  int slotStep = 0;

  /// This edge's share of an element's place in scratch. The short edge runs fastest, and the long
  /// one skips a slot each time that the banks have come full circle, so that threads in step meet
  /// no bank twice in either direction.
  AETHER_INLINE int slot(int at) const { return at * slotStride + (at >> slotSkew); }
};

/// How the threads cover a tile when neighbours run along one edge. They form a grid, which steps
/// over the tile in two loops.
struct TilePass {
  /// The elements that a thread moves at once, and the slots from one to the next.
  int vector = 1;
  int slotGap = 1;
  int threads = 1;
  int threadsAlong = 1;
  Divisor byThreadsAlong;
  /// Whether the inner loop, which has more steps, runs along the edge or across it.
  bool innerIsAlong = false;
  TileSteps inner;
  TileSteps outer;
};

struct DeviceTiling {
  /// A league holds no more tiles.
  static constexpr index_t largest_league = index_t{1} << 30;

  TileEdge x;  ///< fastest in the source
  TileEdge y;  ///< fastest in the destination
  AxisGroup outer;
  TilePass alongX;
  TilePass alongY;
  Offsets origin{0, 0};
  int threads = largest_team;
  int slots = 0;
  bool transposes = false;  ///< through scratch; otherwise straight along y
  /// Whether offsets within a tile come from tables in scratch. Otherwise each edge is one axis,
  /// and those offsets and the tiles' numbers fit an `int`.
  bool hasTables = false;

  index_t tiles() const { return x.tiles * y.tiles * outer.size; }
};

/// A scratch slot is at least one bank wide.
constexpr index_t slot_bytes(index_t element_size) { return element_size < 4 ? 4 : element_size; }

/// The elements that a thread reads before it writes the first, so that their loads overlap.
inline constexpr int tile_batch = 8;

/// Elements that one thread moves at once in a transposition of small, aligned elements.
inline constexpr int wide_access = 4;

/// `staged_size` is the size of an element in scratch, or 0 if elements cannot be put there. An
/// alignment, in elements, is that of the address of offset zero; 1 rules out wide accesses.
DeviceTiling make_device_tiling(const StridedPlan& plan, index_t staged_size,
                                index_t source_alignment = 1, index_t destination_alignment = 1,
                                index_t warp = team_limits.warp);

}  // namespace aether::detail
