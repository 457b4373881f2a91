#pragma once

// The kernel that moves samples between a table, which indices point into, and a listed side, which
// has the table's components and then the axes of the indices. A side is a view, or anything else
// that gives a reference for those indices.

#include <aether/core/extents.h>

namespace aether::detail {

enum class Move { from_table, into_table };

/// It runs over the indices of the listed side, and checks none.
template <Move Way, class Table, class Indices, class Listed>
struct MoveSamples {
  Table table;
  Indices indices;
  Listed listed;

  template <class... Index>
  AETHER_INLINE void operator()(Index... index) const {
    const index_t at[] = {index...};
    constexpr std::size_t components = sizeof...(Index) - Indices::rank();
    move(Axes<components>{}, Axes<Indices::rank() - 1>{}, at, at + components,
         at[sizeof...(Index) - 1]);
  }

  template <std::size_t... Axis, std::size_t... Slot>
  AETHER_INLINE void move(std::index_sequence<Axis...>, std::index_sequence<Slot...>,
                          [[maybe_unused]] const index_t* component,
                          [[maybe_unused]] const index_t* slot, index_t position) const {
    const auto chosen = static_cast<index_t>(indices(slot[Slot]..., position));
    if constexpr (Way == Move::into_table) {
      table(component[Axis]..., chosen) = listed(component[Axis]..., slot[Slot]..., position);
    } else {
      if constexpr (!gpu_build) {
        // The CPU cannot guess these addresses, but the indices tell them well in advance.
        const index_t later = Kokkos::min(position + 64, indices.extent(sizeof...(Slot)) - 1);
        __builtin_prefetch(
            &table(component[Axis]..., static_cast<index_t>(indices(slot[Slot]..., later))));
      }
      listed(component[Axis]..., slot[Slot]..., position) = table(component[Axis]..., chosen);
    }
  }
};

}  // namespace aether::detail
