#include <aether/linalg/linalg.h>
#include <support/files.h>

#include "numbered.h"

namespace blocked_tests {

using AnyColumns = aether::BasicArray<double, aether::extents<2, dyn, dyn>, layout_blocked<4>>;

TEST(Blocked, ArraysGrowAndKeepBothSides) {
  Blocked x = numbered(Blocked(5));
  x.resize(3);
  x.resize(21);
  x.push_back(aether::Item<double, 2, 3>{{7, 7, 7}, {7, 7, 7}});
  x.shrink_to_fit();
  const auto expected = [](index_t r, index_t c, index_t i) {
    return i < 3 ? number_of(r, c, i) : i == 21 ? 7 : 0;
  };
  test::expect_elements(x.clone(), expected);
  test::expect_elements(aether::eval(x), expected);

  const test::MirrorMode two_buffers("separate");
  AnyColumns y(3, 13);
  y.fill(5);
  const auto host = y.hostView(aether::read);
  aether::assign(y.deviceView(), 1.0);
  y.download({3, 10});
  for (index_t i = 0; i < 13; ++i) EXPECT_EQ(host(1, 2, i), i >= 3 && i < 10 ? 1 : 5);
}

TEST(Blocked, ExpressionsMixWithOtherLayouts) {
  for (const index_t count : lengths) {
    const Blocked x = numbered(Blocked(count));
    const auto other = numbered(Matrices<aether::layout_soa>(count));
    const AnyColumns narrow = numbered(AnyColumns(3, count));
    Blocked y(count);
    y = 2.0 * x + x;
    y += other * narrow;
    aether::component<1>(y) = aether::component<0>(y) - aether::component<1>(x);
    const auto first = [](index_t c, index_t i) {
      return (3 + number_of(0, c, i)) * number_of(0, c, i);
    };
    test::expect_elements(y, [&](index_t r, index_t c, index_t i) {
      return first(c, i) - (r == 1 ? number_of(1, c, i) : 0);
    });
    EXPECT_EQ(sum(x), sum(other));
    EXPECT_EQ(sum(x * narrow), sum(other * other));
    EXPECT_EQ(sum_samples(x)(1, 2), sum_samples(other)(1, 2));
    if (count > 0) {
      EXPECT_EQ(max(narrow), number_of(1, 2, count - 1));
    }
  }
}

TEST(Blocked, OverlappingSlicesAreReadFirst) {
  test::Random random(4);
  for (const index_t count : lengths) {
    const index_t from = random.integer(0, 9);
    const index_t to = random.integer(0, 9);
    Blocked x = numbered(Blocked(count + 9));
    const aether::Stream stream;
    const auto view = x.deviceView(aether::read_write, stream);
    const auto source = samples_of(view, from, from + count);
    EXPECT_EQ(sum(source, stream), 15 * count + 30 * count * (2 * from + count - 1));
    aether::assign(samples_of(view, to, to + count), -source, stream);
    stream.sync();
    test::expect_elements(x, [&](index_t r, index_t c, index_t i) {
      return i < to || i >= to + count ? number_of(r, c, i) : -number_of(r, c, i - to + from);
    });
  }
}

TEST(Blocked, AlgorithmsAgreeWithTheDefaultLayout) {
  test::Random random(5);
  for (const index_t count : lengths) {
    AnyColumns x = numbered(AnyColumns(3, count));
    auto y = numbered(Matrices<aether::layout_soa>(count));
    auto keys =
        test::randomised(aether::BasicArray<int, aether::extents<2, dyn>, layout_blocked<8>>(count),
                         random, 0, static_cast<double>(count));
    const auto key = aether::slice(keys.deviceView(aether::read), 1, full_extent);
    const auto fields = aether::zip(x, y);
    fields.reorder(argsort(key));
    aether::scatter_add(aether::gather(x, key), key, x);
    aether::scatter_add(aether::gather(y, key), key, y);
    fields.erase(key % 3 == 0);
    fields.append(aether::zip(y, x));
    EXPECT_TRUE(all(x == y));

    const int total = static_cast<int>(sum(key));
    const auto running = aether::slice(keys.deviceView(aether::read_write), 0, full_extent);
    EXPECT_EQ(aether::inclusive_scan(key, running), total);
    const aether::Random<double> draws(1);
    draws.fillUniform(x);
    draws.fillUniform(y);
    EXPECT_TRUE(all(x == y));
  }
}

TEST(Blocked, SolversAndFilesTakeIt) {
  aether::BasicArray<double, aether::extents<2, 2, dyn>, layout_blocked<8>> a(19);
  aether::BasicArray<double, aether::extents<2, dyn>, layout_blocked<8>> b(19), solution(19);
  a = aether::Item<double, 2, 2>{{2, 0}, {0, 4}};
  b = 8.0;
  EXPECT_FALSE(any(aether::linalg::solve(a, b, solution)));
  test::expect_elements(solution, [](index_t c, index_t) { return c == 0 ? 4 : 2; });

  const test::Folder folder;
  for (const auto options : {aether::NpyOptions{}, aether::samples_first}) {
    const Blocked x = numbered(Blocked(200'003));
    aether::save_npy(folder.path / "x.npy", samples_of(x.deviceView(aether::read), 3, 200'003),
                     options);
    AnyColumns loaded;
    aether::load_npy(folder.path / "x.npy", loaded, options);
    ASSERT_EQ(loaded.samples(), 200'000);
    test::expect_elements(loaded,
                          [](index_t r, index_t c, index_t i) { return number_of(r, c, i + 3); });
  }
}

}  // namespace blocked_tests
