#include <aether/aether.h>
#include <support/arrays.h>

namespace usage_of_orders {

using test::values_of;
using testing::ElementsAre;

TEST(UsageAlgorithm, ExclusiveScanGivesOffsets) {
  // [exclusive_scan]
  aether::Array<int> counts;
  for (const int count : {2, 0, 3}) counts.push_back(count);
  aether::Array<aether::index_t> offsets(4);
  const auto total = aether::exclusive_scan(counts, offsets);  // 5; offsets are 0, 2, 2, 5
  // [exclusive_scan]
  EXPECT_EQ(total, 5);
  EXPECT_THAT(values_of(offsets), ElementsAre(0, 2, 2, 5));
}

TEST(UsageAlgorithm, InclusiveScanWorksInPlace) {
  // [inclusive_scan]
  aether::Array<double> x(3);
  x.fill(0.5);
  const double total = aether::inclusive_scan(x, x);  // 1.5; x is 0.5, 1, 1.5
  // [inclusive_scan]
  EXPECT_EQ(total, 1.5);
  EXPECT_THAT(values_of(x), ElementsAre(0.5, 1, 1.5));
}

TEST(UsageAlgorithm, ArgsortIsStable) {
  // [argsort]
  aether::Array<int> keys;
  for (const int key : {7, 3, 7, 1}) keys.push_back(key);
  const auto order = aether::argsort(keys);         // 3, 1, 0, 2
  const auto sorted = aether::gather(keys, order);  // 1, 3, 7, 7
  // [argsort]
  EXPECT_THAT(values_of(order), ElementsAre(3, 1, 0, 2));
  EXPECT_THAT(values_of(sorted), ElementsAre(1, 3, 7, 7));
}

TEST(UsageAlgorithm, BinsListTheirSamples) {
  // [bin_by_key]
  aether::Array<int> cell;
  for (const int key : {2, 0, 2, 0}) cell.push_back(key);
  const aether::Bins bins = aether::bin_by_key(cell, 3);  // offsets 0, 2, 2, 4; order 1, 3, 0, 2
  // [bin_by_key]
  EXPECT_THAT(values_of(bins.offsets), ElementsAre(0, 2, 2, 4));
  EXPECT_THAT(values_of(bins.order), ElementsAre(1, 3, 0, 2));
}

TEST(UsageAlgorithm, NonzeroSelectsByAMask) {
  // [nonzero]
  aether::Array<int> id;
  for (const int value : {4, -1, 6, -2}) id.push_back(value);
  const auto chosen = aether::nonzero(id < 0);       // 1, 3
  const auto negative = aether::gather(id, chosen);  // -1, -2
  // [nonzero]
  EXPECT_THAT(values_of(chosen), ElementsAre(1, 3));
  EXPECT_THAT(values_of(negative), ElementsAre(-1, -2));
}

KERNEL_TEST(UsageAlgorithm, EraseIfKeepsTheOrder) {
  // [erase_if]
  aether::Array<double> x;
  for (const double value : {4, -1, 6}) x.push_back(value);
  const auto negative = KOKKOS_LAMBDA(double value) { return value < 0; };
  const std::size_t gone = aether::erase_if(x, negative);  // 1; x is 4, 6
  // [erase_if]
  EXPECT_EQ(gone, 1U);
  EXPECT_THAT(values_of(x), ElementsAre(4, 6));
}

KERNEL_TEST(UsageAlgorithm, EraseIfIndexTakesNumbers) {
  // [erase_if_index]
  aether::Array<double> x;
  for (const double value : {10, 20, 30, 40}) x.push_back(value);
  const auto odd = KOKKOS_LAMBDA(aether::index_t i) { return i % 2 == 1; };
  const std::size_t gone = aether::erase_if_index(x, odd);  // 2; x is 10, 30
  // [erase_if_index]
  EXPECT_EQ(gone, 2U);
  EXPECT_THAT(values_of(x), ElementsAre(10, 30));
}

TEST(UsageAlgorithm, AZipCountsItsSamples) {
  // [zip]
  aether::Array<double, 3> x(10);
  aether::Array<int> id(10);
  const auto all = aether::zip(x, id);
  const std::size_t count = all.samples();  // 10
  // [zip]
  EXPECT_EQ(count, 10U);
}

TEST(UsageAlgorithm, AZipSortsAllFields) {
  // [Zip::reorder]
  aether::Array<double> mass;
  aether::Array<int> id;
  for (const double value : {0.5, 1.5, 2.5}) mass.push_back(value);
  for (const int value : {9, 7, 8}) id.push_back(value);
  aether::zip(mass, id).reorder(aether::argsort(id));  // 1.5, 2.5, 0.5 and 7, 8, 9
  // [Zip::reorder]
  EXPECT_THAT(values_of(mass), ElementsAre(1.5, 2.5, 0.5));
  EXPECT_THAT(values_of(id), ElementsAre(7, 8, 9));
}

TEST(UsageAlgorithm, AZipErasesFromAllFields) {
  // [Zip::erase]
  aether::Array<double> mass;
  aether::Array<int> id;
  for (const double value : {0.5, 1.5, 2.5}) mass.push_back(value);
  for (const int value : {9, -1, 8}) id.push_back(value);
  const std::size_t gone = aether::zip(mass, id).erase(id < 0);  // 1; mass is 0.5, 2.5
  // [Zip::erase]
  EXPECT_EQ(gone, 1U);
  EXPECT_THAT(values_of(mass), ElementsAre(0.5, 2.5));
  EXPECT_THAT(values_of(id), ElementsAre(9, 8));
}

TEST(UsageAlgorithm, AZipGrowsAllFields) {
  // [Zip::resize]
  aether::Array<double, 3> x;
  aether::Array<int> id;
  const auto all = aether::zip(x, id);
  all.reserve(100);  // room in both, and no samples yet
  all.resize(2);     // two samples of zeros in both
  // [Zip::resize]
  EXPECT_GE(x.capacity(), 100U);
  EXPECT_EQ(x.samples(), 2U);
  EXPECT_THAT(values_of(id), ElementsAre(0, 0));
}

TEST(UsageAlgorithm, AZipAppendsToAllFields) {
  // [Zip::append]
  aether::Array<double> mass(2), new_mass(1);
  aether::Array<int> id(2), new_id(1);
  new_id.fill(7);
  aether::zip(mass, id).append(aether::zip(new_mass, new_id));  // id is 0, 0, 7
  // [Zip::append]
  EXPECT_EQ(mass.samples(), 3U);
  EXPECT_THAT(values_of(id), ElementsAre(0, 0, 7));
}

}  // namespace usage_of_orders
