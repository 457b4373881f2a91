// Compiled for an MI300A, where the host can reach the device's memory: the calls that ask which.

#include <aether/aether.h>

#include <Kokkos_DualView.hpp>

static_assert(aether::detail::gpu_build && aether::detail::host_can_access<aether::DeviceSpace>);

double use_unified_memory(const Kokkos::DualView<double* [3], Kokkos::LayoutLeft>& dual,
                          const aether::Stream& stream) {
  auto x = aether::Array<double, 3>::adopt(dual);
  auto y = aether::Array<double, 3>::adopt(dual.view_device());
  aether::assign(y.hostView(aether::write), 2 * x.deviceView(aether::read));
  aether::copy(x, dual.view_host(), stream);
  const aether::Tensor tensor = aether::from_dlpack(aether::to_dlpack(x));
  aether::copy(tensor, y);

  const auto view = aether::from_kokkos(dual.view_host());
  const Kokkos::View<double> on_device("total");
  aether::parallel_reduce(
      "total", x.samples(),
      KOKKOS_LAMBDA(aether::index_t i, double& total) { total += view(i, 0); },
      Kokkos::Sum<double, aether::DeviceSpace>(on_device));
  return sum(x) + x.kokkosHostView(aether::read)(0, 0);
}
