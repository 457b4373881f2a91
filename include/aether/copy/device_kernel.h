#pragma once

#include <aether/copy/access.h>
#include <aether/copy/device_tiling.h>
#include <aether/exec/device_launch.h>
#include <aether/exec/label.h>

#include <algorithm>

namespace aether::detail {

/// Copies one tile for each team. A transposition loads along x into scratch and stores along y,
/// so that both are coalesced. Work is laid out for DeviceTiling::threads threads whatever the
/// team's size, so a host back end runs the same index arithmetic as a GPU.
template <class Source, class Destination, class Space = DeviceExecutionSpace>
class TileCopy {
  using Policy = TilePolicy<Space>;
  using Team = typename Policy::member_type;
  using Edge = DeviceTiling::Edge;
  using Value = typename Source::value_type;

  struct alignas(alignof(Value) < 4 ? 4 : alignof(Value)) Slot {
    Value value;
  };

  static constexpr bool moves_words = is_plain<Source> && is_plain<Destination> &&
                                      std::is_unsigned_v<Value> && sizeof(Value) <= 4 &&
                                      std::is_same_v<Value, typename Destination::value_type>;

  /// The part of one edge that this team covers.
  struct Span {
    index_t first;
    int count;
    const Offsets* table;
  };

 public:
  /// Whether elements can pass through scratch on their way.
  static constexpr bool stages =
      std::is_trivially_copyable_v<Value> && sizeof(Value) <= 16 &&
      std::is_assignable_v<Value&, typename Source::reference> &&
      std::is_assignable_v<typename Destination::reference, const Value&>;

  TileCopy(const DeviceTiling& tiling, const Source& source, const Destination& destination)
      : tiling_(tiling), source_(source), destination_(destination) {}

  void launch(const Space& space) {
    constexpr index_t largest_league = index_t{1} << 30;
    const index_t tiles = tiling_.x.tiles * tiling_.y.tiles * tiling_.outer.size;
    const std::size_t scratch = tableBytes() + slotBytes() + 2 * alignof(std::max_align_t);
    for (firstTile_ = 0; firstTile_ < tiles; firstTile_ += largest_league) {
      const auto league = static_cast<int>(std::min(tiles - firstTile_, largest_league));
      const int team = runs_on_host<Space> ? 1 : DeviceTiling::threads;
      device_for(tiling_.transposes ? label<"copy::tiled">() : label<"copy::rows">(),
                 Policy(space, league, team).set_scratch_size(0, Kokkos::PerTeam(scratch)), *this);
    }
  }

  KOKKOS_FUNCTION void operator()(const Team& team) const {
    const index_t tile = firstTile_ + team.league_rank();
    const index_t column = tiling_.y.byTiles.quotient(tile);
    const index_t matrix = tiling_.x.byTiles.quotient(column);
    auto* const tables = scratch<Offsets>(team, tableBytes());
    const Span x = cover(team, tiling_.x, column - matrix * tiling_.x.tiles, tables);
    const Span y =
        cover(team, tiling_.y, tile - column * tiling_.y.tiles, tables + tiling_.x.tableLength());
    team.team_barrier();

    const Offsets outer = tiling_.outer.offsets(matrix);
    const auto from = [&](int at_x, int at_y) {
      return tiling_.origin.source + outer.source + offsets(tiling_.x, x, at_x).source +
             offsets(tiling_.y, y, at_y).source;
    };
    const auto to = [&](int at_x, int at_y) {
      return tiling_.origin.destination + outer.destination +
             offsets(tiling_.x, x, at_x).destination + offsets(tiling_.y, y, at_y).destination;
    };

    if (!tiling_.transposes) {
      sweep(team, tiling_.y, y.count, x.count,
            [&](int at_y, int at_x) { destination_[to(at_x, at_y)] = source_[from(at_x, at_y)]; });
    } else if constexpr (stages) {
      auto* const slots = scratch<Slot>(team, slotBytes());
      sweep(team, tiling_.x, x.count, y.count,
            [&](int at_x, int at_y) { load(from(at_x, at_y), slots, at_x, at_y); });
      team.team_barrier();
      sweep(team, tiling_.y, y.count, x.count,
            [&](int at_y, int at_x) { store(to(at_x, at_y), slots, at_x, at_y); });
    }
    // A host team reuses its scratch for the next tile without waiting.
    if constexpr (runs_on_host<Space>) team.team_barrier();
  }

