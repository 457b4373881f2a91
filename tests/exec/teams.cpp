// These also run with AETHER_CHECK_TEAMS, where a CPU shares each team among threads.

#include <support/arrays.h>

namespace team_tests {

using namespace aether;

constexpr index_t width = Lanes<float>::width;
/// Short and whole last teams, for Packs and for a GPU's 32 samples.
const std::vector<index_t> counts{0, 1, width + 1, 31, 64, 77};

/// Writes each sample of `in` backwards to `out`, so every value passes from one worker to another.
template <class T, std::size_t N, class In, class Out>
struct Reverse {
  using Tile = Item<T, 2, N>;
  In in;
  Out out;

  KOKKOS_FUNCTION void operator()(Team<T, Item<char, 3>, Tile> team) const {
    const Lanes<T> e = team.lanes();
    const auto small = scratch<0>(team);
    const auto q = scratch<1>(team);
    team.forEach(3, [&](int k) { small(k) = k + 1; });
    team.forEach(extents<2, N>{}, [&](int c, int i) { q(c, i) = in(c, i, e); });
    team.forEach(extents<2, N>{}, [&](int c, int i) {
      out(c, i, e) += q(1 - c, int{N} - 1 - i) * Pack<T>(Pack<int, Lanes<T>::width>(small(1)));
    });
  }
};

template <class T, std::size_t N, class Layout, class... Hint>
void check_reversal(index_t n, Hint... hints) {
  test::Random random(70);
  using Field = BasicArray<T, extents<2, N, dyn>, Layout>;
  // The samples at both ends are outside the range.
  const Field x = test::randomised(Field(n + 5), random);
  Field y(n + 5);
  const auto in = x.deviceView(aether::read);
  const auto out = y.deviceView(read_write);
  parallel_for("reverse", teams<T, Item<char, 3>, Item<T, 2, N>>(range(2, n + 2), hints...),
               Reverse<T, N, decltype(in), decltype(out)>{in, out});
  const auto host = x.hostView(aether::read);
  test::expect_elements(
      y,
      [&](index_t c, index_t i, index_t e) {
        return e >= 2 && e < n + 2 ? 2 * host(1 - c, N - 1 - i, e) : 0;
      },
      0);
}

TEST(Teams, PassValuesThroughScratchAndStayInTheirRange) {
  for (const index_t n : counts) {
    SCOPED_TRACE(n);
    check_reversal<float, 13, layout_soa>(n);
    check_reversal<double, 40, layout_left>(n, layout_left{});
    check_reversal<double, 3, layout_soa>(n, team_workers<1>);
  }
}

TEST(Teams, TakeScratchThatOutgrowsSharedMemoryAndTheStack) {
  check_reversal<double, 20000, layout_soa>(11);
}

TEST(Teams, RefuseSamplesThatNoViewHas) {
  EXPECT_REFUSED(teams<float>(-1), "aether::teams");
  EXPECT_REFUSED(teams<float>(range(4, 3)), "aether::teams: the range from 4 to 3");
}

KERNEL_TEST(Teams, ForEachTakesEveryKindOfRange) {
  const index_t n = 19;
  const int three = 3;
  Array<int, 5, 4> visits(n);
  const auto view = visits.deviceView(read_write);
  parallel_for(
      "ranges", teams<int>(n), KOKKOS_LAMBDA(Team<int> team) {
        const Lanes<int> e = team.lanes();
        team.forEach(three, [&](int i) { view(i, 0, e) += 1; });
        team.forEach(range(2, 5), [&](int i) { view(i, 1, e) += 10; });
        team.forEach(extents<dyn, 2>(three), [&](int i, int j) { view(i, j, e) += 100; });
        team.forEachUnrolled(indices(static_range<1, 4>, static_range<2, 4>),
                             [&](int i, int j) { view(i, j, e) += 1000; });
        team.forEach(indices(range(-2, 0), 4), [&](int i, int j) { view(i + 5, j, e) += 10000; });
        team.forEach(extents<0, 2>{}, [&](int, int) { view(0, 0, e) = -1; });
        team.once([&] { view(4, 3, e) += 100000; });
      });
  test::expect_elements(visits, [](index_t i, index_t j, index_t) {
    return (i < 3 && j == 0) + 10 * (i >= 2 && j == 1) + 100 * (i < 3 && j < 2) +
           1000 * (i >= 1 && i < 4 && j >= 2) + 10000 * (i >= 3) + 100000 * (i == 4 && j == 3);
  });
}

template <class In, class Out>
struct Statistics {
  In in;
  Out out;

