#include <support/arrays.h>

namespace item_ref_tests {

using namespace aether;

using Matrix = Item<int, 2, 3>;

TEST(ItemRef, ReadsAndWritesThePartOfAnItem) {
  Matrix m{{1, 2, 3}, {4, 5, 6}};
  EXPECT_EQ(dot(slice(m, 1, full_extent), Item<int, 3>{1, 1, 1}), 15);
  EXPECT_EQ((&reshape<3, 2>(m)(2, 0)), &m(0, 1));
  EXPECT_EQ(&reshape<dyn>(m, 6)[5], &m(1, 2));
  EXPECT_EQ(&slice(m, 0, range(2, -1, -1))(0), &m(0, 2));
  slice(m, 0, full_extent) = slice(m, 1, full_extent);
  slice(m, full_extent, 2) += Item<int, 2>{10, 20};
  EXPECT_TRUE(all(m == Matrix{{4, 5, 16}, {4, 5, 26}}));
  EXPECT_REFUSED(slice(m, 2, full_extent), "index 2 is out of range on axis 0");
  EXPECT_REFUSED(reshape<dyn>(m, 5), "sizes differ");
}

TEST(ItemRef, ReadsItsSourceBeforeItWrites) {
  Item<int, 2, 2> m{{1, 2}, {3, 4}};
  permute<1, 0>(m) = m;
  EXPECT_TRUE(all(m == Item<int, 2, 2>{{1, 3}, {2, 4}}));
  m = permute<1, 0>(m);
  EXPECT_TRUE(all(m == Item<int, 2, 2>{{1, 2}, {3, 4}}));
}

TEST(ItemRef, NeverRefersToATemporary) {
  const auto column = slice(Matrix{{1, 2, 3}, {4, 5, 6}}, full_extent, 1);
  static_assert(std::is_same_v<decltype(column), const Item<int, 2>>);
  EXPECT_EQ(column(1), 5);
  const Matrix fixed;
  static_assert(std::is_same_v<decltype(slice(fixed, 0, full_extent)(0)), const int&>);
}

KERNEL_TEST(ItemRef, WorksOnPacksInAKernel) {
  test::Random random(77);
  const auto x = test::randomised(Array<float, 2, 3>(21), random);
  Array<float, 2> y(21);
  const auto in = x.deviceView(aether::read);
  const auto out = y.deviceView(aether::write);
  parallel_for(
      "items", lanes<float>(21), KOKKOS_LAMBDA(Lanes<float> e) {
        const Item<Pack<float>, 2, 3> m = in[e];
        out[e] = slice(permute<1, 0>(m), static_range<1, 3>, 1) +
                 slice(reshape<6>(m), static_range<0, 2>);
      });
  const auto host = x.hostView(aether::read);
  test::expect_elements(y, [&](index_t c, index_t e) { return host(1, 1 + c, e) + host(c, 0, e); });
}

}  // namespace item_ref_tests
