#include <numbers>

#include "bits.h"

// A GPU build calls Kokkos's functions.
#ifndef AETHER_DETAIL_HAS_GPU
namespace function_tests {

using aether::Pack;
using Wide = long double;
constexpr int group = 16;

/// A function of up to two arguments, in several forms. Calls through pointers keep the compiler
/// from replacing the C library.
template <class T>
struct Forms {
  const char* name;
  double mostUlp;
  Wide (*exact)(Wide, Wide);
  T (*library)(T, T);
  T (*number)(T, T);
  /// For a `group` of arguments, at the native width and at another.
  std::array<void (*)(const T*, const T*, T*), 2> packs;
};

template <class T, int Width, class Function>
void in_packs(const T* x, const T* y, T* result) {
  using P = Pack<T, Width>;
  for (int k = 0; k < group; k += Width)
    Function{}(P::load(x + k), P::load(y + k)).store(result + k);
}

template <class T, int OtherWidth, class Ours, class Library>
Forms<T> forms(const char* name, double most_ulp, Ours, Library, Wide (*exact)(Wide, Wide)) {
  return {name,
          most_ulp,
          exact,
          [](T x, T y) { return Library{}(x, y); },
          [](T x, T y) { return Ours{}(x, y); },
          {in_packs<T, std::min(group, Pack<T>::width), Ours>, in_packs<T, OtherWidth, Ours>}};
}

#define FORMS_OF_ONE(name, ulp)                                                 \
  forms<T, 1 << __COUNTER__ % 5>(                                               \
      #name, ulp, [](const auto& x, const auto&) { return aether::name(x); },   \
      []<class U>(U x, U) { return test::opaque<U (*)(U)>(library::name)(x); }, \
      [](Wide x, Wide) { return test::opaque(name##l)(x); }),
#define FORMS_OF_TWO(name, ulp)                                                         \
  forms<T, 1 << __COUNTER__ % 5>(                                                       \
      #name, ulp, [](const auto& x, const auto& y) { return aether::name(x, y); },      \
      []<class U>(U x, U y) { return test::opaque<U (*)(U, U)>(library::name)(x, y); }, \
      [](Wide x, Wide y) { return test::opaque(name##l)(x, y); }),
#define FORMS_OF_EXACT(name) FORMS_OF_ONE(name, test::fast_math ? 4 : 0.501)
#define FORMS_OF_SERIES(name) FORMS_OF_ONE(name, 4)

namespace library {
using namespace std;
template <class T>
T rsqrt(T x) {
  return 1 / test::opaque<T (*)(T)>(std::sqrt)(x);
}
template <class T>
T exp10(T x) {
  return test::opaque<T (*)(T, T)>(std::pow)(10, x);
}
}  // namespace library

// Under fast math, std::sin of a long double is an x87 instruction. So the references are C's own
// functions, and these are the two that it lacks.
Wide absl(Wide x) { return std::abs(x); }
Wide rsqrtl(Wide x) { return 1 / test::opaque(sqrtl)(x); }

template <class T>
std::vector<T> arguments(unsigned seed) {
  using Limits = std::numeric_limits<T>;
  test::Random random(seed);
  std::vector<T> values;
  const std::vector<T> special{0,
                               1,
                               0.5,
                               2,
                               3,
                               17,
                               88,
                               104,
                               709,
                               746,
                               1e15,
                               Limits::max(),
                               test::endless<T>(),
                               test::nan<T>()};
  // Two seeds of unlike parity give every pair.
  for (std::size_t k = 0; k < 4 * special.size() * special.size(); ++k) {
    const std::size_t at = seed % 2 == 0 ? k : k / (2 * special.size());
    const T size = special[at / 2 % special.size()];
    values.push_back(std::bit_cast<T>(test::bits(size) | static_cast<test::Bits<T>>(at % 2)
                                                             << (8 * sizeof(T) - 1)));
  }
  if (!test::fast_math) values.insert(values.end(), {Limits::min(), Limits::denorm_min()});
  for (int k = 1; k < 600; ++k) {
    values.push_back(static_cast<T>(random.integer(1, k * k) * std::numbers::pi_v<Wide> / 2));
    values.push_back(static_cast<T>(1 + random.real() * std::exp2(random.real(-40, 0))));
    values.push_back(static_cast<T>(random.integer(-40, 40)) / 2);
    values.push_back(static_cast<T>(random.real() * std::exp2(random.real(-100, 120))));
  }
  while (values.size() < 8192) {
    values.push_back(static_cast<T>(random.real() * std::exp2(random.real(-4, 10))));
  }
  return values;
}

template <class T>
double ulp_between(T value, Wide wanted) {
  const int exponent = std::max(std::ilogb(wanted), std::numeric_limits<T>::min_exponent - 1);
  return static_cast<double>(
      std::ldexp(std::abs(value - wanted), std::numeric_limits<T>::digits - 1 - exponent));
}

template <class T>
void check_value(const Forms<T>& f, T x, T y, T value) {
  const T library = f.library(x, y);
  if (test::fast_math && test::is_finite(library) &&
      std::abs(library) < 4 * std::numeric_limits<T>::min()) {
    ASSERT_LT(std::abs(value), 8 * std::numeric_limits<T>::min()) << x << ", " << y;
  } else if (!test::is_finite(library) || test::bits(library) << 1 == 0) {
    ASSERT_TRUE(test::identical(value, library)) << x << ", " << y << " give " << value;
  } else {
    ASSERT_TRUE(test::is_finite(value)) << x << ", " << y;
    ASSERT_LE(ulp_between(value, f.exact(x, y)), f.mostUlp) << x << ", " << y;
  }
}

template <class T>
void check_function(const Forms<T>& f) {
  SCOPED_TRACE(f.name);
  static const std::vector<T> x = arguments<T>(4);
  static const std::vector<T> y = arguments<T>(5);
  for (std::size_t first = 0; first < x.size(); first += group) {
    T numbers[group];
    int allowed = 0;
    for (std::size_t k = first; k < first + group; ++k) {
      const int own = test::traps_of([&] { test::opaque(f.library)(x[k], y[k]); });
      const int raised =
          test::traps_of([&] { numbers[k - first] = test::opaque(f.number)(x[k], y[k]); });
      ASSERT_EQ(raised & ~own, 0) << x[k] << ", " << y[k];
      ASSERT_NO_FATAL_FAILURE(check_value(f, x[k], y[k], numbers[k - first]));
      allowed |= own;
    }
    for (const auto packs : f.packs) {
      T lanes[group];
      const int raised = test::traps_of([&] { test::opaque(packs)(&x[first], &y[first], lanes); });
      ASSERT_EQ(raised & ~allowed, 0) << "from " << x[first];
      for (int k = 0; k < group; ++k) {
        // Fast math lets the compiler's own `floor` of a plain number drop the sign of zero.
        const bool zeros =
            test::fast_math && (test::bits(lanes[k]) | test::bits(numbers[k])) << 1 == 0;
        ASSERT_TRUE(zeros || test::identical(lanes[k], numbers[k]))
            << x[first + k] << ", " << y[first + k] << " give " << lanes[k] << " and "
            << numbers[k];
      }
    }
  }
}

template <class T>
void check_functions() {
  const Forms<T> all[] = {
      AETHER_DETAIL_FOR_EACH_EXACT_FUNCTION(FORMS_OF_EXACT)
          AETHER_DETAIL_FOR_EACH_SERIES_FUNCTION(FORMS_OF_SERIES) FORMS_OF_ONE(abs, 0)
              FORMS_OF_TWO(copysign, 0) FORMS_OF_TWO(fmod, 0) FORMS_OF_TWO(remainder, 0)
                  FORMS_OF_TWO(pow, 4) FORMS_OF_TWO(atan2, 4) FORMS_OF_TWO(hypot, 4)};
  for (const Forms<T>& function : all) check_function(function);
}

TEST(Functions, OfFloatsAreAccurateRaiseNoNewFlagAndAreTheSameInEveryLane) {
  check_functions<float>();
}
TEST(Functions, OfDoublesAreAccurateRaiseNoNewFlagAndAreTheSameInEveryLane) {
  check_functions<double>();
}

TEST(Functions, AWholeExponentGivesOneValueHoweverItIsPassed) {
  test::Random random(6);
  for (int n = -20; n <= 20; ++n) {
    const auto x = Pack<double>::generate([&](int) { return random.real(-3, 3); });
    const double number = aether::pow(x[0], n);
    EXPECT_LE(ulp_between(number, std::pow(Wide{x[0]}, test::opaque<Wide>(n))), 4);
    EXPECT_EQ(aether::pow(x, n)[0], number);
    EXPECT_EQ(aether::pow(x, Pack<double>(n))[0], number);
  }
}

TEST(Functions, FmaRoundsOnce) {
  const double above = test::opaque(1 + 0x1p-30);
  const double below = test::opaque(1 - 0x1p-30);
  EXPECT_EQ(aether::fma(above, below, -1), -0x1p-60);
  EXPECT_EQ(aether::fma(Pack<double>(above), below, -1)[0], -0x1p-60);
  aether::Array<double> x(5);
  x = above;
  EXPECT_TRUE(all(fma(x, below, -1) == -0x1p-60));
}

TEST(Functions, SincosGivesBoth) {
  const auto [sine, cosine] = aether::sincos(Pack<float>(test::opaque(2.5F)));
  EXPECT_EQ(sine[0], aether::sin(2.5F));
  EXPECT_EQ(cosine[0], aether::cos(2.5F));
  aether::Array<float, 2> x(5);
  x = 2.5F;
  const auto [sines, cosines] = sincos(x);
  EXPECT_TRUE(all(sines == sine[0] && cosines == cosine[0]));
}

TEST(Functions, ComparisonsAndSumsOfNaNAndInfinityRaiseNoFlag) {
  aether::Array<float> x(67);
  aether::Array<float> y(67);
  for (const float value : {test::endless<float>(), test::nan<float>()}) {
    x.fill(value);
    const int raised = test::traps_of([&] {
      EXPECT_FALSE(any(isfinite(x)));
      EXPECT_EQ(all(aether::isnan(x)), test::is_nan(value));
      y = clamp(x, 0, x);
      EXPECT_TRUE(test::identical(sum(y), value));
      EXPECT_TRUE(test::identical(max(y), value));
      EXPECT_TRUE(test::identical(min(y), value));
    });
    // Fast math tells the compiler that no flag matters.
    EXPECT_TRUE(test::fast_math || raised == 0) << raised;
  }
}

}  // namespace function_tests
#endif
