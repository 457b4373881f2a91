#include <aether/core/may_alias.h>
#include <aether/core/slice.h>
#include <support/test.h>

#include <set>

namespace may_alias_tests {

template <class T>
auto random_view(test::Random& random, std::vector<double>& memory, std::set<index_t>& bytes) {
  std::array<index_t, 3> shape{};
  std::array<index_t, 3> strides{};
  for (index_t& extent : shape) extent = random.oneIn(30) ? 0 : random.integer(1, 4);
  for (index_t& stride : strides) stride = random.integer(-24, 24);
  const index_t origin = 2048 / index_t{sizeof(T)} + random.integer(-20, 20);
  for (const index_t offset : test::offsets_of(shape, strides, origin)) {
    for (index_t k = 0; k < index_t{sizeof(T)}; ++k) bytes.insert(offset * index_t{sizeof(T)} + k);
  }
  return aether::make_strided_view<T, dyn, dyn, dyn>(reinterpret_cast<T*>(memory.data()) + origin,
                                                     shape, strides);
}

template <class A, class B>
void compare_with_brute_force() {
  test::Random random(2);
  std::vector<double> memory(512);
  int sharing = 0;
  for (int trial = 0; trial < 3000; ++trial) {
    std::set<index_t> in_a;
    std::set<index_t> in_b;
    const auto a = random_view<A>(random, memory, in_a);
    const auto b = random_view<B>(random, memory, in_b);
    const bool shared =
        std::ranges::any_of(in_a, [&](index_t byte) { return in_b.contains(byte); });
    ASSERT_EQ(aether::may_alias(a, b), shared) << "trial " << trial;
    sharing += shared ? 1 : 0;
  }
  EXPECT_THAT(sharing, testing::AllOf(testing::Gt(500), testing::Lt(2500)));
}

TEST(MayAlias, AgreesWithBruteForce) {
  compare_with_brute_force<float, float>();
  compare_with_brute_force<double, std::int16_t>();
}

TEST(MayAlias, SeparatesLargeInterleavedViews) {
  using aether::full_extent;
  using aether::range;
  const index_t n = 3'000'000;
  std::vector<char> data(3 * n);
  const auto v = aether::make_view<char, 3, dyn>(data.data(), n);
  const auto part = [&](auto samples) { return aether::slice(v, full_extent, samples); };
  EXPECT_FALSE(aether::may_alias(part(range(0, n, 2)), part(range(1, n, 2))));
  EXPECT_FALSE(aether::may_alias(part(range(0, n / 2)), part(range(n / 2, n))));
  EXPECT_TRUE(aether::may_alias(part(range(0, n / 2 + 1)), part(range(n / 2, n))));
}

}  // namespace may_alias_tests
