#pragma once

#include <aether/copy/access.h>
#include <aether/copy/tile_walk.h>
#include <aether/exec/label.h>

#include <algorithm>

namespace aether::detail {

/// Whether elements can wait in scratch, or in a register, on their way.
template <class Source, class Destination, class Value = typename Source::value_type>
inline constexpr bool can_stage =
    std::is_trivially_copyable_v<Value> && sizeof(Value) <= 16 &&
    // NOLINTNEXTLINE(misc-redundant-expression): these two are the same for plain elements
    std::is_assignable_v<Value&, typename Source::reference> &&
    std::is_assignable_v<typename Destination::reference, const Value&>;

/// Copies one tile for each team. A transposition loads along x into scratch and stores along y,
/// so that both are coalesced. A host back end runs the same index arithmetic as a GPU.
template <class Source, class Destination, bool Tables>
class TileCopy {
  using Policy = TilePolicy<DeviceExecutionSpace>;
  using Team = Policy::member_type;
  using Value = typename Source::value_type;
  using Index = std::conditional_t<Tables, index_t, int>;
  using Place = TilePlace<Index>;

  static constexpr bool moves_words = is_plain<Source> && is_plain<Destination> &&
                                      std::is_unsigned_v<Value> && sizeof(Value) <= 4 &&
                                      std::is_same_v<Value, typename Destination::value_type>;
  using Word = std::conditional_t<moves_words, Value, std::uint8_t>;

  union alignas(alignof(Value) < 4 ? 4 : alignof(Value)) Slot {
    AETHER_INLINE Slot() {}  // NOLINT(modernize-use-equals-default): Value may have no default
    Value value;
  };
  struct alignas(sizeof(Word) * wide_access) Wide {
    Word values[wide_access];
  };

 public:
  TileCopy(const DeviceTiling& tiling, const Source& source, const Destination& destination)
      : tiling_(tiling), source_(source), destination_(destination) {}

  void launch(const DeviceExecutionSpace& space) {
    const index_t tiles = tiling_.tiles();
    const std::size_t scratch = tableBytes() + sizeof(Slot) * tiling_.slots + alignof(Slot);
    for (firstTile_ = 0; firstTile_ < tiles; firstTile_ += DeviceTiling::largest_league) {
      const index_t league = std::min(tiles - firstTile_, DeviceTiling::largest_league);
      Policy policy(space, static_cast<int>(league), gpu_build ? tiling_.threads : 1);
      device_for(tiling_.transposes ? label<"copy::tiled">() : label<"copy::rows">(),
                 policy.set_scratch_size(0, Kokkos::PerTeam(scratch)), *this);
    }
  }

  KOKKOS_FUNCTION void operator()(const Team& team) const {
    // Asking for nothing gives the start, and cannot fail.
    auto* const tables = static_cast<Offsets*>(team.team_scratch(0).get_shmem(0));
    const Tile tile = find(team, tables);
    if constexpr (!can_stage<Source, Destination>) {
      walk_tile<Tables>(
          tile.rank, tiling_.alongY, tile.y, tile.x, [](const Place& at) { return at.source; },
          [&](const Place& at, Index from) {
            tile.to(at.destination) = read_element(tile.from(from));
          });
    } else if (tiling_.transposes) {
      Slot* const slots = alignedSlots(reinterpret_cast<std::byte*>(tables) + tableBytes());
      load(tile, slots);
      team.team_barrier();
      store(tile, slots);
    } else {
      walk_tile<Tables>(
          tile.rank, tiling_.alongY, tile.y, tile.x,
          [&](const Place& at) { return read(tile, at); },
          [&](const Place& at, const Slot& held) { tile.to(at.destination) = held.value; });
    }
  }

 private:
  /// A team's tile, as one of its threads sees it.
  struct Tile {
    const TileCopy& copy;
    int rank;
    Offsets corner;
    EdgePart x = {};
    EdgePart y = {};

    AETHER_INLINE decltype(auto) from(Index offset) const {
      return near(copy.source_, corner.source, offset);
    }
    AETHER_INLINE decltype(auto) to(Index offset) const {
      return near(copy.destination_, corner.destination, offset);
    }

    /// From a pointer to the corner, an element's address takes one instruction.
    template <class Access>
    AETHER_INLINE static decltype(auto) near(const Access& access, index_t base, Index offset) {
      if constexpr (is_plain<Access>) {
        return (&access[base])[offset];
      } else {
        return access[base + offset];
      }
    }

    AETHER_INLINE void shift(const Offsets& by) {
      corner = {corner.source + by.source, corner.destination + by.destination};
    }
  };

