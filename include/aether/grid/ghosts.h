#pragma once

// Filling the ghosts of some Grids, without their types.

#include <aether/grid/decomposition.h>

namespace aether::detail {

/// One wall's ghosts on this rank. Cells count from its first.
struct WallJob {
  const GridLayout& layout;
  /// Of the Array's device side.
  Footprint samples;
  std::size_t axis;
  int side;
  CellBox ghosts;
  /// The cells whose values the rule may have.
  CellBox known;
};

struct WallRule {
  /// Enqueues the kernel. Empty for a wall without a rule.
  std::function<void(const WallJob&, const StreamRef&)> apply;
  /// Whether it may read cells and components other than its mirror image.
  bool looksAround = false;
};
using WallRules = std::array<std::array<WallRule, 2>, most_cell_axes>;

/// The ghosts of one Grid that a call reads.
struct GhostNeeds {
  /// Null for an operand that needs none.
  const GridLayout* layout = nullptr;
  Mirror* array = nullptr;
  Footprint samples = {};
  const WallRules* walls = nullptr;
  index_t radius = 0;
  /// Empty, or the one offset at which each component is read.
  std::span<const Cell> offsets = {};
};

struct GhostPlan;

/// Between `begin` and `end`, the ghosts that other ranks own are on their way.
class GhostFill {
 public:
  /// Refuses what cannot serve the cells `box` of the Domain, alike on all ranks.
  GhostFill(const char* function, const std::string& label, const Decomposition& domain,
            std::span<const GhostNeeds> needs, const CellBox& box, const StreamRef& stream);
  GhostFill(const GhostFill&) = delete;
  GhostFill& operator=(const GhostFill&) = delete;
  /// Waits for messages that are still under way.
  ~GhostFill();

  void begin();
  /// This rank's cells that can be computed before `end`.
  CellBox interior() const;
  void end();

 private:
  void applyWalls(const GhostNeeds& grid) const;

  const char* function_;
  const std::string& label_;
  const Decomposition& domain_;
  std::span<const GhostNeeds> needs_;
  const StreamRef& stream_;
  std::shared_ptr<GhostPlan> plan_;
  bool pending_ = false;
};

}  // namespace aether::detail
