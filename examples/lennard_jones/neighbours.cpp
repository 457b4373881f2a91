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
  const index_t atoms = x.extent(1);
  const auto room = static_cast<int>(list.extent(0));
  aether::parallel_for(
      "find neighbours", x.samples(), KOKKOS_LAMBDA(index_t i) {
        using Candidates = aether::Lanes<double>;
        constexpr int width = Candidates::width;
        const auto lane_numbers = Candidates(0).indices();
        int count = 0;
        box.forEachCellNear(position[i], [&](int cell, const Vector& image) {
          const index_t end = start(cell + 1);
          for (index_t first = start(cell); first < end; first += width) {
            const Candidates j(first, static_cast<int>(Kokkos::min<index_t>(width, atoms - first)));
            aether::Item<aether::Pack<double>, 3> apart = image - position[j];
            auto near = dot(apart, apart) < reach * reach && lane_numbers < end - first &&
                        lane_numbers != i - first;
            const bool fits = count + width <= room;
            // Every candidate is written and few are kept, which leaves no branch to mispredict.
            AETHER_UNROLL
            for (int lane = 0; lane < width; ++lane) {
              if (fits) list(count, i) = static_cast<int>(Kokkos::min(first + lane, atoms - 1));
              count += near[lane];
            }
          }
        });
        counts(i) = count;
      });
  const int most = max(neighbours.counts) + aether::Lanes<double>::width;
  if (most <= room) return;
  neighbours.list = aether::Array<int, aether::dyn>("neighbours", most + most / 8, x.samples());
  find_neighbours(box, x, offsets, neighbours);
}

}  // namespace lennard_jones
