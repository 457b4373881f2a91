#pragma once

// A step of diffusion and one of D3Q19, on Grids.

#include "grid_rivals.h"

namespace perf {

template <std::size_t Count>
using Cells = aether::Grid<double, 3, Count>;

inline auto reading(const Cells<1>& u) { return aether::stencil<1>(u); }
inline auto reading(const Cells<19>& f) {
  aether::Item<int, 19, 3> from;
  for (int q = 0; q < 19; ++q) {
    for (int axis = 0; axis < 3; ++axis) from(q, axis) = -D3Q19::move(q, axis);
  }
  return aether::stencil<1>(f, from);
}

inline void step(const Cells<1>& now, Cells<1>& next) {
  aether::for_each_cell(
      "diffuse", reading(now), aether::writes(next), AETHER_LAMBDA(auto u, auto out) {
        out = 0.4 * u.at(0, 0, 0) + 0.1 * (u.at(0, 0, -1) + u.at(0, 0, 1) + u.at(0, -1, 0) +
                                           u.at(0, 1, 0) + u.at(-1, 0, 0) + u.at(1, 0, 0));
      });
}

inline void step(const Cells<19>& now, Cells<19>& next) {
  aether::for_each_cell(
      "D3Q19", reading(now), aether::writes(next),
      AETHER_LAMBDA(auto f, auto out) { D3Q19::collide(f, out); });
}

struct Untouched {
  template <class Near>
  AETHER_INLINE void operator()(const Near&) const {}
};

/// Only the ghosts that a step reads: its box is empty.
template <std::size_t Count>
void fill_ghosts(const Cells<Count>& grid) {
  aether::for_each_cell("ghosts", aether::indices(0, 0, 0), reading(grid), Untouched{});
}

template <std::size_t Count>
Cells<Count> uneven(const aether::Domain<3>& box) {
  Cells<Count> grid("now", box);
  const auto view = grid.deviceView(aether::write);
  aether::parallel_for(
      "start", aether::indices(view), KOKKOS_LAMBDA(index_t q, index_t z, index_t y, index_t x) {
        view(q, z, y, x) = 1 + 0.01 * static_cast<double>((q + 3 * z + 5 * y + 7 * x) % 11);
      });
  return grid;
}

}  // namespace perf
