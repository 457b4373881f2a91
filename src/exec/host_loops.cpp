#include <aether/exec/host_loops.h>

#include <algorithm>

namespace aether::detail {

int divide_among_threads(std::span<const index_t> shape, unsigned divisible, int threads,
                         std::span<int> parts) {
  std::ranges::fill(parts, 1);
  if (std::ranges::find(shape, 0) != shape.end()) return 0;
  int chunks = 1;
  while (chunks * 2 <= threads) {
    const index_t wanted = threads / chunks;
    // With this many steps a thread, an uneven division costs little.
    // Threads that share a grid's short rows would fight for their cache lines.
    const auto merit = [&](std::size_t axis) {
      return std::min(axis > 1 && axis + 1 == shape.size() ? (shape[axis] + 7) / 8 : shape[axis],
                      16 * wanted);
    };
    std::size_t best = shape.size();
    for (std::size_t axis = 0; axis < shape.size(); ++axis) {
      if ((divisible >> axis & 1U) == 0) continue;
      if (best == shape.size() || merit(axis) > merit(best)) best = axis;
    }
    if (best == shape.size()) break;
    parts[best] = static_cast<int>(std::min(shape[best], wanted));
    chunks *= parts[best];
    divisible &= ~(1U << best);
  }
  return chunks;
}

index_t cache_block(std::span<const index_t> shape, int width) {
  index_t components = 1;
  for (const index_t extent : shape.first(shape.size() - 1)) components *= extent;
  // A sample this large is a grid, whose rows are best left whole.
  if (components > 4096 || components == 0) return 0;
  const index_t samples = std::max<index_t>(2048, 16384 / components / 64 * 64);
  return samples / width;
}

HostLoops::HostLoops(std::span<const index_t> shape, const LoopCuts& cuts)
    : rank_(static_cast<int>(shape.size())), grain_(cuts.grain), block_(cuts.block) {
  Shape<max_rank> units;
  std::array<int, max_rank> parts;
  for (int axis = 0; axis < rank_; ++axis)
    units[axis] =
        axis + 1 < rank_ || grain_ == 1 ? shape[axis] : (shape[axis] + grain_ - 1) / grain_;
  count_ = divide_among_threads({units.data(), shape.size()}, cuts.divisible, cuts.parts,
                                {parts.data(), shape.size()});
  for (int axis = 0; axis < rank_; ++axis) axes_[axis] = {shape[axis], parts[axis]};
}

void HostLoops::run(int part, const Relay& relay,
                    FunctionRef<const LoopBox&, const Footprint*> work) const {
  LoopBox box;
  for (int axis = rank_; axis-- > 0;) {
    const auto [extent, parts] = axes_[axis];
    box.begin[axis] = 0;
    box.end[axis] = extent;
    if (parts == 1) continue;
    const index_t grain = axis + 1 == rank_ ? grain_ : 1;
    const index_t units = (extent + grain - 1) / grain;
    box.begin[axis] = grain * part_begin(units, parts, part % parts);
    box.end[axis] = std::min(extent, grain * part_begin(units, parts, part % parts + 1));
    part /= parts;
  }
  if (rank_ == 0 || (block_ == 0 && relay.views.empty())) return work(box, nullptr);
  const Range all{box.begin[rank_ - 1], box.end[rank_ - 1]};
  const auto run_steps = [&](Range steps, const Footprint* views) {
    box.begin[rank_ - 1] = steps.begin;
    box.end[rank_ - 1] = steps.end;
    work(box, views);
  };
  if (!relay.views.empty()) return relay.run(all, run_steps);
  for (index_t begin = all.begin; begin < all.end; begin += block_)
    run_steps({begin, std::min(all.end, begin + block_)}, nullptr);
}

}  // namespace aether::detail
