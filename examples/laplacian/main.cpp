#include "../command_line.h"
#include "integrals.h"

namespace bp3 {

const char* const usage = R"(usage: laplacian [options]

Solves Poisson's equation on a cube of curved hexahedra, by conjugate gradients and without a
matrix. The last line is "error NUMBER", the distance in L2 from the exact solution.

  --degree DEGREE   of the polynomials, from 1 to 4; by default 3
  --elements COUNT  along each edge; by default 8
  --kokkos-...      Kokkos's own options, such as --kokkos-num-threads=2
  --help            prints this
)";

/// Solves for the nodes inside, until the residual has fallen by 1e-12. Returns the iterations.
template <int Degree>
int conjugate_gradients(const Mesh<Degree>& mesh, const Geometry<Degree>& geometry,
                        const Vector& load, Vector& u) {
  Vector residual = eval(load * mesh.inside);
  Vector direction = residual.clone();
  Vector image = residual.similar();
  Laplacian<Degree> laplacian(mesh, geometry.factors, image);
  double square = sum(residual * residual);
  int iterations = 0;
  for (const double goal = 1e-24 * square; square > goal; ++iterations) {
    laplacian.apply(direction);
    const double step = square / sum(direction * image);
    u += step * direction;
    residual -= step * image * mesh.inside;
    const double before = std::exchange(square, sum(residual * residual));
    direction = residual + square / before * direction;
  }
  return iterations;
}

template <int Degree>
void solve(int side) {
  const Mesh<Degree> mesh(side);
  const Geometry<Degree> geometry(mesh);
  const Vector load = load_vector(mesh, geometry);
  Vector u = load.similar();
  const Kokkos::Timer timer;
  const int iterations = conjugate_gradients(mesh, geometry, load, u);
  std::printf("%zu nodes, %d iterations in %.3f s\n", u.samples(), iterations, timer.seconds());
  std::printf("error %.6e\n", error_of(mesh, geometry, u));
}

}  // namespace bp3

int main(int argc, char** argv) try {
  const examples::CommandLine line({argv + 1, argv + argc}, {"--degree", "--elements"});
  if (line.has("--help")) {
    std::fputs(bp3::usage, stdout);
    return 0;
  }
  int degree = 3;
  int side = 8;
  line.read("--degree", degree, 1, 4, "a whole number from 1 to 4");
  line.read("--elements", side, 1, 300, "a whole number from 1 to 300");
  const Kokkos::ScopeGuard kokkos(argc, argv);
  aether::dispatch<1, 2, 3, 4>(degree,
                               [&](auto chosen) { bp3::solve<decltype(chosen)::value>(side); });
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "laplacian: %s\n", error.what());
  return 1;
}
