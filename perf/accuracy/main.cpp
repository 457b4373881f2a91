// The largest error of each math function, in units in the last place: over every 67th float
// against double, and over random doubles against long double.

#include <aether/simd/pow.h>

#include <bit>
#include <cstdio>

namespace {

namespace standard {
using namespace std;
template <class T>
T rsqrt(T x) {
  return 1 / std::sqrt(x);
}
template <class T>
T exp10(T x) {
  return std::pow(T{10}, x);
}
}  // namespace standard

/// From 2^-11 to 2^20 in magnitude, evenly over the exponents.
double random_double(std::int64_t k) {
  const std::uint64_t bits = static_cast<std::uint64_t>(k) * 0x9e3779b97f4a7c15;
  return std::ldexp(static_cast<double>(static_cast<std::int64_t>(bits)),
                    static_cast<int>(k % 31) - 73);
}

float spaced_float(std::int64_t k) {
  return std::bit_cast<float>(static_cast<std::uint32_t>(67 * k));
}

template <class T, class Ours, class Exact>
double worst_error(std::int64_t count, T (*input)(std::int64_t), const Ours& ours,
                   const Exact& exact) {
  using Wide = std::conditional_t<sizeof(T) == 4, double, long double>;
  using Limits = std::numeric_limits<T>;
  using Pack = aether::Pack<T>;
  double worst = 0;
  Kokkos::parallel_reduce(
      "accuracy", Kokkos::RangePolicy<Kokkos::DefaultHostExecutionSpace>(0, count / Pack::width),
      [&](std::int64_t group, double& most) {
        const Pack x = Pack::generate([&](int lane) { return input(group * Pack::width + lane); });
        const Pack y =
            Pack::generate([&](int lane) { return random_double(3 * group + 77 * lane); });
        const Pack results = ours(x, y);
        for (int lane = 0; lane < Pack::width; ++lane) {
          const Wide wanted = exact(Wide{x[lane]}, Wide{y[lane]});
          const auto rounded = static_cast<T>(wanted);
          if (!std::isfinite(rounded) || rounded == 0) continue;
          const int exponent = std::max(std::ilogb(rounded), Limits::min_exponent - 1);
          const Wide error =
              std::ldexp(std::abs(results[lane] - wanted), Limits::digits - 1 - exponent);
          most = aether::max(most, static_cast<double>(error));
        }
      },
      Kokkos::Max<double, Kokkos::HostSpace>(worst));
  return worst;
}

template <class Ours, class Exact>
void report(const char* name, const Ours& ours, const Exact& exact) {
  std::printf("%s: float %.2f ulp, double %.2f ulp\n", name,
              worst_error((std::int64_t{1} << 32) / 67, spaced_float, ours, exact),
              worst_error(std::int64_t{1} << 22, random_double, ours, exact));
}

}  // namespace

#define REPORT_OF_ONE(name)                                              \
  report(                                                                \
      #name, [](const auto& x, const auto&) { return aether::name(x); }, \
      [](auto x, auto) { return standard::name(x); });
#define REPORT_OF_TWO(name)                                                   \
  report(                                                                     \
      #name, [](const auto& x, const auto& y) { return aether::name(x, y); }, \
      [](auto x, auto y) { return standard::name(x, y); });

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  AETHER_DETAIL_FOR_EACH_SERIES_FUNCTION(REPORT_OF_ONE)
  REPORT_OF_TWO(pow)
  REPORT_OF_TWO(atan2)
  REPORT_OF_TWO(hypot)
  return 0;
}
