#include <aether/aether.h>
#include <support/events.h>
#include <support/test.h>

namespace loop_tests {

using aether::extents;
using aether::Lanes;
using aether::Pack;

constexpr index_t width = Lanes<float>::width;
const std::vector<index_t> awkward{0, 1, width - 1, width, width + 1, 2 * width, 1000, 20011};

template <class Counts>
struct CountVisits {
  Counts counts;
  template <class... Index>
  KOKKOS_FUNCTION void operator()(Index... index) const {
    counts(index...) = counts(index...) + 1;
  }
};

/// Runs over `make_range(view)`, and expects 1 in every element and 0 in the padding.
template <class T, class Layout = aether::layout_soa, class Extents, class MakeRange>
void expect_one_visit_each(const Extents& shape, const MakeRange& make_range) {
  aether::BasicArray<T, Extents, Layout> counts(shape);
  const auto view = counts.deviceView(aether::read_write);
  aether::parallel_for("count", make_range(view), CountVisits<decltype(view)>{view});
  const T* const data = counts.hostView(aether::read).data();
  const std::size_t room = counts.empty() ? 0 : counts.size() / counts.samples() * counts.pitch();
  EXPECT_EQ(std::count(data, data + room, 1), counts.size());
  EXPECT_EQ(std::count(data, data + room, 0), room - counts.size());
}

const auto by_extents = [](const auto& view) { return view.extents(); };
const auto by_indices = [](const auto& view) { return aether::indices(view); };
const auto by_lanes = [](const auto& view) { return aether::lanes<float>(view.extents()); };

TEST(ParallelFor, VisitsEachIndexOnce) {
  for (const index_t n : awkward) {
    SCOPED_TRACE(n);
    expect_one_visit_each<int>(extents<dyn>(n), by_extents);
    expect_one_visit_each<int>(extents<3, dyn, dyn>(2, n), by_extents);
    expect_one_visit_each<int>(extents<3, 2, dyn>(n), by_indices);
    expect_one_visit_each<int, aether::layout_left>(extents<3, 2, dyn>(n), by_indices);
    expect_one_visit_each<int, aether::layout_right>(extents<dyn, 2, 3>(n), by_indices);
    expect_one_visit_each<int, aether::layout_stride>(extents<3, 2, dyn>(n), by_indices);
    expect_one_visit_each<float>(extents<dyn>(n), by_lanes);
    expect_one_visit_each<double>(extents<3, dyn>(n), by_lanes);
    expect_one_visit_each<float, aether::layout_left>(extents<3, dyn>(n), by_lanes);
  }
  expect_one_visit_each<int>(extents<3, 4>(), by_extents);
}

TEST(ParallelFor, HandlesOneLongAxisAtEitherEnd) {
  const index_t n = aether::detail::check_bounds ? 50'000 : 5'000'000;
  expect_one_visit_each<char>(extents<2, 2, 2, dyn>(n), by_extents);
  expect_one_visit_each<char, aether::layout_right>(extents<dyn, 2, 2, 2>(n), by_extents);
}

TEST(ParallelFor, SharesTheLongAxisAmongManyThreads) {
  const auto parts_of = [](std::array<index_t, 3> shape, int threads) {
    std::array<int, 3> parts{};
    aether::detail::divide_among_threads(shape, 0b111, threads, parts);
    return parts;
  };
  EXPECT_THAT(parts_of({2, 2, 5'000'000}, 64), testing::ElementsAre(1, 1, 64));
  EXPECT_THAT(parts_of({5000, 5000, 2}, 64), testing::ElementsAre(64, 1, 1));
  EXPECT_THAT(parts_of({8, 8, 8}, 64), testing::ElementsAre(8, 8, 1));
}

TEST(ParallelFor, IndicesFollowMemoryOrder) {
  std::vector<int> data(24);
  const auto expect_ascending = [](const auto& view) {
    std::vector<const int*> visited;
    const aether::detail::HostNest nest(aether::indices(view), 1);
    nest.run(0, [&](auto... index) { visited.push_back(&view(index...)); });
    EXPECT_EQ(visited.size(), 24U);
    EXPECT_TRUE(std::ranges::is_sorted(visited));
  };
  const auto soa = aether::make_view<int, 2, 3, dyn>(data.data(), 4);
  expect_ascending(soa);
  expect_ascending(aether::permute<2, 0, 1>(soa));
  expect_ascending(aether::make_view<int, 2, 3, dyn>(data.data(), aether::layout_left{}, 4));
}

TEST(ParallelFor, TheGpuMappingVisitsEachIndexOnce) {
  aether::Array<int, 3, dyn> counts(7, 101);
  const auto view = counts.deviceView(aether::read_write);
  const aether::detail::FlatNest nest(aether::indices(view), CountVisits<decltype(view)>{view});
  Kokkos::parallel_for("count", nest.policy(aether::DeviceExecutionSpace()), nest);
  const int* const data = counts.hostView(aether::read).data();
  EXPECT_EQ(std::count(data, data + counts.size(), 1), counts.size());
}

TEST(Divisor, AgreesWithDivision) {
  test::Random random(5);
  const index_t largest = std::numeric_limits<index_t>::max();
  for (int trial = 0; trial < 20000; ++trial) {
    const index_t d = random.integer(1, largest >> random.integer(0, 62));
    const index_t n = random.integer(0, largest >> random.integer(0, 62));
    for (const index_t dividend : {n, n / d * d, std::max<index_t>(n / d * d - 1, 0), largest}) {
      ASSERT_EQ(aether::detail::Divisor(d).quotient(dividend), dividend / d);
    }
  }
}

TEST(Divisor, AgreesWithDivisionIn32Bits) {
  test::Random random(6);
  const int largest = std::numeric_limits<int>::max();
  for (int trial = 0; trial < 20000; ++trial) {
    const auto d = static_cast<int>(
        trial < 31 ? 1 << trial : random.integer(1, largest >> random.integer(0, 30)));
    const auto n = static_cast<int>(random.integer(0, largest >> random.integer(0, 30)));
    for (const int dividend : {n, n / d * d, std::max(n / d * d - 1, 0), largest}) {
      ASSERT_EQ(aether::detail::Divisor(d).quotient(dividend), dividend / d);
    }
  }
}

struct NoteIndex {
  index_t* found;
  KOKKOS_FUNCTION void operator()(std::size_t axis, index_t index) const { found[axis] = index; }
};

TEST(IndexDecoder, LeavesItsNarrowPathBeforeThatOverflows) {
  for (const index_t slowest :
       {index_t{100}, index_t{102261126}, index_t{102261127}, index_t{1} << 40}) {
    const std::array<index_t, 3> shape{3, 7, slowest};
    const aether::detail::IndexDecoder<extents<3, dyn, dyn>> decoder(shape);
    EXPECT_EQ(decoder.narrow(), slowest <= 102261126);
    std::array<index_t, 3> found{};
    decoder.decode(21 * slowest - 2, NoteIndex{found.data()});
    EXPECT_THAT(found, testing::ElementsAre(1, 6, slowest - 1));
  }
}

TEST(IndexDecoder, SplitsAHugeIndexByStaticExtents) {
  constexpr index_t slowest = index_t{1} << 40;
  const aether::detail::IndexDecoder<extents<3, 7, dyn>> decoder(
      std::array<index_t, 3>{3, 7, slowest});
  std::array<index_t, 3> found{};
  decoder.decode<true>(21 * slowest - 2, NoteIndex{found.data()});
  EXPECT_THAT(found, testing::ElementsAre(1, 6, slowest - 1));
}

/// A kernel that puts its last member elsewhere than the host does reads another value for it.
template <class... Captured>
struct ReadsItsLastMember {
  aether::detail::Several<Captured...> views{};
  int last = 77;
  KOKKOS_FUNCTION void operator()(index_t, int& found) const { found += last; }
};

template <class... Layout>
int last_member_after_views() {
  int found = 0;
  aether::parallel_reduce("layout", 1,
                          ReadsItsLastMember<aether::View<float, extents<3, 4>, Layout>...,
                                             aether::View<float, extents<3, dyn>, Layout>...>{},
                          found);
  return found;
}

TEST(ParallelFor, AKernelAndTheHostLayViewsOutAlike) {
  EXPECT_EQ((last_member_after_views<aether::layout_soa, aether::layout_left, aether::layout_right,
                                     aether::layout_stride, aether::layout_blocked<4>,
                                     aether::layout_blocked_stride<4>>()),
            77);
}

KERNEL_TEST(ParallelFor, CarriesItsLabelAndRefusesNegativeCounts) {
  const auto nothing = KOKKOS_LAMBDA(index_t){};
  const test::Events events;
  aether::parallel_for("many", 100, nothing);
  aether::parallel_for("one", 1, nothing);
  EXPECT_THAT(events.kernels, testing::ElementsAre("many", "one"));
  EXPECT_REFUSED(aether::parallel_for("bad", -1, nothing), "negative extent");
}

KERNEL_TEST(Lanes, ReachNeighboursAndOtherTypes) {
  const index_t n = 3 * width + 2;
  aether::Array<float> x(n + 1);
  aether::Array<int> chosen(n);
  aether::Array<double, 2> y(n);
  aether::Array<bool> large(n);
  for (index_t i = 0; i <= n; ++i) x.hostView(aether::read_write)(i) = static_cast<float>(i * i);
  for (index_t i = 0; i < n; ++i) chosen.hostView(aether::read_write)(i) = static_cast<int>(n - i);
  const auto in = x.deviceView(aether::read);
  const auto at = chosen.deviceView(aether::read);
  const auto out = y.deviceView(aether::read_write);
  const auto flags = large.deviceView(aether::write);
  aether::parallel_for(
      "neighbours", aether::lanes<float>(n), KOKKOS_LAMBDA(Lanes<float> e) {
        out(0, e) = 2.0F * in(e + 1) - in(e) * 2.0F;
        out(1, e) += in(at(e));
        out(1, e) *= aether::select(in(e) > 4, 1, -1);
        flags(e) = in(e) > 4;
      });
  for (index_t i = 0; i < n; ++i) {
    EXPECT_EQ(y.hostView(aether::read)(0, i), 4 * i + 2);
    EXPECT_EQ(y.hostView(aether::read)(1, i), (n - i) * (n - i) * (i > 2 ? 1 : -1));
    EXPECT_EQ(large.hostView(aether::read)(i), i > 2);
  }
}

KERNEL_TEST(Lanes, VisitOnlyTheirRange) {
  for (const index_t n : awkward) {
    aether::Array<int> counts(n + 5);
    const auto view = counts.deviceView(aether::read_write);
    aether::parallel_for(
        "part", aether::lanes<float>(aether::range(3, 3 + n)),
        KOKKOS_LAMBDA(Lanes<float> e) { view(e) += 1; });
    for (index_t i = 0; i < n + 5; ++i) {
      EXPECT_EQ(counts.hostView(aether::read)(i), i >= 3 && i < 3 + n ? 1 : 0) << n << " " << i;
    }
  }
  EXPECT_REFUSED(aether::lanes<float>(aether::range(4, 3)), "from 4 to 3");
  EXPECT_REFUSED(aether::lanes<float>(aether::range(-1, 3)), "from -1 to 3");
}

KERNEL_TEST(Lanes, GatherRunsOfNeighboursAndBreaksInThem) {
  const index_t n = 400;
  test::Random random(5);
  aether::Array<float> x(n);
  aether::Array<index_t> chosen(n);
  aether::Array<float, 2> y(n);
  for (index_t i = 0, next = 0; i < n; ++i) {
    x.hostView(aether::read_write)(i) = static_cast<float>(i);
    next = random.oneIn(12) ? random.integer(0, n / 2 - 1) : (next + 1) % (n / 2);
    chosen.hostView(aether::read_write)(i) = next;
  }
  const auto in = x.deviceView(aether::read);
  const auto even = aether::slice(in, aether::range(0, n, 2));
  const auto at = chosen.deviceView(aether::read);
  const auto out = y.deviceView(aether::write);
  aether::parallel_for(
      "runs", aether::lanes<float>(n), KOKKOS_LAMBDA(Lanes<float> e) {
        out(0, e) = in(at(e));
        out(1, e) = even(at(e));
      });
  for (index_t i = 0; i < n; ++i) {
    EXPECT_EQ(y.hostView(aether::read)(0, i), chosen.hostView(aether::read)(i));
    EXPECT_EQ(y.hostView(aether::read)(1, i), 2 * chosen.hostView(aether::read)(i));
  }
}

KERNEL_TEST(ParallelReduce, NeverReadsPaddingIntoAResult) {
  for (const index_t n : awkward) {
    aether::Array<float> x(n + width);
    x.fill(1e6F);
    float expected = 0;
    for (index_t i = 0; i < n; ++i) {
      expected += x.hostView(aether::read_write)(i) = static_cast<float>(1 + i % 7);
    }
    const auto v = aether::slice(x.deviceView(aether::read), aether::range(0, n));
    float packs = -1;
    float scalars = -1;
    float plain = -1;
    float largest = -1;
    aether::parallel_reduce(
        "packs", aether::lanes<float>(n),
        KOKKOS_LAMBDA(Lanes<float> e, Pack<float> & sum) { sum += v(e); }, packs);
    aether::parallel_reduce(
        "scalars", aether::lanes<float>(n),
        KOKKOS_LAMBDA(Lanes<float> e, float& sum) { sum += e.sum(v(e)); }, scalars);
    aether::parallel_reduce(
        "plain", aether::indices(v), KOKKOS_LAMBDA(index_t i, float& sum) { sum += v(i); }, plain);
    aether::parallel_reduce(
        "largest", aether::lanes<float>(n),
        KOKKOS_LAMBDA(Lanes<float> e, Pack<float> & most) { most = aether::max(most, v(e)); },
        Kokkos::Max<float>(largest));
    EXPECT_THAT((std::array{packs, scalars, plain}), testing::Each(expected)) << n;
    if (n > 0) {
      EXPECT_EQ(largest, std::min<index_t>(n, 7));
    }
  }
}

KERNEL_TEST(ParallelReduce, TakesKokkosReducersOverExtents) {
  using Reducer = Kokkos::MinLoc<index_t, index_t>;
  Reducer::value_type result;
  aether::parallel_reduce(
      "nearest", extents<3, dyn>(1000),
      KOKKOS_LAMBDA(index_t c, index_t i, Reducer::value_type & best) {
        const index_t distance = (c - 1) * (c - 1) + (i - 777) * (i - 777);
        if (distance < best.val) best = {distance, i};
      },
      Reducer(result));
  EXPECT_EQ(result.val, 0);
  EXPECT_EQ(result.loc, 777);
}

/// nvcc allows no lambda in a constructor, a private method or some variadic templates.
class LaunchesFromAwkwardPlaces {
 public:
  template <class... Unused>
  explicit LaunchesFromAwkwardPlaces(aether::Array<int>& counts, Unused...) {
    const auto view = counts.deviceView(aether::read_write);
    aether::parallel_for("constructor", counts.samples(), CountVisits<decltype(view)>{view});
    again(view);
  }

