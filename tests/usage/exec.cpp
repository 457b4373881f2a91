#include <aether/aether.h>
#include <support/test.h>

namespace usage_of_kernels {

KERNEL_TEST(UsageExec, RunsOverACount) {
  // [parallel_for]
  aether::Array<double> x(4);
  const auto v = x.deviceView(aether::write);
  aether::parallel_for(
      "squares", 4, KOKKOS_LAMBDA(aether::index_t i) { v(i) = i * i; });  // 0, 1, 4, 9
  // [parallel_for]
  EXPECT_EQ(aether::sum(x), 14);
}

KERNEL_TEST(UsageExec, Sums) {
  // [parallel_reduce]
  double total = 0;
  aether::parallel_reduce(
      "squares", 4, KOKKOS_LAMBDA(aether::index_t i, double& sum) { sum += i * i; }, total);  // 14
  // [parallel_reduce]
  EXPECT_EQ(total, 14);
}

KERNEL_TEST(UsageExec, ReducesSeveralResults) {
  // [parallel_reduce_several]
  double total = 0;
  double largest = 0;
  aether::parallel_reduce(
      "both", aether::range(1, 5),
      KOKKOS_LAMBDA(int i, double& sum, double& most) {
        sum += i;
        if (i > most) most = i;
      },
      total, Kokkos::Max<double>(largest));  // 10 and 4
  // [parallel_reduce_several]
  EXPECT_EQ(total, 10);
  EXPECT_EQ(largest, 4);
}

KERNEL_TEST(UsageExec, RunsOverAnInterior) {
  // [indices]
  aether::Array<double, 4> grid(5);
  const auto v = grid.deviceView(aether::read_write);
  const auto interior = aether::indices(aether::static_range<1, 3>, aether::range(1, 4));
  aether::parallel_for(
      "mark", interior, KOKKOS_LAMBDA(int i, int j) { v(i, j) = 1; });  // 2 by 3 ones
  // [indices]
  EXPECT_EQ(aether::sum(grid), 6);
  EXPECT_EQ(grid.hostView(aether::read)(2, 3), 1);
}

KERNEL_TEST(UsageExec, RunsOverAView) {
  // [indices_of_view]
  aether::Array<double, 3> x(10);
  const auto v = x.deviceView(aether::write);
  aether::parallel_for(
      "number", aether::indices(v),
      KOKKOS_LAMBDA(int c, aether::index_t i) { v(c, i) = 3 * i + c; });  // 0 to 29
  // [indices_of_view]
  EXPECT_EQ(aether::sum(x), 435);
}

KERNEL_TEST(UsageExec, RunsOverLanes) {
  // [lanes]
  aether::Array<double, 3> x(10);
  x.fill(2);
  const auto v = x.deviceView(aether::read_write);
  aether::parallel_for(
      "product", aether::lanes<double>(x.samples()),
      KOKKOS_LAMBDA(aether::Lanes<double> e) { v(2, e) = v(0, e) * v(1, e); });  // (2, 2, 4)
  // [lanes]
  EXPECT_EQ(aether::sum(x), 80);
}

KERNEL_TEST(UsageExec, RunsOverComponentsAndLanes) {
  // [lanes_of_extents]
  aether::Array<double, 3> x(10);
  const auto v = x.deviceView(aether::write);
  aether::parallel_for(
      "rows", aether::lanes<double>(v.extents()),
      KOKKOS_LAMBDA(int c, aether::Lanes<double> e) { v(c, e) = 2.0 * c; });  // (0, 2, 4)
  // [lanes_of_extents]
  EXPECT_EQ(aether::sum(x), 60);
}

KERNEL_TEST(UsageExec, RunsOverSomeLanes) {
  // [lanes_of_range]
  aether::Array<double> x(10);
  const auto v = x.deviceView(aether::read_write);
  aether::parallel_for(
      "interior", aether::lanes<double>(aether::range(1, 9)),
      KOKKOS_LAMBDA(aether::Lanes<double> e) { v(e) = 1.0; });  // Both ends stay 0.
  // [lanes_of_range]
  EXPECT_EQ(aether::sum(x), 8);
  EXPECT_EQ(x.hostView(aether::read)(9), 0);
}

}  // namespace usage_of_kernels
