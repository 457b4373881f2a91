#include <support/arrays.h>

namespace index_box_tests {

using namespace aether;

KERNEL_TEST(IndexBox, StartsAnywhereOnEachAxis) {
  test::Random random(75);
  for (int trial = 0; trial < 20; ++trial) {
    const index_t n = random.integer(0, 90);
    const Range rows{random.integer(-3, 0), random.integer(0, 2)};
    const index_t begin = random.integer(0, n);
    const Range samples{begin, random.integer(begin, n)};
    Array<int, 5, 4> visits(n);
    const auto view = visits.deviceView(read_write);
    parallel_for(
        "box", indices(rows, static_range<1, 3>, samples),
        KOKKOS_LAMBDA(index_t r, index_t c, index_t i) { view(r + 3, c, i) += 1; });
    parallel_for(
        "lanes", lanes<int>(indices(rows, 2, samples)),
        KOKKOS_LAMBDA(index_t r, index_t c, Lanes<int> e) { view(r + 3, c, e) += 10; });
    parallel_for("range", samples, KOKKOS_LAMBDA(index_t i) { view(0, 3, i) += 100; });
    test::expect_elements(visits, [&](index_t r, index_t c, index_t i) {
      const bool in_rows = r - 3 >= rows.begin && r - 3 < rows.end;
      const int count =
          (in_rows && c >= 1 && c < 3) + 10 * (in_rows && c < 2) + 100 * (r == 0 && c == 3);
      return i >= samples.begin && i < samples.end ? count : 0;
    });
  }
}

KERNEL_TEST(IndexBox, IsReducedOverBeyond32Bits) {
  constexpr index_t far = index_t{1} << 40;
  index_t sum = 0;
  parallel_reduce(
      "far", indices(range(-far - 2, -far), range(far, far + 100)),
      KOKKOS_LAMBDA(index_t a, index_t b, index_t & total) { total += a + b; }, sum);
  EXPECT_EQ(sum, 2 * 4950 - 300);
}

TEST(IndexBox, RefusesARangeThatRunsBackwards) {
  EXPECT_REFUSED(indices(2, range(1, 0)), "aether::indices: the range from 1 to 0");
  EXPECT_REFUSED(indices(-1), "from 0 to -1");
}

}  // namespace index_box_tests
