#include <aether/aether.h>

using Vectors = aether::Array<double, 3>;

double ten(Vectors& z, aether::Array<double>& m, const Vectors& x, const Vectors& y,
           const Vectors& w, const aether::Array<double, 3, 3>& a, double s) {
  z = x + s * y;
  z = x * y + w * z - x;
  z = x / norm(x);
  z = matmul(a, x);
  z = x + 2.0 * y - cross(x, w);
  z = exp(x) * y;
  z = where(x > y, x, s * w);
  z += s * w;
  m = dot(x, y);
  return sum(x * y);
}
