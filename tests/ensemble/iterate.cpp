#include <support/arrays.h>

#include <orbits/arenstorf.h>
#include <orbits/dormand_prince.h>

namespace iterate_tests {

using namespace aether;
using testing::ElementsAre;

struct Collatz {
  template <class N, class Steps>
  AETHER_INLINE auto operator()(N&& n, Steps&& steps) const {
    n = select(value(n) % 2 == 0, value(n) / 2, 3 * value(n) + 1);
    steps += 1;
    return n != 1;
  }
};

TEST(Iterate, CallsEachSampleUntilItEnds) {
  test::Random random(1);
  for (const index_t count : {0, 1, 3, 8, 17, 1000, 4097}) {
    auto n = test::randomised(Array<index_t>(count), random, 2, 300);
    std::vector<int> expected;
    for (index_t own : test::values_of(n)) {
      int& steps = expected.emplace_back();
      while (Collatz{}(own, steps)) {
      }
    }
    Array<int> steps(count);
    iterate("collatz", updates(n), updates(steps), Collatz{});
    EXPECT_EQ(test::values_of(steps), expected);
    EXPECT_TRUE(all(n == 1));
  }
}

struct Relax {
  template <class X, class Rate, class Limit>
  AETHER_INLINE auto operator()(X&& x, const Rate& rate, const Limit& limit) const {
    x = fma(sin(value(x)), -rate, value(x));
    return max(abs(x)) > limit;
  }
};

template <class Kernel>
struct ScalarLoop {
  AETHER_INLINE void operator()(index_t k) const {
    Item<float, 3> own = x[k];
    while (Kernel{}(own, rate(k), 0.01F * rate(k))) {
    }
    x[k] = own;
  }
  Array<float, 3>::device_view_type x;
  Array<float>::const_device_view_type rate;
};

TEST(Iterate, GivesTheBitsOfAScalarLoopInAnyLayout) {
  test::Random random(2);
  const auto rate = test::randomised(Array<float>(203), random, 0.02, 0.9);
  auto expected = test::randomised(Array<float, 3>(203), random);
  BlockedArray<float, 3> x(203);
  copy(expected, x);
  const Stream stream;
  iterate("relax", updates(x), reads(rate), reads(0.01F * rate), Relax{}, stream);
  parallel_for("scalar", 203, ScalarLoop<Relax>{expected.deviceView(), rate.deviceView()});
  EXPECT_TRUE(all(x == expected));
}

KERNEL_TEST(Iterate, AddsAndAppendsOnceForEachCall) {
  for (const index_t count : {1, 5, 37, 300}) {
    std::vector<int> lengths;
    std::vector<index_t> expected;
    std::vector<int> calls(5);
    for (index_t k = 0; k < count; ++k) {
      lengths.push_back(1 + k * 7 % 5);
      for (int left = lengths.back(); left-- > 0; ++calls[left]) {
        if (left % 2 == 0) expected.push_back(10 * k + left);
      }
    }
    Array<int> left(lengths);
    const Array<int> same(test::counting<int>(5));
    Array<int> counted(5);
    Array<index_t> log;
    iterate(
        "count down", updates(left), sample_index, reads_any(same), adds_to(counted),
        appends(log, 3), AETHER_LAMBDA(auto rest, auto id, auto table, auto sums, auto events) {
          rest -= 1;
          sums(table(value(rest))) += 1;
          events.appendIf(rest % 2 == 0, 10 * id + value(rest));
          return rest > 0;
        });
    EXPECT_EQ(test::values_of(counted), calls);
    EXPECT_EQ(test::values_of(log), expected);
  }
}

KERNEL_TEST(Iterate, TakesComplexSamplesOneAtATime) {
  using Z = Kokkos::complex<double>;
  const Array<Z> c(std::array{Z(0, 0), Z(1, 0), Z(0.5, 0.5)});
  Array<Z> z(3);
  Array<int> steps(3);
  iterate(
      "escape", updates(z), updates(steps), reads(c), AETHER_LAMBDA(auto own, auto n, auto shift) {
        own = value(own) * value(own) + shift;
        n += 1;
        return aether::abs(value(own)) <= 2 && value(n) < 50;
      });
  EXPECT_THAT(test::values_of(steps), ElementsAre(50, 3, 5));
}

KERNEL_TEST(Iterate, EverySampleAddsAtAPlainIndex) {
  Array<double> x(1001);
  Array<int> calls(3);
  iterate(
      "count", updates(x), adds_to(calls), AETHER_LAMBDA(auto own, auto sums) {
        own += 1;
        sums(0) += 1;
        sums[where(true, 1)] += cast<int>(value(own));
        return own < 3;
      });
  for_each_sample(
      "count", reads(x), adds_to(calls), AETHER_LAMBDA(auto, auto sums) { sums[2] += 1; });
  EXPECT_THAT(test::values_of(calls), ElementsAre(3003, 6006, 1001));
}

TEST(Iterate, RefusesToReadWhatItWrites) {
  Array<float, 3> x(4);
  const Array<float> rate(4);
  EXPECT_REFUSED(iterate("k", updates(x), reads(rate), reads(norm(x)), Relax{}),
                 "shares memory with operand 3");
}

TEST(Iterate, RefusesOperandsThatDiffer) {
  Array<index_t> n(4);
  Array<int> steps(5);
  EXPECT_REFUSED(iterate("k", updates(n), updates(steps), Collatz{}),
                 "aether::iterate: in \"k\", the numbers of samples differ");
}

TEST(Iterate, ClosesTheArenstorfOrbit) {
  using orbits::Arenstorf;
  Array<double, 4> y(2);
  y = Arenstorf::start();
  Array<double> t(2);
  Array<double> h(std::array{1e-6, 1.0});
  iterate("orbit", updates(y), updates(t), updates(h),
          orbits::Advance<Arenstorf>{{}, Arenstorf::period, 1e-11});
  EXPECT_LT(max(norm(y - Arenstorf::start())), 1e-5);
}

struct Split {
  template <class X, class Out>
  AETHER_INLINE void operator()(X&& x, const Out& born) const {
    born.appendIf(x(0) > 0, -x);
    born.appendIf(x(1) > 0, 7);
    x *= 2;
  }
};

TEST(Appends, FollowTheOldSamplesInTheOrderOfTheirMakers) {
  test::Random random(3);
  for (const index_t count : {0, 1, 9, 5000}) {
    auto x = test::randomised(BlockedArray<double, 2>(count), random);
    std::vector<Item<double, 2>> expected(count);
    const auto old = x.hostView(aether::read);
    for (index_t k = 0; k < count; ++k) expected[k] = 2 * old[k];
    for (index_t k = 0; k < count; ++k) {
      if (old(0, k) > 0) expected.push_back(-old[k]);
      if (old(1, k) > 0) expected.emplace_back(7, 7);
    }
    const Stream stream;
    for_each_sample("split", updates(x), appends(x, 2), Split{}, stream);
    EXPECT_TRUE(all(x == Array<double, 2>(expected)));
  }
}

KERNEL_TEST(Appends, ThrowForTooManyAndLeaveEveryDestinationAlone) {
  Array<index_t> once(2);
  Array<index_t> twice;
  const Array<double> x(20);
  const auto both = AETHER_LAMBDA(auto, auto id, auto first, auto second) {
    first.append(id);
    second.append(id);
    second.appendIf(id >= 13, id);
  };
  EXPECT_REFUSED(
      for_each_sample("k", reads(x), sample_index, appends(once, 1), appends(twice, 1), both),
      "in \"k\", sample 13 appended 2 entries, but the call allows 1");
  EXPECT_REFUSED(
      for_each_sample("k", reads(x), sample_index, appends(once, 1), appends(twice, -1), both),
      "negative");
  EXPECT_EQ(once.samples(), 2U);
  EXPECT_TRUE(twice.empty());
}

}  // namespace iterate_tests
