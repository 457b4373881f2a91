#include "solver.h"

#include "diagnostics.h"
#include "rhs.h"

namespace euler3d {
namespace {

constexpr auto whole = aether::full_extent;

/// Carpenter and Kennedy's fourth-order Runge-Kutta method with two registers.
struct Stage {
  double keep, weight, time;
};
constexpr std::array<Stage, Solver::stages> scheme{{
    {0, 1432997174477.0 / 9575080441755, 0},
    {-567301805773.0 / 1357537059087, 5161836677717.0 / 13612068292357,
     1432997174477.0 / 9575080441755},
    {-2404267990393.0 / 2016746695238, 1720146321549.0 / 2090206949498,
     2526269341429.0 / 6820363962896},
    {-3550918686646.0 / 2091501179385, 3134564353537.0 / 4481467310338,
     2006345519317.0 / 3224310063776},
    {-1275806237668.0 / 842570457699, 2277821191437.0 / 14882151754819,
     2802321613138.0 / 2924317926251},
}};

/// The nodes on one face of some elements.
auto nodes_on(int face, const Field::device_view_type& u, aether::Range elements)
    -> aether::View<double, aether::extents<5, dyn, dyn, dyn>, aether::layout_stride,
                    aether::DeviceSpace> {
  const index_t end = face % 2 == 0 ? 0 : u.extent(1) - 1;
  if (face / 2 == 0) return aether::slice(u, whole, end, whole, whole, elements);
  if (face / 2 == 1) return aether::slice(u, whole, whole, end, whole, elements);
  return aether::slice(u, whole, whole, whole, end, elements);
}

}  // namespace

Solver::Solver(const Case& setup, Communicator communicator, mpi::Route route)
    : communicator_(communicator), partition_(setup.elements(), communicator) {
  const auto allocate = [&] {
    mesh_.emplace(setup, partition_.localRange());
    u_ = initial_state(*mesh_);
    rate_ = mesh_->makeField("rate");
    speeds_ = aether::Array<double>("speeds", mesh_->elements);
  };
  mpi::collectively(allocate, communicator_);
  const int n = mesh_->basis.nodes;
  for (const auto& needed : mesh_->remote) {
    halos_.emplace_back(partition_, needed, aether::extents<5, dyn, dyn>(n, n), route);
  }
  nextStep_ = stableStep();
}

void Solver::step() {
  const double end = std::min(time_ + nextStep_, mesh_->setup.finalTime);
  const double dt = end - time_;
  for (const Stage& stage : scheme) {
    addRightHandSide(time_ + stage.time * dt, stage.keep);
    mesh_->withoutGhosts(u_) += stage.weight * dt * mesh_->withoutGhosts(rate_);
  }
  time_ = end;
  ++steps_;
  nextStep_ = stableStep();
}

void Solver::save(const std::filesystem::path& folder) const {
  mpi::save_npy(folder / "u.npy", mesh_->withoutGhosts(u_.deviceView(aether::read)), partition_,
                aether::durable);
}

void Solver::restore(const std::filesystem::path& folder, double time, index_t steps) {
  mpi::load_npy(folder / "u.npy", mesh_->withoutGhosts(u_.deviceView(aether::read_write)),
                partition_);
  time_ = time;
  steps_ = steps;
  nextStep_ = stableStep();
}

/// The interior is computed while the faces of the ghosts travel.
void Solver::addRightHandSide(double time, double keep) {
  const Mesh& mesh = *mesh_;
  const auto u = u_.deviceView(aether::read_write);
  for (int face = 0; face < 6; ++face) {
    const int facing = face ^ 1;
    halos_[face].begin(nodes_on(facing, u, {0, mesh.elements}),
                       nodes_on(facing, u, mesh.ghosts[face]));
  }
  add_rhs(mesh, mesh.interior, u_, time, keep, rate_);
  for (auto& halo : halos_) halo.end();
  add_rhs(mesh, {0, mesh.interior.begin}, u_, time, keep, rate_);
  add_rhs(mesh, {mesh.interior.end, mesh.elements}, u_, time, keep, rate_);
}

double Solver::stableStep() {
  const double own = wave_speeds(*mesh_, u_, speeds_);
  const double fastest = mpi::allreduce(own, mpi::Reduction::max, communicator_);
  if (std::isfinite(fastest)) {
    return mesh_->setup.cfl * 2 * mesh_->jacobian / (mesh_->basis.nodes * fastest);
  }
  const auto speed = speeds_.hostView(aether::read);
  index_t first = mesh_->setup.elements();
  for (index_t e = mesh_->elements; e-- > 0;) {
    if (!std::isfinite(speed(e))) first = partition_.localRange().begin + e;
  }
  first = mpi::allreduce(first, mpi::Reduction::min, communicator_);
  throw std::runtime_error("the state is not physical after step " + std::to_string(steps_) +
                           ": element " + std::to_string(first) +
                           " has a density or a pressure that is not positive and finite");
}

Norms Solver::errors() const {
  Errors own;
  mpi::collectively([&] { own = measure_errors(*mesh_, u_, time_); }, communicator_);
  const double volume = std::pow(mesh_->setup.upper - mesh_->setup.lower, 3);
  return {sqrt(mpi::allreduce(own.squared, mpi::Reduction::sum, communicator_) / volume),
          mpi::allreduce(own.largest, mpi::Reduction::max, communicator_)};
}

Field Solver::gather() const {
  Field own;
  mpi::collectively([&] { own = aether::eval(mesh_->withoutGhosts(u_.deviceView(aether::read))); },
                    communicator_);
  return mpi::gather(own, partition_);
}

}  // namespace euler3d
