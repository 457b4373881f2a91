#include "slabs.h"

namespace lennard_jones {

aether::Array<int> owners_of(const Slabs& slabs, const Vectors& x) {
  return eval(
      aether::map(KOKKOS_LAMBDA(double z) { return slabs.owner(z); }, aether::component<2>(x)));
}

/// The other ranks within reach of a height.
struct RanksNear {
  Slabs slabs;

  template <class Visit>
  KOKKOS_FUNCTION void operator()(double z, const Visit& visit) const {
    const int first = slabs.at(z - reach);
    const int last = Kokkos::min(slabs.at(z + reach), first + slabs.ranks - 1);
    for (int slab = first; slab <= last; ++slab) {
      const int rank = (slab + slabs.ranks) % slabs.ranks;
      if (rank != slabs.rank) visit(rank);
    }
  }
};

/// Entry k sends the atom `atoms(k)` to `ranks(k)`.
void list_sends(const Slabs& slabs, const Vectors& x, aether::Array<index_t>& atoms,
                aether::Array<int>& ranks) {
  const RanksNear near{slabs};
  const auto count = KOKKOS_LAMBDA(double z) {
    int found = 0;
    near(z, [&](int) { ++found; });
    return found;
  };
  aether::Array<index_t> starts(x.samples(), aether::uninitialized);
  aether::zip(atoms, ranks)
      .resize(exclusive_scan(aether::map(count, aether::component<2>(x)), starts));
  const auto position = x.deviceView(aether::read);
  const auto start = starts.deviceView(aether::read);
  const auto atom = atoms.deviceView(aether::write);
  const auto rank = ranks.deviceView(aether::write);
  aether::parallel_for(
      "list sends", x.samples(), KOKKOS_LAMBDA(index_t i) {
        index_t k = start(i);
        near(position(2, i), [&](int other) {
          atom(k) = i;
          rank(k++) = other;
        });
      });
}

mpi::Halo<double, 3> halo_of(const Slabs& slabs, const Vectors& x, Communicator communicator) {
  aether::Array<index_t> atoms;
  aether::Array<int> ranks;
  mpi::collectively([&] { list_sends(slabs, x, atoms, ranks); }, communicator);
  return mpi::Halo<double, 3>::fromSends(x.samples(), atoms, ranks, communicator,
                                         mpi::Route::through_host, mpi::Reach::neighbours);
}

}  // namespace lennard_jones
