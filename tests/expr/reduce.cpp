#include <support/arrays.h>

namespace reduce_tests {

using namespace aether;

template <class Owner>
void check_against_a_loop() {
  test::Random random(30);
  for (const index_t n : {1, 7, 33, 1025, 50001}) {
    const auto x = test::randomised(Owner(n), random, -100, 100);
    const auto h = x.hostView();
    std::array<double, 2> sums{};
    std::array<double, 2> lows{100, 100};
    double products = 0;
    double high = -100;
    test::for_each_index(h.extents(), [&](index_t c, index_t i) {
      sums[c] += h(c, i);
      lows[c] = std::min<double>(lows[c], h(c, i));
      high = std::max<double>(high, h(c, i));
      products += h(c, i) * h(c, i);
    });
    EXPECT_NEAR(sum(x), sums[0] + sums[1], 1e-8);
    EXPECT_NEAR(sum(dot(x, x)), products, 1e-12 * products);
    EXPECT_NEAR(sum_samples(x)(1), sums[1], 1e-8);
    EXPECT_EQ(max(x), high);
    EXPECT_EQ(min_samples(x)(0), lows[0]);
    EXPECT_TRUE(any(x >= high) && !any(x > high) && all(x <= high) && !all(x < high));
    EXPECT_EQ(any_samples(x <= lows[0])(1), lows[1] <= lows[0]);
    EXPECT_TRUE(all_samples(x >= lows[1])(1));
  }
}

TEST(Reduction, MatchesANaiveLoop) {
  check_against_a_loop<Array<double, 2>>();
  check_against_a_loop<BasicArray<std::int8_t, extents<2, dyn>, layout_left>>();
}

/// `reduce` as a GPU does it, on whichever back end this is.
template <class Reducer, class Source>
auto over_samples_as_on_a_gpu(const Source& source) {
  return detail::reduce<"test", Reducer, true, true>(detail::formula_of(source), {});
}

template <class T>
void check_words_against_a_loop() {
  test::Random random(32);
  const auto x = test::randomised(Array<T, 3>(700), random, -100, 100);
  const auto y = test::randomised(Array<std::int16_t, 3>(700), random, -100, 100);
  const auto first = x.hostView(aether::read);
  const auto second = y.hostView(aether::read);
  for (int trial = 0; trial < 60; ++trial) {
    // Most rows start a word, and end within one.
    const index_t begin = random.oneIn(3) ? random.integer(0, 40) : 16 * random.integer(0, 2);
    const auto part = range(begin, random.integer(begin, 700), random.oneIn(5) ? 2 : 1);
    double expected = 0;
    for (index_t i = part.begin; i < part.end; i += part.step) {
      for (index_t c = 0; c < 3; ++c) expected += first(c, i) + second(c, i);
    }
    const auto both = slice(x.deviceView(aether::read), full_extent, part) +
                      slice(y.deviceView(aether::read), full_extent, part);
    EXPECT_NEAR((detail::reduce<"test", detail::SumReducer, false, true>(both, {})), expected,
                1e-2);
    EXPECT_NEAR(sum(over_samples_as_on_a_gpu<detail::SumReducer>(both)), expected, 1e-2);
  }
}

TEST(Reduction, TakesEachElementOnceInWideWordsAndWithout) {
  check_words_against_a_loop<std::int8_t>();
  check_words_against_a_loop<float>();
}

TEST(Reduction, KeepsTheLastBytesOfAValueThatIsNoWholeNumberOfWords) {
  using Five = Array<std::int8_t, 5>;
  using Tree = decltype(detail::formula_of(Five()).tree);
  using Kernel = detail::ReduceKernel<detail::ElementReducer<detail::Fold::max>, Tree, true>;
  static_assert(sizeof(detail::DeviceReduce<Kernel>::value_type) == 8);
  static_assert(!detail::moves_whole<Item<std::int8_t, 5>>);

  Five x(5000);
  x.hostView(read_write)(4, 4321) = 9;
  EXPECT_EQ(over_samples_as_on_a_gpu<detail::ElementReducer<detail::Fold::max>>(x)(4), 9);
  Array<int, 3, 3> y(5000);
  y.hostView(read_write)(2, 2, 4321) = 1;
  const auto found = over_samples_as_on_a_gpu<detail::ElementReducer<detail::Fold::any>>(y > 0);
  EXPECT_TRUE(found(2, 2) && !found(2, 1));
}

TEST(Reduction, KeepsComponentsThatOutgrowSharedMemory) {
  test::Random random(31);
  for (const index_t n : {0, 1, 777}) {
    const auto x = test::randomised(Array<double, 5, 4, 4, 4>(n), random);
    const auto host = x.hostView();
    const auto sums = over_samples_as_on_a_gpu<detail::SumReducer>(x);
    test::for_each_index(sums.extents(), [&](auto... component) {
      double expected = 0;
      for (index_t i = 0; i < n; ++i) expected += host(component..., i);
      EXPECT_NEAR(sums(component...), expected, 1e-11);
    });
  }
}

TEST(Reduction, ALongSumOfFloatsStaysAccurate) {
  const index_t n = detail::check_bounds ? 3'000'000 : 100'000'000;
  Array<float> x(n, uninitialized);
  x.fill(0.1F);
  const double exact = double{0.1F} * static_cast<double>(n);
  EXPECT_NEAR(sum(x), exact, 1e-6 * exact);
  EXPECT_NEAR(sum_samples(x * Item<float, 2>{1, 1})(1), exact, 1e-6 * exact);
  EXPECT_NEAR(sum(slice(x.deviceView(), range(0, n, 2))), exact / 2, 1e-6 * exact / 2);
}

TEST(Reduction, NaNAndInfinityBehaveAsInNumPy) {
  for (const index_t at : {0, 50, 98}) {
    Array<double> x(99);
    x.hostView(read_write)(at) = NAN;
    EXPECT_TRUE(std::isnan(sum(x)) && std::isnan(min(x)) && std::isnan(max(x)));
    EXPECT_TRUE(any(x));
    EXPECT_EQ(sum(aether::isnan(x)), 1);
    x.hostView(read_write)(at) = INFINITY;
    EXPECT_EQ(sum(x), INFINITY);
    EXPECT_EQ(max(-x - INFINITY), -INFINITY);
  }
}

TEST(Reduction, EmptyInputBehavesAsInNumPy) {
  const Array<double, 3> none(0);
  EXPECT_EQ(sum(none), 0);
  EXPECT_EQ(sum_samples(none)(2), 0);
  EXPECT_FALSE(any(none > 0));
  EXPECT_TRUE(all(none > 0));
  EXPECT_REFUSED(min(none), "aether::min: the input of shape (3, 0) is empty");
  EXPECT_REFUSED(max_samples(none), "aether::max_samples");
}

}  // namespace reduce_tests
