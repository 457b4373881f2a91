// The kernels whose PTX `check` reads: the static ones, or with CONTROL the run-time baseline.

#ifdef CONTROL
#include "../../examples/volume/baseline.h"

void launch(const volume::KokkosNode& node) { volume::with_flat_range(node); }
#else
#include "../../examples/volume/kernels.h"

using Left = aether::View<float, aether::extents<5, 5, 5, 5, aether::dyn>, aether::layout_left,
                          aether::DeviceSpace>;
using Soa = volume::Field<4>::device_view_type;

void launch(const aether::Item<float, 4, 4>& d, const Soa& u, const Soa& du) {
  volume::with_lanes(d, aether::read_only(u), du);
  volume::with_scalars(d, aether::read_only(u), du);
}
void launch(const aether::Item<float, 5, 5>& d, const Left& u, const Left& du) {
  volume::with_static_extents(d, aether::read_only(u), du);
}
#endif
