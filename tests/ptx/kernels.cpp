// The kernels whose PTX `check` reads. With CONTROL they have the faults that it looks for.

#include <aether/aether.h>

template <class T>
using Vectors = typename aether::Array<T, 3>::device_view_type;

#ifdef CONTROL
#include "../../examples/volume/kokkos_run_time.h"

void launch(const volume::KokkosNode& node) { volume::over_flat_range(node); }

float evaluate(const Vectors<float>& x, const Vectors<float>& y) {
  aether::assign(y, 2 * x);
  return sum(norm(x));
}
#else
#include "../../examples/volume/kernels.h"

using Left =
    aether::BasicArray<float, aether::extents<5, 5, 5, 5, aether::dyn>, aether::layout_left>;
using Soa = aether::Array<float, 5, 4, 4, 4>;

void launch(const aether::Item<float, 4, 4>& d, const Soa& u, Soa& du) {
  volume::with_teams(d, u, du);
  volume::with_plain_loops(d, u, du);
}
void launch(const aether::Item<float, 5, 5>& d, const Left& u, Left& du) {
  volume::with_teams(d, u, du);
}

double evaluate(const Vectors<float>& x, const Vectors<float>& y, const Vectors<double>& z) {
  aether::assign(y, 2 * aether::read_only(x));
  return sum(aether::read_only(x)) + max(aether::read_only(z));
}
#endif
