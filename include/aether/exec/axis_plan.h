#pragma once

// The order in which to loop over strided operands of one shape. Copies, expressions and `indices`
// all plan with this.

#include <aether/core/extents.h>

#include <cstdlib>

namespace aether::detail {

/// One more than the highest rank, so that the bytes of an element can become an axis.
inline constexpr std::size_t max_loops = max_rank + 1;

/// Loops, the fastest first. Each steps as its `axis` does, and may span further axes.
struct AxisPlan {
  struct Loop {
    std::size_t axis;
    index_t extent;
  };

  Loop loops[max_loops];  // Left uninitialised: small calls cannot afford to clear it.
  std::size_t rank = 0;

  const Loop* begin() const { return loops; }
  const Loop* end() const { return loops + rank; }
};

/// Every axis, by the size of its stride. Those that do not advance through memory come last.
inline AxisPlan order_axes(std::span<const index_t> shape, const index_t* strides) {
  const auto step = [&](std::size_t axis) {
    const index_t stride = shape[axis] == 1 ? 0 : std::abs(strides[axis]);
    return static_cast<std::uint64_t>(stride - 1);
  };
  AxisPlan plan;
  for (std::size_t axis = 0; axis < shape.size(); ++axis) {
    std::size_t at = plan.rank++;
    for (; at > 0 && step(plan.loops[at - 1].axis) > step(axis); --at) {
      plan.loops[at].axis = plan.loops[at - 1].axis;
    }
    plan.loops[at].axis = axis;
  }
  for (std::size_t at = 0; at < plan.rank; ++at) plan.loops[at].extent = shape[plan.loops[at].axis];
  return plan;
}

/// The axes that are not of length 1, in the memory order of operand 0, and merged wherever all
/// operands allow it. `strides_of(operand)` points to one stride for each axis.
template <class StridesOf>
AxisPlan plan_axes(std::span<const index_t> shape, std::size_t operands,
                   const StridesOf& strides_of) {
  const auto continues = [&](const AxisPlan::Loop& loop, std::size_t axis) {
    for (std::size_t operand = 0; operand < operands; ++operand) {
      const index_t* const strides = strides_of(operand);
      if (strides[axis] != strides[loop.axis] * loop.extent) return false;
    }
    return true;
  };
  AxisPlan plan;
  for (const AxisPlan::Loop& next : order_axes(shape, strides_of(0))) {
    const index_t extent = shape[next.axis];
    if (extent == 1) continue;
    if (plan.rank > 0 && continues(plan.loops[plan.rank - 1], next.axis)) {
      plan.loops[plan.rank - 1].extent *= extent;
    } else {
      plan.loops[plan.rank++] = {next.axis, extent};
    }
  }
  return plan;
}

}  // namespace aether::detail