  AETHER_INLINE std::size_t tableBytes() const {
    return Tables ? sizeof(Offsets) * (tiling_.x.length + tiling_.y.length) : 0;
  }

  /// Kokkos aligns scratch to 8 bytes.
  AETHER_INLINE static Slot* alignedSlots(std::byte* room) {
    if constexpr (alignof(Slot) > 8)
      room += -reinterpret_cast<std::uintptr_t>(room) % alignof(Slot);
    return reinterpret_cast<Slot*>(room);
  }

  AETHER_INLINE Tile find(const Team& team, Offsets* tables) const {
    const auto number = static_cast<Index>((Tables ? firstTile_ : 0) + team.league_rank());
    const Index column = tiling_.y.byTiles.quotient(number);
    const Index matrix = tiling_.x.byTiles.quotient(column);
    Tile tile{*this, team.team_rank(), tiling_.origin};
    if (tiling_.outer.rank > 0) tile.shift(tiling_.outer.offsets(matrix));
    tile.x =
        cover(team, tiling_.x, column - matrix * static_cast<Index>(tiling_.x.tiles), tables, tile);
    tile.y = cover(team, tiling_.y, number - column * static_cast<Index>(tiling_.y.tiles),
                   tables + tiling_.x.length, tile);
    if constexpr (Tables) team.team_barrier();
    return tile;
  }

  /// Fills `table` with the offsets of part `number` of `edge`, or moves the corner to the first.
  AETHER_INLINE static EdgePart cover([[maybe_unused]] const Team& team, const TileEdge& edge,
                                      Index number, Offsets* table, [[maybe_unused]] Tile& tile) {
    const int count = number + 1 == static_cast<Index>(edge.tiles) ? edge.lastLength : edge.length;
    if constexpr (Tables) {
      const index_t first = number * edge.length;
      AETHER_DETAIL_ROLLED
      for (int k = team.team_rank(); k < count; k += team.team_size()) {
        table[k] = edge.group.decoder.narrow() ? edge.group.offsets(static_cast<int>(first) + k)
                                               : edge.group.offsets(first + k);
      }
    } else {
      tile.shift({index_t{number} * edge.sourceStride, index_t{number} * edge.destinationStride});
    }
    return {count, table};
  }

  AETHER_INLINE static Slot read(const Tile& tile, const Place& at) {
    Slot held;
    held.value = read_element(tile.from(at.source));
    return held;
  }

  AETHER_INLINE void load(const Tile& tile, Slot* slots) const {
    const TilePass& pass = tiling_.alongX;
    if constexpr (moves_words) {
      if (pass.vector > 1) {
        return walk_tile<Tables>(
            tile.rank, pass, tile.x, tile.y,
            [&](const Place& at) { return *reinterpret_cast<const Wide*>(&tile.from(at.source)); },
            [&](const Place& at, const Wide& wide) {
              AETHER_UNROLL
              for (int k = 0; k < wide_access; ++k)
                slots[at.slot + k * pass.slotGap].value = wide.values[k];
            });
      }
    }
    walk_tile<Tables>(
        tile.rank, pass, tile.x, tile.y, [&](const Place& at) { return read(tile, at); },
        [&](const Place& at, const Slot& held) { slots[at.slot].value = held.value; });
  }

  AETHER_INLINE void store(const Tile& tile, const Slot* slots) const {
    const TilePass& pass = tiling_.alongY;
    if constexpr (moves_words) {
      if (pass.vector > 1) {
        return walk_tile<Tables>(
            tile.rank, pass, tile.y, tile.x,
            [&](const Place& at) {
              Wide wide;
              AETHER_UNROLL
              for (int k = 0; k < wide_access; ++k)
                wide.values[k] = slots[at.slot + k * pass.slotGap].value;
              return wide;
            },
            [&](const Place& at, const Wide& wide) {
              *reinterpret_cast<Wide*>(&tile.to(at.destination)) = wide;
            });
      }
    }
    walk_tile<Tables>(
        tile.rank, pass, tile.y, tile.x, [&](const Place& at) { return slots[at.slot]; },
        [&](const Place& at, const Slot& held) { tile.to(at.destination) = held.value; });
  }

  DeviceTiling tiling_;
  Source source_;
  Destination destination_;
  index_t firstTile_ = 0;
};

template <class Source, class Destination>
void copy_tiles_on_device(const DeviceTiling& tiling, const Source& source,
                          const Destination& destination, const DeviceExecutionSpace& space) {
  if (tiling.hasTables) {
    TileCopy<Source, Destination, true>(tiling, source, destination).launch(space);
  } else {
    TileCopy<Source, Destination, false>(tiling, source, destination).launch(space);
  }
}

}  // namespace aether::detail
