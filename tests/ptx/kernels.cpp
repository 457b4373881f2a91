// The kernels whose PTX `check` reads. With CONTROL they have the faults that it looks for.

#include <aether/aether.h>

template <class T>
using Vectors = typename aether::Array<T, 3>::device_view_type;

#ifdef CONTROL
#include "../../examples/volume/baseline.h"

void launch(const volume::KokkosNode& node) { volume::with_flat_range(node); }

float evaluate(const Vectors<float>& x, const Vectors<float>& y) {
  aether::assign(y, 2 * x);
  return sum(norm(x));
}
#else
#include "../../examples/volume/kernels.h"

using Left = aether::View<float, aether::extents<5, 5, 5, 5, aether::dyn>, aether::layout_left,
                          aether::DeviceSpace>;
using Soa = volume::Field<4>::device_view_type;

void launch(const aether::Item<float, 4, 4>& d, const Soa& u, const Soa& du) {
  volume::with_teams(d, aether::read_only(u), du);
  volume::with_scalars(d, aether::read_only(u), du);
}
void launch(const aether::Item<float, 5, 5>& d, const Left& u, const Left& du) {
  volume::with_teams(d, aether::read_only(u), du);
  volume::with_static_extents(d, aether::read_only(u), du);
}

double evaluate(const Vectors<float>& x, const Vectors<float>& y, const Vectors<double>& z) {
  aether::assign(y, 2 * aether::read_only(x));
  return sum(aether::read_only(x)) + max(aether::read_only(z));
}
#endif
