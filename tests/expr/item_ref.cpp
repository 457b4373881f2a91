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

template <class Layout>
void check_parts_of_samples() {
  test::Random random(78);
  const auto x = test::randomised(BasicArray<float, extents<2, 3, dyn>, Layout>(21), random);
  auto y = x.similar();
  const auto in = x.deviceView(aether::read);
  const auto out = y.deviceView(aether::write);
  parallel_for(
      "parts", lanes<float>(21), KOKKOS_LAMBDA(Lanes<float> e) {
        out[e] = 7;
        slice(out[e], 0, static_range<1, 3>) = slice(permute<1, 0>(in[e]), 2, Kokkos::ALL_t{});
        components<0, 2>(component<1>(out[e])) += slice(in[e], 0, range(2, -1, -1))(0);
      });
  const auto host = x.hostView(aether::read);
  test::expect_elements(y, [&](index_t r, index_t c, index_t e) {
    if (r == 0) return c == 0 ? 7 : host(c - 1, 2, e);
    return c == 2 ? 7 : 7 + host(0, 2, e);
  });
  EXPECT_EQ(&slice(host[13], 1, full_extent)(2), &host(1, 2, 13));
  EXPECT_REFUSED(slice(host[13], 2, full_extent), "index 2 is out of range on axis 0");
}

TEST(ItemRef, SlicesTheSampleOfAView) {
  check_parts_of_samples<layout_soa>();
  check_parts_of_samples<layout_blocked<4>>();
}

TEST(ArraySlice, FollowsTheNewerSideAndKeepsTheRest) {
  test::Random random(79);
  Array<int, 3> x(40);
  std::vector<int> model(x.size());
  const auto expected = make_view<int, 3, dyn>(model.data(), 40);
  for (int round = 0; round < 30; ++round) {
    const index_t c = random.integer(0, 2);
    const index_t first = random.integer(0, 30);
    const Range some{first, first + random.integer(0, 10)};
    const auto part = slice(slice(x, full_extent, some), c, full_extent);
    x.hostView(read_write)(c, first) = expected(c, first) = round;  // After the part was taken.
    auto values = test::counting<int>(some.end - some.begin, round);
    const auto given = make_view<int, dyn>(values.data(), values.size());
    if (round % 3 == 0) {
      copy(given, part);
      copy(given, slice(expected, c, some));
    } else if (round % 3 == 1) {
      part += 2;
      for (index_t k = some.begin; k < some.end; ++k) expected(c, k) += 2;
    } else {
      copy(slice(std::as_const(x), c, some), given);
      for (index_t k = some.begin; k < some.end; ++k) EXPECT_EQ(given(k - first), expected(c, k));
    }
    test::expect_elements(x, expected, 0);
  }
}

TEST(ArraySlice, KeepsATemporaryAliveAndRefusesAResizedArray) {
  const auto last = slice(test::array_of({1, 2, 3}), range(1, 3));
  EXPECT_EQ(sum(last), 5);
  Array<int> x(4);
  const auto part = slice(x, range(0, 2));
  x.resize(400);
  EXPECT_REFUSED(part = 1, "after this expression was built");
  EXPECT_REFUSED(copy(last, part), "after this expression was built");
}

}  // namespace item_ref_tests
