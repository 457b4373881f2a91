#include <support/arrays.h>

#include <future>
#include <thread>

namespace accumulate_tests {

using aether::Array;
using test::array_of;
using test::values_of;
using testing::ElementsAre;

/// Whole terms, whose sums are exact in any order.
struct Problem {
  Array<int> targets;
  Array<double, 3> terms;
  std::vector<aether::Item<double, 3>> sums;

  Problem(index_t count, index_t samples) : targets(count), terms(count), sums(samples) {
    test::Random random(7);
    const auto target = targets.hostView(aether::write);
    const auto term = terms.hostView(aether::write);
    for (index_t k = 0; k < count; ++k) {
      target(k) = static_cast<int>(random.integer(0, samples - 1));
      for (int c = 0; c < 3; ++c) term(c, k) = static_cast<double>(random.integer(-99, 99));
      sums[target(k)] += term[k];
    }
  }

  template <class Owner>
  void expectSums(const Owner& array, double start, double times) const {
    test::expect_elements(array, [&](int c, index_t i) { return start + times * sums[i][c]; }, 0);
  }
};

/// Adds each term three times, in a different way each.
template <class Add>
void add_thrice(const Problem& problem, const Add& add, const aether::StreamRef& stream = {}) {
  const auto target = problem.targets.deviceView(aether::read, stream);
  const auto term = problem.terms.deviceView(aether::read, stream);
  aether::parallel_for(
      "numbers", term.samples(),
      KOKKOS_LAMBDA(index_t k) {
        for (int c = 0; c < 3; ++c) add(c, target(k)) += 2 * term(c, k);
        add[target(k)] -= term[k];
      },
      stream);
  aether::parallel_for(
      "packs", aether::lanes<double>(term.samples()),
      KOKKOS_LAMBDA(aether::Lanes<double> e) {
        add[target(e)] += 3 * term[e];
        for (int c = 0; c < 3; ++c) add(c, target(e) + 0) -= term(c, e);
      },
      stream);
}

template <class... Order>
void check_rounds(Order... order) {
  for (const auto& [count, samples] :
       {std::pair(0, 0), {0, 5}, {13, 1}, {1001, 7}, {301, 50'000}, {30'001, 3000}}) {
    const Problem problem(count, samples);
    Array<double, 3> force(samples);
    force.fill(0.5);
    aether::Accumulator sums(force, order...);
    add_thrice(problem, sums.view());
    sums.finish();
    problem.expectSums(force, 0.5, 3);

    const aether::Stream stream;
    add_thrice(problem, sums.view(stream), stream);
    sums.finish(stream);
    aether::scatter_add(problem.terms, problem.targets, force, order..., stream);
    problem.expectSums(force, 0.5, 7);
  }
}

TEST(Accumulator, AddsEveryTermInEveryRound) { check_rounds(); }
TEST(Accumulator, AddsEveryTermDeterministically) { check_rounds(aether::deterministic); }

KERNEL_TEST(Accumulator, TakesLanesAndViewsOfAnyLayout) {
  aether::BasicArray<float, aether::extents<dyn, 2, dyn>, aether::layout_left> grid(3, 41);
  const auto odd = slice(grid.deviceView(aether::read_write), aether::full_extent,
                         aether::full_extent, aether::range(39, 0, -2));
  {
    aether::Accumulator sums(odd);
    const auto add = sums.view();
    aether::parallel_for(
        "lanes", aether::lanes<float>(19), KOKKOS_LAMBDA(aether::Lanes<float> e) {
          for (int repeat = 0; repeat < 30; ++repeat) {
            add[e] += 1;
            add(2, 1, e + 1) += aether::Pack<float>(e.indices());
          }
        });
  }  // The destructor finishes.
  test::expect_elements(grid, [](int r, int c, int i) {
    const int sample = (39 - i) / 2;
    if (i % 2 == 0) return 0;
    return 30 * ((sample < 19 ? 1 : 0) + (r == 2 && c == 1 && sample > 0 ? sample - 1 : 0));
  });
}

KERNEL_TEST(Accumulator, AssemblesFromTeams) {
  constexpr int elements = 37;
  Array<int, 2> ends(elements);
  test::for_each_index(ends.extents(),
                       [end = ends.hostView(aether::write)](int a, int e) { end(a, e) = e + a; });
  Array<double> shares(elements + 1);
  aether::Accumulator sums(shares);
  const auto add = sums.view();
  const auto end = ends.deviceView(aether::read);
  aether::parallel_for(
      "assemble", aether::teams<double>(elements), KOKKOS_LAMBDA(aether::Team<double> team) {
        team.forEach(2, [&](int a) { add(end(a, team.lanes())) += 0.5; });
      });
  sums.finish();
  test::expect_elements(shares, [](int i) { return i % elements == 0 ? 0.5 : 1; }, 0);
}

/// Counts the residues of 600 numbers.
template <class Add>
void count_residues(const Add& add, int modulus, const aether::StreamRef& stream = {}) {
  aether::parallel_for("residues", 600, KOKKOS_LAMBDA(int k) { add(k % modulus) += 1; }, stream);
}

TEST(Accumulator, FollowsAnArrayBetweenRoundsAndRefusesItsReplacementWithinOne) {
  Array<int> counts(2);
  aether::Accumulator sums(counts);
  const auto kept = sums.view();
  for (int round = 0; round < 2; ++round) {
    count_residues(kept, 2);
    sums.finish();
  }
  counts.resize(3);
  sums.finish();
  count_residues(sums.view(), 3);
  aether::Accumulator moved = std::move(sums);
  moved.finish();
  EXPECT_THAT(values_of(counts), ElementsAre(800, 800, 200));

  moved.view();
  counts = Array<int>(100);
  EXPECT_REFUSED(moved.finish(), "resized or reallocated between view and finish");
  count_residues(moved.view(), 100);
  moved.finish();
  EXPECT_EQ(values_of(counts).back(), 6);
}

TEST(Accumulator, AKeptViewLosesNoTerm) {
  Array<double> counts(4);
  {
    aether::Accumulator sums(counts, aether::deterministic);
    const auto kept = sums.view();
    sums.finish();
    count_residues(kept, 3);
    sums.finish();
    count_residues(kept, 2);
  }
  EXPECT_THAT(values_of(counts), ElementsAre(500, 500, 200, 0));

  const test::MirrorMode two_buffers("separate");
  Array<int> mirrored(2);
  aether::Accumulator sums(mirrored);
  const auto kept = sums.view();
  sums.finish();
  mirrored.hostView(aether::read_write)(0) = 1;
  count_residues(kept, 2);
  EXPECT_THAT(values_of(mirrored), ElementsAre(301, 300));
}

TEST(Accumulator, FinishComesAfterTheStreamOfView) {
  Array<double> counts(2);
  aether::Accumulator sums(counts.deviceView(aether::read_write), aether::deterministic);
  const aether::Stream stream;
  stream.submitHost([] { std::this_thread::sleep_for(std::chrono::milliseconds(50)); });
  count_residues(sums.view(stream), 2, stream);
  sums.finish();
  EXPECT_THAT(values_of(counts), ElementsAre(300, 300));
}

TEST(Accumulator, ManyWorkSideBySide) {
  // More than a thread remembers.
  std::vector<Array<int>> arrays(20);
  std::vector<aether::Accumulator<Array<int>>> sums;
  for (Array<int>& array : arrays) {
    array.resize(3);
    sums.emplace_back(array);
  }
  for (int pass = 0; pass < 2; ++pass) {
    for (auto& each : sums) count_residues(each.view(), 3);
  }
  sums.clear();
  for (const Array<int>& array : arrays) EXPECT_THAT(values_of(array), testing::Each(400));
}

#ifndef AETHER_DETAIL_HAS_GPU
/// Four threads add to every sample, whatever number was expected. Returns the copies made.
index_t copies_for_four_threads(int expected_threads, index_t budget) {
  using aether::detail::ThreadSums;
  constexpr index_t samples = 5 * ThreadSums::block_samples;
  std::vector<double> totals(samples);
  const auto view = aether::make_view<double, dyn>(totals.data(), samples);
  ThreadSums sums(samples, sizeof(double), expected_threads, aether::detail::Rivals::none, budget);
  const aether::detail::SampleAdder<std::remove_const_t<decltype(view)>, aether::detail::AnyOrder>
      adder{view, &sums};
  const aether::AccumulatorView<std::remove_const_t<decltype(view)>> add(
      adder, aether::detail::RoundLink(nullptr));
  {
    std::vector<std::future<void>> threads(4);
    for (auto& thread : threads) {
      thread = std::async(std::launch::async, [&] {
        for (index_t k = 0; k < 20 * samples; ++k) add[k % samples] += 1;
      });
    }
  }
  sums.collect({}, [&](index_t first, index_t end, const std::byte* copy) {
    for (index_t k = first; k < end; ++k)
      view(k) += reinterpret_cast<const double*>(copy)[k - first];
  });
  EXPECT_EQ(std::ranges::count(totals, 80), samples);
  return sums.copies();
}

TEST(Accumulator, CopiesStayWithinTheirBudgetAndNoTermIsLost) {
  EXPECT_EQ(copies_for_four_threads(4, 1 << 30), 20);
  EXPECT_EQ(copies_for_four_threads(4, 7 * 8192), 7);
  EXPECT_EQ(copies_for_four_threads(4, 0), 5);
  EXPECT_EQ(copies_for_four_threads(1, 0), 15);
}
#endif

double deterministic_sum(const std::vector<double>& terms) {
  Array<double> total(1);
  aether::scatter_add(array_of(terms), Array<int>(terms.size()), total, aether::deterministic);
  return values_of(total)[0];
}

TEST(DeterministicSums, HaveTheSameBitsInAnyOrder) {
  test::Random random(8);
  for (const int spread : {0, 30, 1000}) {
    std::vector<double> terms(3000);
    aether::detail::Compensated<double> accurate;
    for (double& term : terms) {
      term = std::ldexp(random.real(), static_cast<int>(random.integer(-spread, spread)));
      accurate += term;
    }
    const double first = deterministic_sum(terms);
    EXPECT_DOUBLE_EQ(first, accurate.value());
    for (int trial = 0; trial < 5; ++trial) {
      std::ranges::shuffle(terms, random.engine());
      EXPECT_EQ(deterministic_sum(terms), first);
    }
  }
}

TEST(DeterministicSums, CoverTheWholeRange) {
  using Limits = std::numeric_limits<double>;
  EXPECT_EQ(deterministic_sum({1e20, 1, -1e20}), 1);
  EXPECT_EQ(deterministic_sum({Limits::max(), Limits::max(), -Limits::max()}), Limits::max());
  EXPECT_EQ(deterministic_sum({Limits::max(), Limits::max()}), HUGE_VAL);
  EXPECT_EQ(deterministic_sum({Limits::min(), -Limits::denorm_min()}),
            Limits::min() - Limits::denorm_min());
  EXPECT_EQ(deterministic_sum({1, -HUGE_VAL, 1e308}), -HUGE_VAL);
  EXPECT_EQ(deterministic_sum({HUGE_VAL, -1e308}), HUGE_VAL);
  EXPECT_TRUE(std::isnan(deterministic_sum({HUGE_VAL, 2, -HUGE_VAL})));
  EXPECT_TRUE(std::isnan(deterministic_sum({1, std::nan("")})));
}

TEST(ScatterAdd, AssemblesThroughAConnectivity) {
  constexpr index_t elements = 5000;
  test::Random random(9);
  const auto corners = test::randomised(Array<int, 4>(elements), random, 0, 1500);
  const auto local = test::randomised(Array<double, 3, 4>(elements), random);
  std::vector<aether::Item<double, 3>> expected(1500);
  const auto corner = corners.hostView(aether::read);
  const auto value = local.hostView(aether::read);
  test::for_each_index(local.extents(), [&](int c, int a, int e) {
    expected[corner(a, e)][c] += value(c, a, e) + c;
  });
  Array<double, 3> nodes(1500);
  aether::scatter_add(local, corners, nodes);
  aether::scatter_add(aether::Item<double, 3>{0, 1, 2}, corners, nodes);
  test::expect_elements(nodes, [&](int c, int i) { return expected[i][c]; });
}

TEST(ScatterAdd, AddsComplexNumbers) {
  using Complex = Kokkos::complex<double>;
  Array<Complex> sums(2);
  aether::scatter_add(Complex(1, -2), array_of({1, 0, 1}), sums);
  aether::scatter_add(Complex(0.5, 4), array_of({1}), sums, aether::deterministic);
  EXPECT_TRUE(values_of(sums) == (std::vector<Complex>{{1, -2}, {2.5, 0}}));
}

TEST(ScatterAdd, BadArgumentsThrowAndWriteNothing) {
  Array<int> sums = array_of({1, 2, 3});
  const Array<int> terms = array_of({5, 6});
  EXPECT_REFUSED(aether::scatter_add(terms, array_of({0, 3}), sums),
                 "aether::scatter_add: the index 3 at position 1 is out of range for 3 samples");
  EXPECT_REFUSED(aether::scatter_add(terms, array_of({0}), sums), "there are 1 indices");
  EXPECT_REFUSED(aether::scatter_add(sums, array_of({0, 1, 2}), sums), "also an input");
  const aether::Stream stream;
  aether::scatter_add(terms, array_of({0, -1}), sums, stream);
  EXPECT_REFUSED(stream.sync(), "the index -1");
  EXPECT_THAT(values_of(sums), ElementsAre(1, 2, 3));
}

#if defined(AETHER_CHECK_BOUNDS) && !defined(AETHER_DETAIL_HAS_GPU)
TEST(Accumulator, ACheckedBuildReportsAnIndexOutOfRange) {
  Array<int> counts(2);
  aether::Accumulator sums(counts);
  EXPECT_THROW(count_residues(sums.view(), 3), std::out_of_range);
}
#endif

}  // namespace accumulate_tests
