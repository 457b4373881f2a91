#pragma once

// Checks of Grids that hold on any Domain, so that one rank and many share them.

#include "arrays.h"

namespace test {

/// A value that tells the cell, and whose products with small integers are exact.
template <std::size_t Axes>
double mark_of(const std::array<index_t, Axes>& cell, index_t component = 0) {
  index_t mark = component;
  for (const index_t index : cell) mark = mark * 41 + index * index + 3 * index + 1;
  return static_cast<double>(mark % 10'007);
}

/// Calls `visit(global cell, local index...)` for this rank's cells.
template <std::size_t Axes, class Visit>
void for_own_cells(const aether::Domain<Axes>& domain, const Visit& visit) {
  for_each_index(aether::detail::DynamicExtents<Axes>(domain.localExtents()), [&](auto... index) {
    std::array<index_t, Axes> cell{index...};
    for (std::size_t axis = 0; axis < Axes; ++axis) cell[axis] += domain.origin()[axis];
    visit(cell, index...);
  });
}

template <class T, std::size_t Axes, std::size_t Count>
void mark(aether::Grid<T, Axes, Count>& grid) {
  const auto view = grid.hostView(aether::write);
  for_own_cells(grid.domain(), [&](const auto& cell, auto... index) {
    for (index_t c = 0; c < index_t{Count}; ++c)
      view(c, index...) = static_cast<T>(mark_of(cell, c));
  });
}

/// Compares each element with `expected(global cell, component)`, exactly.
template <class T, std::size_t Axes, std::size_t Count, class Expected>
void expect_cells(const aether::Grid<T, Axes, Count>& grid, const Expected& expected) {
  const auto view = grid.hostView(aether::read);
  index_t wrong = 0;
  for_own_cells(grid.domain(), [&](const auto& cell, auto... index) {
    for (index_t c = 0; c < index_t{Count}; ++c) wrong += view(c, index...) != expected(cell, c);
  });
  EXPECT_EQ(wrong, 0) << "of " << view.size() << " elements, in "
                      << testing::PrintToString(grid.domain().extents());
}

/// The mark of any cell, where a wall below is mirrored and one above is fixed at 7.
template <std::size_t Axes>
double mark_beyond(const aether::Domain<Axes>& domain, std::array<index_t, Axes> cell, index_t c) {
  for (std::size_t axis = 0; axis < Axes; ++axis) {
    const index_t length = domain.extents()[axis];
    if (domain.periodic()[axis]) cell[axis] = (cell[axis] + length) % length;
    if (cell[axis] >= length) return 7;
    if (cell[axis] < 0) cell[axis] = -1 - cell[axis];
  }
  return mark_of(cell, c);
}

template <class Field>
void give_walls(Field& grid) {
  const auto wraps = grid.domain().periodic();
  for (std::size_t axis = 0; axis < wraps.size(); ++axis) {
    if (!wraps[axis]) grid.setWalls(static_cast<index_t>(axis), aether::mirrored, aether::fixed(7));
  }
}

template <std::size_t Axes, int Radius>
struct WholeStencil {
  static constexpr int side = 2 * Radius + 1;
  static constexpr int points = side * (Axes > 1 ? side : 1) * (Axes > 2 ? side : 1);

  KOKKOS_FUNCTION static int offset(int point, std::size_t axis) {
    return point / (axis == 0 ? 1 : axis == 1 ? side : side * side) % side - Radius;
  }
  template <class Near, std::size_t... Axis>
  KOKKOS_FUNCTION static auto at(const Near& near, int point, std::index_sequence<Axis...>) {
    return near.at(offset(point, Axis)...);
  }

  template <class A, class B, class Out>
  KOKKOS_FUNCTION void operator()(const A& a, const B& b, const Out& out) const {
    out = 0;
    for (int point = 0; point < points; ++point) {
      out(0) += (point + 1) * at(a, point, std::make_index_sequence<Axes>{})(1);
      out(1) +=
          (point + 1) * aether::cast<double>(at(b, point, std::make_index_sequence<Axes>{})(0));
    }
  }
};

/// Every offset of two Grids of different types and ghosts, against a naive loop.
template <int Radius, std::size_t Axes>
void check_stencil(const aether::Domain<Axes>& domain, const aether::StreamRef& stream = {}) {
  using Stencil = WholeStencil<Axes, Radius>;
  aether::Grid<double, Axes, 2> a("a", domain, aether::ghosts(Radius));
  aether::Grid<std::int16_t, Axes, 1> b("b", domain, aether::ghosts(2));
  aether::Grid<double, Axes, 2> out("out", domain, aether::ghosts(0));
  give_walls(a);
  give_walls(b);
  for (int round = 0; round < 2; ++round) {  // The ghosts of the first must not last.
    if (round == 1) mark(a), mark(b);
    aether::for_each_cell("stencil", aether::stencil<Radius>(a), aether::stencil<Radius>(b),
                          aether::writes(out), Stencil{}, stream);
  }
  expect_cells(out, [&](const auto& cell, index_t c) {
    double total = 0;
    for (int point = 0; point < Stencil::points; ++point) {
      auto other = cell;
      for (std::size_t axis = 0; axis < Axes; ++axis) other[axis] += Stencil::offset(point, axis);
      total += (point + 1) * mark_beyond(domain, other, 1 - c);
    }
    return total;
  });
}

/// Streams 27 populations once, with bounce-back that adds a number of the ghost's own.
inline void check_bounce_back(const aether::Domain<3>& domain) {
  aether::Grid<float, 3, 27> f("f", domain);
  aether::Item<int, 27, 3> from;
  for (int q = 0; q < 27; ++q) {
    for (int axis = 0; axis < 3; ++axis) from(q, axis) = WholeStencil<3, 1>::offset(q, axis);
  }
  const auto bounce = AETHER_LAMBDA(auto cell, auto inside) {
    aether::Item<float, 27> back;
    for (int q = 0; q < 27; ++q) {
      back(q) = inside.at(-from(q, 0), -from(q, 1), -from(q, 2))(26 - q) +
                static_cast<float>(cell(0) + 2 * cell(1) + 3 * cell(2));
    }
    return back;
  };
  for (int axis = 0; axis < 3; ++axis) {
    if (!domain.periodic()[axis]) f.setWalls(axis, bounce);
  }
  mark(f);
  auto next = f.similar();
  aether::for_each_cell(
      "stream", aether::stencil<1>(f, from), aether::writes(next),
      AETHER_LAMBDA(auto pulled, auto out) { out = pulled; });
  expect_cells(next, [&](const auto& cell, index_t q) {
    auto other = cell;
    bool beyond = false;
    for (int axis = 0; axis < 3; ++axis) {
      const index_t length = domain.extents()[axis];
      other[axis] += from(q, axis);
      if (domain.periodic()[axis]) other[axis] = (other[axis] + length) % length;
      beyond = beyond || other[axis] < 0 || other[axis] >= length;
    }
    if (!beyond) return mark_of(other, q);
    return mark_of(cell, 26 - q) + static_cast<double>(other[0] + 2 * other[1] + 3 * other[2]);
  });
}

/// Sums, extremes and `reduces` over a box, against a naive loop over all ranks' cells.
inline void check_reductions(const aether::Domain<3>& domain) {
  aether::Grid<double, 3, 2> u("u", domain);
  give_walls(u);
  mark(u);
  u.fillGhosts();  // They must not count.
  const auto [nz, ny, nx] = domain.extents();
  aether::Item<double, 2> totals;
  double longest = 0;
  double in_box = 0;
  index_t numbers = 0;
  for_each_index(aether::extents<dyn, dyn, dyn>(nz, ny, nx), [&](index_t z, index_t y, index_t x) {
    const aether::Item<double, 2> cell{mark_of<3>({z, y, x}, 0), mark_of<3>({z, y, x}, 1)};
    totals += cell;
    longest = std::max(longest, dot(cell, cell));
    if (z < 1 || x < 1) return;
    in_box += mark_of<3>({z - 1, y, x}, 1);
    numbers += (z * domain.extents()[1] + y) * domain.extents()[2] + x;
  });
  EXPECT_EQ(sum(u), totals(0) + totals(1));
  EXPECT_EQ(sum_samples(u)(1), totals(1));
  EXPECT_EQ(max(dot(u, u)), longest);
  EXPECT_DOUBLE_EQ(max(norm(u)), std::sqrt(longest));
  EXPECT_EQ(sum(u >= 0), 2 * nz * ny * nx);
  double total = -1;
  index_t counted = -1;
  index_t highest = -1;
  float cells = 0;
  aether::for_each_cell(
      "box", aether::indices(aether::range(1, nz), ny, aether::range(1, nx)), aether::stencil<1>(u),
      aether::sample_index, aether::cell_index, aether::reduces(total), aether::reduces(counted),
      aether::reduces(Kokkos::Max<index_t>(highest)), aether::reduces(cells),
      AETHER_LAMBDA(auto near, auto number, auto cell, auto& a, auto& b, auto& c, auto& d) {
        a += near.at(-1, 0, 0)(1);
        b += number;
        c = aether::max(c, cell(0) + cell(1) + cell(2));
        d += 1;
      });
  EXPECT_EQ(total, in_box);
  EXPECT_EQ(counted, numbers);
  EXPECT_EQ(highest, nz + ny + nx - 3);
  EXPECT_EQ(cells, (nz - 1) * ny * (nx - 1));
}

}  // namespace test
