#include <support/arrays.h>

namespace view_assignment_tests {

using namespace aether;

static_assert(std::is_trivially_copyable_v<View<double, extents<3, dyn>>>);

Array<int, 3> numbered(index_t n) {
  Array<int, 3> x(n);
  const auto host = x.hostView(aether::write);
  test::for_each_index(host.extents(),
                       [&](index_t c, index_t i) { host(c, i) = static_cast<int>(100 * c + i); });
  return x;
}

TEST(ViewAssignment, ATemporaryReceivesTheElementsAsIfTheyWereReadFirst) {
  auto x = numbered(40);
  const auto u = x.deviceView(read_write);
  slice(u, 0, full_extent) = slice(u, 2, full_extent);
  slice(u, full_extent, range(1, 40)) = slice(u, full_extent, range(0, 39));
  test::expect_elements(
      x, [](index_t c, index_t i) { return (c == 1 ? 100 : 200) + std::max<index_t>(i - 1, 0); });
  EXPECT_REFUSED(slice(u, 0, range(0, 3)) = slice(u, 1, range(0, 4)), "the shapes differ");

  const auto host = x.hostView(read_write);
  slice(host, 0, 0) = slice(host, 1, 5);
  EXPECT_EQ(host(0, 0), 104);
}

TEST(ViewAssignment, AVariableIsRebound) {
  auto x = numbered(4);
  const auto host = x.hostView();
  auto row = slice(host, 0, full_extent);
  row = slice(host, 2, full_extent);
  EXPECT_EQ(row(1), 201);
  EXPECT_EQ(host(0, 1), 1);
}

KERNEL_TEST(ViewAssignment, WorksInsideAKernel) {
  auto x = numbered(40);
  const auto u = x.deviceView(read_write);
  parallel_for(
      "shift", 40, KOKKOS_LAMBDA(index_t i) {
        slice(u, static_range<1, 3>, i) = slice(u, static_range<0, 2>, i);
      });
  parallel_for(
      "halves", 3,
      KOKKOS_LAMBDA(index_t c) { slice(u, c, range(20, 40)) = slice(u, c, range(0, 20)); });
  test::expect_elements(x, [](index_t c, index_t i) { return (c == 2 ? 100 : 0) + i % 20; });
}

}  // namespace view_assignment_tests
