#include <support/arrays.h>
#include <support/gate.h>

namespace operand_tests {

using namespace aether;
using Vector = Item<double, 3>;

template <class Vectors>
void check_push(index_t n) {
  test::Random random(80);
  auto positions = test::randomised(Vectors(n), random);
  const auto velocities = test::randomised(Vectors(n), random);
  const auto masses = test::randomised(Array<float>(n), random, 1, 2);
  Array<double> clocks(n);
  Array<index_t> numbers(n);
  const auto wanted = eval(positions + 0.5 * velocities / cast<double>(masses));
  for_each_sample(
      "push", updates(positions), reads(velocities), reads(masses), updates(clocks), sample_index,
      writes(numbers), AETHER_LAMBDA(auto x, auto v, auto m, auto t, auto index, auto number) {
        const auto old = value(t);
        x += 0.5 * v / m;
        t += 2;
        t = t * t + old;
        number = 2 * index;
      });
  test::expect_elements(positions, [host = wanted.hostView()](auto... i) { return host(i...); });
  test::expect_elements(clocks, [](index_t) { return 4; });
  test::expect_elements(numbers, [](index_t i) { return 2 * i; });
}

TEST(ForEachSample, VisitsEverySampleOnceInAnyLayout) {
  for (const index_t n : {0, 1, 7, 33, 1001}) {
    check_push<Array<double, 3>>(n);
    check_push<BlockedArray<double, 3>>(n);
    check_push<BasicArray<double, extents<3, dyn>, layout_left>>(n);
  }
}

/// Many components pass through buffers, or past the cache, at some sizes.
template <class Field>
void check_large_samples(index_t n, ArrayOptions options = {}) {
  test::Random random(81);
  constexpr int rows = Field::static_extent(0);
  const auto given = test::randomised(Field(n, options), random);
  auto kept = test::randomised(Field(n, options), random);
  Field turned(n, options);
  const auto wanted = eval(kept + given);
  double total = 0;
  for_each_sample(
      "large", reads(given), updates(kept), writes(turned), reduces(total),
      AETHER_LAMBDA(auto in, auto sum, auto out, auto& count) {
        for (int r = 0; r < rows; ++r) {
          for (int c = 0; c < 3; ++c) {
            sum(r, c) += in(r, c);
            out(r, c) = in(rows - 1 - r, c);
            out(r, c) *= 2;
          }
        }
        count += 1;
      });
  EXPECT_EQ(total, n);
  EXPECT_TRUE(all(kept == wanted));
  EXPECT_TRUE(all(turned == 2 * slice(given, range(rows - 1, -1, -1), full_extent, full_extent)));
}

TEST(ForEachSample, LargeSamplesAreRightAtEveryCountAndPitch) {
  for (const index_t n : {1, 63, 257, 1024, 1500}) {
    check_large_samples<Array<float, 12, 3>>(n);
    check_large_samples<Array<float, 12, 3>>(n, padded);
    check_large_samples<BlockedArray<float, 12, 3>>(n);
  }
  for (const index_t n : {8191, 8192}) check_large_samples<Array<double, 4, 3>>(n);
}

TEST(ForEachSample, DISABLED_OutputsThatOutgrowTheCacheAreRight) {
  for (const index_t n : {1 << 18, (1 << 18) + 5}) {
    check_large_samples<Array<float, 12, 3>>(n);
    check_large_samples<BlockedArray<float, 12, 3>>(n);
    check_large_samples<Array<double, 4, 3>>(n);
  }
}

KERNEL_TEST(ForEachSample, TakesViewsPartsAndExpressions) {
  test::Random random(82);
  auto vectors = test::randomised(Array<double, 3>(37), random);
  const auto before = vectors.clone();
  Array<double, dyn> runs(5, 37);
  for_each_sample(
      "parts", reads(norm(vectors)), reads(component<0>(vectors)), writes(component<2>(vectors)),
      updates(runs.deviceView()), reads_any(2 * before),
      AETHER_LAMBDA(auto length, auto x, auto z, auto run, auto twice) {
        z = length + x;
        for (index_t k = 0; k < run.extent(0); ++k) run(k) += twice[5](1);
      });
  EXPECT_LT(max(abs(component<2>(vectors) - norm(before) - component<0>(before))), 1e-15);
  EXPECT_TRUE(all(components<0, 2>(vectors) == components<0, 2>(before)));
  EXPECT_TRUE(all(runs == 2 * before.hostView()(1, 5)));
}

KERNEL_TEST(ForEachSample, ReadsTablesAndAddsToAnySample) {
  test::Random random(83);
  const auto cells = test::randomised(Array<int>(1001), random, 0, 9.99);
  const auto weights = test::array_of<double>({1, 2, 3, 4, 5, 6, 7, 8, 9, 10});
  Array<double> totals(10);
  Array<double> again(10);
  Accumulator kept(again);
  for (int round = 0; round < 2; ++round) {
    for_each_sample(
        "deposit", reads(cells), reads_any(weights), adds_to(totals, deterministic), adds_to(kept),
        AETHER_LAMBDA(auto cell, auto weight, auto total, auto odd) {
          total[cell] += weight(cell);
          odd[where(cell % 2 == 1, cell)] += 1;
        });
  }
  const auto counts = histogram(cells, 10);
  EXPECT_TRUE(all(totals == 2 * weights * counts));
  EXPECT_TRUE(all(again == where(cast<int>(weights) % 2 == 0, 2 * counts, 0)));
}

KERNEL_TEST(ForEachSample, ReducesWithoutItsSpareLanes) {
  test::Random random(84);
  const auto vectors = test::randomised(Array<double, 3>(1001), random);
  Vector momentum;
  double most = 0;
  float count = 0;
  const Stream stream;
  for_each_sample(
      "totals", reduces(momentum), reads(vectors), reduces(Kokkos::Max<double>(most)),
      reduces(count),
      AETHER_LAMBDA(auto& sum, auto v, auto& high, auto& samples) {
        sum += v;
        high = aether::max(high, v(0));
        samples += 1;
      },
      stream);
  stream.sync();
  EXPECT_LT(norm(momentum - sum_samples(vectors)), 1e-12);
  EXPECT_EQ(most, max(component<0>(vectors)));
  EXPECT_EQ(count, 1001);
}

KERNEL_TEST(ForEachSample, GivesPlainNumbersWherePacksCannotHoldThem) {
  using Complex = Kokkos::complex<double>;
  Array<Complex> waves(9);
  Array<Complex, 2> pairs(9);
  Array<double> sizes(9);
  waves = Complex(3, 4);
  for_each_sample(
      "complex", updates(waves), writes(pairs), writes(sizes), sample_index,
      AETHER_LAMBDA(auto z, auto pair, auto size, index_t i) {
        pair = Item<Complex, 2>{value(z), conj(z)};
        size = abs(z) + i;
        z *= 2;
      });
  EXPECT_EQ(sum(waves), Complex(54, 72));
  EXPECT_EQ(sum(pairs), Complex(54, 0));
  EXPECT_EQ(sum(sizes), 45 + 36);
}

KERNEL_TEST(ForEachSample, SharesASampleAmongATeam) {
  using Tile = Item<double, 4, 4>;
  test::Random random(85);
  for (const index_t n : {37, 8192}) {
    const auto matrices = test::randomised(Array<double, 4, 4>(n), random);
    auto turned = matrices.similar();
    double total = 0;
    for_each_sample(
        "teams", reads(matrices), writes(turned), with_team<Tile>, reduces(total),
        AETHER_LAMBDA(auto in, auto out, auto team, auto& sum) {
          const auto q = scratch<0>(team);
          team.forEach(q.extents(), [&](int r, int c) { q(r, c) = in(r, c); });
          team.forEach(q.extents(), [&](int r, int c) { out(r, c) = q(c, r); });
          sum += team.sum(4, [&](int k) { return q(k, k); });
        });
    EXPECT_TRUE(all(turned == transpose(matrices)));
    EXPECT_NEAR(total, sum(trace(matrices)), 1e-10);
  }
}

struct Doubling {
  template <class From, class To>
  AETHER_INLINE void operator()(From from, To to) const {
    to = 2 * from;
  }
};

TEST(ForEachSample, RefusesOperandsThatDifferOrOverlap) {
  Array<double, 3> x(10);
  Array<double, 3> y(11);
  x = 1;
  EXPECT_REFUSED(for_each_sample("k", reads(x), writes(y), Doubling{}),
                 "operand 1 (reads) has 10 and operand 2 (writes) has 11");
  EXPECT_REFUSED(for_each_sample("k", reads(x), writes(x), Doubling{}),
                 "operand 2 (writes) shares memory with operand 1 (reads)");
  EXPECT_REFUSED(for_each_sample("k", reads(slice(x, 0, range(0, 9))),
                                 writes(slice(x, 0, range(1, 10))), Doubling{}),
                 "shares memory");
  EXPECT_EQ(sum(x), 30);
  for_each_sample("k", reads(x + 1), writes(x), Doubling{});
  EXPECT_EQ(sum(x), 120);
}

TEST(ForEachSample, TransfersOnlyWhatItReads) {
  const test::MirrorMode two_buffers("separate");
  const auto x = test::array_of({1, 2});
  auto y = test::array_of({5, 5});
  for_each_sample("k", reads(x), writes(y), Doubling{});
  EXPECT_THAT(test::values_of(y), testing::ElementsAre(2, 4));
  EXPECT_EQ(x.transferStats().uploads, 1U);
  EXPECT_EQ(y.transferStats().uploads, 0U);
}

GATED_TEST(ForEachSample, OrdersItsOperandsAndKeepsThemAlive) {
  const test::MirrorMode unchecked("separate");  // Checking waits.
  const Stream first;
  const Stream second;
  Array<int> y(2);
  Array<int> z(2);
  {
    const auto x = eval(test::array_of({1, 2}) + 0);
    test::Gate gate(first);
    for_each_sample("k", reads(x), updates(y), Doubling{}, first);
    for_each_sample("k", reads(y), updates(z), Doubling{}, second);
    gate.open();
  }
  EXPECT_THAT(test::values_of(z), testing::ElementsAre(4, 8));
}

struct LeavingOut {
  template <class Index, class Out>
  AETHER_INLINE void operator()(Index index, Out out) const {
    for (int c = 0; c < out.extent(0); ++c) where(index != 5 || c != 1, out(c)) = 0;
  }
};

TEST(ForEachSample, CheckingFindsAComponentThatWasLeftOut) {
  const test::MirrorMode checked("check");
  const auto expect_found = [](auto output) {
    EXPECT_REFUSED(for_each_sample("gap", sample_index, writes(output), LeavingOut{}),
                   "\"gap\" did not assign the element (1, 5) of operand 2 (writes)");
  };
  expect_found(Array<double, 3>(20));
  expect_found(Array<float, 40>(20));
  expect_found(BlockedArray<int, 3>(20));
  Array<double, 3> whole(5);
  EXPECT_NO_THROW(for_each_sample("gap", sample_index, writes(whole), LeavingOut{}));
}

}  // namespace operand_tests
