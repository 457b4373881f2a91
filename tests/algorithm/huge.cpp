// Counts past 2^31. These take up to 9 GB, and run only when asked for.

#include <support/arrays.h>

namespace huge_tests {

using aether::Array;
using test::array_of;
using test::values_of;
using testing::ElementsAre;

constexpr index_t count = (index_t{1} << 31) + 5;

TEST(HugeCounts, DISABLED_AddSelectCountScanAndErase) {
  Array<std::uint8_t> x(count);
  const auto marked = array_of<index_t>({3, count - 2, count - 2, count - 4});
  aether::scatter_add(1, marked, x);
  EXPECT_THAT(values_of(aether::nonzero(x)), ElementsAre(3, count - 4, count - 2));
  EXPECT_THAT(values_of(aether::histogram(x, 3)), ElementsAre(count - 3, 2, 1));

  EXPECT_EQ(aether::inclusive_scan(x, x), 4);
  EXPECT_THAT(values_of(aether::gather(x, marked)), ElementsAre(1, 4, 4, 2));
  EXPECT_THROW(aether::inclusive_scan(x, x), std::overflow_error);
  EXPECT_EQ(aether::zip(x).erase(x == 1), static_cast<std::size_t>(count - 7));
  EXPECT_THAT(values_of(x), ElementsAre(0, 0, 0, 2, 2, 4, 4));
}

}  // namespace huge_tests
