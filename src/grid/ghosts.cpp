#include <aether/grid/for_each_cell.h>

#include "ghost_plan.h"

namespace aether::detail {
namespace {

/// How far the stencil reads below (`side` 0) or above a cell.
index_t reach_of(const GhostNeeds& grid, std::size_t axis, int side) {
  index_t reach = grid.offsets.empty() ? grid.radius : 0;
  for (const Cell& offset : grid.offsets)
    reach = std::max(reach, side == 0 ? -offset[axis] : offset[axis]);
  return reach;
}

void check_ghosts(const char* function, const GhostNeeds& grid, const CellBox& box) {
  const Decomposition& domain = *grid.layout->domain;
  const std::string& name = grid.array->buffers().label();
  if (grid.radius > grid.layout->ghosts) {
    refuse(function,
           {"the radius ", grid.radius, " is beyond the ", grid.layout->ghosts,
            " layers of ghosts of \"", name, "\"; make it with ghosts(", grid.radius, ")"});
  }
  for (std::size_t axis = domain.firstAxis(); axis < most_cell_axes; ++axis) {
    for (const int side : {0, 1}) {
      const index_t reach = reach_of(grid, axis, side);
      if (reach > grid.radius) {
        refuse(function, {"an offset of ", side == 0 ? -reach : reach, " for \"", name,
                          "\" is beyond the radius ", grid.radius});
      }
      const index_t room = side == 0 ? box.begin[axis] : domain.extents[axis] - box.end[axis];
      if (domain.periodic[axis] || reach <= room || (*grid.walls)[axis][side].apply) continue;
      refuse(function, {"\"", name, "\" has no rule for the walls of axis ",
                        axis - domain.firstAxis(), "; call setWalls, or make that axis periodic"});
    }
  }
}

/// The side of its buffers that MPI gets.
Side handed_side(const Decomposition& domain) {
  return domain.ranks->takesDeviceBuffers() ? Side::device : Side::host;
}

}  // namespace

GhostFill::GhostFill(const char* function, const std::string& label, const Decomposition& domain,
                     std::span<const GhostNeeds> needs, const CellBox& box, const StreamRef& stream)
    : function_(function), label_(label), domain_(domain), stream_(stream) {
  for (const GhostNeeds& grid : needs) {
    if (grid.layout != nullptr) check_ghosts(function, grid, box);
    if (grid.radius > 0) needs_ = needs;
  }
}

GhostFill::~GhostFill() {
  try {
    if (pending_) domain_.ranks->end();
  } catch (...) {  // NOLINT(bugprone-empty-catch): another exception is on its way
  }
}

void GhostFill::begin() {
  if (needs_.empty()) return;
  plan_ = domain_.plans->find(domain_, needs_);
  if (domain_.ranks) {
    GhostRound round{function_,
                     join({"\"", label_, "\" and ", plan_->description}),
                     plan_->sends,
                     plan_->receives,
                     {},
                     {},
                     {}};
    try {
      Mirror& outbox = *ArrayAccess::mirror(plan_->outbox);
      Mirror& inbox = *ArrayAccess::mirror(plan_->inbox);
      const Side side = handed_side(domain_);
      // MPI writes this buffer next, which the last unpacking may still be reading.
      std::byte* const room = inbox.buffer(side)->data();
      inbox.prepare(function_, side, Intent::write, stream_);
      for (std::size_t k = 0; k < needs_.size(); ++k) {
        if (needs_[k].radius == 0) continue;
        plan_->grids[k].pack.launch(function_, *needs_[k].array, outbox, Intent::write, stream_);
      }
      round.outbox = outbox.buffer(side);
      outbox.prepare(function_, side, Intent::read, stream_);
      StreamAccess::settle(stream_);
      stream_.finish();
      round.inbox = room;
    } catch (...) {
      round.failure = std::current_exception();
    }
    domain_.ranks->begin(round);
    if (round.failure) return domain_.ranks->end();
    pending_ = true;
  }
  for (std::size_t k = 0; k < needs_.size(); ++k) {
    if (needs_[k].radius == 0) continue;
    Mirror& array = *needs_[k].array;
    plan_->grids[k].within.launch(function_, array, array, Intent::read_write, stream_);
    applyWalls(needs_[k]);
  }
}

CellBox GhostFill::interior() const {
  CellBox cells = domain_.local(domain_.own);
  if (!pending_) return cells;
  index_t margin = 0;
  for (const GhostNeeds& grid : needs_) {
    if (grid.radius == 0) continue;
    // A rule may read along its wall, and there the ghosts of two other walls.
    const index_t of_rules = rules_look_around(grid) ? 3 * grid.layout->ghosts : 0;
    margin = std::max(margin, grid.radius + of_rules);
  }
  for (std::size_t axis = 0; axis < most_cell_axes; ++axis) {
    if (domain_.split[axis] == 1) continue;
    // Rows are cut between whole cache lines.
    const index_t grain = axis + 1 == most_cell_axes ? 16 : 1;
    if (!domain_.touchesWall(axis, 0)) cells.begin[axis] = (margin + grain - 1) / grain * grain;
    if (!domain_.touchesWall(axis, 1)) cells.end[axis] = (cells.end[axis] - margin) / grain * grain;
  }
  return cells;
}

void GhostFill::end() {
  if (!std::exchange(pending_, false)) return;
  domain_.ranks->end();
  Mirror& inbox = *ArrayAccess::mirror(plan_->inbox);
  for (std::size_t k = 0; k < needs_.size(); ++k) {
    if (needs_[k].radius == 0) continue;
    plan_->grids[k].unpack.launch(function_, inbox, *needs_[k].array, Intent::read_write, stream_);
    applyWalls(needs_[k]);  // Now with the ghosts that depend on those.
  }
}

/// Axis by axis, so that the later one decides an edge. While messages are under way, it leaves out
/// the ghosts whose rules could read them.
void GhostFill::applyWalls(const GhostNeeds& grid) const {
  const CellBox own = grid.layout->box();
  const CellBox all = grid.layout->box(filled_layers(grid));
  CellBox filled = all;
  const auto is_awaited = [&](std::size_t axis, int side) {
    return pending_ && domain_.split[axis] > 1 && !domain_.touchesWall(axis, side);
  };
  for (std::size_t axis = 0; axis < most_cell_axes; ++axis) {
    if (domain_.touchesWall(axis, 0) || is_awaited(axis, 0)) filled.begin[axis] = 0;
    if (domain_.touchesWall(axis, 1) || is_awaited(axis, 1)) filled.end[axis] = own.end[axis];
  }
  const index_t reach = rules_look_around(grid) ? grid.layout->ghosts : 0;
  for (std::size_t axis = 0; axis < most_cell_axes; ++axis) {
    const CellBox known = filled;
    for (std::size_t other = 0; other < most_cell_axes; ++other) {
      if (is_awaited(other, 0)) filled.begin[other] += reach;
      if (is_awaited(other, 1)) filled.end[other] -= reach;
    }
    for (const int side : {0, 1}) {
      const WallRule& rule = (*grid.walls)[axis][side];
      if (!domain_.touchesWall(axis, side) || !rule.apply) continue;
      WallJob job{*grid.layout, grid.samples, axis, side, filled, known};
      const index_t length = own.end[axis];
      const index_t depth = std::min(depth_of_rules(*grid.layout), length);
      job.ghosts.begin[axis] = side == 0 ? all.begin[axis] : length;
      job.ghosts.end[axis] = side == 0 ? 0 : all.end[axis];
      job.known.begin[axis] = side == 0 ? 0 : length - depth;
      job.known.end[axis] = job.known.begin[axis] + depth;
      if (!job.ghosts.empty())
        launch(function_, std::array{Operand{Intent::read_write, grid.array}}, stream_,
               [&] { rule.apply(job, stream_); });
      (side == 0 ? filled.begin : filled.end)[axis] = (side == 0 ? all.begin : all.end)[axis];
    }
  }
}

void compute_when_ready(GhostFill& ghosts, const CellBox& cells,
                        FunctionRef<const CellBox&> compute) {
  const CellBox interior = intersection(cells, ghosts.interior());
  if (!interior.empty()) compute(interior);
  ghosts.end();
  for_each_shell(cells, interior, compute);
}

void fill_ghosts(const GhostNeeds& grid, const StreamRef& stream) {
  const char* const function = "Grid::fillGhosts";
  const Region region(function);
  const Decomposition& domain = *grid.layout->domain;
  GhostFill ghosts(function, grid.array->buffers().label(), domain, {&grid, 1}, domain.whole(),
                   stream);
  ghosts.begin();
  ghosts.end();
}

std::size_t wall_axis(const GridLayout& layout, index_t axis, bool looks_around) {
  const Decomposition& domain = *layout.domain;
  const char* const function = "Grid::setWalls";
  if (axis < 0 || std::cmp_greater_equal(axis, domain.axes))
    refuse(function, {"there is no axis ", axis, " among ", domain.axes});
  const std::size_t own = domain.firstAxis() + static_cast<std::size_t>(axis);
  if (domain.periodic[own]) refuse(function, {"axis ", axis, " is periodic, so it has no walls"});
  const index_t fewest = domain.extents[own] / domain.split[own];
  if (looks_around && domain.split[own] > 1 && fewest < depth_of_rules(layout)) {
    refuse(function, {"a function for a wall needs ", depth_of_rules(layout),
                      " cells on every rank, but one has ", fewest, " on axis ", axis, " of ",
                      domain.description()});
  }
  return own;
}

}  // namespace aether::detail
