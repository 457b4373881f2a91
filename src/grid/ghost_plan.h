#pragma once

// Which cells become which ghosts, on this rank and on its neighbours.

#include <aether/grid/ghosts.h>

#include <list>
#include <mutex>

#include "ghost_moves.h"

namespace aether::detail {

/// Whether a rule of the Grid may read more than a stencil does.
bool rules_look_around(const GhostNeeds& grid);
/// The layers of ghosts that are filled.
index_t filled_layers(const GhostNeeds& grid);
/// How many cells from its wall a rule can see.
inline index_t depth_of_rules(const GridLayout& layout) { return layout.ghosts + 2; }

struct GhostPlan {
  GhostPlan(const Decomposition& domain, std::span<const GhostNeeds> needs);

  struct Moves {
    BoxMoves within;
    BoxMoves pack;
    BoxMoves unpack;
  };
  /// For each of the needs.
  std::vector<Moves> grids;
  std::vector<GhostMessage> sends;
  std::vector<GhostMessage> receives;
  Array<std::byte> outbox;
  Array<std::byte> inbox;
  std::string description;
};

/// The plans that a Domain has used last.
class GhostPlans {
 public:
  std::shared_ptr<GhostPlan> find(const Decomposition& domain, std::span<const GhostNeeds> needs);

 private:
  std::mutex mutex_;
  /// All that a plan depends on.
  std::vector<index_t> key_;
  std::list<std::pair<std::vector<index_t>, std::shared_ptr<GhostPlan>>> recent_;
};

}  // namespace aether::detail
