#include <support/arrays.h>

#include <iomanip>
#include <sstream>

namespace vector_tests {

using namespace aether;
using Quaternion = Item<double, 4>;

TEST(Quaternions, FollowHamiltonsRules) {
  const Quaternion i{0, 1, 0, 0};
  const Quaternion j{0, 0, 1, 0};
  EXPECT_TRUE(all(quaternion_product(i, j) == Quaternion{0, 0, 0, 1}));
  EXPECT_TRUE(all(quaternion_product(i, i) == Quaternion{-1, 0, 0, 0}));
  // A quarter turn about z takes x to y.
  EXPECT_TRUE(all(quaternion_rotate(Item<int, 4>{3, 0, 0, 3}, Item<int, 3>{1, 0, 0}) ==
                  Item<double, 3>{0, 1, 0}));
  for (const double size : {0x1p-900, 0x1p900}) {
    EXPECT_EQ(rotation_matrix(Quaternion{size, 0, 0, size})(1, 0), 1);
    EXPECT_EQ(quaternion_inverse(Quaternion{size, 0, 0, size})(3), -0.5 / size);
  }
  EXPECT_TRUE(all(isnan(quaternion_inverse(Quaternion()))));
  EXPECT_TRUE(all(quaternion_of(rotation_matrix(j)) == j));
  EXPECT_TRUE(all(isnan(quaternion_rotate(Quaternion(), Item<double, 3>{1, 0, 0}))));
}

TEST(Quaternions, AgreeWithTheirMatricesInExpressions) {
  test::Random random(9);
  const auto p = test::randomised(Array<double, 4>(203), random);
  const auto q = test::randomised(Array<double, dyn>(4, 203), random);
  const auto v = test::randomised(Array<double, 3>(203), random);
  const auto sandwich =
      quaternion_product(quaternion_product(p, concat(0, v)), quaternion_inverse(p));
  EXPECT_LT(max(abs(sandwich - concat(0, quaternion_rotate(p, v)))), 1e-14);
  EXPECT_LT(max(abs(rotation_matrix(quaternion_product(p, q)) -
                    matmul(rotation_matrix(p), rotation_matrix(q)))),
            1e-14);
  const auto found = eval(quaternion_of(rotation_matrix(p)));
  EXPECT_LT(max(abs(found - sign(component<0>(p)) * normalized(p))), 1e-14);
  EXPECT_LT(
      max(abs(component<0>(quaternion_product(p, quaternion_conjugate(p))) - squared_norm(p))),
      1e-14);
  EXPECT_REFUSED(rotation_matrix(Array<double, dyn>(3, 1)), "a quaternion has 4 components");
}

TEST(Vectors, KeepIntegersAndPrecisions) {
  EXPECT_EQ(squared_norm(Item<int, 2>{2'000'000'000, 1}), 4'000'000'000'000'000'001);
  EXPECT_EQ(squared_norm(Item<Kokkos::complex<double>, 1>(Kokkos::complex<double>(3, 4))), 25);
  EXPECT_TRUE(all(normalized(Item<int, 2>{3, 4}) == Item<double, 2>{0.6, 0.8}));
  static_assert(std::is_same_v<decltype(concat(0.5, Item<float, 2>())), Item<float, 3>>);
  static_assert(std::is_same_v<decltype(concat(Item<int, 2>(), 0.5)), Item<double, 3>>);
  static_assert(std::is_same_v<decltype(concat(1, Pack<float>())), Item<Pack<float>, 2>>);
}

TEST(Vectors, BindTheirComponentsToNames) {
  Item<int, 2> item{1, 2};
  auto [copy_of_first, copy_of_second] = item;
  auto& [first, second] = item;
  first = 5;
  copy_of_second = 9;
  EXPECT_THAT((std::array{item(0), second, copy_of_first, copy_of_second}),
              testing::ElementsAre(5, 2, 1, 9));
  Array<int, 2> x{item};
  const auto host = x.hostView();
  auto [old, other] = host[0];
  host[0] = 0;
  EXPECT_EQ(old + other, 7);
}

template <class T>
void check_functions() {
  using Limits = std::numeric_limits<T>;
  test::Random random(10);
  std::vector<T> values{0,
                        -T{0},
                        0.5,
                        -0.5,
                        1.5,
                        2.5,
                        -2.5,
                        3,
                        6,
                        Limits::max(),
                        Limits::denorm_min(),
                        Limits::infinity(),
                        -Limits::infinity(),
                        Limits::quiet_NaN()};
  for (int k = 0; k < 100; ++k)
    values.push_back(static_cast<T>(random.real() * std::exp2(random.integer(-8, 60))));
  const auto same = [](T a, T b) { return a == b || (std::isnan(a) && std::isnan(b)); };
  for (const T x : values) {
    const Pack<T> lanes = x;
    EXPECT_PRED2(same, aether::rint(lanes)[0], std::rint(x));
    EXPECT_PRED2(same, aether::rint(x), std::rint(x));
    EXPECT_EQ(aether::isinf(lanes)[0], std::isinf(x));
    EXPECT_PRED2(same, aether::sign(lanes)[0], std::isnan(x) ? x : T(x > 0) - T(x < 0));
    for (const T y : values) {
      EXPECT_PRED2(same, aether::remainder(lanes, y)[0], std::remainder(x, y));
      EXPECT_PRED2(same, aether::fmin(lanes, y)[0], std::fmin(x, y));
      EXPECT_PRED2(same, aether::fmax(x, y), std::fmax(x, y));
    }
  }
  for (int power = 0; power <= (sizeof(T) == 4 ? 10 : 22); ++power) {
    EXPECT_EQ(aether::exp10(static_cast<T>(power)),
              static_cast<T>(std::stod("1e" + std::to_string(power))));
  }
  for (int trial = 0; trial < 3000; ++trial) {
    const auto low = static_cast<T>(random.oneIn(2) ? 0 : random.real(-9, 9));
    const auto high = static_cast<T>(low + random.real(0.1, 9));
    const T period = high - low;
    const auto x = static_cast<T>(low + random.integer(-3, 3) * period +
                                  random.real() * std::exp2(-random.integer(0, 70)));
    const T wrapped = wrap(Pack<T>(x), low, high)[0];
    EXPECT_TRUE(wrapped >= low && wrapped < high) << x;
    EXPECT_EQ(wrapped, x >= low && x < high ? x : wrap(x, low, high));
    EXPECT_LT(std::abs(std::remainder(wrapped - x, period)), 100 * Limits::epsilon());
  }
  EXPECT_TRUE(std::isnan(wrap(Limits::infinity(), 0, 1)) &&
              std::isnan(wrap(Limits::quiet_NaN(), 0, 1)));
  EXPECT_TRUE(std::isnan(wrap(T{1}, 2, 0)) && std::isnan(wrap(T{1}, 1, 1)));
}

TEST(SmallFunctions, AgreeWithTheCLibrary) {
  check_functions<float>();
  check_functions<double>();
}

TEST(SmallFunctions, TakeIntegers) {
  const auto x = test::array_of({-7, -1, 0, 4, 5, INT_MIN});
  EXPECT_THAT(test::values_of(eval(wrap(x, 0, 5))), testing::ElementsAre(3, 4, 0, 4, 0, 2));
  EXPECT_THAT(test::values_of(eval(sign(x))), testing::ElementsAre(-1, -1, 0, 1, 1, -1));
  EXPECT_EQ(wrap(-1, 0, std::size_t{5}), 4);
  EXPECT_EQ(wrap(7U, -2, 2), -1);
}

TEST(ArrayFromList, LeavesBracedSizesTheirMeaning) {
  EXPECT_EQ((Array<double, 3>{5}.samples()), 5U);
  EXPECT_EQ((Array<int, 1>{5}.samples()), 5U);
  EXPECT_EQ((Array<int>{5}.samples()), 5U);
  EXPECT_EQ((Array<char>("label", 2).samples()), 2U);
  EXPECT_EQ((Array<double, 2>{{1, 2}}.samples()), 1U);
  EXPECT_TRUE(Array<double>(std::vector<double>()).empty());
}

TEST(ArrayPrinting, AbbreviatesAsNumPyDoes) {
  const auto text = [](const auto& array) {
    return (std::ostringstream() << std::setprecision(2) << array).str();
  };
  EXPECT_EQ(text(Array<double, 2>{{1, 2.54}, {-3, 4}}), "[[  1  -3]\n [2.5   4]]");
  EXPECT_EQ(text(Array<int>(test::counting<int>(1001))), "[   0    1    2 ...  998  999 1000]");
  EXPECT_EQ(text(Array<std::int8_t>(std::array{65})), "[65]");
  EXPECT_EQ(text(Array<int, 3>()), "[]");
}

}  // namespace vector_tests
