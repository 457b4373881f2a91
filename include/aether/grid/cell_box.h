#pragma once

// Boxes of cells. The compiled code gives every grid three axes, of which the first may have one
// cell.

#include <aether/core/extents.h>
#include <aether/core/function_ref.h>

namespace aether::detail {

inline constexpr std::size_t most_cell_axes = 3;
using Cell = Shape<most_cell_axes>;

struct CellBox {
  Cell begin{};
  Cell end{};

  index_t length(std::size_t axis) const { return end[axis] - begin[axis]; }
  bool empty() const { return length(0) <= 0 || length(1) <= 0 || length(2) <= 0; }
  friend bool operator==(const CellBox&, const CellBox&) = default;
};

CellBox intersection(CellBox a, const CellBox& b);

/// Cuts what `outer` has beyond `inner` into boxes, none empty, with rows as long as can be.
void for_each_shell(CellBox outer, const CellBox& inner, FunctionRef<const CellBox&> visit);

/// `values` as the last axes of three.
template <class T, std::size_t Axes>
constexpr std::array<T, most_cell_axes> to_three_axes(const std::array<T, Axes>& values, T others) {
  std::array<T, most_cell_axes> all{others, others, others};
  for (std::size_t axis = 0; axis != Axes; ++axis) all[most_cell_axes - Axes + axis] = values[axis];
  return all;
}

template <std::size_t Axes, class T>
constexpr std::array<T, Axes> last_axes(const std::array<T, most_cell_axes>& all) {
  std::array<T, Axes> values{};
  for (std::size_t axis = 0; axis != Axes; ++axis) values[axis] = all[most_cell_axes - Axes + axis];
  return values;
}

}  // namespace aether::detail
