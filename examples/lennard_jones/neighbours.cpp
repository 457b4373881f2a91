#include "neighbours.h"

namespace lennard_jones {

aether::Bins bin_atoms(const Box& box, const Vectors& x, const aether::Array<index_t>& id) {
  const auto along =
      aether::map(KOKKOS_LAMBDA(double coordinate) { return box.cellAlong(coordinate); }, x);
  const aether::Item<int, 3> strides{1, box.cells, box.cells * box.cells};
  const auto by_id = argsort(id);
  aether::Bins bins =
      bin_by_key(gather(dot(along, strides), by_id), box.cells * box.cells * box.cells);
  bins.order = gather(by_id, bins.order);
  return bins;
}

void find_neighbours(const Box& box, const Vectors& x, const aether::Bins& bins, index_t own,
                     Neighbours& neighbours) {
  neighbours.counts.resize(own);
  neighbours.list.clear();  // Old entries may name atoms that have gone.
  neighbours.list.resize(own);
  if (own == 0) return;
  const Vectors sorted = gather(x, bins.order);
  const auto position = sorted.deviceView(aether::read);
  const auto order = bins.order.deviceView(aether::read);
  const auto start = bins.offsets.deviceView(aether::read);
  const auto counts = neighbours.counts.deviceView(aether::write);
  const auto list = neighbours.list.deviceView(aether::read_write);
  const index_t atoms = x.extent(1);
  const auto room = static_cast<int>(list.extent(0));
  aether::parallel_for(
      "find neighbours", x.samples(), KOKKOS_LAMBDA(index_t place) {
        const index_t i = order(place);
        if (i >= own) return;
        using Candidates = aether::Lanes<double>;
        constexpr int width = Candidates::width;
        const auto lane_numbers = Candidates(0).indices();
        int count = 0;
        box.forEachCellNear(position[place], [&](int cell, const Vector& image) {
          const index_t end = start(cell + 1);
          for (index_t first = start(cell); first < end; first += width) {
            const Candidates j(first, static_cast<int>(Kokkos::min<index_t>(width, atoms - first)));
            aether::Item<aether::Pack<double>, 3> apart = image - position[j];
            auto near = dot(apart, apart) < reach * reach && lane_numbers < end - first &&
                        lane_numbers != place - first;
            aether::Pack<index_t, width> numbers = order(j);
            const bool fits = count + width <= room;
            // Every candidate is written and few are kept, which leaves no branch to mispredict.
            AETHER_UNROLL
            for (int lane = 0; lane < width; ++lane) {
              if (fits) list(count, i) = static_cast<int>(numbers[lane]);
              count += near[lane];
            }
          }
        });
        counts(i) = count;
      });
  const int most = max(neighbours.counts) + aether::Lanes<double>::width;
  if (most <= room) return;
  neighbours.list = aether::Array<int, aether::dyn>("neighbours", most + most / 8, own);
  find_neighbours(box, x, bins, own, neighbours);
}

}  // namespace lennard_jones
