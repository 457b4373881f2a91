#include "mesh.h"

namespace euler3d {

Mesh::Mesh(const Case& problem, aether::Range run)
    : setup(problem),
      basis(setup.degree),
      jacobian((setup.upper - setup.lower) / static_cast<double>(2 * setup.side)),
      elements(run.end - run.begin),
      centre("centre", elements),
      neighbour("neighbour", elements) {
  const index_t side = setup.side;
  const std::array<index_t, 3> stride{1, side, side * side};
  const auto x = centre.hostView(aether::write);
  const auto beyond = neighbour.hostView(aether::write);
  index_t stored = elements;
  for (int face = 0; face < 6; ++face) {
    const int axis = face / 2;
    ghosts[face].begin = stored;
    for (index_t e = 0; e < elements; ++e) {
      const index_t cell = (run.begin + e) / stride[axis] % side;
      const index_t next = (cell + (face % 2 == 0 ? side - 1 : 1)) % side;
      const index_t global = run.begin + e + (next - cell) * stride[axis];
      const bool own = global >= run.begin && global < run.end;
      if (!own) remote[face].push_back(global);
      beyond(face, e) = own ? global - run.begin : stored++;
      x(axis, e) = setup.lower + jacobian * static_cast<double>(2 * cell + 1);
    }
    ghosts[face].end = stored;
  }
  // Only the first and the last layer of a run can reach outside it.
  const index_t layer = stored == elements ? 0 : std::min(stride[2], elements);
  interior = {layer, std::max(layer, elements - layer)};
}

Field Mesh::makeField(const std::string& label) const {
  // The right-hand side reads its neighbours in place, and meshes are often a power of two.
  return Field(label, basis.nodes, basis.nodes, basis.nodes, ghosts.back().end, aether::padded);
}

}  // namespace euler3d
