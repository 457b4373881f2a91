#include <support/arrays.h>

namespace scan_tests {

using aether::Array;
using test::array_of;
using test::values_of;
using testing::ElementsAre;

template <class Term, class Sum>
void compare_with_standard(index_t low, index_t high) {
  test::Random random(2);
  for (const index_t n : test::awkward_lengths) {
    std::vector<Term> terms(n);
    for (Term& term : terms) term = static_cast<Term>(random.integer(low, high));
    std::vector<Sum> expected(n + 1);
    std::inclusive_scan(terms.begin(), terms.end(), expected.begin() + 1, std::plus<Sum>(), Sum{});
    const Array<Term> source = array_of(terms);
    Array<Sum> offsets(n + 1);
    EXPECT_EQ(static_cast<Sum>(aether::exclusive_scan(source, offsets)), expected.back());
    EXPECT_TRUE(values_of(offsets) == expected) << n;
    offsets.resize(n);
    EXPECT_EQ(static_cast<Sum>(aether::inclusive_scan(source, offsets, aether::Stream())),
              expected.back());
    EXPECT_TRUE(std::ranges::equal(values_of(offsets), std::span(expected).last(n))) << n;
  }
}

TEST(Scan, AgreesWithTheStandardLibrary) {
  compare_with_standard<int, int>(-1000, 1000);
  compare_with_standard<std::uint8_t, index_t>(0, 255);
  compare_with_standard<float, double>(-1000, 1000);
}

TEST(Scan, WorksInPlaceAndOnViewsAndExpressions) {
  Array<int> x = array_of({3, 1, 4, 1, 5});
  EXPECT_EQ(aether::exclusive_scan(x, x), 14);
  EXPECT_THAT(values_of(x), ElementsAre(0, 3, 4, 8, 9));
  const auto backwards = slice(x.deviceView(aether::read_write), aether::range(4, -1, -2));
  EXPECT_EQ(aether::inclusive_scan(backwards, backwards), 13);
  EXPECT_THAT(values_of(x), ElementsAre(13, 3, 13, 8, 9));
  EXPECT_EQ(aether::inclusive_scan(x > 8, x), 3);
  EXPECT_THAT(values_of(x), ElementsAre(1, 1, 2, 2, 3));

  Array<int> ones(20'000);
  ones.fill(1);
  aether::exclusive_scan(ones, ones);
  EXPECT_TRUE(values_of(ones) == test::counting<int>(20'000));
}

TEST(Scan, ASumThatDoesNotFitThrowsAndWritesNothing) {
  constexpr int big = 2'000'000'000;
  Array<int> x = array_of({big, big, -big});
  EXPECT_THROWS_WITH(aether::inclusive_scan(x, x), std::overflow_error,
                     "the sum at position 1 does not fit the 32-bit signed");
  EXPECT_THAT(values_of(x), ElementsAre(big, big, -big));

  // The total alone need not fit, unless it is stored.
  Array<int> offsets(2);
  EXPECT_EQ(aether::exclusive_scan(array_of({big, big}), offsets), index_t{2} * big);
  offsets.resize(3);
  EXPECT_THROWS_WITH(aether::exclusive_scan(array_of({big, big}), offsets), std::overflow_error,
                     "position 2");
  Array<std::uint64_t> unsigned_sums(2);
  EXPECT_THROWS_WITH(aether::inclusive_scan(array_of({1, -2}), unsigned_sums), std::overflow_error,
                     "64-bit unsigned");
}

TEST(Scan, RefusesWrongLengthsAndShiftedViews) {
  Array<int> x(5);
  Array<int> longer(6);
  EXPECT_REFUSED(aether::inclusive_scan(x, longer), "has 5 samples and the destination 6");
  EXPECT_REFUSED(aether::exclusive_scan(longer, x), "or one more for the total");
  const auto all = longer.deviceView(aether::read_write);
  EXPECT_REFUSED(
      aether::inclusive_scan(slice(all, aether::range(0, 5)), slice(all, aether::range(1, 6))),
      "overlap");
}

TEST(Scan, FloatsDoNotDrift) {
  constexpr index_t n = 1'000'003;
  Array<float> x(n);
  x.fill(0.1F);
  const float total = aether::inclusive_scan(x, x);
  test::expect_elements(x, [](index_t k) { return static_cast<double>(k + 1) * 0.1F; }, 1e-7);
  EXPECT_EQ(total, values_of(x).back());
}

TEST(Nonzero, AgreesWithALoop) {
  test::Random random(3);
  for (const index_t n : test::awkward_lengths) {
    const auto mass = test::randomised(Array<double>(n), random);
    std::vector<index_t> expected;
    const auto host = mass.hostView(aether::read);
    for (index_t k = 0; k < n; ++k) {
      if (host(k) > 0) expected.push_back(k);
    }
    EXPECT_TRUE(values_of(aether::nonzero(mass > 0.0, aether::Stream())) == expected) << n;
  }
  const auto special = array_of<double>({0.0, -0.0, std::nan(""), 1e-300});
  EXPECT_THAT(values_of(aether::nonzero(special)), ElementsAre(2, 3));
}

}  // namespace scan_tests
