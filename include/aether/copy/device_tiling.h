#pragma once

// How the device kernel cuts a copy into tiles, one for each team.

#include <aether/copy/plan.h>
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

  AETHER_INLINE Offsets offsets(index_t flat) const {
    Offsets result{0, 0};
    decoder.decode(flat, [&](std::size_t axis, index_t index) {
      result.source += index * strides[axis].source;
      result.destination += index * strides[axis].destination;
    });
    return result;
  }

  Offsets strides[max_loops] = {};
  IndexDecoder<DynamicExtents<max_loops>> decoder;
  int rank = 0;
  index_t size = 1;
};

struct DeviceTiling {
  static constexpr int threads = 256;

  /// One edge of the tile.
  struct Edge {
    AxisGroup group;
    int length = 1;
    index_t tiles = 1;
    Divisor byTiles;
    /// For a pass in which neighbouring threads run along this edge, `vector` elements each.
    int vector = 1;
    Divisor byAccesses;
    int stepAlong = 0;
    int stepAcross = 0;

    /// Offsets along one axis are a product; along several they come from a table in scratch.
    AETHER_INLINE int tableLength() const { return group.rank > 1 ? length : 0; }
  };

  /// Where element (x, y) of a tile lies in scratch. The short side runs fastest, and one slot is
  /// skipped each time that the banks have come full circle, so that a warp meets no bank twice in
  /// either direction.
  AETHER_INLINE int slot(int at_x, int at_y) const {
    const bool x_is_short = x.length <= y.length;
    const int line = x_is_short ? at_y : at_x;
    return line * (x_is_short ? x.length : y.length) + (x_is_short ? at_x : at_y) + (line >> skew);
  }
  AETHER_INLINE int slots() const { return transposes ? slot(x.length - 1, y.length - 1) + 1 : 0; }

  Edge x;  ///< fastest in the source
  Edge y;  ///< fastest in the destination
  AxisGroup outer;
  Offsets origin{0, 0};
  bool transposes = false;  ///< through scratch; otherwise straight along y
  int skew = 0;
};

/// A scratch slot is at least one bank wide.
constexpr index_t slot_bytes(index_t element_size) { return element_size < 4 ? 4 : element_size; }

/// Elements that one thread moves at once in a transposition of small, aligned elements.
inline constexpr int wide_access = 4;

/// `staged_size` is the size of an element in scratch, or 0 if elements cannot be put there. An
/// alignment, in elements, is that of the address of offset zero; 1 rules out wide accesses.
DeviceTiling make_device_tiling(const CopyPlan& plan, index_t staged_size,
                                index_t source_alignment = 1, index_t destination_alignment = 1);

}  // namespace aether::detail
