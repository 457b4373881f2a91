// Compiled twice into one program: as `plain`, and as `special` with other instructions and with
// bounds checks. Its templates have the same arguments both times.

#include <Kokkos_Core.hpp>

// Other libraries' headers define these.
#define Bool int
#define Status int
#define None 0L
#define Success 0
#define True 1
#define False 0
#define Complex 0
#define Always 2
#define Above 0
#define Below 1
#define I 1
#define B0 0
#define CR1 1

#include <aether/aether.h>
#include <aether/linalg/linalg.h>

#include "kernels.h"

#ifndef BUILD
#define BUILD plain
#endif

namespace build_tests::BUILD {

void exponentiate(aether::Array<double>& x) {
  const auto view = x.hostView(aether::read_write);
  using Group = aether::Lanes<double, aether::detail::gpu_build ? 1 : 4>;
  aether::parallel_for(
      "exp", aether::lanes<double, Group::width>(x.samples()),
      [=](Group e) { view(e) = aether::exp(view(e)) + aether::pow(view(e) - view(e), 2.5); },
      Kokkos::DefaultHostExecutionSpace());
  x = aether::log(x) * x;
}

double element(const aether::Array<double>& x, aether::index_t index) {
  return x.hostView(aether::read)(index);
}

}  // namespace build_tests::BUILD
