// Each math function as an expression, beside Kokkos loops that call SLEEF's 1-ulp function and
// glibc's libmvec at the same width, and the scalar C library.

#include <aether/aether.h>
#include <dlfcn.h>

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

/// A loop around the function `symbol` of `library`, which takes whole registers; or none, if this
/// machine lacks it. A function of one argument ignores the second register.
template <class T>
std::function<void()> vector_loop([[maybe_unused]] const char* library,
                                  [[maybe_unused]] const std::string& symbol,
                                  [[maybe_unused]] const T* x, [[maybe_unused]] const T* y,
                                  [[maybe_unused]] T* z) {
#if AETHER_DETAIL_VECTOR_BYTES > 0
  using Register [[gnu::vector_size(AETHER_DETAIL_VECTOR_BYTES)]] = T;
  void* const opened = dlopen(library, RTLD_NOW);
  if (void* const found = opened != nullptr ? dlsym(opened, symbol.c_str()) : nullptr) {
    return [=] {
      const auto function = reinterpret_cast<Register (*)(Register, Register)>(found);
      constexpr index_t width = sizeof(Register) / sizeof(T);
      Kokkos::parallel_for("vector", samples / width, [=](index_t k) {
        Register first;
        Register second;
        std::memcpy(&first, x + k * width, sizeof(Register));
        std::memcpy(&second, y + k * width, sizeof(Register));
        const Register result = function(first, second);
        std::memcpy(z + k * width, &result, sizeof(Register));
      });
    };
  }
#endif
  return {};
}

/// Those that this machine has, in the order in which they serve as the baseline.
template <class T, class Function>
std::vector<perf::Contender> rivals(const std::string& name, const Loop<T, Function>& loop) {
  constexpr int bytes = AETHER_DETAIL_VECTOR_BYTES;
  constexpr bool single = sizeof(T) == 4;
  const std::string width = std::to_string(bytes / sizeof(T));
  const bool binary = name == "pow" || name == "atan2" || name == "hypot";
  const std::string ulps = name == "hypot" ? "_u05" : name == "erfc" ? "_u15" : "_u10";
  const std::string isa = bytes == 64 ? "e" : bytes == 32 ? "d" : "b";
  const auto [x, y, z] = loop;
  std::vector<perf::Contender> all{
      {"SLEEF", vector_loop("libsleef.so.3", "Sleef_" + name + (single ? "f" : "d") + width + ulps,
                            x, y, z)},
      {"libm",
       [=] {
         Kokkos::parallel_for("libm", Kokkos::RangePolicy<Kokkos::IndexType<index_t>>(0, samples),
                              loop);
       }},
      {"libmvec", vector_loop("libmvec.so.1",
                              "_ZGV" + isa + "N" + width + (binary ? "vv_" : "v_") + name +
                                  (single ? "f" : ""),
                              x, y, z)}};
  std::erase_if(all, [](const perf::Contender& rival) { return !rival.run; });
  return all;
}

template <class T, class Function>
void add_for(const std::string& group, const std::string& name, Interval interval) {
  const auto body = [=](benchmark::State& state) {
    const auto x = uniform<T>(interval, 1);
    const auto y = uniform<T>({-3, 3}, 2);
    aether::Array<T> z(samples);
    const auto all = rivals<T, Function>(
        name, {x.deviceView().data(), y.deviceView().data(), z.deviceView().data()});
    perf::run(state, {.aether = [&] { z = Function::expression(x, y); },
                      .baselines = {all.front()},
                      .target = 0.85,
                      .others = {all.begin() + 1, all.end()},
                      .batch = 5});
  };
  perf::add(group + "/" + name + (sizeof(T) == 4 ? ", float" : ", double"), body, 31);
}

template <class Function>
void add(const std::string& name, Interval interval, const std::string& group = "functions") {
  add_for<float, Function>(group, name, interval);
  add_for<double, Function>(group, name, interval);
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
  add<Call_rsqrt>("rsqrt", positive, "roots");
  add<Length>("hypot", wide);
  add<Power>("pow", positive);
  add_for<double, Square>("square", "pow(x, 2) against x * x", wide);
});

}  // namespace function_benchmarks
