// The kernels whose gfx90a code `check` reads.

#include <aether/aether.h>
#include <aether/linalg/linalg.h>

using aether::Array;

Array<int> solve(const Array<double, 8, 8>& a, const Array<double, 8>& b, Array<double, 8>& x) {
  return aether::linalg::solve(a, b, x);
}

Array<int> invert(const Array<double, 6, 6>& a, Array<double, 6, 6>& inverse) {
  return aether::linalg::inverse(a, inverse);
}

void add(const Array<int>& indices, Array<double>& doubles) {
  aether::scatter_add(1, indices, doubles);
}
