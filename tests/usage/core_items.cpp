#include <aether/aether.h>
#include <support/test.h>

#include <sstream>

namespace usage_of_items {

TEST(UsageCore, Item) {
  // [Item]
  using Matrix = aether::Item<double, 2, 3>;
  static_assert(Matrix::rank() == 2 && Matrix::size() == 6 && Matrix::extent(1) == 3);
  static_assert(Matrix::static_extent(0) == 2 && Matrix::extents().extent(0) == 2);
  const Matrix m{{1, 2, 3}, {4, 5, 6}};
  aether::Item<double, 3> v;  // zeros
  v[0] = m(0, 1);             // 2
  v[1] = m.data()[1];         // 4, since the first index runs fastest
  // [Item]
  EXPECT_THAT((std::array{v[0], v[1], v[2]}), testing::ElementsAre(2, 4, 0));
}

TEST(UsageCore, Print) {
  // [Item::print]
  std::ostringstream text;
  text << aether::Item<double, 2, 2>{{1, 2}, {3, 4}};  // {{1, 2}, {3, 4}}
  // [Item::print]
  EXPECT_EQ(text.str(), "{{1, 2}, {3, 4}}");
}

TEST(UsageCore, SampleRef) {
  // [SampleRef]
  double memory[] = {1, 2, 3, 4, 5, 6};
  const auto v = aether::make_view<double, 2, aether::dyn>(memory, 3);
  const auto sample = v[1];                                       // refers to 2 and 5
  const auto before = sample.load();                              // the Item {2, 5}
  const aether::index_t components = sample.extents().extent(0);  // 2
  sample(0) = 9;
  v[0] = sample;  // memory is 9, 9, 3, 5, 5, 6
  // [SampleRef]
  EXPECT_THAT((std::array{before[0], before[1]}), testing::ElementsAre(2, 5));
  EXPECT_EQ(components, 2);
  EXPECT_THAT(memory, testing::ElementsAre(9, 9, 3, 5, 5, 6));
}

TEST(UsageCore, ItemRef) {
  // [ItemRef]
  aether::Item<double, 2, 2> m{{1, 2}, {3, 4}};
  const auto row = aether::slice(m, 1, aether::full_extent);  // an ItemRef
  static_assert(decltype(row)::rank() == 1);
  const aether::index_t length = row.extent(0);  // 2, as is row.extents().extent(0)
  const auto before = row.load();                // the Item {3, 4}
  row = aether::Item<double, 2>{7, 8};
  row[0] = 0;  // m is {{1, 2}, {0, 8}}
  // [ItemRef]
  EXPECT_EQ(length, 2);
  EXPECT_EQ(row.extents().extent(0), 2);
  EXPECT_THAT((std::array{before[0], before[1]}), testing::ElementsAre(3, 4));
  EXPECT_THAT((std::array{m(1, 0), m(1, 1)}), testing::ElementsAre(0, 8));
}

TEST(UsageCore, SliceItem) {
  // [Item::slice]
  aether::Item<double, 2, 2> m;
  aether::slice(m, aether::full_extent, 1) = aether::Item<double, 2>{1, 2};  // {{0, 1}, {0, 2}}
  // [Item::slice]
  EXPECT_THAT((std::array{m(0, 0), m(0, 1), m(1, 0), m(1, 1)}), testing::ElementsAre(0, 1, 0, 2));
}

TEST(UsageCore, ReshapeItem) {
  // [Item::reshape]
  const aether::Item<double, 4> v{1, 2, 3, 4};
  const aether::Item<double, 2, 2> m = aether::reshape<2, 2>(v);  // {{1, 3}, {2, 4}}
  // [Item::reshape]
  EXPECT_THAT((std::array{m(0, 0), m(0, 1), m(1, 0), m(1, 1)}), testing::ElementsAre(1, 3, 2, 4));
}

TEST(UsageCore, PermuteItem) {
  // [Item::permute]
  aether::Item<double, 2, 2> m{{1, 2}, {3, 4}};
  aether::permute<1, 0>(m) = m;  // transposes in place: {{1, 3}, {2, 4}}
  // [Item::permute]
  EXPECT_THAT((std::array{m(0, 0), m(0, 1), m(1, 0), m(1, 1)}), testing::ElementsAre(1, 3, 2, 4));
}

TEST(UsageCore, Half) {
  // [Half]
  const aether::Half stored = 2049;  // a tie between 2048 and 2050
  const float value = stored;        // 2048
  // [Half]
  EXPECT_EQ(value, 2048);
}

}  // namespace usage_of_items