 private:
  template <class T>
  struct alignas(sizeof(T) * wide_access) Wide {
    T values[wide_access];
  };

  AETHER_INLINE std::size_t tableBytes() const {
    return sizeof(Offsets) * (tiling_.x.tableLength() + tiling_.y.tableLength());
  }
  AETHER_INLINE std::size_t slotBytes() const { return sizeof(Slot) * tiling_.slots(); }

  template <class T>
  AETHER_INLINE static T* scratch(const Team& team, std::size_t bytes) {
    return static_cast<T*>(team.team_scratch(0).get_shmem_aligned(bytes, alignof(T)));
  }

  AETHER_INLINE static Span cover(const Team& team, const Edge& edge, index_t tile,
                                  Offsets* table) {
    const index_t first = tile * edge.length;
    const auto count = static_cast<int>(Kokkos::min<index_t>(edge.length, edge.group.size - first));
    if (edge.tableLength() > 0) {
      Kokkos::parallel_for(Kokkos::TeamThreadRange(team, count),
                           [&](int k) { table[k] = edge.group.offsets(first + k); });
    }
    return {first, count, table};
  }

  AETHER_INLINE static Offsets offsets(const Edge& edge, const Span& span, int at) {
    if (edge.tableLength() > 0) return span.table[at];
    const Offsets& axis = edge.group.strides[0];
    return {(span.first + at) * axis.source, (span.first + at) * axis.destination};
  }

  /// Calls `visit(along, across)` over the tile. Each thread finds its first position, then steps.
  template <class Visit>
  AETHER_INLINE static void sweep(const Team& team, const Edge& edge, int along_count,
                                  int across_count, const Visit& visit) {
    Kokkos::parallel_for(Kokkos::TeamThreadRange(team, int{DeviceTiling::threads}),
                         [&](int thread) {
                           auto across = static_cast<int>(edge.byAccesses.quotient(thread));
                           int along = thread * edge.vector - across * edge.length;
                           while (across < across_count) {
                             if (along < along_count) visit(along, across);
                             along += edge.stepAlong;
                             across += edge.stepAcross;
                             if (along >= edge.length) {
                               along -= edge.length;
                               ++across;
                             }
                           }
                         });
  }

  AETHER_INLINE void load(index_t offset, Slot* slots, int at_x, int at_y) const {
    if constexpr (moves_words) {
      if (tiling_.x.vector > 1) {
        const auto wide = *reinterpret_cast<const Wide<Value>*>(&source_[offset]);
        AETHER_UNROLL
        for (int k = 0; k < wide_access; ++k) {
          slots[tiling_.slot(at_x + k, at_y)].value = wide.values[k];
        }
        return;
      }
    }
    slots[tiling_.slot(at_x, at_y)].value = source_[offset];
  }

  AETHER_INLINE void store(index_t offset, const Slot* slots, int at_x, int at_y) const {
    if constexpr (moves_words) {
      if (tiling_.y.vector > 1) {
        Wide<Value> wide;
        AETHER_UNROLL
        for (int k = 0; k < wide_access; ++k) {
          wide.values[k] = slots[tiling_.slot(at_x, at_y + k)].value;
        }
        *reinterpret_cast<Wide<Value>*>(&destination_[offset]) = wide;
        return;
      }
    }
    destination_[offset] = slots[tiling_.slot(at_x, at_y)].value;
  }

  DeviceTiling tiling_;
  Source source_;
  Destination destination_;
  index_t firstTile_ = 0;
};

}  // namespace aether::detail
