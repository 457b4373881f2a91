// Each math function as an expression, beside a Kokkos loop that calls the C library.

#include <aether/aether.h>

#include <random>

#include "support/contest.h"

namespace function_benchmarks {

using aether::index_t;
constexpr index_t samples = 65536;

struct Interval {
  double low;
  double high;
};

template <class T>
aether::Array<T> uniform(Interval interval, unsigned seed) {
  std::mt19937 engine(seed);
  std::uniform_real_distribution<double> distribution(interval.low, interval.high);
  aether::Array<T> values(samples);
  const auto host = values.hostView(aether::write);
  for (index_t i = 0; i < samples; ++i) host(i) = static_cast<T>(distribution(engine));
  return values;
}

template <class T, class Function>
struct Loop {
  const T* x;
  const T* y;
  T* z;
  KOKKOS_FUNCTION void operator()(index_t i) const { z[i] = Function::plain(x[i], y[i]); }
};

template <class T, class Function>
void add_for(const std::string& name, Interval interval, double target) {
  const auto body = [=](benchmark::State& state) {
    const auto x = uniform<T>(interval, 1);
    const auto y = uniform<T>({-3, 3}, 2);
    aether::Array<T> z(samples);
    const Loop<T, Function> loop{x.deviceView().data(), y.deviceView().data(),
                                 z.deviceView().data()};
    const Kokkos::RangePolicy<Kokkos::IndexType<index_t>> all(0, samples);
    perf::run(state, {.aether = [&] { z = Function::expression(x, y); },
                      .baselines = {{"libm", [&] { Kokkos::parallel_for("libm", all, loop); }}},
                      .target = target,
                      .batch = 5});
  };
  perf::add(name, body, 31);
}

template <class Function>
void add(const std::string& name, Interval interval, double target = 3) {
  add_for<float, Function>("functions/" + name + ", float", interval, target);
  add_for<double, Function>("functions/" + name + ", double", interval, target);
}

#define PERF_FUNCTION(Name, ours, theirs)                                     \
  struct Name {                                                               \
    template <class Batch>                                                    \
    static auto expression(const Batch& x, [[maybe_unused]] const Batch& y) { \
      return ours;                                                            \
    }                                                                         \
    template <class T>                                                        \
    KOKKOS_FUNCTION static T plain(T x, [[maybe_unused]] T y) {               \
      return theirs;                                                          \
    }                                                                         \
  };
#define PERF_UNARY(name) \
  PERF_FUNCTION(Call_##name, aether::name(x), aether::detail::standard::name(x))
AETHER_DETAIL_FOR_EACH_SERIES_FUNCTION(PERF_UNARY)
PERF_FUNCTION(Power, aether::pow(x, y), Kokkos::pow(x, y))
PERF_FUNCTION(Square, aether::pow(x, 2), (x * x))
PERF_FUNCTION(Angle, aether::atan2(x, y), Kokkos::atan2(x, y))
PERF_FUNCTION(Length, aether::hypot(x, y), Kokkos::hypot(x, y))

const perf::Suite suite([] {
  constexpr Interval wide{-20, 20};
  constexpr Interval near_zero{-4, 4};
  constexpr Interval unit{-1, 1};
  constexpr Interval positive{0, 100};
  add<Call_exp>("exp", wide);
  add<Call_exp2>("exp2", wide);
  add<Call_exp10>("exp10", wide);
  add<Call_expm1>("expm1", wide);
  add<Call_log>("log", positive);
  add<Call_log2>("log2", positive);
  add<Call_log10>("log10", positive);
  add<Call_log1p>("log1p", positive);
  add<Call_sin>("sin", wide);
  add<Call_cos>("cos", wide);
  add<Call_tan>("tan", wide);
  add<Call_asin>("asin", unit);
  add<Call_acos>("acos", unit);
  add<Call_atan>("atan", wide);
  add<Angle>("atan2", wide);
  add<Call_sinh>("sinh", wide);
  add<Call_cosh>("cosh", wide);
  add<Call_tanh>("tanh", near_zero);
  add<Call_asinh>("asinh", wide);
  add<Call_acosh>("acosh", {1, 100});
  add<Call_atanh>("atanh", unit);
  add<Call_erf>("erf", near_zero);
  add<Call_erfc>("erfc", near_zero);
  add<Call_cbrt>("cbrt", wide);
  add<Call_rsqrt>("rsqrt", positive, 0);
  add<Length>("hypot", wide, 0);
  add<Power>("pow", positive, 2);
  add_for<double, Square>("square/pow(x, 2) against x * x", wide, 0.9);
});

}  // namespace function_benchmarks
