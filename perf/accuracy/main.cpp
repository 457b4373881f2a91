// The largest error, in units in the last place, of the vectorised functions: over every 13th float
// against double, and over random doubles against long double.

#include <aether/simd/math.h>

#include <bit>
#include <cstdio>

namespace {

template <class T, class Input, class Ours, class Exact>
double worst_error(std::int64_t count, const Input& input, const Ours& ours, const Exact& exact) {
  using Wide = std::conditional_t<sizeof(T) == 4, double, long double>;
  using Limits = std::numeric_limits<T>;
  using Pack = aether::Pack<T>;
  double worst = 0;
  Kokkos::parallel_reduce(
      "accuracy", Kokkos::RangePolicy<Kokkos::DefaultHostExecutionSpace>(0, count / Pack::width),
      [&](std::int64_t group, double& most) {
        const Pack x = Pack::generate([&](int lane) { return input(group * Pack::width + lane); });
        const Pack y = ours(x);
        for (int lane = 0; lane < Pack::width; ++lane) {
          const Wide wanted = exact(Wide{x[lane]});
          const auto rounded = static_cast<T>(wanted);
          if (!std::isfinite(rounded) || rounded == 0) continue;
          const int exponent = std::max(std::ilogb(rounded), Limits::min_exponent - 1);
          const Wide error = std::ldexp(std::abs(y[lane] - wanted), Limits::digits - 1 - exponent);
          most = aether::max(most, static_cast<double>(error));
        }
      },
      Kokkos::Max<double, Kokkos::HostSpace>(worst));
  return worst;
}

template <class Ours, class Exact>
void report(const char* name, const Ours& ours, const Exact& exact) {
  const auto spaced_float = [](std::int64_t k) {
    return std::bit_cast<float>(static_cast<std::uint32_t>(13 * k));
  };
  const auto random_double = [](std::int64_t k) {
    const std::uint64_t bits = static_cast<std::uint64_t>(k) * 0x9e3779b97f4a7c15;
    return std::ldexp(static_cast<double>(static_cast<std::int64_t>(bits)),
                      static_cast<int>(k % 31) - 73);
  };
  std::printf("%s: float %.2f ulp, double %.2f ulp\n", name,
              worst_error<float>((std::int64_t{1} << 32) / 13, spaced_float, ours, exact),
              worst_error<double>(std::int64_t{1} << 24, random_double, ours, exact));
}

}  // namespace

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  report("exp", [](const auto& x) { return aether::exp(x); }, [](auto x) { return std::exp(x); });
  report("log", [](const auto& x) { return aether::log(x); }, [](auto x) { return std::log(x); });
  report("sin", [](const auto& x) { return aether::sin(x); }, [](auto x) { return std::sin(x); });
  report("cos", [](const auto& x) { return aether::cos(x); }, [](auto x) { return std::cos(x); });
  return 0;
}
