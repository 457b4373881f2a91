#include <set>

#include "numbered.h"

namespace blocked_tests {

static_assert(sizeof(Matrices<layout_blocked<8>>::device_view_type) == 2 * sizeof(index_t));
static_assert(std::is_trivially_copyable_v<Matrices<layout_blocked<8>>::device_view_type>);

TEST(Blocked, ElementsLieWhereTheFormulaSays) {
  std::vector<int> memory = test::counting<int>(2 * 3 * 12);
  const auto view = aether::make_view<int, 2, dyn, dyn>(memory.data(), layout_blocked<4>{}, 3, 9);
  test::for_each_index(view.extents(), [&](index_t r, index_t c, index_t i) {
    EXPECT_EQ(view(r, c, i), i % 4 + 4 * (r + 2 * c + 6 * (i / 4)));
  });
  EXPECT_EQ(view.mapping().required_span_size(), view(1, 2, 8) + 1);
  const layout_blocked<4>::mapping<aether::extents<3, dyn>> huge(
      aether::extents<3, dyn>(index_t{1} << 40));
  EXPECT_EQ(huge(2, (index_t{1} << 33) + 1), 3 * (index_t{1} << 33) + 9);
  auto chunk = aether::Chunk::allocate(aether::Device::host(), 68 * sizeof(int));
  EXPECT_REFUSED((aether::make_view<int, 2, 3, dyn>(chunk, layout_blocked<4>{}, 9)), "too small");
}

TEST(Blocked, DerivedViewsNameTheSameElements) {
  auto x = numbered(Matrices<layout_blocked<4>>(23));
  const auto view = x.hostView(aether::read);
  const auto part = samples_of(samples_of(view, 3, 22), 2, 15);
  const auto row = aether::slice(part, 1, aether::range(2, -1, -1), full_extent);
  const auto swapped = aether::permute<1, 0, 2>(part);
  const auto flat = aether::reshape<6, dyn>(view, 23);
  const auto fixed = aether::with_extents<2, 3, 13>(part);
  for (index_t i = 0; i < 13; ++i) {
    EXPECT_EQ(part(1, 2, i), number_of(1, 2, i + 5));
    EXPECT_EQ(row(0, i), number_of(1, 2, i + 5));
    EXPECT_EQ(swapped(2, 1, i), number_of(1, 2, i + 5));
    EXPECT_EQ(fixed(1, 2, i), number_of(1, 2, i + 5));
    EXPECT_EQ(flat(5, i), number_of(1, 2, i));
    EXPECT_EQ(aether::slice(part, full_extent, full_extent, i)(1, 2), number_of(1, 2, i + 5));
  }
  EXPECT_REFUSED((aether::reshape<23, dyn>(view, 6)),
                 "is blocked, so the new shape (23, 6) must keep its samples");
}

TEST(Blocked, MayAliasIsExactForRandomSlices) {
  test::Random random(2);
  Matrices<layout_blocked<4>> x(30);
  const auto draw = [&](std::set<const double*>& addresses) {
    const index_t begin = random.integer(0, 30);
    const index_t c = random.integer(0, 2);
    const auto part =
        aether::slice(x.hostView(), full_extent, aether::range(c, random.integer(c, 3)),
                      aether::range(begin, random.integer(begin, 30)));
    test::for_each_index(part.extents(), [&](auto... index) { addresses.insert(&part(index...)); });
    return part;
  };
  for (int trial = 0; trial < 500; ++trial) {
    std::set<const double*> both;
    const auto a = draw(both);
    const auto b = draw(both);
    ASSERT_EQ(aether::may_alias(a, b), both.size() < a.size() + b.size());
  }
}

template <class From, class To>
void check_copies(test::Random& random) {
  for (const index_t count : lengths) {
    const index_t skipped = random.oneIn(2) ? 0 : random.integer(1, 20);
    const index_t before = random.oneIn(2) ? skipped : random.integer(0, 20);
    const From from = numbered(From(skipped + count));
    To to(before + count + 3);
    to.fill(-1);
    const aether::Stream stream;
    const auto target =
        samples_of(to.deviceView(aether::read_write, stream), before, before + count);
    if (random.oneIn(2)) {
      aether::copy(samples_of(from.hostView(aether::read), skipped, skipped + count), target,
                   stream);
    } else {
      aether::copy(samples_of(from.deviceView(aether::read, stream), skipped, skipped + count),
                   target, stream);
    }
    stream.sync();
    test::expect_elements(to, [&](index_t r, index_t c, index_t i) {
      return i < before || i >= before + count ? -1 : number_of(r, c, i - before + skipped);
    });
  }
}

TEST(Blocked, CopiesToAndFromAnyLayout) {
  test::Random random(3);
  check_copies<Blocked, Blocked>(random);
  check_copies<Blocked, Matrices<layout_blocked<2>>>(random);
  check_copies<Matrices<layout_blocked<1>>, Matrices<layout_blocked<64>, float>>(random);
  check_copies<Blocked, Matrices<aether::layout_soa>>(random);
  check_copies<Matrices<aether::layout_left, int>, Blocked>(random);

  // Axes of length 1 pair with nothing.
  const Blocked x = numbered(Blocked(11));
  std::vector<double> values(11);
  aether::copy(aether::slice(x.hostView(aether::read), aether::range(1, 2), 2, full_extent),
               aether::make_view<double, 11, 1>(values.data()));
  EXPECT_EQ(values[10], number_of(1, 2, 10));
  aether::copy(samples_of(x.hostView(aether::read), 9, 10),
               aether::make_view<double, 2, 3>(values.data()));
  EXPECT_EQ(values[5], number_of(1, 2, 9));
  Blocked y(20);
  EXPECT_REFUSED(aether::copy(samples_of(y.hostView(), 0, 10), samples_of(y.hostView(), 9, 19)),
                 "overlap");
}

/// One kernel for every layout: shifted groups, Packs of indices, a range, and teams.
template <class Layout>
void check_kernels(index_t count) {
  using Lanes = aether::Lanes<double>;
  const auto from = numbered(Matrices<Layout>(count + 3));
  Matrices<Layout> to(count);
  const auto x = aether::read_only(from.deviceView(aether::read));
  const auto y = to.deviceView(aether::read_write);
  const auto output = aether::write_only(y);
  aether::parallel_for(
      "whole", aether::lanes<double>(count),
      KOKKOS_LAMBDA(Lanes e) { output[e] = x[e] + x[e + 3]; });
  aether::parallel_for(
      "part", aether::lanes<double>(aether::range(count / 3, count)), KOKKOS_LAMBDA(Lanes e) {
        y(1, 2, count - 1 + count / 3 - e.indices()) += x(0, 0, e.indices() / 2);
      });
  using Tile = aether::Item<double, 2, 3>;
  aether::parallel_for(
      "teams", aether::teams<double, Tile>(count, Layout{}),
      KOKKOS_LAMBDA(aether::Team<double, Tile> team) {
        const auto q = aether::scratch<0>(team);
        team.prefetch(y);
        team.forEach(q.extents(), [&](int r, int c) { q(r, c) = y(r, c, team.lanes()); });
        team.forEach(q.extents(), [&](int r, int c) { y(r, c, team.lanes()) = q(1 - r, c); });
      });
  test::expect_elements(to, [&](index_t r, index_t c, index_t i) {
    const bool added = r == 0 && c == 2 && i >= count / 3;
    return number_of(1 - r, c, i) + number_of(1 - r, c, i + 3) +
           (added ? number_of(0, 0, (count - 1 + count / 3 - i) / 2) : 0);
  });
}

TEST(Blocked, KernelsNeedNoChange) {
  for (const index_t count : lengths) {
    check_kernels<layout_blocked<2>>(count);
    check_kernels<layout_blocked<aether::Lanes<double>::width>>(count);
    check_kernels<layout_blocked<32>>(count);
    check_kernels<aether::layout_soa>(count);
  }
}

}  // namespace blocked_tests
