// The melt of examples/lennard_jones: its force kernel beside scalar Kokkos, and its growth.

#include <lennard_jones/melt.h>

#include "support/contest.h"
#include "support/pages.h"

namespace melt_benchmarks {

using aether::index_t;
using lennard_jones::Melt;

Melt molten(int cells) {
  Melt melt({.cells = cells});
  while (melt.steps < 50) melt.step();
  return melt;
}

/// The same lists and atoms in other layouts, on the same kind of pages.
template <class AtomLayout, class ListLayout, bool Branches>
struct ScalarForces {
  using Atoms = Kokkos::View<double* [3], AtomLayout>;
  double width;
  Atoms x;
  Atoms force;
  Kokkos::View<int**, ListLayout> list;
  Kokkos::View<const int*> counts;

  explicit ScalarForces(const Melt& melt)
      : width(melt.box.width),
        x(perf::like_an_array<Atoms>(melt.x.samples())),
        force(perf::like_an_array<Atoms>(melt.x.samples())),
        list(perf::like_an_array<decltype(list)>(melt.x.samples(), melt.neighbours.list.extent(0))),
        counts(melt.neighbours.counts.kokkosView(aether::read)) {
    aether::copy(aether::permute<1, 0>(melt.x.deviceView(aether::read)), x);
    aether::copy(aether::permute<1, 0>(melt.neighbours.list.deviceView(aether::read)), list);
  }

  KOKKOS_FUNCTION void operator()(int i) const {
    const double own[] = {x(i, 0), x(i, 1), x(i, 2)};
    double total[3] = {};
    for (int k = 0, count = counts(i); k < count; ++k) {
      const int j = list(i, k);
      double apart[3];
      for (int c = 0; c < 3; ++c) {
        apart[c] = own[c] - x(j, c);
        if (Kokkos::abs(apart[c]) > width / 2) apart[c] -= Kokkos::copysign(width, apart[c]);
      }
      const double square = apart[0] * apart[0] + apart[1] * apart[1] + apart[2] * apart[2];
      const bool near = square < lennard_jones::cutoff * lennard_jones::cutoff;
      if (Branches && !near) continue;
      const double inverse = (Branches ? 1 : static_cast<double>(near)) / square;
      const double fourth = inverse * inverse;
      const double pull = (48 * inverse * fourth - 24) * (fourth * fourth);
      for (int c = 0; c < 3; ++c) total[c] += pull * apart[c];
    }
    for (int c = 0; c < 3; ++c) force(i, c) = total[c];
  }
};

template <class AtomLayout, class ListLayout, bool Branches>
perf::Contender rival(const std::string& name, const Melt& melt) {
  const ScalarForces<AtomLayout, ListLayout, Branches> kernel(melt);
  const auto run = [=] { Kokkos::parallel_for("forces", kernel.counts.size(), kernel); };
  run();
  lennard_jones::Vectors force(melt.x.samples());
  aether::copy(kernel.force, aether::permute<1, 0>(force.deviceView(aether::write)));
  if (!(max(abs(force - melt.force)) < 1e-9)) throw std::logic_error(name + " gives other forces");
  return {name + (Branches ? ", with a branch" : ""), run};
}

void forces(benchmark::State& state) {
  using Left = Kokkos::LayoutLeft;
  using Right = Kokkos::LayoutRight;
  Melt melt = molten(20);
  perf::run(state, {[&] { melt.computeForces(); },
                    {rival<Right, Right, true>("LayoutRight", melt),
                     rival<Right, Right, false>("LayoutRight", melt),
                     rival<Left, Right, false>("atoms in LayoutLeft", melt),
                     rival<Left, Left, false>("LayoutLeft", melt)},
                    2});
}

double bytes_for_each_atom(const Melt& melt) {
  const auto bytes = [](const auto& array) {
    return array.size() / array.samples() * array.pitch() * sizeof(*array.deviceView().data());
  };
  // The positions at the last listing are like x.
  const std::size_t total = 2 * bytes(melt.x) + bytes(melt.nearby) + bytes(melt.v) +
                            bytes(melt.force) + bytes(melt.id) + bytes(melt.neighbours.counts) +
                            bytes(melt.neighbours.list);
  return static_cast<double>(total) / static_cast<double>(melt.x.samples());
}

/// Each runs until it has rebuilt its lists once. 43^3 cells are 9.94 times 20^3.
void growth(benchmark::State& state) {
  Melt small = molten(20);
  Melt large = molten(43);
  double each = 0;
  const auto advance = [&](Melt& melt) {
    const Kokkos::Timer timer;
    const index_t before = melt.steps;
    for (const int rebuilds = melt.rebuilds; melt.rebuilds == rebuilds;) melt.step();
    each = timer.seconds() / static_cast<double>((melt.steps - before) * melt.x.extent(1));
  };
  perf::run(state, {.aether = [&] { advance(large); },
                    .baselines = {{"a tenth of the atoms", [&] { advance(small); }}},
                    .target = 0.9,
                    .ownClock = [&] { return each; }});
  state.counters["figure:bytes an atom"] = bytes_for_each_atom(large);
  state.counters["figure:at a tenth"] = bytes_for_each_atom(small);
}

const perf::Suite suite([] {
  perf::add("lennard_jones/forces", forces, 31);
  perf::add("lennard_jones/an atom's step at 43^3 cells", growth, 9);
});

}  // namespace melt_benchmarks
