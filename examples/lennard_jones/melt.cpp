#include "melt.h"

namespace lennard_jones {
namespace {

/// In which the thermostat damps a velocity by a factor of e.
constexpr double damping_time = 0.1;
/// Two atoms that each move this far may have come within the cutoff.
constexpr double margin = (reach - cutoff) / 2;

using Real = aether::Pack<double>;

Box box_of(const Setup& setup) {
  const double width = setup.cells * std::cbrt(4 / setup.density);
  if (width <= 2 * reach) {
    throw std::invalid_argument("the box is " + std::to_string(width) +
                                " wide, and must exceed 5.6; raise --cells or lower --density");
  }
  return {width, std::min(static_cast<int>(width / reach), 2 * setup.cells)};
}

/// Calls `pair(apart, 1 / r^2)` for each neighbour of the atoms at `own`, with 0 beyond the cutoff.
template <class Positions, class Counts, class List, class Pair>
AETHER_INLINE void each_pair(const Box& box, const Positions& x, aether::Item<Real, 3> own,
                             const Counts& count, const List& list, const Pair& pair) {
  for (int k = 0; aether::any(count > k); ++k) {
    aether::Item<Real, 3> apart = own - x[list(k)];
    AETHER_UNROLL
    for (int axis = 0; axis < 3; ++axis) apart[axis] = box.nearest(apart[axis]);
    Real square = dot(apart, apart);
    pair(apart, select(square < cutoff * cutoff && count > k, 1 / square, 0));
  }
}

}  // namespace

void place_on_lattice(const Setup& setup, aether::Range share, Melt& melt) {
  const index_t side = 2 * index_t{setup.cells};
  const double spacing = melt.box.width / static_cast<double>(side);
  aether::zip(melt.x, melt.v, melt.id).resize(share.end - share.begin);
  const auto x = melt.x.deviceView(aether::write);
  const auto v = melt.v.deviceView(aether::write);
  const auto id = melt.id.deviceView(aether::write);
  aether::parallel_for(
      "lattice", id.samples(), KOKKOS_LAMBDA(index_t i) {
        // Of two sites in a row, the one whose coordinates have an even sum.
        const index_t site = 2 * (share.begin + i);
        const index_t s = site + (site / side + site / side / side) % 2;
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
  const index_t draw = 3 * melt.steps;
  aether::for_each_sample(
      "thermostat", aether::updates(melt.v), aether::reads(melt.id),
      AETHER_LAMBDA(auto v, auto id) {
        for (int axis = 0; axis < 3; ++axis)
          v(axis) = kept * v(axis) + spread * random.normal(id, draw + axis);
      });
}

Melt::Melt(const Setup& setup, Communicator communicator)
    : box(box_of(setup)),
      setup_(setup),
      communicator_(communicator),
      share_(setup.atoms(), communicator) {
  mpi::collectively(
      [&] {
        place_on_lattice(setup, share_.localRange(), *this);
        listed_ = x.clone();
      },
      communicator_);
  list();
  computeForces();
}

Melt::Melt(const Setup& setup, Communicator communicator, const std::filesystem::path& folder,
           index_t steps_taken)
    : box(box_of(setup)),
      steps(steps_taken),
      setup_(setup),
      communicator_(communicator),
      share_(setup.atoms(), communicator) {
  mpi::collectively([&] { aether::zip(x, v, id, listed_).resize(share_.localSamples()); },
                    communicator_);
  mpi::load_npy(folder / "x.npy", x.deviceView(aether::write), share_);
  mpi::load_npy(folder / "v.npy", v.deviceView(aether::write), share_);
  mpi::load_npy(folder / "id.npy", id.deviceView(aether::write), share_);
  mpi::load_npy(folder / "listed.npy", listed_.deviceView(aether::write), share_);
  const bool inside = all(abs(listed_ / box.width - 0.5) < 0.5 + 1e-9 && isfinite(v));
  if (!mpi::allreduce(inside, mpi::Reduction::min, communicator_) || !(moved() <= margin)) {
    throw std::invalid_argument(folder.string() +
                                " holds atoms that no run of this box can have left");
  }
  list();
  computeForces();
}

void Melt::save(const std::filesystem::path& folder) const {
  const auto partition = mpi::Partition::fromLocal(x.samples(), communicator_);
  mpi::save_npy(folder / "x.npy", x, partition, aether::durable);
  mpi::save_npy(folder / "v.npy", v, partition, aether::durable);
  mpi::save_npy(folder / "id.npy", id, partition, aether::durable);
  mpi::save_npy(folder / "listed.npy", listed_, partition, aether::durable);
}

void Melt::list() {
  const Slabs slabs{box.width, share_.rank(), share_.ranks()};
  const auto atoms = aether::zip(x, v, id, listed_);
  aether::Array<int> owners;
  mpi::collectively([&] { owners = owners_of(slabs, listed_); }, communicator_);
  mpi::migrate(atoms, owners, communicator_);
  mpi::collectively([&] { atoms.reorder(bin_atoms(box, listed_, id).order); }, communicator_);

  halo_ = halo_of(slabs, listed_, communicator_);
  Vectors ghost_positions;
  aether::Array<index_t> ghost_ids;
  const auto ghosts = aether::zip(ghost_positions, ghost_ids);
  mpi::collectively([&] { ghosts.resize(halo_->ghosts()); }, communicator_);
  halo_->begin(aether::zip(listed_, id), ghosts);
  halo_->end();
  const auto find = [&] {
    nearby = listed_.clone();
    auto ids = id.clone();
    aether::zip(nearby, ids).append(ghosts);
    find_neighbours(box, nearby, bin_atoms(box, nearby, ids), x.extent(1), neighbours);
    force.resize(x.samples());
  };
  mpi::collectively(find, communicator_);
  updateNearby();
}

void Melt::updateNearby() {
  const auto part = [all = nearby.deviceView(aether::write)](index_t begin, index_t end) {
    return aether::slice(all, aether::full_extent, aether::range(begin, end));
  };
  halo_->begin(x, part(x.extent(1), nearby.extent(1)));
  aether::assign(part(0, x.extent(1)), x);
  halo_->end();
}

double Melt::moved() const {
  const double own = x.empty() ? 0 : max(dot(x - listed_, x - listed_));
  return std::sqrt(mpi::allreduce(own, mpi::Reduction::max, communicator_));
}

double Melt::forEachAtom(double own_total) const {
  return mpi::allreduce(own_total, mpi::Reduction::sum, communicator_) /
         static_cast<double>(setup_.atoms());
}

void Melt::step() {
  v += time_step / 2 * force;
  x += time_step * v;
  const double farthest = moved();
  if (!(farthest < cutoff)) {
    throw std::runtime_error("the atoms flew apart in step " + std::to_string(steps + 1) +
                             "; lower --density or --temperature");
  }
  if (farthest > margin) {
    x -= box.width * floor(x / box.width);
    aether::assign(listed_, x);
    list();
    ++rebuilds;
  } else {
    updateNearby();
  }
  computeForces();
  v += time_step / 2 * force;
  if (setup_.temperature) apply_thermostat(*setup_.temperature, *this);
  ++steps;
}

void Melt::computeForces() {
  const Box cube = box;
  aether::for_each_sample(
      "forces", aether::reads_any(nearby), aether::reads(x), aether::reads(neighbours.counts),
      aether::reads(neighbours.list), aether::writes(force),
      AETHER_LAMBDA(auto all, auto own, auto count, auto listed, auto f) {
        aether::Item<Real, 3> total;
        each_pair(cube, all, own, count, listed,
                  [&](const aether::Item<Real, 3>& apart, const Real& inverse) {
                    Real fourth = inverse * inverse;
                    total += (48 * inverse * fourth - 24) * (fourth * fourth) * apart;
                  });
        f = total;
      });
}

double Melt::potentialEnergy() const {
  const Box cube = box;
  aether::Array<double> energies(x.samples(), aether::uninitialized);
  aether::for_each_sample(
      "energies", aether::reads_any(nearby), aether::reads(x), aether::reads(neighbours.counts),
      aether::reads(neighbours.list), aether::writes(energies),
      AETHER_LAMBDA(auto all, auto own, auto count, auto listed, auto energy) {
        Real total = 0;
        each_pair(cube, all, own, count, listed,
                  [&](const aether::Item<Real, 3>&, const Real& inverse) {
                    Real sixth = inverse * inverse * inverse;
                    total += 2 * sixth * (sixth - 1);  // Half of each pair's.
                  });
        energy = total;
      });
  return forEachAtom(sum(energies));
}

}  // namespace lennard_jones
