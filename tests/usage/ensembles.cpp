#include <aether/linalg/linalg.h>
#include <support/arrays.h>

#include <sstream>

// [NumberTraits]
template <class V>
struct Tangent {
  V value;
  V slope = 0;
  AETHER_INLINE Tangent operator*(const Tangent& b) const {
    return {value * b.value, value * b.slope + slope * b.value};
  }
  // +, - and / likewise
};

template <class V>
struct aether::NumberTraits<Tangent<V>> {
  AETHER_INLINE static V value(const Tangent<V>& x) { return x.value; }
  template <class Function, class... X>
  AETHER_INLINE static Tangent<V> map(const Function& f, const X&... x) {
    return {f(x.value...), f(x.slope...)};
  }
};
// [NumberTraits]

namespace usage_of_ensembles {

using test::values_of;
using testing::ElementsAre;

TEST(UsageEnsembles, SelectsAmongOwnNumbers) {
  using P = aether::Pack<double>;
  const Tangent<P> x{3, 1};
  EXPECT_EQ(aether::select(x.value > 0, x * x, x).slope[0], 6);
}

KERNEL_TEST(UsageEnsembles, IteratesAndAppends) {
  // [iterate]
  aether::Array<double> x(std::array{1.0, 40.0, 6.0});
  aether::iterate(
      "halve", aether::updates(x), AETHER_LAMBDA(auto own) {
        own /= 2;
        return own >= 1;  // x ends as 0.5, 0.625 and 0.75
      });
  // [iterate]
  // [appends]
  aether::Array<double> large, halves;
  aether::for_each_sample(
      "collect", aether::reads(x), aether::appends(large, 1), aether::appends(halves, 1),
      AETHER_LAMBDA(auto own, auto some, auto each) {
        some.appendIf(own > 0.6, own);
        each.append(own / 2);
      });
  // [appends]
  EXPECT_THAT(values_of(large), ElementsAre(0.625, 0.75));
  EXPECT_THAT(values_of(halves), ElementsAre(0.25, 0.3125, 0.375));
}

KERNEL_TEST(UsageEnsembles, KeepsAMinimum) {
  // [minimum]
  aether::Array<int> lowest(std::array{9, 9});
  aether::Accumulator minima(lowest, aether::minimum);
  const auto view = minima.view();
  aether::parallel_for(
      "lowest", 6, KOKKOS_LAMBDA(int k) { view(k % 2).include(7 - k); });  // 3 and 2
  // [minimum]
  EXPECT_THAT(values_of(lowest), ElementsAre(3, 2));
}

KERNEL_TEST(UsageEnsembles, Interpolates) {
  // [Table]
  const aether::Table<double> table({0, 1, 4}, {10, 20, 50});
  const auto line = table.view();
  aether::Array<double> x(std::array{0.5, 2.0});
  aether::for_each_sample(
      "look up", aether::updates(x), AETHER_LAMBDA(auto own) { own = line(own); });  // 15 and 30
  // [Table]
  // [Table::two_axes]
  const aether::Array<double, 2> values{{0, 10}, {1, 11}};  // (i, j) holds 10 i + j
  const aether::Table<double, 2> plane({0, 1}, {0, 1}, values, aether::Outside::clamp);
  const double edge = plane.hostView()(0.5, 7);  // 6
  // [Table::two_axes]
  EXPECT_THAT(values_of(x), ElementsAre(15, 30));
  EXPECT_EQ(edge, 6);
}

TEST(UsageEnsembles, Summarises) {
  // [mean_samples]
  const aether::Array<double> x(std::array{4.0, 1.0, 7.0, 100.0});
  const double mean = aether::mean_samples(x, x < 50);            // 4
  const double variance = aether::covariance_samples(x, x < 50);  // 9
  // [mean_samples]
  // [quantile_samples]
  const double median = aether::quantile_samples(x, 0.5);  // 5.5
  const auto ends = aether::quantile_samples(x, {0, 1});   // 1 and 100
  // [quantile_samples]
  // [argmin]
  const aether::index_t smallest = aether::argmin(x);           // 1
  const aether::index_t largest = aether::argmax(x, x < 50);    // 2
  const auto of_each = aether::argmin_samples(concat(x, -x));   // {1, 3}
  const auto mirrored = aether::argmax_samples(concat(x, -x));  // {3, 1}
  // [argmin]
  // [sum_by_key]
  const auto by_key =
      aether::sum_by_key(x, aether::Array<int>(std::array{1, 0, 1, 0}), 2);  // 101 and 11
  const auto by_segment =
      aether::sum_by_segment(x, aether::Array<int>(std::array{0, 3, 4}));  // 12 and 100
  // [sum_by_key]
  EXPECT_THAT((std::array{mean, variance, median, ends[1]()}), ElementsAre(4, 9, 5.5, 100));
  EXPECT_THAT((std::array{smallest, largest, of_each(1), mirrored(1)}), ElementsAre(1, 2, 3, 1));
  EXPECT_THAT(values_of(by_key), ElementsAre(101, 11));
  EXPECT_THAT(values_of(by_segment), ElementsAre(12, 100));
}

TEST(UsageEnsembles, ListsAndPrints) {
  // [Array::from_list]
  const aether::Array<int, 2> x{{1, 2}, {3, 4}, {5, 6}};
  std::ostringstream text;
  text << x;  // [[1 3 5]
              //  [2 4 6]]
  // [Array::from_list]
  EXPECT_EQ(text.str(), "[[1 3 5]\n [2 4 6]]");
}

TEST(UsageEnsembles, Turns) {
  using aether::Item;
  // [quaternion_product]
  const Item<double, 4> q{1, 0, 0, 1};                                  // a quarter turn about z
  const auto one = quaternion_product(q, quaternion_conjugate(q)) / 2;  // {1, 0, 0, 0}
  const auto back = quaternion_inverse(q);                              // {0.5, 0, 0, -0.5}
  // [quaternion_product]
  // [quaternion_rotate]
  const auto turned = quaternion_rotate(q, Item<double, 3>{1, 0, 0});  // {0, 1, 0}
  const auto unit = quaternion_of(rotation_matrix(q));                 // q, normalized
  // [quaternion_rotate]
  // [concat]
  const Item<double, 4> pure = concat(0, turned);  // {0, 0, 1, 0}
  // [concat]
  // [structured_bindings]
  const auto [w, x, y, z] = pure;
  const double third = aether::get<2>(pure);  // 1, as y is
  // [structured_bindings]
  // [normalized]
  const double square = squared_norm(q);  // 2
  const auto direction = normalized(q);   // {0.707, 0, 0, 0.707}
  // [normalized]
  EXPECT_THAT((std::array{w, x, y, z, square, one(0)}), ElementsAre(0, 0, 1, 0, 2, 1));
  EXPECT_LT(norm(unit - direction), 1e-15);
  EXPECT_THAT((std::array{back(3), third}), ElementsAre(-0.5, 1));
}

TEST(UsageEnsembles, ChoosesAndWraps) {
  // [simd::sign]
  const double direction = aether::sign(-0.3);  // -1
  const bool endless = aether::isinf(1e308);    // false
  // [simd::sign]
  // [simd::fmin]
  const double known = aether::fmax(aether::fmin(2.0, NAN), NAN);  // 2, where min and max give NaN
  // [simd::fmin]
  // [simd::wrap]
  const double inside = aether::wrap(-1e-20, 0, 10);  // 0, since 10 - 1e-20 rounds to 10
  const double nearest = aether::remainder(9.0, 10);  // -1
  // [simd::wrap]
  EXPECT_FALSE(endless);
  EXPECT_THAT((std::array{direction, known, inside, nearest}), ElementsAre(-1, 2, 0, -1));
}

TEST(UsageEnsembles, Draws) {
  // [Random::integer]
  const aether::Random<double> random(42);
  const aether::index_t die = random.integer(7, 0, 1, 7);  // id 7, draw 0: from 1 to 6
  const double wait = 3 * random.exponential(7, 0);        // with the mean 3
  const double size = random.lognormal(7, 0, 2.0, 0.1);    // near e^2
  const bool sure = random.bernoulli(7, 0, 1.0);
  // [Random::integer]
  // [Random::multivariateNormal]
  const aether::Item<double, 2, 1> factor{{1}, {2}};
  const auto point =
      random.multivariateNormal(7, 0, aether::Item<double, 2>(), factor);  // on the line y = 2 x
  // [Random::multivariateNormal]
  EXPECT_TRUE(die >= 1 && die <= 6 && wait > 0 && sure);
  EXPECT_NEAR(std::log(size), 2, 0.6);
  EXPECT_EQ(point(1), 2 * point(0));
}

TEST(UsageEnsembles, KeepsFactors) {
  using aether::Item;
  // [linalg::lu_item]
  const Item<double, 2, 2> a{{0, 2}, {4, 0}};
  const auto factors = aether::linalg::lu(a);  // factors.status is 0, and factors.det() -8
  const Item<double, 2> x = factors.solve(Item<double, 2>{2, 8});            // {2, 1}
  const Item<double, 2> y = factors.solveTransposed(Item<double, 2>{4, 2});  // {1, 1}
  // [linalg::lu_item]
  // [linalg::lu]
  const auto all_factors = aether::linalg::lu(aether::Array<double, 2, 2>{a, 2 * a});
  const aether::Array<double, 2> b{{2, 8}, {2, 8}};
  auto solutions = b.similar();
  const aether::Array<int> status = all_factors.solve(b, solutions);  // {2, 1} and {1, 0.5}
  auto others = b.similar();
  const auto turned = all_factors.solveTransposed(b, others);  // {4, 0.5} and {2, 0.25}
  aether::Array<double> determinants(2);
  const auto finite = all_factors.det(determinants);  // -8 and -32
  // [linalg::lu]
  // [linalg::lstsq]
  const Item<double, 3, 2> points{{1, 0}, {1, 1}, {1, 2}};
  Item<double, 2> line;
  aether::linalg::lstsq(points, Item<double, 3>{0, 3, 3}, line);  // 0.5 + 1.5 x
  // [linalg::lstsq]
  EXPECT_THAT((std::array{x(0), x(1), factors.det(), sum(solutions)}), ElementsAre(2, 1, -8, 4.5));
  EXPECT_THAT((std::array{y(0), y(1), sum(others), sum(determinants)}),
              ElementsAre(1, 1, 6.75, -40));
  EXPECT_FALSE(any(status) || any(turned) || any(finite));
  EXPECT_LT(norm(line - Item<double, 2>{0.5, 1.5}), 1e-15);
}

}  // namespace usage_of_ensembles