  KOKKOS_FUNCTION void operator()(Team<float> team) const {
    const Lanes<float> e = team.lanes();
    const auto value = [&](int i, int j) { return in(i, j, e); };
    const auto sum = team.sum(extents<7, 9>{}, value);
    const auto low = team.min(extents<7, 9>{}, value);
    const auto high = team.max(extents<7, 9>{}, value);
    const auto ones = team.sum(5, [](int) { return 1; });
    const auto nothing = team.min(0, [](int) { return 0.0; });
    // Every worker has the results, so any of them can write one.
    team.forEach(5, [&](int k) {
      if (k == 0) out(k, e) = sum;
      if (k == 1) out(k, e) = low;
      if (k == 2) out(k, e) = high;
      if (k == 3) out(k, e) = ones;
      if (k == 4) out(k, e) = select(nothing > 1.7e308, 1.0, 0.0);
    });
  }
};

template <class... Hint>
void check_statistics(index_t n, Hint... hints) {
  test::Random random(71);
  const auto x = test::randomised(Array<double, 7, 9>(n), random);
  Array<double, 5> y(n);
  const auto in = x.deviceView(aether::read);
  const auto out = y.deviceView(aether::write);
  parallel_for("statistics", teams<float>(n, hints...),
               Statistics<decltype(in), decltype(out)>{in, out});
  const auto host = x.hostView(aether::read);
  test::expect_elements(y, [&](index_t k, index_t e) {
    std::array<double, 5> expected{0, 1, -1, 5, 1};
    test::for_each_index(extents<7, 9>{}, [&](index_t i, index_t j) {
      expected[0] += host(i, j, e);
      expected[1] = std::min(expected[1], host(i, j, e));
      expected[2] = std::max(expected[2], host(i, j, e));
    });
    return expected[k];
  });
}

TEST(Teams, SumMinAndMaxAreForEachSampleAndOnEveryWorker) {
  for (const index_t n : counts) {
    check_statistics(n);
    check_statistics(n, layout_left{}, team_workers<16>);
  }
}

KERNEL_TEST(Teams, IterateUntilAllTheirSamplesHaveSettled) {
  using Tile = Item<double, 6>;
  const index_t n = 45;
  Array<double, 6> x(n);
  test::for_each_index(x.extents(), [&](index_t c, index_t e) {
    x.hostView(read_write)(c, e) = std::ldexp(static_cast<double>(c + 1), static_cast<int>(e % 9));
  });
  const auto view = x.deviceView(read_write);
  parallel_for(
      "halve", teams<double, Tile>(n), KOKKOS_LAMBDA(Team<double, Tile> team) {
        const Lanes<double> e = team.lanes();
        const auto q = scratch<0>(team);
        team.forEach(6, [&](int c) { q(c) = view(c, e); });
        for (auto large = q(0) > 1; team.any(large); large = q(0) > 1) {
          team.barrier();
          team.forEach(6, [&](int c) { q(c) = select(large, q(c) / 2, q(c)); });
        }
        team.forEach(6, [&](int c) { view(c, e) = q(c); });
      });
  test::expect_elements(x, [](index_t c, index_t) { return c + 1; }, 0);
}

KERNEL_TEST(Teams, ReduceEachContributionOnce) {
  const Stream stream;
  for (const index_t n : counts) {
    Array<double, 10> x(n);
    x.fill(2);
    if (n > 0) x.hostView(read_write)(7, n - 1) = 5;
    const auto in = x.deviceView(aether::read);
    const double expected = n > 0 ? 20.0 * static_cast<double>(n) + 3 : 0;
    double packs = -1;
    double numbers = -1;
    double mixed = -1;
    double largest = -1;
    parallel_reduce(
        "packs", teams<double>(n),
        KOKKOS_LAMBDA(Team<double> team, Pack<double> & total) {
          team.forEach(10, [&](int c) { total += in(c, team.lanes()); });
        },
        packs);
    parallel_reduce(
        "numbers", teams<double>(n),
        KOKKOS_LAMBDA(Team<double> team, double& total) {
          total += team.lanes().sum(team.sum(10, [&](int c) { return in(c, team.lanes()); }));
        },
        numbers, stream);
    parallel_reduce(
        "mixed", teams<double>(n, layout_left{}),
        KOKKOS_LAMBDA(Team<double> team, Pack<double> & total) {
          total += in(0, team.lanes());
          team.forEach(range(1, 9), [&](int c) { total += in(c, team.lanes()); });
          total += in(9, team.lanes());
        },
        mixed);
    parallel_reduce(
        "largest", teams<double>(n),
        KOKKOS_LAMBDA(Team<double> team, Pack<double> & most) {
          team.forEach(10, [&](int c) { most = aether::max(most, in(c, team.lanes())); });
        },
        Kokkos::Max<double>(largest));
    stream.sync();
    EXPECT_THAT((std::array{packs, numbers, mixed}), testing::Each(expected)) << n;
    EXPECT_TRUE(n == 0 || largest == 5);
  }
}

KERNEL_TEST(Teams, SliceReshapeAndPermuteViewsAndScratch) {
  using Tile = Item<float, 3, 4>;
  test::Random random(72);
  const index_t n = 37;
  const auto x = test::randomised(Array<float, 2, 12>(n), random);
  Array<float, 4, 3> y(n);
  const auto in = x.deviceView(aether::read);
  const auto out = y.deviceView(aether::write);
  parallel_for(
      "derived", teams<float, Tile>(n), KOKKOS_LAMBDA(Team<float, Tile> team) {
        const Lanes<float> e = team.lanes();
        const auto q = scratch<0>(team);
        const auto second =
            slice(reshape<2, 3, 4, dyn>(in, n), 1, full_extent, full_extent, range(0, n));
        team.forEach(12,
                     [&](int k) { reshape<12>(q)(k) = permute<1, 0, 2>(second)(k / 3, k % 3, e); });
        team.forEach(3, [&](int r) {
          slice(out, full_extent, r, full_extent)[e] =
              2.0F * slice(permute<1, 0>(q), full_extent, r);
        });
      });
  const auto host = x.hostView(aether::read);
  test::expect_elements(
      y, [&](index_t c, index_t r, index_t e) { return 2 * host(1, r + 3 * c, e); }, 0);
}

KERNEL_TEST(Teams, ContractAlongEachAxisInTurn) {
  using Nodes = Item<double, 3, 3, 3>;
  using Half = Item<double, 4, 3, 3>;
  using Most = Item<double, 4, 4, 3>;
  const index_t n = 21;
  test::Random random(73);
  Item<double, 4, 3> b;
  Item<double, 3, 3> d;
  std::generate_n(b.data(), b.size(), [&] { return random.real(); });
  std::generate_n(d.data(), d.size(), [&] { return random.real(); });
  const auto x = test::randomised(Array<double, 3, 3, 3>(n), random);
  Array<double, 4, 4, 4> y(n);
  const auto in = x.deviceView(aether::read);
  const auto out = y.deviceView(aether::write);
  parallel_for(
      "contract", teams<double, Nodes, Half, Most>(n, team_workers<16>),
      KOKKOS_LAMBDA(Team<double, Nodes, Half, Most> team) {
        const auto nodes = scratch<0>(team);
        team.forEach(nodes.extents(),
                     [&](int i, int j, int k) { nodes(i, j, k) = in(i, j, k, team.lanes()); });
        contract<2>(team, permute<1, 0>(d), nodes, nodes);
        contract<0>(team, b, nodes, scratch<1>(team));
        contract<1>(team, b, scratch<1>(team), scratch<2>(team));
        contract<2>(team, b, scratch<2>(team), out[team.lanes()]);
      });
  const auto host = x.hostView(aether::read);
  test::expect_elements(y, [&](index_t p, index_t q, index_t r, index_t e) {
    double sum = 0;
    test::for_each_index(extents<3, 3, 3, 3>{}, [&](index_t i, index_t j, index_t k, index_t m) {
      sum += b(p, i) * b(q, j) * b(r, k) * d(m, k) * host(i, j, m, e);
    });
    return sum;
  });
}

template <class Counts>
struct CountOnTheHost {
  Counts counts;
  KOKKOS_FUNCTION void operator()(Team<int, Item<int, 2>> team) const {
    team.forEach(2, [&](int k) { scratch<0>(team)(k) = k + 1; });
    const auto sum = team.sum(2, [&](int k) { return scratch<0>(team)(k); });
    team.once([&] { counts(team.lanes()) += sum; });
  }
};

TEST(Teams, RunOnAHostInstanceInEveryBuild) {
  std::vector<int> values(50);
  const auto view = make_view<int, dyn>(values.data(), values.size());
  parallel_for("host", teams<int, Item<int, 2>>(values.size()),
               CountOnTheHost<decltype(view)>{view}, Kokkos::DefaultHostExecutionSpace());
  EXPECT_THAT(values, testing::Each(3));
}

}  // namespace team_tests
