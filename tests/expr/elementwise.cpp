#include <support/arrays.h>
#include <support/events.h>
#include <support/gate.h>

namespace elementwise_tests {

using namespace aether;
using test::expect_elements;
using test::randomised;

template <class Expression>
using ValueOf = typename Expression::value_type;
static_assert(std::is_same_v<ValueOf<decltype(2.0 * Array<float>() + 1)>, float>);
static_assert(std::is_same_v<ValueOf<decltype(pow(Array<float>(), 2.5))>, float>);
static_assert(std::is_same_v<ValueOf<decltype(where(Array<bool>(), Array<float>(), 0.0))>, float>);
static_assert(std::is_same_v<ValueOf<decltype(Array<int>() * 2.5)>, double>);
static_assert(std::is_same_v<ValueOf<decltype(Array<float>() * Array<double>())>, double>);
static_assert(std::is_same_v<ValueOf<decltype(Item<float, 3>() * 2.0)>, float>);

using Left = BasicArray<double, extents<3, dyn>, layout_left>;
using Right = BasicArray<double, extents<3, 7>, layout_right>;
static_assert(
    std::is_same_v<decltype(eval(Array<double, dyn>() + Array<double, 3>())), Array<double, 3>>);
static_assert(std::is_same_v<decltype(eval(Left() * Array<double>())), Left>);
static_assert(std::is_same_v<decltype(eval(Right() - Left())), Right>);

TEST(Expression, MatchesANaiveLoopAtEveryLengthAndAcrossLayouts) {
  test::Random random(10);
  for (const index_t n : {0, 1, 3, 4, 5, 17, 600, 40001}) {
    const auto x = randomised(Array<double, 3>(n), random);
    const auto y = randomised(Array<double, 3>(n), random);
    const auto w = randomised(Left(n), random, 1, 2);
    const auto hx = x.hostView();
    const auto hy = y.hostView();
    const auto hw = w.hostView();
    Array<double, 3> z(n);
    z = -x + 2.0 * y;
    expect_elements(z, [&](auto... i) { return -hx(i...) + 2 * hy(i...); });
    z -= x / w;
    expect_elements(z, [&](auto... i) { return 2 * hy(i...) - hx(i...) - hx(i...) / hw(i...); });
    Left left(n);
    left = where(x < y && !(x > 0.5), exp(x), clamp(y, -0.25, 0.25)) + max(x, y);
    expect_elements(left, [&](auto... i) {
      const double a = hx(i...);
      const double b = hy(i...);
      return (a < b && a <= 0.5 ? std::exp(a) : std::clamp(b, -0.25, 0.25)) + std::max(a, b);
    });
  }
}

TEST(Expression, MatchesANaiveLoopOnRandomStridedViews) {
  test::Random random(11);
  const auto source = randomised(Array<float, dyn, dyn>(5, 6, 300), random);
  const auto host = source.hostView();
  for (int trial = 0; trial < 60; ++trial) {
    const index_t rows = random.integer(1, 5);
    const index_t n = random.integer(1, 100);
    const index_t step = random.integer(1, 3);
    const auto all = source.deviceView(aether::read);
    const auto a = slice(all, range(0, rows), range(0, rows), range(0, n * step, step));
    const auto b =
        permute<1, 0, 2>(slice(all, range(0, rows), range(0, rows), range(n - 1, -1, -1)));
    Array<float, dyn, dyn> z(5, 6, 100);
    assign(slice(z.deviceView(read_write), range(0, rows), range(0, rows), range(0, n)), a - b);
    expect_elements(z, [&](index_t r, index_t c, index_t i) {
      return r < rows && c < rows && i < n ? host(r, c, i * step) - host(c, r, n - 1 - i) : 0;
    });
  }
}

struct Blend {
  KOKKOS_FUNCTION double operator()(int a, double b) const { return a > 0 ? a + b : b; }
};

TEST(Expression, HandlesIntegersBoolsCastsAndFunctors) {
  test::Random random(12);
  const auto k = randomised(Array<int, 2>(37), random, -50, 50);
  const auto h = k.hostView();
  const Array<bool, 2> even = eval(k % 2 == 0 || k > 40);
  expect_elements(even, [&](auto... i) { return h(i...) % 2 == 0 || h(i...) > 40; });
  expect_elements(eval(where(even, k / 3, cast<int>(k * 0.5))), [&](auto... i) {
    return h(i...) % 2 == 0 || h(i...) > 40 ? h(i...) / 3 : h(i...) / 2;
  });
  expect_elements(eval(map(Blend{}, k, 0.5)), [&](auto... i) { return Blend{}(h(i...), 0.5); });
  EXPECT_TRUE(all(Array<unsigned>(3) > -1));
}

TEST(Expression, HandlesComplexNumbers) {
  using Complex = Kokkos::complex<float>;
  Array<Complex, 2> z(5);
  z = Complex(3, 4);
  z = 2.0 * z * conj(z) + Kokkos::complex<double>(0, 1) * abs(z);
  EXPECT_EQ(z.hostView(aether::read)(1, 4), Complex(50, 5));
  EXPECT_EQ(sum(z), Complex(500, 50));
  EXPECT_FLOAT_EQ(max(norm(z)), std::sqrt(2 * 2525.0F));
}

TEST(Expression, BroadcastsScalarsItemsAndPerSampleScalars) {
  test::Random random(13);
  const auto m = randomised(Array<double>(21), random);
  const auto h = m.hostView();
  Array<double, 3> z(21);
  z = Item<double, 3>{1, 2, 3};
  z = z * m + Item<double, 3>{0, 10, 20};
  expect_elements(z, [&](index_t c, index_t i) { return (c + 1) * h(i) + 10 * c; });
  z = m;
  expect_elements(z, [&](index_t, index_t i) { return h(i); });
  z = 7;
  expect_elements(z, [](auto...) { return 7; });
}

TEST(Expression, IsOneLabelledKernelAndAllocatesNothing) {
  const Array<double, 3> x(50000);
  const Array<double, 3> w(50000);
  Array<double, 3> z(50000);
  const test::Events events;
  z = x + 2.0 * z - cross(x, w);
  z += x;
  sum(x * w);
  EXPECT_THAT(events.kernels,
              testing::ElementsAre("aether::assign", "aether::assign", "aether::sum"));
  EXPECT_THAT(events.allocations, testing::IsEmpty());
}

TEST(Expression, ARunTimeMismatchNamesBothShapesAndWritesNothing) {
  Array<double, 3> z(5);
  const Array<double, dyn> k(4, 5);
  EXPECT_REFUSED((z + Array<double, 3>(6)),
                 "operator+: the shapes (3, 5) and (3, 6) do not fit: they must be equal");
  EXPECT_REFUSED(z * k, "(3, 5) and (4, 5)");
  EXPECT_REFUSED(cross(z, k), "cross: the shapes (3, 5) and (4, 5)");
  z.hostView(read_write);
  EXPECT_REFUSED(z = -k, "the destination is (3, 5), the source is (4, 5)");
  EXPECT_EQ(z.state(), MirrorState::host_newer);
}

TEST(Expression, OutlivesItsOperandsAndSeesLaterWrites) {
  Array<double> a(4);
  const auto e = a + 2.0 * eval(a + 1.0);
  a.hostView(read_write)(3) = 5;
  expect_elements(eval(e), [](index_t i) { return i == 3 ? 7 : 2; });
  a.push_back(1);
  EXPECT_REFUSED(eval(e), "was resized or reallocated after this expression was built");
}

GATED_TEST(Expression, OnAStreamWaitsItsTurnAndKeepsItsArraysAlive) {
  Array<double> z(100);
  const Stream stream;
  test::Gate gate(stream);
  assign(z, Array<double>(100) + 3.0, stream);
  assign(z, z * z, stream);
  EXPECT_FALSE(stream.ready());
  gate.open();
  EXPECT_EQ(sum(z, stream), 900);
}

TEST(Expression, AShiftInPlaceNeedsRoomForItsElementsAlone) {
  BasicArray<int, extents<dyn, dyn>, layout_left> x(1000, 50);
  for (int i = 0; i < 50; ++i) x.hostView(read_write)(3, i) = i;
  const auto row = slice(x.deviceView(read_write), 3, full_extent);
  const test::Events events;
  assign(slice(row, range(1, 50)), slice(row, range(0, 49)));
  EXPECT_THAT(events.sizes, testing::Contains(testing::Ge(49 * sizeof(int))));
  EXPECT_THAT(events.sizes, testing::Each(testing::Lt(1000 * sizeof(int))));
  expect_elements(x, [](index_t c, index_t i) { return c == 3 && i > 0 ? i - 1 : 0; });
}

TEST(Expression, ComparesMixedSignsByValueAtTheirLimits) {
  Array<std::int64_t> a;
  Array<std::uint64_t> b;
  std::vector<int> expected;
  for (const std::int64_t left : {INT64_MIN, std::int64_t{-1}, std::int64_t{0}, INT64_MAX}) {
    for (const std::uint64_t right : {std::uint64_t{0}, std::uint64_t{INT64_MAX}, UINT64_MAX}) {
      a.push_back(left);
      b.push_back(right);
      expected.push_back(std::cmp_less(left, right) + 2 * std::cmp_equal(left, right));
    }
  }
  const auto of = [&](index_t i) { return expected[i]; };
  expect_elements(eval(cast<int>(a < b) + 2 * cast<int>(a == b)), of);
  expect_elements(eval(cast<int>(b > a) + 2 * cast<int>(b == a)), of);
}

TEST(Expression, WorksOnHostViews) {
  auto data = test::counting<float>(6);
  const auto v = make_view<float, 2, dyn>(data.data(), 3);
  v *= v;
  EXPECT_EQ(sum(v), 55);
}

TEST(Expression, FiveAxesOfOneLayoutBecomeOneLoop) {
  const auto v = make_view<float, 5, 4, 4, 4, dyn>(static_cast<float*>(nullptr), layout_left{}, 9);
  const std::array operands{detail::footprint_of(v), detail::footprint_of(v)};
  std::array<index_t, 2 * detail::max_rank> strides{};
  const detail::SweepPlan plan = detail::plan_sweep(operands, true, strides.data());
  EXPECT_EQ(plan.rank, 1U);
  EXPECT_EQ(plan.extents[0], 320 * 9);
  EXPECT_TRUE(plan.adjacent);
}

TEST(Expression, TheGpuKernelsGiveTheSameResults) {
  test::Random random(14);
  const auto x = randomised(Array<double, 3>(700), random);
  const auto y = randomised(Left(700), random);
  Array<double, 3> z(700);
  const auto e = x * y;
  detail::assign_expression<true>(z.deviceView(aether::write), nullptr, Intent::write, e, {});
  expect_elements(z, [&](auto... i) { return x.hostView()(i...) * y.hostView()(i...); });
  EXPECT_NEAR((detail::reduce<"sum", detail::SumReducer, false, true>(e, {})), sum(z), 1e-12);
  EXPECT_EQ(
      (detail::reduce<"min", detail::ElementReducer<detail::Fold::min>, true, true>(e, {})(1)),
      min_samples(z)(1));
}

}  // namespace elementwise_tests
