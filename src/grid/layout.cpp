#include <aether/grid/expressions.h>

#include <numeric>

namespace aether::detail {

GridLayout::GridLayout(std::shared_ptr<const Decomposition> of, index_t layers,
                       index_t element_size)
    : domain(std::move(of)), ghosts(layers) {
  const char* const function = "Grid";
  if (ghosts < 0) refuse(function, {"the number of ghost layers, ", ghosts, ", is negative"});
  for (std::size_t axis = domain->firstAxis(); axis < most_cell_axes; ++axis) {
    const index_t fewest = domain->extents[axis] / domain->split[axis];
    if (fewest >= ghosts) continue;
    refuse(function,
           {ghosts, " layers of ghosts need as many cells on every rank, but one has ", fewest,
            " on axis ", axis - domain->firstAxis(), " of ", domain->description()});
  }
  constexpr index_t line_bytes = gpu_build ? 128 : cache_line;
  const index_t line = line_bytes / std::gcd(line_bytes, element_size);
  const auto whole_lines = [&](index_t count) {
    return checked_sum(function, count, line - 1) / line * line;
  };
  // A row's first ghosts lie in the last line of the row before.
  const CellBox all = box(ghosts);
  steps[2] = 1;
  steps[1] = whole_lines(all.length(2));
  steps[0] = checked_product(function, steps[1], all.length(1));
  // Planes that are whole pages apart would evict each other from the cache.
  if (steps[0] % 4096 * element_size % 4096 == 0) steps[0] += line;
  const index_t lead = whole_lines(ghosts);
  samples = checked_sum(function, lead, checked_product(function, steps[0], all.length(0)));
  first = lead - all.begin[0] * steps[0] - all.begin[1] * steps[1];
}

std::shared_ptr<const GridLayout> make_layout(std::shared_ptr<const Decomposition> domain,
                                              index_t ghosts, index_t element_size) {
  return std::make_shared<const GridLayout>(std::move(domain), ghosts, element_size);
}

CellBox GridLayout::box(index_t layers) const {
  CellBox cells{{}, {1, 1, 1}};
  for (std::size_t axis = domain->firstAxis(); axis < most_cell_axes; ++axis) {
    cells.begin[axis] = -layers;
    cells.end[axis] = domain->own.length(axis) + layers;
  }
  return cells;
}

Footprint cells_of(const GridLayout& layout, const Footprint& samples, const CellBox& box) {
  Footprint cells = samples;
  cells.data =
      static_cast<const std::byte*>(samples.data) + layout.sample(box.begin) * samples.elementSize;
  --cells.rank;
  for (std::size_t axis = layout.domain->firstAxis(); axis < most_cell_axes; ++axis, ++cells.rank) {
    cells.extents[cells.rank] = box.length(axis);
    cells.strides[cells.rank] = layout.steps[axis];
  }
  return cells;
}

Footprint cells_of(const GridLayout& layout, const Footprint& samples) {
  return cells_of(layout, samples, layout.box());
}

SweepPlan plan_cells(const Decomposition& domain, index_t weight, index_t* strides) {
  const std::size_t axes = domain.axes;
  SweepPlan plan{strides, axes, axes, {}, true, weight};
  std::fill_n(strides, axes * axes, 0);
  for (std::size_t axis = 0; axis < axes; ++axis) {
    plan.extents[axis] = domain.own.length(most_cell_axes - 1 - axis);
    strides[axis * axes + (axis == 0 ? 0 : axes - axis)] = 1;
  }
  return plan;
}

}  // namespace aether::detail
