#include <support/arrays.h>

namespace sort_tests {

using aether::Array;
using test::array_of;
using test::values_of;
using testing::ElementsAre;

template <class Key>
std::vector<index_t> stable_order(const std::vector<Key>& keys) {
  return test::stably_sorted(test::counting<index_t>(keys.size()), [&](index_t a, index_t b) {
    return std::isnan(keys[b]) ? !std::isnan(keys[a]) : keys[a] < keys[b];
  });
}

/// Keys of any bits, keys that repeat, and the ends of the type.
template <class Key>
void compare_with_stable_sort() {
  using Limits = std::numeric_limits<Key>;
  const Key special[] = {Limits::lowest(),
                         Limits::max(),
                         Limits::infinity(),
                         Limits::quiet_NaN(),
                         static_cast<Key>(-Limits::quiet_NaN()),
                         Key{0},
                         static_cast<Key>(-Key{0})};
  test::Random random(4);
  for (const index_t n : test::awkward_lengths) {
    for (const bool wide : {false, true}) {
      std::vector<Key> keys(n);
      for (Key& key : keys) {
        const std::uint64_t bits = random.engine()();
        key = static_cast<Key>(random.integer(-20, 20));
        if (wide && random.oneIn(2)) std::memcpy(&key, &bits, sizeof(key));
        if (wide && random.oneIn(5)) key = special[random.integer(0, 6)];
      }
      EXPECT_TRUE(values_of(aether::argsort(array_of(keys))) == stable_order(keys)) << n;
    }
  }
}

TEST(Argsort, IsStableAndPutsNanLast) {
  compare_with_stable_sort<std::int8_t>();
  compare_with_stable_sort<int>();
  compare_with_stable_sort<index_t>();
  compare_with_stable_sort<std::uint64_t>();
  compare_with_stable_sort<float>();
  compare_with_stable_sort<double>();
}

TEST(Argsort, ReadsViewsAndExpressions) {
  const Array<int> x = array_of({3, 1, 4, 1, 5});
  const aether::Stream stream;
  EXPECT_THAT(values_of(aether::argsort(-x, stream)), ElementsAre(4, 2, 0, 1, 3));
  EXPECT_THAT(values_of(aether::argsort(x > 2)), ElementsAre(1, 3, 0, 2, 4));
  EXPECT_THAT(
      values_of(aether::argsort(slice(x.deviceView(aether::read), aether::range(4, -1, -2)))),
      ElementsAre(2, 1, 0));
  EXPECT_TRUE(values_of(aether::argsort(Array<double>(5000))) == test::counting<index_t>(5000));
}

TEST(Bins, AgreeWithAStableSortAndWithHistogram) {
  test::Random random(5);
  for (const index_t n : test::awkward_lengths) {
    for (const index_t count : {1, 37, 20'000}) {
      std::vector<int> keys(n);
      std::vector<index_t> sizes(count);
      for (int& key : keys) ++sizes[key = static_cast<int>(random.integer(0, count - 1))];
      std::vector<index_t> offsets(count + 1);
      std::inclusive_scan(sizes.begin(), sizes.end(), offsets.begin() + 1);
      const Array<int> array = array_of(keys);
      const aether::Bins bins = aether::bin_by_key(array, count);
      EXPECT_TRUE(values_of(bins.order) == stable_order(keys)) << n << " in " << count;
      EXPECT_TRUE(values_of(bins.offsets) == offsets) << n << " in " << count;
      EXPECT_TRUE(values_of(aether::histogram(array, count)) == sizes) << n << " in " << count;
    }
  }
  EXPECT_THAT(values_of(aether::bin_by_key(Array<int>(), 0).offsets), ElementsAre(0));
  EXPECT_TRUE(aether::histogram(Array<int>(), 0).empty());
}

TEST(Bins, RefuseKeysOutOfRange) {
  const Array<int> keys = array_of({0, 4, -1});
  EXPECT_REFUSED(aether::bin_by_key(keys, 4), "the key 4 at position 1 is out of range for 4 bins");
  EXPECT_REFUSED(aether::bin_by_key(keys, 5, aether::Stream()), "the key -1 at position 2");
  EXPECT_REFUSED(aether::histogram(keys, 5), "aether::histogram: the key -1 at position 2");
  EXPECT_REFUSED(aether::bin_by_key(keys, -2), "the number of bins, -2, is negative");
}

TEST(Histogram, CountsValuesBetweenTheEdgesOfNumPy) {
  // Some of these lie just below their edge, as 0.3 does below 3 * 0.1.
  const auto tenths = array_of<double>({0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1, -1e-300,
                                        1.0000000000000002, std::nan(""), HUGE_VAL});
  EXPECT_THAT(values_of(aether::histogram(tenths, 10, 0.0, 1.0)),
              ElementsAre(1, 1, 2, 0, 1, 2, 1, 0, 1, 2));

  test::Random random(6);
  const auto x = test::randomised(Array<float, 3>(5000), random, -3, 3);
  std::vector<index_t> expected(16);
  const auto host = x.hostView(aether::read);
  test::for_each_index(x.extents(), [&](int c, int i) {
    if (std::abs(host(c, i)) < 2) ++expected[static_cast<int>(std::floor(4.0 * host(c, i))) + 8];
  });
  EXPECT_EQ(values_of(aether::histogram(x, 16, -2, 2, aether::Stream())), expected);
  EXPECT_REFUSED(aether::histogram(x, 16, 2, 1),
                 "the range from 2 to 1 cannot be cut into 16 bins");
  EXPECT_REFUSED(aether::histogram(x, 16, 0, HUGE_VAL), "must be finite");
  EXPECT_REFUSED(aether::histogram(x, 0, 0, 1), "into 0 bins");
}

}  // namespace sort_tests
