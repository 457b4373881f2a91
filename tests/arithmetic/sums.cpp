#include "bits.h"

namespace sum_tests {

using namespace aether;

/// Fast math lets the compiler reorder each copy of a loop in its own way.
constexpr double slack = test::fast_math ? 1e-11 : 0;

template <class Function>
void expect_one_value_everywhere(const Function& function) {
  test::Random random(60);
  for (int trial = 0; trial < 20; ++trial) {
    const Item<double, 3> value{random.real(), random.real(0, 9), random.real()};
    const index_t n = random.integer(1, 70);
    Array<double, 3> x(n);
    BasicArray<double, extents<3, dyn>, layout_left> left(n);
    x = value;
    left = value;
    const auto first = eval(function(x));
    const auto wanted = first.hostView(aether::read)[0].load();
    EXPECT_LE(max(abs(first - wanted)), slack);
    EXPECT_LE(max(abs(eval(function(left)) - wanted)), slack);
    x = function(left);
    EXPECT_LE(max(abs(x - wanted)), slack);
  }
}

TEST(Position, EqualInputsGiveEqualOutputsInAnyPlaceAndLayout) {
  expect_one_value_everywhere([](const auto& x) { return sin(x) * exp(x) + 0.3 * x * x; });
  expect_one_value_everywhere([](const auto& x) { return x * dot(x, x) - tanh(x) / norm(x); });
  expect_one_value_everywhere([](const auto& x) { return x * dot(x, x) + cross(x, x + 1) * x; });
}

KERNEL_TEST(Position, AShortLastGroupRoundsAsTheOthersDo) {
  test::Random random(62);
  BasicArray<double, extents<4, dyn>, layout_left> x(67);
  Array<double> y(67);
  const auto in = x.deviceView();
  const auto out = y.deviceView();
  for (int trial = 0; trial < 20; ++trial) {
    x = Item<double, 4>{random.real(), random.real(), random.real(), random.real()};
    parallel_for(
        "products", lanes<double>(67), KOKKOS_LAMBDA(Lanes<double> e) {
          out(e) = in(0, e) * in(1, e) + in(2, e) * in(3, e) + in(0, e);
        });
    EXPECT_LE(max(y) - min(y), slack);
  }
}

TEST(Sums, AlongComponentsStayAccurate) {
  constexpr index_t length = 300'000;
  Array<float, dyn> x(length, 9);
  Array<float> weight(9);
  x = 0.1F;
  weight = 1;
  const double total = double{0.1F} * length;
  const double squares = double{0.1F * 0.1F} * length;
  EXPECT_NEAR(sum(x * weight), 9 * total, 9e-6 * total);
  EXPECT_LE(max(abs(dot(x, x) - squares)), 1e-6 * squares);
  EXPECT_LE(max(abs(norm(x) - std::sqrt(squares))), 1e-6 * std::sqrt(squares));
  EXPECT_NEAR(std::get<1>(sums(weight, x)), 9 * total, 9e-6 * total);
}

TEST(Sums, KeepWhatEachStepRoundsAway) {
  detail::Compensated<double> total = test::opaque(1e16);
  detail::LongSum<Pack<float>> lanes;
  lanes.add(test::opaque(0x1p30F));
  for (int k = 1; k < 8; ++k) lanes.add(0.0F);
  for (int k = 0; k < 1024; ++k) {
    total += test::opaque(0.25);
    lanes.add(test::opaque(1.0F));
  }
  EXPECT_EQ(total.value(), 1e16 + 256);
  EXPECT_EQ(lanes.value()[0], 0x1p30F + 1024);
}

TEST(Sums, SeveralInOnePassAreThoseOfEachAlone) {
  test::Random random(61);
  for (const index_t n : {0, 5, 40'003}) {
    const auto r = test::randomised(Array<double>(n), random);
    const auto z = test::randomised(Array<double, 3>(n), random);
    const auto narrow = test::randomised(Array<float>(n), random);
    const auto [rr, rz, zz] = sums(r * r, r * z, z * z);
    EXPECT_NEAR(rr, sum(r * r), 1e-10);
    EXPECT_NEAR(rz, sum(r * z), 1e-10);
    EXPECT_NEAR(zz, sum(z * z), 1e-10);
    const Stream stream;
    const auto [wide, single] = sums(r, narrow, stream);
    static_assert(std::is_same_v<decltype(single), const float>);
    EXPECT_NEAR(wide, sum(r), 1e-10);
    EXPECT_NEAR(single, sum(narrow), 1e-3);
    EXPECT_EQ(sums(r > 0, z > 0), std::tuple(sum(r > 0), sum(z > 0)));
  }
  EXPECT_REFUSED(sums(Array<double>(3), Array<double>(4)), "aether::sums: the shapes (3) and (4)");
}

TEST(Sums, OfHalvesAreComputedAsFloats) {
  Array<Half, 2> h(4099);
  h.fill(Half(-2.5));
  EXPECT_EQ(sum(h), -2.5F * 2 * 4099);
  EXPECT_EQ(max(h), -2.5F);
  EXPECT_EQ(min_samples(h)(1), -2.5F);
  EXPECT_TRUE(all(h));
  h = where(h < 0, h * 2, h);
  EXPECT_EQ(min(dot(h, h)), 50);
}

}  // namespace sum_tests
