#include <aether/exec/device_launch.h>
#include <aether/expr/device_sweep.h>

namespace aether::detail {

int word_length(const SweepPlan& plan, std::span<const Footprint> views, int wanted) {
  const auto starts_word = [wanted](const Footprint& view) {
    return reinterpret_cast<std::uintptr_t>(view.data) % (wanted * view.elementSize) == 0;
  };
  const std::span between_rows(plan.strides + plan.operands, (plan.rank - 1) * plan.operands);
  const bool aligned =
      plan.adjacent && plan.origins == nullptr && std::ranges::all_of(views, starts_word) &&
      std::ranges::all_of(between_rows, [wanted](index_t stride) { return stride % wanted == 0; });
  return aligned ? wanted : 1;
}

WalkPlan plan_walk(const SweepPlan& plan, index_t components, index_t concurrency) {
  if (plan.size() == 0) return {plan};
  // Neighbouring threads stay together along the row, in whole warps.
  const auto unit = [](unsigned axis) { return index_t{axis == 0 ? team_limits.warp : 1}; };
  const auto units = [&](unsigned axis) { return (plan.extents[axis] - 1) / unit(axis) + 1; };
  WalkPlan walk{plan};
  for (unsigned axis = 1; axis < plan.rank; ++axis) {
    if (units(axis) > units(walk.axis)) walk.axis = axis;
  }
  // Half of a GPU's threads keep its memory busy. A smaller sweep keeps enough threads to hide the
  // waits, unless finding their places would be most of the work.
  constexpr index_t most_steps = 64;
  const index_t fewest_steps = std::clamp<index_t>(2 * components, 1, 16);
  const index_t wanted = std::clamp(2 * plan.size() / concurrency + 1, fewest_steps, most_steps);
  const index_t extent = plan.extents[walk.axis];
  const index_t threads = std::min(extent, ((units(walk.axis) - 1) / wanted + 1) * unit(walk.axis));
  walk.starts.extents[walk.axis] = threads;
  walk.steps = static_cast<int>(extent / threads);
  walk.longer = extent % threads;
  return walk;
}

WordsAndRest::WordsAndRest(const SweepPlan& plan, int count) : words(plan), rest(plan) {
  words.extents[0] = count > 1 ? plan.extents[0] / count : 0;
  if (words.extents[0] == 0) return;
  wordStrides_.assign(plan.strides, plan.strides + plan.rank * plan.operands);
  std::fill_n(wordStrides_.begin(), plan.operands, count);
  words.strides = wordStrides_.data();
  rest.extents[0] %= count;
  restOrigins_.assign(plan.operands, words.extents[0] * count);
  rest.origins = restOrigins_.data();
}

}  // namespace aether::detail
