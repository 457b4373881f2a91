#pragma once

// How the threads of a team step over one tile of a copy.

#include <aether/copy/device_tiling.h>

namespace aether::detail {

/// Where an element lies: on both sides, from its tile's corner, and in scratch.
template <class Offset>
struct TilePlace {
  Offset source;
  Offset destination;
  int slot;
};

/// The part of one edge that a team covers.
struct EdgePart {
  int count;
  const Offsets* table;
};

/// One thread's way along an edge.
template <bool Tables>
struct EdgeWalk {
  using Place = TilePlace<std::conditional_t<Tables, index_t, int>>;

  const TileSteps& steps;
  EdgePart part;
  int at;
  Place start;
  int slot = start.slot + steps.slot(at);

  AETHER_INLINE bool hasSteps(int count) const {
    return at + (count - 1) * steps.step < part.count;
  }

  AETHER_INLINE Place next() {
    Place place{start.source, start.destination, slot};
    if constexpr (Tables) {
      place.source += part.table[at].source;
      place.destination += part.table[at].destination;
    } else {
      place.source = offset(start.source, steps.sourceStride);
      place.destination = offset(start.destination, steps.destinationStride);
    }
    at += steps.step;
    slot += steps.slotStep;
    return place;
  }

  /// In unsigned numbers, or the compiler would widen them to 64 bits.
  AETHER_INLINE int offset(int from, int stride) const {
    return static_cast<int>(static_cast<unsigned>(from) +
                            static_cast<unsigned>(at) * static_cast<unsigned>(stride));
  }
};

template <bool Tables, class Read, class Write>
AETHER_INLINE void walk_line(EdgeWalk<Tables> line, const Read& read, const Write& write) {
  AETHER_DETAIL_ROLLED
  while (line.hasSteps(tile_batch)) {
    typename EdgeWalk<Tables>::Place places[tile_batch];
    decltype(read(line.start)) held[tile_batch];
    AETHER_UNROLL
    for (int k = 0; k < tile_batch; ++k) held[k] = read(places[k] = line.next());
    AETHER_UNROLL
    for (int k = 0; k < tile_batch; ++k) write(places[k], held[k]);
  }
  AETHER_DETAIL_ROLLED
  while (line.hasSteps(1)) {
    const auto place = line.next();
    write(place, read(place));
  }
}

/// Calls `write(place, read(place))` over a tile, with neighbouring threads along `along`. On a
/// host, one thread plays them all.
template <bool Tables, class Read, class Write>
AETHER_INLINE void walk_tile([[maybe_unused]] int rank, const TilePass& pass, EdgePart along,
                             EdgePart across, const Read& read, const Write& write) {
  const auto walk = [&](int thread) {
    const int line = pass.byThreadsAlong.quotient(thread);
    const int first = (thread - line * pass.threadsAlong) * pass.vector;
    EdgeWalk<Tables> outer{
        pass.outer, pass.innerIsAlong ? across : along, pass.innerIsAlong ? line : first, {}};
    AETHER_DETAIL_ROLLED
    while (outer.hasSteps(1)) {
      walk_line(EdgeWalk<Tables>{pass.inner, pass.innerIsAlong ? along : across,
                                 pass.innerIsAlong ? first : line, outer.next()},
                read, write);
    }
  };
  KOKKOS_IF_ON_DEVICE((if (rank < pass.threads) walk(rank);))
  KOKKOS_IF_ON_HOST((for (int thread = 0; thread < pass.threads; ++thread) walk(thread);))
}

}  // namespace aether::detail
