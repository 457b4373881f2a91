#include <euler3d/diagnostics.h>
#include <euler3d/rhs.h>
#include <euler3d/solver.h>

#include "support/test.h"

namespace euler3d_tests {

using euler3d::Case;
using euler3d::cases;
using euler3d::Field;
using euler3d::Mesh;
using State = euler3d::State<double>;

#ifdef AETHER_HAS_MPI
const euler3d::Communicator alone = MPI_COMM_SELF;
#else
const euler3d::Communicator alone;
#endif

Case resized(Case setup, index_t side, double final_time, int degree = 3) {
  setup.side = side;
  setup.finalTime = final_time;
  setup.degree = degree;
  return setup;
}

/// The integral of `integrand(at)`, where `at(field)` is a field's state at a node.
template <class Integrand>
State integral(const Mesh& mesh, const Integrand& integrand) {
  const int n = mesh.basis.nodes;
  const auto& w = mesh.basis.weight;
  State total;
  for (index_t p = 0; p < mesh.elements * n * n * n; ++p) {
    const std::array index{p % n, p / n % n, p / (n * n) % n, p / (n * n * n)};
    const auto at = [&](const Field& field) {
      const auto host = field.hostView(aether::read);
      State state;
      for (int v = 0; v < 5; ++v) state[v] = host(v, index[0], index[1], index[2], index[3]);
      return state;
    };
    total += std::pow(mesh.jacobian, 3) * w[index[0]] * w[index[1]] * w[index[2]] * integrand(at);
  }
  return total;
}

TEST(Basis, IntegratesAndDifferentiatesPolynomialsExactly) {
  for (int degree = 2; degree <= 14; ++degree) {
    const euler3d::Basis basis(degree);
    EXPECT_EQ(basis.node[0], -1);
    EXPECT_EQ(basis.node[degree], 1);
    double area = 0;
    for (int i = 0; i <= degree; ++i) {
      area += basis.weight[i] * std::pow(basis.node[i], 2 * degree - 2);
      double slope = 0;
      for (int j = 0; j <= degree; ++j)
        slope += basis.slope(i, j) * std::pow(basis.node[j], degree);
      EXPECT_NEAR(slope, degree * std::pow(basis.node[i], degree - 1), 1e-12) << degree;
    }
    EXPECT_NEAR(area, 2.0 / (2 * degree - 1), 1e-14) << degree;
  }
}

TEST(Method, ImprovesWithEveryDegreeInBothForms) {
  for (const auto volume : {euler3d::VolumeTerm::weak, euler3d::VolumeTerm::flux_differencing}) {
    double previous = 1;
    for (int degree = 2; degree <= 7; ++degree) {
      // The density is 2 + 0.1 sin(phase), so its value gives the size of the exact derivative.
      Case setup = resized(cases[0], 3, 0, degree);
      setup.volume = volume;
      const Mesh mesh(setup, {0, setup.elements()});
      const Field u = initial_state(mesh);
      Field rate = mesh.makeField("rate");
      add_rhs(mesh, {0, mesh.elements}, u, 0, 0, rate);
      const State residual = integral(mesh, [&](const auto& at) {
        const double sine = (at(u)[0] - 2) / 0.1;
        const double slope = 0.1 * euler3d::pi * std::sqrt(std::max(0.0, 1 - sine * sine));
        return abs(abs(at(rate)) - slope * State{1, 1, 1, 1, 2 * at(u)[0]});
      });
      EXPECT_LT(max(residual) / 8, previous / 1.5) << degree;
      previous = max(residual) / 8;
    }
    EXPECT_LT(previous, 1e-3);
  }
}

TEST(BlastWave, ConservesMassMomentumEnergyAndEntropy) {
  const Case setup = resized(cases[2], 4, 0.1);
  const Mesh mesh(setup, {0, setup.elements()});
  euler3d::Solver solver(setup, alone);
  const Field before = solver.gather();
  while (!solver.finished()) solver.step();
  const Field after = solver.gather();
  EXPECT_GT(max(abs(after - before)), 0.01);
  EXPECT_LT(max(abs(integral(mesh, [&](const auto& at) { return at(after) - at(before); }))),
            1e-13);

  const auto entropy_rate = [&](euler3d::SurfaceFlux surface) {
    Case changed = setup;
    changed.surface = surface;
    Field rate = mesh.makeField("rate");
    add_rhs(Mesh(changed, {0, mesh.elements}), {0, mesh.elements}, after, 0, 0, rate);
    return sum(integral(mesh, [&](const auto& at) {
      const euler3d::Gas gas(at(after));
      constexpr double gamma = euler3d::heat_ratio;
      const double s = std::log(gas.p) - gamma * std::log(gas.rho);
      const double beta = gas.rho / gas.p;
      const double speed_squared = gas.v1 * gas.v1 + gas.v2 * gas.v2 + gas.v3 * gas.v3;
      return at(rate) * State{(gamma - s) / (gamma - 1) - beta * speed_squared / 2, beta * gas.v1,
                              beta * gas.v2, beta * gas.v3, -beta};
    }));
  };
  EXPECT_NEAR(entropy_rate(euler3d::SurfaceFlux::ranocha), 0, 1e-13);
  EXPECT_LT(entropy_rate(euler3d::SurfaceFlux::lax_friedrichs), -1e-6);
}

TEST(Solver, TakesThePublishedFirstSteps) {
  const std::array first{0.01582623984007615, 0.008723014052856665, 0.03843733228986047};
  for (std::size_t k = 0; k < cases.size(); ++k) {
    euler3d::Solver solver(cases[k], alone);
    solver.step();
    EXPECT_NEAR(solver.time(), first[k], 1e-15) << cases[k].name;
  }
}

TEST(WaveSpeeds, MarkExactlyTheElementsThatAreNotPhysical) {
  const Mesh mesh(resized(cases[0], 3, 0), {0, 27});
  Field u = initial_state(mesh);
  const auto host = u.hostView(aether::read_write);
  host(0, 1, 2, 3, 4) = -1;
  host(4, 0, 0, 0, 9) = 0;
  host(2, 3, 3, 3, 26) = std::nan("");
  aether::Array<double> speeds(27);
  EXPECT_TRUE(std::isinf(wave_speeds(mesh, u, speeds)));
  for (int e = 0; e < 27; ++e) {
    EXPECT_EQ(std::isinf(speeds.hostView(aether::read)(e)), e == 4 || e == 9 || e == 26) << e;
  }
}

#ifdef AETHER_HAS_MPI
euler3d::Norms errors_of(const Case& setup, MPI_Comm communicator) {
  euler3d::Solver solver(setup, communicator);
  while (!solver.finished()) solver.step();
  return solver.errors();
}

TEST(SeveralRanks, GiveTheErrorsOfOneEvenIfSomeHaveNoElements) {
  for (const index_t side : {1, 2, 4, 7}) {
    const Case setup = resized(cases[side % 3], side, 0.02, 2);
    const auto expected = errors_of(setup, alone);
    const auto actual = errors_of(setup, MPI_COMM_WORLD);
    EXPECT_LE(max(abs(actual.l2 - expected.l2) - 1e-10 * expected.l2), 0) << side;
    EXPECT_LE(max(abs(actual.linf - expected.linf) - 1e-10 * expected.linf), 0) << side;
  }
}
#endif

TEST(Mesh, NeedsTheFacesThatTheModelOfTrafficCounts) {
  const Mesh slab(resized(cases[0], 8, 0), {128, 384});
  const Mesh rows(resized(cases[0], 8, 0), {64 + 16, 64 + 32});
  const Mesh single(resized(cases[0], 8, 0), {100, 101});
  for (int face = 0; face < 6; ++face) {
    EXPECT_EQ(slab.remote[face].size(), face / 2 == 2 ? 64 : 0);
    EXPECT_EQ(rows.remote[face].size(), 8 * (face / 2));
    EXPECT_EQ(single.remote[face].size(), 1);
  }
}

}  // namespace euler3d_tests
