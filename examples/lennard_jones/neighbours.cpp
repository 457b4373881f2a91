#include "neighbours.h"

namespace lennard_jones {

aether::Bins bin_atoms(const Box& box, Vectors& x) {
  x -= box.width * floor(x / box.width);
  const auto along =
      aether::map(KOKKOS_LAMBDA(double coordinate) { return box.cellAlong(coordinate); }, x);
  const aether::Item<int, 3> strides{1, box.cells, box.cells * box.cells};
  return aether::bin_by_key(dot(along, strides), box.cells * box.cells * box.cells);
}

void find_neighbours(const Box& box, const Vectors& x, const aether::Array<index_t>& offsets,
                     Neighbours& neighbours) {
  neighbours.counts.resize(x.samples());
  neighbours.list.resize(x.samples());
  const auto position = x.deviceView(aether::read);
  const auto start = offsets.deviceView(aether::read);
  const auto counts = neighbours.counts.deviceView(aether::write);
  const auto list = neighbours.list.deviceView(aether::read_write);
  const auto room = static_cast<int>(list.extent(0));
  aether::parallel_for(
      "find neighbours", x.samples(), KOKKOS_LAMBDA(index_t i) {
        int count = 0;
        for (int around = 0; around < 27; ++around) {
          // Beyond a face lie the cells of the far side, which see an image of this atom.
          const int step[] = {around % 3 - 1, around / 3 % 3 - 1, around / 9 - 1};
          Vector image = position[i];
          int cell = 0;
          for (int axis = 2; axis >= 0; --axis) {
            const int along = box.cellAlong(image[axis]) + step[axis];
            const int wraps = along < 0 ? -1 : along / box.cells;
            image[axis] -= wraps * box.width;
            cell = cell * box.cells + along - wraps * box.cells;
          }
          for (index_t j = start(cell); j < start(cell + 1); ++j) {
            const Vector apart = image - position[j];
            // Every candidate is written and few are kept, which leaves no branch to mispredict.
            if (count < room) list(count, i) = static_cast<int>(j);
            count += (dot(apart, apart) < reach * reach) & (j != i);
          }
        }
        counts(i) = count;
      });
  const int most = max(neighbours.counts);
  if (most <= room) return;
  neighbours.list = aether::Array<int, aether::dyn>("neighbours", most + most / 4, x.samples());
  find_neighbours(box, x, offsets, neighbours);
}

}  // namespace lennard_jones
