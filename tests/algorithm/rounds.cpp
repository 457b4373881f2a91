// An Array owns its Accumulators' rounds.

#include <support/arrays.h>
#include <support/gate.h>

namespace round_tests {

using namespace aether;
using test::array_of;
using test::values_of;
using testing::ElementsAre;

/// Adds `each` to both of the first two samples.
template <class View>
void add_to_two(const View& add, index_t each, const StreamRef& stream = {}) {
  parallel_for("add", 2 * each, KOKKOS_LAMBDA(index_t k) { add[k % 2] += 1; }, stream);
}

template <class Order>
void check_against_a_serial_model(unsigned seed) {
  test::Random random(seed);
  const Stream stream;
  Array<double> x(2);
  Accumulator<Array<double>, Order> sums(x);
  Accumulator others(x);
  auto add = sums.view();
  auto add_more = others.view();
  std::array<double, 2> model{};
  for (int step = 0; step < 200; ++step) {
    const StreamRef on = random.oneIn(2) ? stream : StreamRef();
    const index_t each = random.integer(0, 100);
    random.oneIn(2) ? add_to_two(add, each, on) : add_to_two(add_more, each, on);
    for (double& total : model) total += static_cast<double>(each);
    const index_t touch = random.integer(0, 8);
    if (touch == 0) assign(x, model[0] = model[1] = step, on);
    if (touch == 1) x.hostView()(0) = model[0] = -step;
    if (touch == 2) sums.finish(on);
    if (touch == 3) {
      zip(x).reorder(array_of({1, 0}));
      std::swap(model[0], model[1]);
    }
    if (touch == 4) {
      x.reserve(x.capacity() + 1);
      add = sums.view();
      add_more = others.view(on);
    }
    if (touch == 5 || touch == 6) {
      ASSERT_EQ(sum(x, on), model[0] + model[1]) << step;
    } else if (touch == 7) {
      ASSERT_THAT(values_of(x.clone()), testing::ElementsAreArray(model)) << step;
    }
  }
  EXPECT_THAT(values_of(x), testing::ElementsAreArray(model));
}

TEST(Rounds, AnyCallFinishesThemAndLaterTermsStillArrive) {
  check_against_a_serial_model<detail::AnyOrder>(253);
  check_against_a_serial_model<Deterministic>(254);
}

template <class Destination>
void add_on_threads(Destination& destination) {
  std::vector<std::thread> threads(3);
  for (std::thread& thread : threads) {
    thread = std::thread([&] {
      const Stream stream;
      for (int round = 0; round < 5; ++round) {
        Accumulator sums(destination);
        add_to_two(sums.view(stream), detail::gpu_build ? 100 : 20'000, stream);
        sums.finish(stream);
      }
      stream.sync();
    });
  }
  for (std::thread& thread : threads) thread.join();
  EXPECT_EQ(sum(destination), 30 * (detail::gpu_build ? 100 : 20'000));
}

TEST(Rounds, OfTheProgramsOwnThreadsLoseNothing) {
  Array<double> x(2), y(2);
  add_on_threads(x);
  const auto view = y.deviceView();
  add_on_threads(view);
}

struct Species {
  Array<int> count{2};
  Accumulator<Array<int>> sums{count};
};

TEST(Rounds, AnAccumulatorFollowsItsArray) {
  std::vector<Species> all;
  for (int k = 0; k < 5; ++k) add_to_two(all.emplace_back().sums.view(), k);
  all.erase(all.begin());
  std::swap(all[0], all[3]);
  std::vector<int> totals;
  for (Species& species : all) {
    add_to_two(species.sums.view(), 10);
    species.sums.finish();
    totals.push_back(max(species.count));
  }
  EXPECT_THAT(totals, ElementsAre(14, 12, 13, 11));
}

TEST(Rounds, AnAccumulatorStaysWithAVariableThatIsAssignedTo) {
  Array<int> x(2), old(2);
  Accumulator sums(x);
  add_to_two(sums.view(), 1);
  std::swap(x, old);
  add_to_two(sums.view(), 5);
  const Array<int> moved = std::move(x);
  add_to_two(sums.view(), 5);
  EXPECT_THAT(values_of(old), ElementsAre(1, 1));
  x.resize(2);  // NOLINT(bugprone-use-after-move)
  add_to_two(sums.view(), 7);
  EXPECT_THAT(values_of(moved), ElementsAre(10, 10));
  EXPECT_THAT(values_of(x), ElementsAre(7, 7));
}

TEST(Rounds, AViewThatLeadsNowhereIsRefused) {
  std::optional<Array<int>> x(2);
  Accumulator sums(*x);
  auto add = sums.view();
  add_to_two(add, 3);
  x->push_back(7);
  EXPECT_REFUSED(add_to_two(add, 1), "call view again");
  sums.finish();
  EXPECT_THAT(values_of(*x), ElementsAre(3, 3, 7));
  add = sums.view();
  x.reset();
  EXPECT_REFUSED(add_to_two(add, 1), "call view again");
  EXPECT_REFUSED(sums.view(), "destroyed");
}

TEST(Rounds, AViewMayOutliveItsAccumulator) {
  Array<int> x(2);
  const auto add = Accumulator(x).view();
  add_to_two(add, 100);
  EXPECT_THAT(values_of(x), ElementsAre(100, 100));
}

}  // namespace round_tests