 private:
  static void again(const aether::Array<int>::device_view_type& view) {
    aether::parallel_for("private", aether::lanes<int>(view.samples()),
                         CountVisits<aether::Array<int>::device_view_type>{view});
  }
};

TEST(ParallelFor, TakesAFunctorAnywhere) {
  aether::Array<int> counts(3);
  const LaunchesFromAwkwardPlaces launcher(counts, 1, 2.0);
  EXPECT_EQ(counts.hostView(aether::read)(2), 2);
}

/// Adds, and reads its second value again after it has written the first.
struct RereadingSum : Kokkos::Sum<index_t, Kokkos::HostSpace> {
  using reducer = RereadingSum;
  using Kokkos::Sum<index_t, Kokkos::HostSpace>::Sum;

  KOKKOS_FUNCTION void join(index_t& total, const index_t& other) const {
    const volatile index_t& term = other;
    total += 2 * term;
    total -= term;
  }
};

struct AddsItsIndex {
  KOKKOS_FUNCTION void operator()(index_t i, index_t& total) const { total += i; }
};

TEST(ParallelReduce, KeepsTheSecondValueOfAJoinUnchanged) {
  index_t total = 0;
  aether::parallel_reduce("rereading", 20011, AddsItsIndex{}, RereadingSum(total));
  EXPECT_EQ(total, 20011 * 20010 / 2);
}

}  // namespace loop_tests
