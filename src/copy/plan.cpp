#include <aether/copy/plan.h>

#include <algorithm>

namespace aether::detail {
namespace {

[[noreturn]] void refuse_shapes(const char* function, const Footprint& source,
                                const Footprint& destination) {
  const bool same_size =
      checked_size(function, source.shape()) == checked_size(function, destination.shape());
  const bool permuted = std::ranges::is_permutation(source.shape(), destination.shape());
  const char* const remedy = permuted ? "; permute one of them" : "; reshape one of them";
  refuse(function, {same_size ? "extents" : "sizes", " differ: source is ", source.shape(),
                    ", destination is ", destination.shape(), same_size ? remedy : ""});
}

CopyKernel choose_kernel(const AxisList& axes) {
  const CopyAxis& first = axes[0];
  const bool contiguous = first.source == 1 && first.destination == 1;
  if (contiguous && axes.rank == 1) return CopyKernel::flat;
  const int fastest = fastest_in_source(axes);
  if (fastest == 0 || first.source == 0) return CopyKernel::rows;
  return first.destination == 1 && std::abs(axes[fastest].source) == 1 ? CopyKernel::tiled
                                                                       : CopyKernel::generic;
}

}  // namespace

AxisList match_axes(const char* function, const Footprint& source, const Footprint& destination) {
  AxisList axes;
  for (std::size_t from = 0, to = 0;; ++from, ++to) {
    while (from < source.rank && source.extents[from] == 1) ++from;
    while (to < destination.rank && destination.extents[to] == 1) ++to;
    if (from == source.rank && to == destination.rank) return axes;
    if (from == source.rank || to == destination.rank ||
        source.extents[from] != destination.extents[to]) {
      refuse_shapes(function, source, destination);
    }
    axes.push({source.extents[from], source.strides[from], destination.strides[to]});
  }
}

StridedPlan make_plan(const AxisList& axes, index_t source_offset, index_t destination_offset) {
  StridedPlan plan;
  plan.sourceOffset = source_offset;
  plan.destinationOffset = destination_offset;
  if (std::ranges::any_of(axes, [](const CopyAxis& axis) { return axis.extent == 0; })) {
    plan.axes.push({0, 1, 1});
    return plan;
  }

  Shape<max_loops> shape;
  Shape<max_loops> in_source;
  Shape<max_loops> in_destination;
  for (int k = 0; k < axes.rank; ++k) {
    const CopyAxis& axis = axes[k];
    const bool flips = axis.destination < 0 && axis.extent > 1;
    if (flips) {
      plan.sourceOffset += (axis.extent - 1) * axis.source;
      plan.destinationOffset += (axis.extent - 1) * axis.destination;
    }
    shape[k] = axis.extent;
    in_source[k] = flips ? -axis.source : axis.source;
    in_destination[k] = flips ? -axis.destination : axis.destination;
  }
  const auto strides_of = [&](std::size_t side) {
    return side == 0 ? in_destination.data() : in_source.data();
  };
  for (const auto& [axis, extent] : plan_axes(std::span(shape).first(axes.rank), 2, strides_of)) {
    plan.axes.push({extent, in_source[axis], in_destination[axis]});
  }
  if (plan.axes.rank == 0) plan.axes.push({1, 1, 1});
  plan.kernel = choose_kernel(plan.axes);
  return plan;
}

int fastest_in_source(const AxisList& axes) {
  int fastest = 0;
  for (int k = 1; k < axes.rank; ++k) {
    if (axes[k].source == 0) continue;
    if (axes[fastest].source == 0 || std::abs(axes[k].source) < std::abs(axes[fastest].source)) {
      fastest = k;
    }
  }
  return fastest;
}

Transposition group_axes(const AxisList& axes, index_t wanted) {
  Transposition result;
  for (const CopyAxis& axis : axes) result.outer.push(axis);
  result.x.push(result.outer.take(fastest_in_source(axes)));
  result.y.push(result.outer.take(0));

  const auto extend = [&](AxisList& run, index_t CopyAxis::* stride) {
    const index_t size = run.size();
    for (int k = 0; k < result.outer.rank && size < wanted; ++k) {
      if (result.outer[k].*stride == run[0].*stride * size) {
        run.push(result.outer.take(k));
        return true;
      }
    }
    return false;
  };
  const auto extend_x = [&] { return extend(result.x, &CopyAxis::source); };
  const auto extend_y = [&] { return extend(result.y, &CopyAxis::destination); };
  while (result.x.size() < result.y.size() ? extend_x() || extend_y() : extend_y() || extend_x()) {
  }
  return result;
}

}  // namespace aether::detail
