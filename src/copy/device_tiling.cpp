#include <aether/copy/device_tiling.h>

#include <algorithm>
#include <bit>
#include <numeric>

namespace aether::detail {
namespace {

/// Finding its tile costs a thread as much as moving a dozen elements.
constexpr index_t moved_per_thread = 32;
constexpr index_t team_tile_bytes = 16 << 10;
constexpr index_t fewest_threads = 64;
constexpr index_t longest_table = 512;

void cut(TileEdge& edge, index_t length) {
  edge.length = static_cast<int>(length);
  edge.tiles = (edge.group.size + length - 1) / length;
  edge.byTiles = Divisor(edge.tiles);
  edge.lastLength = static_cast<int>(edge.group.size - (edge.tiles - 1) * length);
}

bool needs_table(const TileEdge& edge) {
  const Offsets stride = edge.group.strides[0];
  const index_t longest = std::max(std::abs(stride.source), std::abs(stride.destination));
  return edge.group.rank > 1 || longest >= narrow_limit / 2 / edge.length;
}

void cut(DeviceTiling& tiling, index_t x_length, index_t y_length) {
  cut(tiling.x, x_length);
  cut(tiling.y, y_length);
  tiling.hasTables = needs_table(tiling.x) || needs_table(tiling.y) ||
                     tiling.tiles() > DeviceTiling::largest_league;
  if (tiling.hasTables) {
    cut(tiling.x, std::min(x_length, longest_table));
    cut(tiling.y, std::min(y_length, longest_table));
    return;
  }
  for (TileEdge* edge : {&tiling.x, &tiling.y}) {
    edge->sourceStride = static_cast<int>(edge->length * edge->group.strides[0].source);
    edge->destinationStride = static_cast<int>(edge->length * edge->group.strides[0].destination);
  }
}

/// An edge with its place in scratch.
struct PlacedEdge {
  const TileEdge& edge;
  int slotStride = 0;
  int slotSkew = 31;

