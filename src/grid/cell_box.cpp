#include <aether/grid/cell_box.h>

#include <algorithm>

namespace aether::detail {

CellBox intersection(CellBox a, const CellBox& b) {
  for (std::size_t axis = 0; axis < most_cell_axes; ++axis) {
    a.begin[axis] = std::max(a.begin[axis], b.begin[axis]);
    a.end[axis] = std::min(a.end[axis], b.end[axis]);
  }
  return a.empty() ? CellBox{} : a;
}

void for_each_shell(CellBox outer, const CellBox& inner, FunctionRef<const CellBox&> visit) {
  if (outer.empty()) return;
  const CellBox core = intersection(outer, inner);
  if (core.empty()) return visit(outer);
  for (std::size_t axis = 0; axis < most_cell_axes; ++axis) {
    CellBox below = outer;
    CellBox above = outer;
    below.end[axis] = outer.begin[axis] = core.begin[axis];
    above.begin[axis] = outer.end[axis] = core.end[axis];
    if (!below.empty()) visit(below);
    if (!above.empty()) visit(above);
  }
}

}  // namespace aether::detail
