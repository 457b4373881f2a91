#pragma once

// Seeded values of every element type, with the edges of its range among them.

#include <arithmetic/bits.h>

namespace type_tests {

using namespace aether;

/// Holds any value of any element type exactly.
using Exact = long double;

inline constexpr int count = 64;
using Results = std::array<Exact, count>;

using EveryType =
    std::tuple<bool, std::int8_t, std::uint8_t, std::int16_t, std::uint16_t, std::int32_t,
               std::uint32_t, std::int64_t, std::uint64_t, Half, float, double>;

template <class T>
inline const auto lowest = static_cast<Exact>(+std::numeric_limits<T>::lowest());
template <class T>
inline const auto largest = static_cast<Exact>(+std::numeric_limits<T>::max());

template <class T>
std::vector<T> edges() {
  using Limits = std::numeric_limits<T>;
  if constexpr (std::is_integral_v<T>) {
    return {Limits::lowest(),  Limits::max(), static_cast<T>(Limits::max() - 1), T{0}, T{1},
            static_cast<T>(-1)};
  } else if constexpr (test::fast_math) {
    return {T(0.25F), T(-1.0F)};
  } else {
    return {Limits::lowest(),   Limits::max(),       Limits::min(), Limits::denorm_min(),
            Limits::infinity(), Limits::quiet_NaN(), T(0.0F),       T(-1.0F)};
  }
}

template <class T>
std::array<T, count> draw(test::Random& random) {
  const std::vector<T> special = edges<T>();
  std::array<T, count> values;
  for (T& value : values) {
    const index_t bound = random.oneIn(2) ? 9 : random.oneIn(2) ? 70 : 30000;
    const index_t drawn = random.integer(-bound, bound);
    if (random.oneIn(2)) {
      value = special[random.integer(0, std::ssize(special) - 1)];
    } else if constexpr (std::is_integral_v<T>) {
      value = static_cast<T>(std::is_same_v<T, bool> ? drawn & 1 : drawn);
    } else {
      value = static_cast<T>(static_cast<double>(drawn) / 4);
    }
  }
  return values;
}

template <class T>
View<const T, extents<dyn>> view_of(const std::array<T, count>& values) {
  return make_view<const T, dyn>(values.data(), count);
}

/// `ulps` counts units in the last place of a `Rounded`, or of a float where that is exact.
template <class Rounded = Exact>
void expect_results(const char* path, const Results& results, const Results& wanted, int ulps = 0) {
  using Limits =
      std::numeric_limits<std::conditional_t<std::is_same_v<Rounded, Exact>, float, Rounded>>;
  for (int i = 0; i < count; ++i) {
    if (results[i] == static_cast<Rounded>(wanted[i])) continue;
    // NOLINTNEXTLINE(misc-redundant-expression): Clang warns of std::isnan under fast math.
    if (results[i] != results[i] && wanted[i] != wanted[i]) continue;
    const Exact place =
        std::max<Exact>(Limits::epsilon() * std::abs(wanted[i]), Limits::denorm_min());
    ASSERT_LT(std::abs(results[i] - wanted[i]), ulps * place)
        << path << ", sample " << i << ": " << results[i] << " for " << wanted[i];
  }
}

template <class Lanes>
void append(Results& results, int first, const Lanes& lanes) {
  for (int k = 0; k < detail::width_of<Lanes>; ++k) results[first + k] = lanes[k];
}

template <class Expression>
Results evaluated(const Expression& expression) {
  using Value = typename Expression::value_type;
  std::array<Value, count> values;
  assign(make_view<Value, dyn>(values.data(), count), expression);
  Results results;
  std::ranges::transform(values, results.begin(), [](Value value) { return +value; });
  return results;
}

}  // namespace type_tests
