#include <support/arrays.h>

namespace reorder_tests {

using aether::Array;
using test::array_of;
using test::peek;
using testing::ElementsAre;

TEST(Reorder, ABadIndexThrowsAndWritesNothing) {
  const Array<int> source = array_of({5, 6, 7});
  Array<int> target = array_of({1, 2, 3});
  EXPECT_REFUSED(aether::gather(source, array_of({0, 3, 1}), target),
                 "the index 3 at position 1 is out of range for 3 samples");
  EXPECT_REFUSED(aether::scatter(source, array_of({0, 1, -1}), target),
                 "the index -1 at position 2");
  EXPECT_REFUSED(aether::scatter(source, array_of({2, 1, 2}), target), "the index 2 appears twice");
  EXPECT_REFUSED(aether::gather(source, array_of({0}), target), "there are 1 indices");
  EXPECT_REFUSED(aether::gather(target, array_of({0, 1, 2}), target), "also an input");
  const aether::Stream stream;
  aether::gather(source, array_of({0, 3, 1}), target, stream);
  EXPECT_REFUSED(stream.sync(), "out of range");
  EXPECT_THAT(peek(target.deviceView(aether::read)), ElementsAre(1, 2, 3));
}

TEST(Reorder, ABadIndexIsFoundWhereverItLies) {
  test::Random random(61);
  const aether::Stream stream;
  for (int trial = 0; trial < 12; ++trial) {
    const index_t n = random.integer(1, 3000);
    const Array<int> source(5);
    Array<int, 2> indices(n), target(n);
    const index_t slot = random.integer(0, 1);
    const index_t sample = trial % 4 == 0 ? n - 1 : random.integer(0, n - 1);
    indices.hostView(aether::read_write)(slot, sample) = 5;
    const std::string place = "(" + std::to_string(slot) + ", " + std::to_string(sample) + ")";
    EXPECT_REFUSED(aether::gather(source, indices, target), place);
    const aether::Event before = stream.record();
    aether::gather(source, indices, target, stream);
    const aether::Event after = stream.record();
    EXPECT_NO_THROW(before.sync());
    EXPECT_REFUSED(after.sync(), place);
    EXPECT_REFUSED(stream.sync(), place);
  }
}

TEST(Reorder, TakesViewsWhereItTakesArrays) {
  using aether::range;
  const Array<int> source = array_of({5, 6, 7, 8});
  const Array<int> indices = array_of({1, 9, 0});
  Array<int> target = array_of({1, 2, 3, 4});
  const auto odd = slice(source.deviceView(aether::read), range(1, 4, 2));
  const auto chosen = slice(indices.deviceView(aether::read), range(0, 3, 2));
  const auto all = target.deviceView(aether::read_write);
  aether::gather(odd, chosen, slice(all, range(0, 2)));
  aether::scatter(odd, chosen, slice(all, range(3, 1, -1)));
  EXPECT_THAT(peek(all), ElementsAre(8, 6, 6, 8));
  EXPECT_THAT(peek(aether::gather(odd, chosen).deviceView(aether::read)), ElementsAre(8, 6));
  EXPECT_REFUSED(aether::gather(slice(all, range(0, 2)), chosen, slice(all, range(1, 3))),
                 "also an input");
}

TEST(Reorder, GathersAndScattersThroughAConnectivity) {
  test::Random random(1);
  const auto nodes = test::randomised(Array<double, 3>(200), random);
  Array<int, 4> corners(50);
  auto shuffled = test::counting<int>(200);
  std::ranges::shuffle(shuffled, random.engine());
  aether::copy(aether::make_view<int, 4, dyn>(shuffled.data(), 50), corners);
  const auto node = nodes.hostView(aether::read);
  const auto corner = corners.hostView(aether::read);

  const Array<double, 3, 4> elements = aether::gather(nodes, corners);
  test::expect_elements(elements, [&](int c, int a, int e) { return node(c, corner(a, e)); }, 0);
  Array<double, 3> back(200);
  aether::scatter(2 * elements, corners, back);
  test::expect_elements(back, [&](int c, int i) { return 2 * node(c, i); }, 0);

  corners.hostView(aether::read_write)(2, 17) = 200;
  EXPECT_REFUSED(aether::gather(nodes, corners),
                 "the index 200 at position (2, 17) is out of range");
  EXPECT_REFUSED(aether::scatter(elements, Array<int, 4>(50), back), "appears twice");
  EXPECT_REFUSED(aether::scatter(elements, Array<int, 4>(49), back), "there are (4, 49) indices");
}

TEST(Reorder, ReadsExpressions) {
  const Array<int> source = array_of({5, 6, 7});
  EXPECT_THAT(test::values_of(aether::gather(source * 2, 7 - source)), ElementsAre(14, 12, 10));
}

KERNEL_TEST(Reorder, EraseIfIsStableAcrossManyRounds) {
  constexpr int n = 400'000;
  auto values = test::counting<int>(n);
  Array<int> x(n);
  aether::copy(aether::make_view<int, dyn>(values.data(), n), x);
  const auto erased = KOKKOS_LAMBDA(index_t i) { return i > 150'000 && i % 7 < 3; };
  EXPECT_EQ(aether::erase_if_index(x, erased), std::erase_if(values, erased));
  EXPECT_TRUE(peek(x.deviceView(aether::read)) == values);
}

}  // namespace reorder_tests