  TileSteps steps(int step) const {
    const Offsets stride = edge.group.strides[0];
    TileSteps result{step, static_cast<int>(stride.source), static_cast<int>(stride.destination),
                     slotStride, slotSkew};
    result.slotStep = result.slot(step);
    return result;
  }
};

/// Short lines may follow each other in memory. So many of them then end where a sector does.
index_t lines_in_whole_sectors(index_t line_bytes) {
  return index_t{sector_bytes} / std::gcd(index_t{sector_bytes}, line_bytes);
}

TilePass plan_pass(int threads, index_t size, const PlacedEdge& along, const PlacedEdge& across,
                   int vector = 1) {
  // Wide accesses of more than 8 threads in one line would meet a bank twice.
  const int threads_along = std::min(along.edge.length / vector, vector > 1 ? 8 : threads);
  int lines = threads / threads_along;
  const auto whole = static_cast<int>(lines_in_whole_sectors(size * threads_along * vector));
  if (lines >= whole) lines -= lines % whole;
  // The grid steps by whole periods of the skipped slots.
  if (lines >> across.slotSkew > 0) lines = lines >> across.slotSkew << across.slotSkew;
  const TileSteps steps_along = along.steps(threads_along * vector);
  const TileSteps steps_across = across.steps(lines);
  const bool inner_is_along = along.edge.length * lines > across.edge.length * steps_along.step;
  return {vector,
          steps_along.slot(1),
          threads_along * lines,
          threads_along,
          Divisor(threads_along),
          inner_is_along,
          inner_is_along ? steps_along : steps_across,
          inner_is_along ? steps_across : steps_along};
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
void tile_rows(const StridedPlan& plan, DeviceTiling& tiling, index_t size, index_t elements,
               index_t warp) {
  AxisList rest = plan.axes;
  AxisList run;
  do {
    run.push(rest.take(0));
  } while (rest.rank > 0 && run.size() < warp &&
           rest[0].destination == run[0].destination * run.size());
  rest.sortBy(&CopyAxis::source);
  const bool rows_are_long = run.rank == 1 && fastest_in_source(plan.axes) == 0;
  const index_t length = std::min(run.size(), rows_are_long ? elements : 2 * warp);
  // A row that fills a tile needs no table of its neighbours.
  const bool row_fills_tile = 2 * length > elements;
  tiling.y.group = AxisGroup(run);
  (row_fills_tile ? tiling.outer : tiling.x.group) = AxisGroup(rest);
  cut(tiling, std::min(tiling.x.group.size, elements / length), length);
  tiling.alongY = plan_pass(tiling.threads, size, {tiling.y}, {tiling.x});
}

/// The long edge of a tile: whole batches of all threads if there is room, and
/// otherwise whole warps.
index_t long_length(index_t room, index_t threads, index_t warp) {
  for (const index_t unit : {tile_batch * threads, threads, warp}) {
    if (room >= unit) return room / unit * unit;
  }
  return room;
}

/// Lays the tile out in scratch, with the short edge running fastest.
void place_in_scratch(PlacedEdge& thin, PlacedEdge& wide, int threads, index_t staged_size) {
  const int banks = 128 / static_cast<int>(std::bit_ceil<std::uint64_t>(slot_bytes(staged_size)));
  const int length = thin.edge.length;
  const int period = banks / std::gcd(banks, length);
  thin.slotStride = 1;
  // An odd length meets every bank by itself. It also has to do where a step of the grid is shorter
  // than the period, at the price of some pairs of threads on one bank.
  if (length % 2 == 1 || period == 1 || threads / length < period) {
    wide.slotStride = length | 1;
  } else {
    wide.slotStride = length;
    wide.slotSkew = std::countr_zero(static_cast<unsigned>(period));
  }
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

DeviceTiling make_device_tiling(const StridedPlan& plan, index_t staged_size,
                                index_t source_alignment, index_t destination_alignment,
                                index_t warp) {
  DeviceTiling tiling;
  tiling.origin = {plan.sourceOffset, plan.destinationOffset};
  const auto elements = static_cast<index_t>(
      std::bit_floor<std::uint64_t>(team_tile_bytes / slot_bytes(staged_size)));
  tiling.threads = static_cast<int>(std::max(elements / moved_per_thread, fewest_threads));
  tiling.transposes =
      staged_size > 0 && (plan.kernel == CopyKernel::tiled || plan.kernel == CopyKernel::generic);
  if (!tiling.transposes) {
    tile_rows(plan, tiling, staged_size, elements, warp);
    return tiling;
  }

  // The short edge covers a few cache lines.
  const index_t widest = staged_size <= 4 ? 64 : 32;
  const auto [x, y, outer] = group_axes(plan.axes, widest);
  tiling.x.group = AxisGroup(x);
  tiling.y.group = AxisGroup(y);
  tiling.outer = AxisGroup(outer);
  const bool x_is_thin = x.size() <= y.size();
  const index_t thin = std::min({x.size(), y.size(), widest});
  const index_t abreast = thin * lines_in_whole_sectors(thin * staged_size);
  if (abreast <= largest_team && 4 * (tiling.threads % abreast) > tiling.threads) {
    // Whole sectors would leave too many of these threads idle.
    const index_t threads = (tiling.threads / abreast + 1) * abreast;
    tiling.threads = static_cast<int>((threads + warp - 1) / warp * warp);
  }
  const index_t grown = long_length(elements / thin, tiling.threads, warp);
  cut(tiling, x_is_thin ? thin : grown, x_is_thin ? grown : thin);

  PlacedEdge x_side{tiling.x};
  PlacedEdge y_side{tiling.y};
  place_in_scratch(x_is_thin ? x_side : y_side, x_is_thin ? y_side : x_side, tiling.threads,
                   staged_size);
  tiling.slots =
      x_side.steps(1).slot(tiling.x.length - 1) + y_side.steps(1).slot(tiling.y.length - 1) + 1;

  const bool may_widen = staged_size <= 4 && thin % 32 == 0;
  const bool wide_loads = may_widen && allows_wide_access(x, y, outer, &CopyAxis::source,
                                                          plan.sourceOffset, source_alignment);
  const bool wide_stores =
      may_widen && allows_wide_access(y, x, outer, &CopyAxis::destination, plan.destinationOffset,
                                      destination_alignment);
  tiling.alongX =
      plan_pass(tiling.threads, staged_size, x_side, y_side, wide_loads ? wide_access : 1);
  tiling.alongY =
      plan_pass(tiling.threads, staged_size, y_side, x_side, wide_stores ? wide_access : 1);
  return tiling;
}

}  // namespace aether::detail
