#include "ghost_plan.h"

#include <map>

namespace aether::detail {
namespace {

/// One component of a box of ghosts, and the first of the cells that it copies.
struct GhostPiece {
  std::size_t grid;
  index_t component;
  CellBox ghosts;
  Cell source;
};
using PiecesByRank = std::map<int, std::vector<GhostPiece>>;

index_t components_in(const Footprint& samples) {
  return checked_size("Grid", samples.shape().first(samples.rank - 1));
}

index_t word_bytes_of(const Footprint& samples) {
  return samples.elementSize % 8 == 0 ? 8 : samples.elementSize % 4 == 0 ? 4 : 1;
}

bool is_read_towards(const Cell& offset, const Cell& direction) {
  for (std::size_t axis = 0; axis < most_cell_axes; ++axis) {
    if (direction[axis] != 0 && offset[axis] * direction[axis] <= 0) return false;
  }
  return true;
}

/// The ghosts in one direction. A rank and its neighbour there list them alike, each with its own
/// lengths.
void list_pieces(const GhostNeeds& grid, std::size_t number, const Cell& direction,
                 std::vector<GhostPiece>& pieces) {
  const Decomposition& domain = *grid.layout->domain;
  const index_t layers = filled_layers(grid);
  const index_t depth = rules_look_around(grid) ? depth_of_rules(*grid.layout) : 0;
  CellBox ghosts = grid.layout->box();
  CellBox far_from_walls;
  for (std::size_t axis = 0; axis < most_cell_axes; ++axis) {
    if (direction[axis] != 0) {
      ghosts.begin[axis] = direction[axis] < 0 ? -layers : ghosts.end[axis];
      ghosts.end[axis] = ghosts.begin[axis] + layers;
    }
    const auto margin = [&](int side) {
      return direction[axis] == 0 && domain.touchesWall(axis, side) ? depth : 0;
    };
    far_from_walls.begin[axis] = ghosts.begin[axis] + margin(0);
    far_from_walls.end[axis] = ghosts.end[axis] - margin(1);
  }
  for (index_t component = 0; component < components_in(grid.samples); ++component) {
    const bool read = grid.offsets.empty() || is_read_towards(grid.offsets[component], direction);
    for_each_shell(ghosts, read ? CellBox{} : far_from_walls, [&](const CellBox& box) {
      Cell source = box.begin;
      for (std::size_t axis = 0; axis < most_cell_axes; ++axis)
        source[axis] -= direction[axis] * domain.own.length(axis);
      pieces.push_back({number, component, box, source});
    });
  }
}

/// In words, as both sides of a move between cells.
BoxMove move_of(const GhostNeeds& grid, const GhostPiece& piece) {
  const GridLayout& layout = *grid.layout;
  const index_t words = grid.samples.elementSize / word_bytes_of(grid.samples);
  const auto side = [&](const Cell& cell) {
    const index_t pitch = grid.array->buffers().pitch();
    return BoxMove::Side{(piece.component * pitch + layout.sample(cell)) * words,
                         layout.steps[0] * words, layout.steps[1] * words};
  };
  const CellBox& box = piece.ghosts;
  return {side(piece.source), side(box.begin),       box.length(0),
          box.length(1),      box.length(2) * words, 0};
}

/// Lays the pieces out in a buffer, which becomes one side of their moves. Returns its messages.
std::vector<GhostMessage> lay_out(std::span<const GhostNeeds> needs, const PiecesByRank& by_rank,
                                  BoxMove::Side BoxMove::* in_buffer,
                                  std::vector<std::vector<BoxMove>>& moves) {
  std::vector<GhostMessage> messages;
  index_t end = 0;
  for (const auto& [rank, pieces] : by_rank) {
    const index_t begin = end;
    for (const GhostPiece& piece : pieces) {
      const index_t word = word_bytes_of(needs[piece.grid].samples);
      BoxMove& move = moves[piece.grid].emplace_back(move_of(needs[piece.grid], piece));
      move.*in_buffer = {end / word, move.rows * move.words, move.words};
      end += (move.planes * move.rows * move.words * word + 7) / 8 * 8;
    }
    if (end > begin) messages.push_back({rank, {begin, end}});
  }
  return messages;
}

}  // namespace

bool rules_look_around(const GhostNeeds& grid) {
  return std::ranges::any_of(
      *grid.walls, [](const auto& sides) { return sides[0].looksAround || sides[1].looksAround; });
}

index_t filled_layers(const GhostNeeds& grid) {
  return grid.radius > 0 && rules_look_around(grid) ? grid.layout->ghosts : grid.radius;
}

GhostPlan::GhostPlan(const Decomposition& domain, std::span<const GhostNeeds> needs) {
  PiecesByRank outgoing;
  PiecesByRank incoming;
  std::vector<std::vector<BoxMove>> within(needs.size());
  for (std::size_t k = 0; k < needs.size(); ++k) {
    const GhostNeeds& grid = needs[k];
    if (grid.radius == 0) continue;
    description += join({description.empty() ? "" : " and ", filled_layers(grid), " layers of ",
                         components_in(grid.samples), " x ", grid.samples.elementSize, " bytes",
                         rules_look_around(grid) ? " with a function for a wall" : ""});
    for (const Cell& offset : grid.offsets) description += join({" ", domain.shown(offset)});
    for (int code = 0; code < 27; ++code) {
      const Cell direction{code / 9 - 1, code / 3 % 3 - 1, code % 3 - 1};
      const auto moves_on = [](index_t step) { return step != 0; };
      if (direction == Cell{} ||
          std::ranges::any_of(std::span(direction).first(domain.firstAxis()), moves_on))
        continue;
      const int owner = domain.neighbour(direction);
      const int reader = domain.neighbour({-direction[0], -direction[1], -direction[2]});
      std::vector<GhostPiece> own;
      if (owner >= 0) list_pieces(grid, k, direction, owner == domain.rank ? own : incoming[owner]);
      if (reader >= 0 && reader != domain.rank) list_pieces(grid, k, direction, outgoing[reader]);
      for (const GhostPiece& piece : own) within[k].push_back(move_of(grid, piece));
    }
  }
  std::vector<std::vector<BoxMove>> pack(needs.size());
  std::vector<std::vector<BoxMove>> unpack(needs.size());
  sends = lay_out(needs, outgoing, &BoxMove::to, pack);
  receives = lay_out(needs, incoming, &BoxMove::from, unpack);
  for (std::size_t k = 0; k < needs.size(); ++k) {
    const index_t word = word_bytes_of(needs[k].samples);
    grids.push_back({{within[k], word}, {pack[k], word}, {unpack[k], word}});
  }
  const auto buffer_for = [](const std::vector<GhostMessage>& messages) {
    return Array<std::byte>("aether::ghosts::buffer",
                            messages.empty() ? 0 : messages.back().bytes.end, pinned);
  };
  outbox = buffer_for(sends);
  inbox = buffer_for(receives);
}

std::shared_ptr<GhostPlan> GhostPlans::find(const Decomposition& domain,
                                            std::span<const GhostNeeds> needs) {
  const std::lock_guard lock(mutex_);
  key_.clear();
  for (const GhostNeeds& grid : needs) {
    key_.push_back(grid.radius);
    if (grid.radius == 0) continue;
    key_.insert(key_.end(), {grid.layout->ghosts, grid.samples.elementSize,
                             components_in(grid.samples), grid.array->buffers().pitch(),
                             index_t{rules_look_around(grid)}, std::ssize(grid.offsets)});
    for (const Cell& offset : grid.offsets) key_.insert(key_.end(), offset.begin(), offset.end());
  }
  const auto found = std::ranges::find(recent_, key_, &decltype(recent_)::value_type::first);
  if (found != recent_.end()) {
    recent_.splice(recent_.begin(), recent_, found);
  } else {
    constexpr std::size_t most_kept = 32;
    recent_.emplace_front(key_, std::make_shared<GhostPlan>(domain, needs));
    if (recent_.size() > most_kept) recent_.pop_back();
  }
  return recent_.front().second;
}

}  // namespace aether::detail
