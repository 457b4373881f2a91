#include <aether/grid/for_each_cell.h>

#include "ghost_plan.h"

namespace aether::detail {
namespace {

/// Roughly the time of the busiest rank, in cells. A ghost costs more than a cell, and most where
/// rows are cut.
double cost_of(const Cell& extents, const Cell& split) {
  std::array<double, most_cell_axes> lengths{};
  for (std::size_t axis = 0; axis < most_cell_axes; ++axis)
    lengths[axis] =
        static_cast<double>((extents[axis] - 1) / split[axis] + 1);  // NOLINT(*-division)
  const double volume = lengths[0] * lengths[1] * lengths[2];
  double cost = volume;
  for (std::size_t axis = 0; axis < most_cell_axes; ++axis) {
    if (split[axis] > 1) cost += (axis + 1 == most_cell_axes ? 8 : 4) * volume / lengths[axis];
  }
  return cost;
}

}  // namespace

std::string DomainShape::description() const {
  std::string wraps;
  for (std::size_t axis = firstAxis(); axis < most_cell_axes; ++axis)
    wraps += join({wraps.empty() ? "" : ", ", periodic[axis] ? "true" : "false"});
  return join({shown(extents), " cells, periodic(", wraps, "), split ", shown(split)});
}

void check_domain(const char* function, const DomainShape& shape) {
  if (std::ranges::min(shape.extents) < 1)
    refuse(function, {"each axis needs a cell, but the extents are ", shape.shown(shape.extents)});
  checked_size(function, shape.extents);
}

Cell choose_split(const char* function, const DomainShape& shape, int ranks) {
  const auto allows = [&](std::size_t axis, index_t count, index_t left) {
    return left % count == 0 && count <= shape.extents[axis] &&
           (shape.split[axis] == 0 || shape.split[axis] == count);
  };
  std::optional<Cell> best;
  for (index_t z = ranks; z >= 1; --z) {
    if (!allows(0, z, ranks)) continue;
    for (index_t y = ranks / z; y >= 1; --y) {
      const Cell split{z, y, ranks / z / y};
      if (!allows(1, y, ranks / z) || !allows(2, split[2], split[2])) continue;
      if (!best || cost_of(shape.extents, split) < cost_of(shape.extents, *best)) best = split;
    }
  }
  if (best) return *best;
  refuse(function,
         {ranks, " ranks cannot share ", shape.shown(shape.extents), " cells with the split ",
          shape.shown(shape.split),
          ", where 0 is any count; its product must be the ranks', and each needs a cell"});
}

Decomposition::Decomposition(const DomainShape& shape, int own_rank,
                             std::unique_ptr<GridRanks> others)
    : DomainShape(shape),
      rank(own_rank),
      place{rank / split[2] / split[1], rank / split[2] % split[1], rank % split[2]},
      ranks(std::move(others)),
      plans(std::make_unique<GhostPlans>()) {
  check_domain("Domain", shape);
  for (std::size_t axis = 0; axis < most_cell_axes; ++axis) {
    own.begin[axis] = part_begin(extents[axis], split[axis], place[axis]);
    own.end[axis] = part_begin(extents[axis], split[axis], place[axis] + 1);
  }
}

Decomposition::~Decomposition() = default;

std::shared_ptr<const Decomposition> undivided(const DomainShape& shape) {
  return std::make_shared<const Decomposition>(shape, 0, nullptr);
}

int Decomposition::neighbour(const Cell& direction) const {
  index_t number = 0;
  for (std::size_t axis = 0; axis < most_cell_axes; ++axis) {
    const index_t next = place[axis] + direction[axis];
    if (!periodic[axis] && (next < 0 || next >= split[axis])) return -1;
    number = number * split[axis] + (next + split[axis]) % split[axis];
  }
  return static_cast<int>(number);
}

bool Decomposition::sameAs(const Decomposition& other) const {
  return this == &other || (static_cast<const DomainShape&>(*this) == other &&
                            (!ranks || ranks->communicator() == other.ranks->communicator()));
}

CellBox Decomposition::local(const CellBox& box) const {
  CellBox cells = intersection(box, own);
  for (std::size_t axis = 0; axis < most_cell_axes && !cells.empty(); ++axis) {
    cells.begin[axis] -= own.begin[axis];
    cells.end[axis] -= own.begin[axis];
  }
  return cells;
}

const Decomposition& common_domain(const char* function,
                                   std::span<const GridLayout* const> layouts) {
  const Decomposition& first =
      *(*std::ranges::find_if(layouts, [](auto* layout) { return layout != nullptr; }))->domain;
  for (const GridLayout* const layout : layouts) {
    if (layout == nullptr || layout->domain->sameAs(first)) continue;
    const bool alike = static_cast<const DomainShape&>(first) == *layout->domain;
    refuse(function, {"the Grids have different Domains: ", first.description(), ", and ",
                      alike ? "the same on another communicator" : layout->domain->description()});
  }
  return first;
}

CellBox checked_box(const char* function, const Decomposition& domain, const CellBox* box) {
  if (box == nullptr) return domain.whole();
  for (std::size_t axis = 0; axis < most_cell_axes; ++axis) {
    if (box->begin[axis] >= 0 && box->end[axis] <= domain.extents[axis]) continue;
    refuse(function, {"the box from ", domain.shown(box->begin), " to ", domain.shown(box->end),
                      " is not within the Domain of ", domain.shown(domain.extents), " cells"});
  }
  return *box;
}

}  // namespace aether::detail
