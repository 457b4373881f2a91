#pragma once

// Planning a copy: plain host code on plain structs, shared by every back end.

#include <aether/core/footprint.h>
#include <aether/exec/axis_plan.h>

namespace aether {

/// The kernels among which `copy` [chooses](copy.md).
enum class CopyKernel {
  none,     ///< There is nothing to copy.
  flat,     ///< Both sides are one contiguous run.
  rows,     ///< Both sides run fastest along the same axis.
  tiled,    ///< Both have a contiguous run, along different axes: a blocked transposition.
  generic,  ///< The fastest axes differ and one of them has gaps.
};

namespace detail {

struct CopyAxis {
  index_t extent;
  index_t source;       ///< stride
  index_t destination;  ///< stride
};

/// A short list of axes, the fastest first.
struct AxisList {
  CopyAxis axes[max_loops];  // Left uninitialised: small copies cannot afford to clear it.
  int rank = 0;

  CopyAxis* begin() { return axes; }
  CopyAxis* end() { return axes + rank; }
  const CopyAxis* begin() const { return axes; }
  const CopyAxis* end() const { return axes + rank; }
  CopyAxis& operator[](int axis) { return axes[axis]; }
  const CopyAxis& operator[](int axis) const { return axes[axis]; }

  void push(const CopyAxis& axis) { axes[rank++] = axis; }
  CopyAxis take(int axis) {
    const CopyAxis taken = axes[axis];
    for (--rank; axis < rank; ++axis) axes[axis] = axes[axis + 1];
    return taken;
  }
  /// By the magnitude of one side's strides, the smallest first.
  void sortBy(index_t CopyAxis::* stride) {
    for (int next = 1; next < rank; ++next) {
      for (int at = next; at > 0 && std::abs(axes[at - 1].*stride) > std::abs(axes[at].*stride);
           --at) {
        std::swap(axes[at - 1], axes[at]);
      }
    }
  }
  index_t size() const {
    index_t product = 1;
    for (const CopyAxis& axis : *this) product *= axis.extent;
    return product;
  }
};

/// At least one axis, sorted by their destination strides, which are positive, and merged wherever
/// both sides allow. Strides and offsets count elements.
struct StridedPlan {
  AxisList axes;
  index_t sourceOffset = 0;
  index_t destinationOffset = 0;
  CopyKernel kernel = CopyKernel::none;
};

/// Pairs the axes that are longer than 1, or refuses.
AxisList match_axes(const char* function, const Footprint& source, const Footprint& destination);

/// Drops unit axes, flips, sorts, merges and chooses the kernel.
StridedPlan make_plan(const AxisList& axes, index_t source_offset = 0,
                      index_t destination_offset = 0);

/// The axis with the smallest source stride that is not zero, or 0 if there is none.
int fastest_in_source(const AxisList& axes);

/// A transposition seen as matrices: the axes of `x`, flattened, are one evenly spaced run in the
/// source, those of `y` one in the destination, and `outer` counts the matrices.
struct Transposition {
  AxisList x;
  AxisList y;
  AxisList outer;
};

/// Reserves each side's fastest axis, then extends the shorter run while it has fewer than
/// `wanted` elements. The fastest axes must differ.
Transposition group_axes(const AxisList& axes, index_t wanted);

}  // namespace detail
}  // namespace aether
