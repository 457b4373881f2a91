#pragma once

// A Domain and a Grid's place in its Array, without their types.

#include <aether/grid/cell_box.h>
#include <aether/grid/ranks.h>

namespace aether::detail {

class GhostPlans;

/// What all ranks of a Domain know alike.
struct DomainShape {
  std::size_t axes;
  Cell extents;
  std::array<bool, most_cell_axes> periodic;
  /// The ranks along each axis, which are numbered with the last fastest.
  Cell split{1, 1, 1};

  std::size_t firstAxis() const { return most_cell_axes - axes; }
  /// The axes that the user sees.
  std::span<const index_t> shown(const Cell& cell) const { return std::span(cell).last(axes); }
  std::string description() const;
  friend bool operator==(const DomainShape&, const DomainShape&) = default;
};

/// Refuses an axis without cells, or too many in all.
void check_domain(const char* function, const DomainShape& shape);

/// The split of `ranks` with the least work for the busiest. Entries of `shape.split` that are not
/// 0 stay.
Cell choose_split(const char* function, const DomainShape& shape, int ranks);

struct Decomposition : DomainShape {
  /// `others` is null on one rank.
  Decomposition(const DomainShape& shape, int own_rank, std::unique_ptr<GridRanks> others);
  Decomposition(const Decomposition&) = delete;
  Decomposition& operator=(const Decomposition&) = delete;
  ~Decomposition();

  /// The rank one step away on each axis, or -1 beyond a wall.
  int neighbour(const Cell& direction) const;
  /// Whether this rank's cells reach a wall: below for `side` 0, and above for 1.
  bool touchesWall(std::size_t axis, int side) const {
    return !periodic[axis] && (side == 0 ? own.begin[axis] == 0 : own.end[axis] == extents[axis]);
  }
  bool sameAs(const Decomposition& other) const;
  /// This rank's cells of a box of the Domain, counted from its own first.
  CellBox local(const CellBox& box) const;
  CellBox whole() const { return {{}, extents}; }

  int rank;
  /// This rank's place in the split, and its cells.
  Cell place;
  CellBox own;
  std::unique_ptr<GridRanks> ranks;
  std::unique_ptr<GhostPlans> plans;
};

/// All on this rank.
std::shared_ptr<const Decomposition> undivided(const DomainShape& shape);

/// The cells and ghosts of one rank as samples. The first own cell of each row starts a cache line.
struct GridLayout {
  /// Refuses ghosts that some rank has too few cells for.
  GridLayout(std::shared_ptr<const Decomposition> of, index_t layers, index_t element_size);

  /// The sample of a cell, counted from this rank's first.
  index_t sample(const Cell& cell) const {
    return first + cell[0] * steps[0] + cell[1] * steps[1] + cell[2];
  }
  /// This rank's cells and `layers` of their ghosts.
  CellBox box(index_t layers = 0) const;

  std::shared_ptr<const Decomposition> domain;
  index_t ghosts;
  index_t first = 0;
  Cell steps{};
  index_t samples = 0;
};

std::shared_ptr<const GridLayout> make_layout(std::shared_ptr<const Decomposition> domain,
                                              index_t ghosts, index_t element_size);

/// A box of cells in a view of the samples, with the grid's axes in place of the last.
Footprint cells_of(const GridLayout& layout, const Footprint& samples, const CellBox& box);

/// Their one Domain. Refuses different ones, and skips null.
const Decomposition& common_domain(const char* function,
                                   std::span<const GridLayout* const> layouts);

}  // namespace aether::detail
