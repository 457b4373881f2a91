// An existing Kokkos application that hands one part of its work to Aether. It keeps its own views
// and kernels, and starts and stops Kokkos itself.

#include <aether/aether.h>

#include <cstdio>

namespace {

using Vectors = Kokkos::View<double* [3], Kokkos::LayoutLeft>;

void launch(const Vectors& velocity) {
  Kokkos::parallel_for(
      "launch", velocity.extent(0), KOKKOS_LAMBDA(int i) {
        velocity(i, 0) = 3.0 * (i + 1);
        velocity(i, 2) = 4.0 * (i + 1);
      });
}

double total_height(const Vectors& position) {
  double total = 0;
  Kokkos::parallel_reduce(
      "height", position.extent(0), KOKKOS_LAMBDA(int i, double& sum) { sum += position(i, 2); },
      total);
  return total;
}

/// The new part: moves each particle a distance along its velocity. Nothing is copied.
void drift(const Vectors& position, const Vectors& velocity, double distance) {
  auto x = aether::Array<double, 3>::adopt(position);
  const auto v = aether::Array<double, 3>::adopt(velocity);
  x += distance * v / norm(v);
}

}  // namespace

int main(int argc, char** argv) {
  Kokkos::initialize(argc, argv);
  double height = 0;
  {
    const Vectors position("position", 1000);
    const Vectors velocity("velocity", 1000);
    launch(velocity);
    drift(position, velocity, 5);
    height = total_height(position) / 1000;
  }
  Kokkos::finalize();
  std::printf("With Aether %d.%d.%d, the mean height is %g.\n", AETHER_VERSION_MAJOR,
              AETHER_VERSION_MINOR, AETHER_VERSION_PATCH, height);
  return std::abs(height - 4) < 1e-12 ? 0 : 1;
}
