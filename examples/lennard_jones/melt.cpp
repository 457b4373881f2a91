#include "melt.h"

namespace lennard_jones {
namespace {

constexpr double time_step = 0.005;
/// In which the thermostat damps a velocity by a factor of e.
constexpr double damping_time = 0.1;

using Real = aether::Pack<double>;
using Atoms = aether::Lanes<double>;

Box box_of(const Setup& setup) {
  const double width = setup.cells * std::cbrt(4 / setup.density);
  if (width <= 2 * reach) {
    throw std::invalid_argument("the box is " + std::to_string(width) +
                                " wide, and must exceed 5.6; raise --cells or lower --density");
  }
  return {width, std::min(static_cast<int>(width / reach), 2 * setup.cells)};
}

/// Calls `pair(apart, 1 / r^2)` for each neighbour of the atoms `i`, with 0 beyond the cutoff.
struct Pairs {
  Box box;
  decltype(std::declval<const Vectors>().deviceView()) x;
  decltype(std::declval<const Neighbours>().counts.deviceView()) counts;
  decltype(std::declval<const Neighbours>().list.deviceView()) list;

  explicit Pairs(const Melt& melt)
      : box(melt.box),
        x(melt.x.deviceView(aether::read)),
        counts(melt.neighbours.counts.deviceView(aether::read)),
        list(melt.neighbours.list.deviceView(aether::read)) {}

  template <class Pair>
  AETHER_INLINE void operator()(const Atoms& i, const Pair& pair) const {
    aether::Item<Real, 3> own = x[i];
    auto count = counts(i);
    for (int k = 0, most = i.max(count); k < most; ++k) {
      aether::Item<Real, 3> apart = own - x[list(k, i)];
      AETHER_UNROLL
      for (int axis = 0; axis < 3; ++axis) apart[axis] = box.nearest(apart[axis]);
      Real square = dot(apart, apart);
      pair(apart, select(square < cutoff * cutoff && count > k, 1 / square, 0));
    }
  }
};

}  // namespace

void place_on_lattice(const Setup& setup, Melt& melt) {
  const index_t side = 2 * index_t{setup.cells};
  const double spacing = melt.box.width / static_cast<double>(side);
  aether::zip(melt.x, melt.v, melt.id).resize(side * side * side / 2);
  const auto x = melt.x.deviceView(aether::write);
  const auto v = melt.v.deviceView(aether::write);
  const auto id = melt.id.deviceView(aether::write);
  aether::parallel_for(
      "lattice", id.samples(), KOKKOS_LAMBDA(index_t i) {
        // Of two sites in a row, the one whose coordinates have an even sum.
        const index_t s = 2 * i + (2 * i / side + 2 * i / side / side) % 2;
        const auto speed = [s](index_t p, index_t q, index_t r) {
          return 4 * (static_cast<double>((s % p * (s % p) % p * q + s * r) % p) / p - 0.5);
        };
        x[i] = spacing * Vector{s % side, s / side % side, s / side / side};
        v[i] = Vector{speed(1009, 31, 17), speed(1013, 37, 19), speed(1019, 41, 23)};
        id(i) = s;
      });
}

/// The noise follows the atom's id, so it is the same in any order and on any number of threads.
void apply_thermostat(double temperature, Melt& melt) {
  const double kept = std::exp(-time_step / damping_time);
  const double spread = std::sqrt((1 - kept * kept) * temperature);
  const aether::Random<double> random(2024);
  const auto v = melt.v.deviceView(aether::read_write);
  const auto id = melt.id.deviceView(aether::read);
  const index_t draw = 3 * melt.steps;
  aether::parallel_for(
      "thermostat", aether::lanes<double>(v.extents()), KOKKOS_LAMBDA(int axis, Atoms i) {
        v(axis, i) = kept * v(axis, i) + spread * random.normal(id(i), draw + axis);
      });
}

Melt::Melt(const Setup& setup) : box(box_of(setup)), temperature_(setup.temperature) {
  place_on_lattice(setup, *this);
  aether::zip(force, listed_).resize(x.samples());
  sortAndList();
  computeForces();
}

void Melt::sortAndList() {
  const aether::Bins bins = bin_atoms(box, x);
  aether::zip(x, v, id).reorder(bins.order);
  find_neighbours(box, x, bins.offsets, neighbours);
  aether::assign(listed_, x);
}

void Melt::step() {
  v += time_step / 2 * force;
  x += time_step * v;
  const double moved = std::sqrt(max(dot(x - listed_, x - listed_)));
  if (!(moved < cutoff)) {
    throw std::runtime_error("the atoms flew apart in step " + std::to_string(steps + 1) +
                             "; lower --density or --temperature");
  }
  // Two atoms that each move half the margin may have come within the cutoff.
  if (moved > (reach - cutoff) / 2) {
    sortAndList();
    ++rebuilds;
  }
  computeForces();
  v += time_step / 2 * force;
  if (temperature_) apply_thermostat(*temperature_, *this);
  ++steps;
}

void Melt::computeForces() {
  const Pairs pairs(*this);
  const auto f = force.deviceView(aether::write);
  aether::parallel_for(
      "forces", aether::lanes<double>(f.samples()), KOKKOS_LAMBDA(Atoms i) {
        aether::Item<Real, 3> total;
        pairs(i, [&](const aether::Item<Real, 3>& apart, const Real& inverse) {
          Real fourth = inverse * inverse;
          total += (48 * inverse * fourth - 24) * (fourth * fourth) * apart;
        });
        f[i] = total;
      });
}

double Melt::potentialEnergy() const {
  const Pairs pairs(*this);
  aether::Array<double> energies(x.samples(), aether::uninitialized);
  const auto energy = energies.deviceView(aether::write);
  aether::parallel_for(
      "energies", aether::lanes<double>(x.samples()), KOKKOS_LAMBDA(Atoms i) {
        Real total = 0;
        pairs(i, [&](const aether::Item<Real, 3>&, const Real& inverse) {
          Real sixth = inverse * inverse * inverse;
          total += 2 * sixth * (sixth - 1);  // Half of each pair's.
        });
        energy(i) = total;
      });
  return sum(energies) / static_cast<double>(x.samples());
}

}  // namespace lennard_jones
