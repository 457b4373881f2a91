#include <support/arrays.h>

namespace table_tests {

using namespace aether;
using testing::IsNan;

template <class T>
struct LookUp {
  template <class X, class Y>
  AETHER_INLINE void operator()(const X& x, const Y& y) const {
    y = table(x);
  }
  TableView<T, 1> table;
};

template <class T>
void check_against_a_search() {
  test::Random random(11);
  for (int trial = 0; trial < 30; ++trial) {
    const index_t count = random.integer(2, 200);
    const double unevenness = trial % 3 == 0 ? 0 : trial % 3 == 1 ? 0.3 : 5;
    std::vector<T> knots{static_cast<T>(random.real(-9, 9))};
    while (std::ssize(knots) < count)
      knots.push_back(knots.back() + static_cast<T>(0.1 * std::exp(unevenness * random.real())));
    const auto values = test::values_of(test::randomised(Array<T>(count), random));
    std::vector<T> points;
    for (index_t k = 0; k + 1 < count; ++k) {
      points.insert(points.end(), {knots[k], std::nextafter(knots[k + 1], knots[k]),
                                   static_cast<T>(random.real(knots[k], knots[k + 1]))});
    }
    points.push_back(knots.back());
    const Table<T> table(knots, values);
    Array<T> found(points.size());
    for_each_sample("look up", reads(Array<T>(points)), writes(found), LookUp<T>{table.view()});
    const auto results = test::values_of(found);
    for (std::size_t p = 0; p < points.size(); ++p) {
      const index_t k =
          std::min<index_t>(std::ranges::upper_bound(knots, points[p]) - knots.begin(), count - 1) -
          1;
      const double t = (double{points[p]} - knots[k]) / (double{knots[k + 1]} - knots[k]);
      const double tolerance = t == 0 || t == 1 ? 0 : 8 * std::numeric_limits<T>::epsilon();
      ASSERT_NEAR(results[p], std::lerp(double{values[k]}, double{values[k + 1]}, t), tolerance)
          << trial << " " << p;
      ASSERT_NEAR(results[p], table.hostView()(points[p]), detail::gpu_build ? tolerance : 0);
    }
  }
}

TEST(Table, InterpolatesBetweenEvenAndUnevenKnots) {
  check_against_a_search<float>();
  check_against_a_search<double>();
}

TEST(Table, GivesWhatWasChosenOutside) {
  const auto at = [](double x, auto... outside) {
    const Table<double> table({0, 1, 3}, {10, 20, 30}, outside...);
    return table.hostView()(x);
  };
  EXPECT_THAT(at(3.001), IsNan());
  EXPECT_THAT(at(-INFINITY), IsNan());
  EXPECT_EQ(at(-1, Outside::clamp), 10);
  EXPECT_EQ(at(INFINITY, Outside::clamp), 30);
  EXPECT_EQ(at(-1, Outside::extrapolate), 0);
  EXPECT_EQ(at(5, Outside::extrapolate), 40);
  EXPECT_EQ(at(5, -7.0), -7);
  EXPECT_THAT(
      (std::array{at(NAN), at(NAN, Outside::clamp), at(NAN, Outside::extrapolate), at(NAN, 0.0)}),
      testing::Each(IsNan()));
}

TEST(Table, ReproducesABilinearFunction) {
  const auto exact = [](double x, double y) { return 1 + 2 * x - y + 0.5 * x * y; };
  const std::vector<double> rows{-1, 0, 4};
  const std::vector<double> columns{1, 2, 2.5, 9};
  Array<double, dyn> values(3, 4);
  test::for_each_index(values.extents(), [&](index_t r, index_t c) {
    values.hostView()(r, c) = exact(rows[r], columns[c]);
  });
  const Table<double, 2> table(rows, columns, values);
  test::Random random(12);
  const auto x = test::randomised(Array<double>(100), random, -1, 4);
  const auto y = test::randomised(Array<double>(100), random, 1, 9);
  EXPECT_LT(max(abs(map(table.view(), x, y) - (1 + 2 * x - y + 0.5 * x * y))), 1e-13);
  EXPECT_EQ(table.hostView()(Pack<double>(0), 2)[0], exact(0, 2));
  EXPECT_THAT(table.hostView()(0, 9.5), IsNan());
  EXPECT_THAT(table.hostView()(4.5, 2), IsNan());
  EXPECT_REFUSED((Table<double, 2>(columns, rows, values)), "axis 0 has 4 knots, but 3 values");
}

TEST(Table, AnInfiniteValueReachesToTheNextKnot) {
  const Table<double> table({0, 1, 2}, {-INFINITY, 3, INFINITY});
  const auto at = table.hostView();
  EXPECT_THAT((std::array{at(0.5), at(1), at(1.5)}), testing::ElementsAre(-INFINITY, 3, INFINITY));
}

TEST(Table, RefusesKnotsThatDoNotRise) {
  EXPECT_REFUSED(Table<double>({0, 2, 2}, {1, 2, 3}), "knot 2 of axis 0 is 2, after 2");
  EXPECT_REFUSED(Table<double>({0, NAN, 2}, {1, 2, 3}), "knot 1");
  EXPECT_REFUSED(Table<double>({0, INFINITY}, {1, 2}), "finite");
  EXPECT_REFUSED(Table<double>({1}, {1}), "at least 2");
}

}  // namespace table_tests
