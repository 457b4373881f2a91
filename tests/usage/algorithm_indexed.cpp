#include <aether/aether.h>
#include <support/arrays.h>

namespace usage_of_indices {

using test::values_of;
using testing::ElementsAre;

TEST(UsageAlgorithm, GatherFollowsAConnectivity) {
  // [gather]
  aether::Array<double> x;
  for (const double value : {10, 20, 30}) x.push_back(value);
  aether::Array<int, 2> ends;
  ends.push_back({0, 1});
  ends.push_back({2, 0});
  aether::Array<double, 2> local(2);
  aether::gather(x, ends, local);  // {10, 20} and {30, 10}
  // [gather]
  const auto result = local.hostView(aether::read);
  EXPECT_THAT((std::array{result(0, 0), result(1, 0), result(0, 1), result(1, 1)}),
              ElementsAre(10, 20, 30, 10));
}

TEST(UsageAlgorithm, GatherMakesAnArray) {
  // [gather_new]
  aether::Array<double> x;
  aether::Array<int> indices;
  for (const double value : {10, 20, 30}) x.push_back(value);
  for (const int index : {2, 0, 2}) indices.push_back(index);
  const auto y = aether::gather(x, indices);  // 30, 10, 30
  // [gather_new]
  EXPECT_THAT(values_of(y), ElementsAre(30, 10, 30));
}

TEST(UsageAlgorithm, ScatterLeavesOtherSamplesAlone) {
  // [scatter]
  aether::Array<double> x;
  aether::Array<int> indices;
  for (const double value : {10, 20}) x.push_back(value);
  for (const int index : {2, 0}) indices.push_back(index);
  aether::Array<double> y(3);
  aether::scatter(x, indices, y);  // 20, 0, 10
  // [scatter]
  EXPECT_THAT(values_of(y), ElementsAre(20, 0, 10));
}

TEST(UsageAlgorithm, ScatterAddSumsRepeats) {
  // [scatter_add]
  aether::Array<double> terms;
  aether::Array<int> indices;
  for (const double term : {10, 20, 30}) terms.push_back(term);
  for (const int index : {2, 0, 2}) indices.push_back(index);
  aether::Array<double> sums(3);
  aether::scatter_add(terms, indices, sums);  // 20, 0, 40
  aether::scatter_add(1.0, indices, sums);    // 21, 0, 42
  // [scatter_add]
  EXPECT_THAT(values_of(sums), ElementsAre(21, 0, 42));
}

TEST(UsageAlgorithm, DeterministicSumsKeepASmallTerm) {
  // [deterministic]
  aether::Array<double> terms;
  for (const double term : {1e20, 1.0, -1e20}) terms.push_back(term);
  const aether::Array<int> indices(3);  // all 0
  aether::Array<double> sums(1);
  aether::scatter_add(terms, indices, sums, aether::deterministic);  // 1, in any order
  // [deterministic]
  EXPECT_THAT(values_of(sums), ElementsAre(1));
}

KERNEL_TEST(UsageAlgorithm, AnAccumulatorTakesRepeats) {
  // [Accumulator]
  aether::Array<double> load(2);
  aether::Accumulator sums(load);
  const auto add = sums.view();
  aether::parallel_for("deposit", 5, KOKKOS_LAMBDA(aether::index_t i) { add(i % 2) += 1.0; });
  sums.finish();  // load is 3, 2
  // [Accumulator]
  EXPECT_THAT(values_of(load), ElementsAre(3, 2));
}

KERNEL_TEST(UsageAlgorithm, AnAccumulatorServesSeveralRounds) {
  // [Accumulator::view]
  aether::Array<double> load(1);
  aether::Accumulator sums(load);
  const aether::Stream stream;
  for (int step = 0; step < 2; ++step) {
    const auto add = sums.view(stream);
    aether::parallel_for("deposit", 5, KOKKOS_LAMBDA(aether::index_t) { add(0) += 1.0; }, stream);
    sums.finish(stream);  // 5, and then 10
  }
  // [Accumulator::view]
  EXPECT_THAT(values_of(load), ElementsAre(10));
}

KERNEL_TEST(UsageAlgorithm, AnAccumulatorViewTakesSamplesAndComponents) {
  // [AccumulatorView]
  aether::Array<double, 2> force(2);
  aether::Accumulator sums(force);
  const auto add = sums.view();
  aether::parallel_for(
      "pull", 3, KOKKOS_LAMBDA(aether::index_t) {
        add[0] += aether::Item<double, 2>{1, 2};  // a whole sample
        add(0, 1) -= 1.0;                         // one component
      });
  sums.finish();  // {3, 6} and {-3, 0}
  // [AccumulatorView]
  const auto result = force.hostView(aether::read);
  EXPECT_THAT((std::array{result(0, 0), result(1, 0), result(0, 1), result(1, 1)}),
              ElementsAre(3, 6, -3, 0));
}

TEST(UsageAlgorithm, HistogramCountsKeys) {
  // [histogram]
  aether::Array<int> keys;
  for (const int key : {2, 0, 2}) keys.push_back(key);
  const auto counts = aether::histogram(keys, 4);  // 1, 0, 2, 0
  // [histogram]
  EXPECT_THAT(values_of(counts), ElementsAre(1, 0, 2, 0));
}

TEST(UsageAlgorithm, HistogramCountsValuesBetweenEdges) {
  // [histogram_values]
  aether::Array<double> x;
  for (const double value : {0.25, 0.5, 1.0, 7.0}) x.push_back(value);
  const auto counts = aether::histogram(x, 2, 0.0, 1.0);  // 1, 2
  // [histogram_values]
  EXPECT_THAT(values_of(counts), ElementsAre(1, 2));
}

}  // namespace usage_of_indices
