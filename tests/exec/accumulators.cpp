#include <support/arrays.h>

namespace accumulator_tests {

using namespace aether;
using Vector = Item<double, 3>;

KERNEL_TEST(Accumulators, AnItemReceivesTheSumOfEachComponent) {
  test::Random random(81);
  for (const index_t n : {0, 3, 1001}) {
    const auto x = test::randomised(Array<double, 3>(n), random);
    const auto in = x.deviceView(aether::read);
    Vector by_samples{9, 9, 9};
    Vector by_lanes;
    Vector by_teams;
    parallel_reduce(
        "samples", n, KOKKOS_LAMBDA(index_t i, Vector & total) { total += in[i]; }, by_samples);
    parallel_reduce(
        "lanes", lanes<double>(n),
        KOKKOS_LAMBDA(Lanes<double> e, Item<Pack<double>, 3> & total) { total += in[e]; },
        by_lanes);
    parallel_reduce(
        "teams", teams<double>(n),
        KOKKOS_LAMBDA(Team<double> team, Item<Pack<double>, 3> & total) {
          team.forEach(3, [&](int c) { total(c) += in(c, team.lanes()); });
        },
        by_teams);
    for (const Vector& total : {by_samples, by_lanes, by_teams}) {
      EXPECT_LT(norm(total - sum_samples(x)), 1e-11);
    }
  }
}

KERNEL_TEST(Accumulators, AValueMayOutgrowSharedMemory) {
  using Counts = Item<double, 320>;
  const auto count = KOKKOS_LAMBDA(index_t i, Counts & total) { total(i % 320) += 1; };
  for (const index_t n : {0, 5, 9001}) {
    Counts flat, by_teams, by_slots;
    flat(7) = by_teams(7) = by_slots(7) = 99;
    parallel_reduce("flat", n, count, flat);
    detail::reduce_flat("slots", DeviceExecutionSpace(), n, count, detail::to_reducer(by_slots));
    parallel_reduce(
        "teams", teams<double>(n),
        KOKKOS_LAMBDA(Team<double> team, Counts & total) {
          const Lanes<double> e = team.lanes();
          team.forEach(e.count(), [&](int lane) { count(e[lane], total); });
        },
        by_teams);
    for (const Counts& total : {flat, by_teams, by_slots}) {
      for (index_t c = 0; c < 320; ++c) EXPECT_EQ(total(c), (n + 319 - c) / 320) << n << " " << c;
    }
  }
}

KERNEL_TEST(Accumulators, SeveralResultsHaveAReducerEach) {
  constexpr index_t n = 1001;
  test::Random random(82);
  const auto x = test::randomised(Array<double, 3>(n), random, 1, 2);
  const auto in = x.deviceView(aether::read);
  Vector total;
  double least = 0;
  int count = 0;
  const auto check = [&] {
    EXPECT_LT(norm(std::exchange(total, {}) - sum_samples(x)), 1e-10);
    EXPECT_EQ(std::exchange(least, 0), min(x));
    EXPECT_EQ(std::exchange(count, 0), 3 * n);
  };
  parallel_reduce(
      "indices", x.extents(),
      KOKKOS_LAMBDA(index_t c, index_t i, Vector & sum, double& low, int& calls) {
        sum(c) += in(c, i);
        low = aether::min(low, in(c, i));
        ++calls;
      },
      total, Kokkos::Min<double>(least), count);
  check();

  using Ints = Pack<int, Lanes<double>::width>;
  const Stream stream;
  parallel_reduce(
      "lanes", lanes<double>(n),
      KOKKOS_LAMBDA(Lanes<double> e, Item<Pack<double>, 3> & sum, Pack<double> & low,
                    Ints & calls) {
        sum += in[e];
        low = aether::min(low, aether::min(in[e]));
        calls += 3;
      },
      total, Kokkos::Min<double>(least), count, stream);
  stream.sync();
  check();

  parallel_reduce(
      "teams", teams<double>(n),
      KOKKOS_LAMBDA(Team<double> team, Item<Pack<double>, 3> & sum, Pack<double> & low,
                    Ints & calls) {
        sum += in[team.lanes()];
        team.forEach(3, [&](int c) {
          low = aether::min(low, in(c, team.lanes()));
          calls += 1;
        });
      },
      total, Kokkos::Min<double>(least), count, DeviceExecutionSpace());
  check();
}

}  // namespace accumulator_tests
