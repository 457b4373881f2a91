#include <aether/copy/device_tiling.h>

#include <algorithm>
#include <bit>
#include <numeric>

namespace aether::detail {
namespace {

constexpr index_t warp = 32;
constexpr index_t tile_elements = warp * warp;

void cut(DeviceTiling::Edge& edge, index_t length, int vector = 1) {
  edge.length = static_cast<int>(length);
  edge.tiles = (edge.group.size + length - 1) / length;
  edge.byTiles = Divisor(edge.tiles);
  edge.vector = vector;
  const int accesses = edge.length / vector;
  edge.byAccesses = Divisor(accesses);
  edge.stepAlong = DeviceTiling::threads % accesses * vector;
  edge.stepAcross = DeviceTiling::threads / accesses;
}

/// Whether every group of `wide_access` elements along `run` is contiguous and aligned.
bool allows_wide_access(const AxisList& run, const AxisList& across, const AxisList& outer,
                        index_t CopyAxis::* stride, index_t offset, index_t alignment) {
  const auto aligned = [&](const CopyAxis& axis) { return axis.*stride % wide_access == 0; };
  return run[0].*stride == 1 && run.size() % wide_access == 0 && offset % wide_access == 0 &&
         alignment % wide_access == 0 && std::ranges::all_of(across, aligned) &&
         std::ranges::all_of(outer, aligned);
}

/// y is the destination's leading run. x is everything else in the source's order, so that what a
/// tile reads lies close together.
void tile_rows(const CopyPlan& plan, DeviceTiling& tiling) {
  AxisList rest = plan.axes;
  AxisList run;
  do {
    run.push(rest.take(0));
  } while (rest.rank > 0 && run.size() < warp &&
           rest[0].destination == run[0].destination * run.size());
  rest.sortBy(&CopyAxis::source);
  tiling.y.group = AxisGroup(run);
  tiling.x.group = AxisGroup(rest);
  const bool rows_are_long = run.rank == 1 && fastest_in_source(plan.axes) == 0;
  cut(tiling.y, std::min(run.size(), rows_are_long ? tile_elements : 2 * warp));
  cut(tiling.x, std::min(rest.size(), tile_elements / tiling.y.length));
}

}  // namespace

AxisGroup::AxisGroup(const AxisList& list) : rank(list.rank), size(list.size()) {
  Shape<max_loops> shape{};
  for (int k = 0; k < rank; ++k) {
    shape[k] = list[k].extent;
    strides[k] = {list[k].source, list[k].destination};
  }
  decoder = decltype(decoder)(std::span(shape).first(rank));
}

DeviceTiling make_device_tiling(const CopyPlan& plan, index_t staged_size, index_t source_alignment,
                                index_t destination_alignment) {
  DeviceTiling tiling;
  tiling.origin = {plan.sourceOffset, plan.destinationOffset};
  tiling.transposes =
      staged_size > 0 && (plan.kernel == CopyKernel::tiled || plan.kernel == CopyKernel::generic);
  if (!tiling.transposes) {
    tile_rows(plan, tiling);
    return tiling;
  }

  const auto [x, y, outer] = group_axes(plan.axes, warp);
  tiling.x.group = AxisGroup(x);
  tiling.y.group = AxisGroup(y);
  tiling.outer = AxisGroup(outer);
  const index_t thin = std::min({x.size(), y.size(), warp});
  if (thin == warp) {
    const bool small = staged_size <= 4;
    const bool wide_loads = small && allows_wide_access(x, y, outer, &CopyAxis::source,
                                                        plan.sourceOffset, source_alignment);
    const bool wide_stores =
        small && allows_wide_access(y, x, outer, &CopyAxis::destination, plan.destinationOffset,
                                    destination_alignment);
    cut(tiling.x, warp, wide_loads ? wide_access : 1);
    cut(tiling.y, warp, wide_stores ? wide_access : 1);
  } else {
    // A thin tile grows along its long side, by whole warps.
    const index_t grown = tile_elements / thin / warp * warp;
    const bool x_is_thin = x.size() == thin;
    cut(tiling.x, x_is_thin ? thin : grown);
    cut(tiling.y, x_is_thin ? grown : thin);
  }
  const index_t banks =
      128 / static_cast<index_t>(std::bit_ceil<std::uint64_t>(slot_bytes(staged_size)));
  tiling.skew = std::countr_zero(static_cast<std::uint64_t>(banks / std::gcd(banks, thin)));
  // An odd length meets every bank by itself.
  if (thin % 2 == 1) tiling.skew = 30;
  return tiling;
}

}  // namespace aether::detail
