#include <support/arrays.h>

namespace update_tests {

using namespace aether;

/// Calls of one kernel must be independent, so each group of samples gets bins of its own.
template <class T, class Group>
KOKKOS_FUNCTION auto bin_of(const Pack<T, Group::width>& choice, const Group& e) {
  return choice + static_cast<T>(e.first() / Group::width * 3);
}

KERNEL_TEST(IndexedUpdate, AppliesEveryLaneAndNoSpareOne) {
  using Group = Lanes<float>;
  test::Random random(80);
  for (const index_t n : {1, 7, 64, 101}) {
    const auto choice = test::randomised(Array<int>(n), random, 0, 3);
    Array<double> counts(3 * n);
    Array<float, 2> pairs(3 * n);
    Array<std::uint8_t> flags(3 * n);
    const auto choices = choice.deviceView(aether::read);
    const auto count = counts.deviceView();
    const auto pair = pairs.deviceView();
    const auto flag = flags.deviceView();
    parallel_for(
        "update", lanes<float>(n), KOKKOS_LAMBDA(Group e) {
          const auto bin = bin_of<int>(choices(e), e);
          count(bin) += 1.0;
          pair[bin] += Item<float, 2>{1, 2};
          components<1, 2>(pair[bin]) -= 0.5;
          flag(bin) ^= 1 << Pack<int, Group::width>(e.indices() % 8);
        });
    std::vector<int> wanted(3 * n);
    std::vector<int> wanted_flags(3 * n);
    for (index_t i = 0; i < n; ++i) {
      const index_t bin = choice.hostView()(i) + i / Group::width * 3;
      ++wanted[bin];
      wanted_flags[bin] ^= 1 << i % 8;
    }
    test::expect_elements(counts, [&](index_t bin) { return wanted[bin]; });
    test::expect_elements(pairs,
                          [&](index_t c, index_t bin) { return wanted[bin] * (c == 0 ? 1 : 1.5); });
    test::expect_elements(flags, [&](index_t bin) { return wanted_flags[bin]; });
  }
}

KERNEL_TEST(IndexedUpdate, SpareLanesStoreNothingInLanesTeamsAndReductions) {
  constexpr index_t n = 13;
  Array<double, 3> numbers(n);
  const auto out = numbers.deviceView();
  const auto store = KOKKOS_LAMBDA(index_t c, Lanes<double> e) {
    out(c, e.indices()) = Pack<double>::generate([&](int lane) { return e.first() + lane; });
  };
  parallel_for("lanes", lanes<double>(n), KOKKOS_LAMBDA(Lanes<double> e) { store(0, e); });
  parallel_for(
      "teams", teams<double>(n),
      KOKKOS_LAMBDA(Team<double> team) { team.once([&] { store(1, team.lanes()); }); });
  index_t count = 0;
  parallel_reduce(
      "reduce", lanes<double>(n),
      KOKKOS_LAMBDA(Lanes<double> e, index_t & total) {
        store(2, e);
        total += e.count();
      },
      count);
  EXPECT_EQ(count, n);
  test::expect_elements(numbers, [](index_t, index_t i) { return i; });
}

#ifndef AETHER_DETAIL_HAS_GPU
TEST(IndexedUpdate, AKernelInsideAShortGroupHasAllItsLanes) {
  Array<double> counts(32);
  const auto count = counts.deviceView();
  parallel_for("outer", lanes<double>(1), [=](Lanes<double> outer) {
    parallel_for("inner", lanes<double>(32), [=](Lanes<double> e) { count(e.indices()) += 1; });
    count(outer.indices()) += 1;
  });
  test::expect_elements(counts, [](index_t i) { return i == 0 ? 2 : 1; });
}
#endif

}  // namespace update_tests
