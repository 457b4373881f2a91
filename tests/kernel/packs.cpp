#include <support/arrays.h>

#include <sstream>

namespace lane_tests {

using namespace aether;
using Group = Lanes<double>;

KERNEL_TEST(Where, ChangesOnlyTheLanesThatAreOn) {
  test::Random random(86);
  const auto given = test::randomised(Array<double, 3>(37), random);
  auto samples = given.clone();
  auto items = given.similar();
  Array<int> counts(37);
  Array<std::uint8_t> bytes(37);
  for_each_sample(
      "where", updates(samples), writes(items), updates(counts), updates(bytes),
      AETHER_LAMBDA(auto x, auto out, auto count, auto byte) {
        const auto positive = x(0) > 0;
        auto item = value(x);
        where(item < 0, item) *= -1;
        out = item;
        where(positive, x) += item;
        where(!positive, x(1)) = 7;
        where(positive, count) += 3;
        auto pack = value(count);
        where(positive, pack) = pack * count;
        where(positive, byte) = pack;
      });
  const auto positive = component<0>(given) > 0;
  auto wanted = eval(where(positive, given + abs(given), given));
  component<1>(wanted) = where(positive, component<1>(wanted), 7);
  EXPECT_TRUE(all(samples == wanted && items == abs(given)));
  EXPECT_TRUE(all(counts == where(positive, 3, 0) && bytes == counts * counts));
}

KERNEL_TEST(Where, IndicesThatAreOffTouchNoMemory) {
  const auto indices = test::array_of({2, -1'000'000'000, 0, 2, 1'000'000'000});
  const auto values = test::array_of<double>({10, 20, 30});
  Array<double> found(5);
  Array<int> hits(3);
  const auto chosen = indices.deviceView();
  const auto table = values.deviceView();
  const auto out = found.deviceView();
  const auto hit = hits.deviceView();
  parallel_for(
      "packs", 1, KOKKOS_LAMBDA(index_t) {
        for (int first = 0; first < 5; first += Group::width) {
          const Group e(first, aether::min(int{Group::width}, 5 - first));
          const auto j = chosen(e);
          out(e) = table(where(j >= 0 && j < 3, j));
          hit(where(j >= 0 && j < 3, j)) += 1;
        }
        for (int i = 0; i < 5; ++i) {
          const int j = chosen(i);
          out(i) += table(where(j >= 0 && j < 3, j));
          hit(where(j >= 0 && j < 3, j)) += 10;
        }
      });
  EXPECT_THAT(test::values_of(found), testing::ElementsAre(60, 0, 20, 60, 0));
  EXPECT_THAT(test::values_of(hits), testing::ElementsAre(11, 0, 22));
}

/// The loop's own last group is short too, and of another length.
KERNEL_TEST(IndexPacks, CarryTheirCountThroughArithmetic) {
  for (const int length : {1, 3, Group::width, Group::width + 3}) {
    const auto list = test::array_of(test::counting<int>(length));
    Array<double> sums(2 * length);
    Accumulator accumulator(sums);
    const auto neighbour = list.deviceView();
    const auto add = accumulator.view();
    parallel_for(
        "nested", lanes<double>(Group::width + 1), KOKKOS_LAMBDA(Group) {
          for (int k = 0; k < length; k += Group::width) {
            const Group some(k, aether::min(int{Group::width}, length - k));
            const auto j = neighbour(some);
            add[aether::max(j << 1, 0)] += 1;
            add[select(j >= 0, 2 * some.indices() + 1, 0)] += 1;
          }
        });
    accumulator.finish();
    EXPECT_TRUE(all(sums == 2)) << length;
  }
}

KERNEL_TEST(IndexPacks, WorkOnAnyAxis) {
  test::Random random(87);
  const auto rows = test::randomised(Array<int>(37), random, 0, 3.99);
  const auto matrices = test::randomised(Array<double, 4, 2>(37), random);
  BlockedArray<double, 4> marks(37);
  Array<double> picked(37);
  for_each_sample(
      "any axis", reads(rows), reads(matrices), reads_any(matrices), updates(marks), writes(picked),
      AETHER_LAMBDA(auto row, auto own, auto every, auto mark, auto out) {
        out = own(row, 1) + every(where(row > 0, row - 1), row % 2, 5);
        mark(row) += 1;
      });
  const auto m = matrices.hostView();
  const auto row = rows.hostView();
  test::expect_elements(picked, [&](index_t i) {
    return m(row(i), 1, i) + (row(i) > 0 ? m(row(i) - 1, row(i) % 2, 5) : 0);
  });
  test::expect_elements(marks, [&](index_t c, index_t i) { return c == row(i); });
}

KERNEL_TEST(ShortGroups, LeaveTheirNeighboursAloneAtEveryRowLength) {
  for (index_t n = 1; n <= 2 * Lanes<float>::width + 1; ++n) {
    Array<float, 3> floats(n + 2);
    Array<double, 3> doubles(n + 2);
    const auto x = floats.deviceView();
    const auto y = doubles.deviceView();
    parallel_for(
        "rows", lanes<float>(indices(3, range(1, n + 1))),
        KOKKOS_LAMBDA(index_t row, Lanes<float> e) {
          x(row, e) = e.indices() * 0.5 * 2;
          y(row, 0 + e) += x(row, e) + e.max(x(row, e)) - x(row, e)[e.width - 1];
        });
    test::expect_elements(doubles, [&](index_t, index_t i) { return i <= n ? i : 0; });
  }
}

#ifndef AETHER_DETAIL_HAS_GPU  // Its Packs have one lane.
TEST(Packs, PrintTheirLanes) {
  std::ostringstream text;
  const auto bytes = Pack<std::int8_t, 2>::generate([](int lane) { return 65 + lane; });
  text << bytes << std::boolalpha << (bytes > 65) << Item<Pack<float, 1>, 2>{0.5F, 1.0F};
  EXPECT_EQ(text.str(), "[65, 66][false, true]{[0.5], [1]}");
}
#endif

}  // namespace lane_tests
