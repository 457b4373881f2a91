#include <support/arrays.h>

namespace per_sample_tests {

using namespace aether;
using test::expect_elements;
using test::randomised;

static_assert(
    std::is_same_v<decltype(eval(outer(Array<int, 2>(), Array<int, 3>()))), Array<int, 2, 3>>);
static_assert(std::is_same_v<decltype(eval(transpose(Array<int, 2, dyn>()))), Array<int, dyn, 2>>);
static_assert(std::is_same_v<decltype(eval(components<1, 3>(Array<int, 5>()))), Array<int, 2>>);
static_assert(std::is_same_v<decltype(sum_samples(Array<float, 2, 3>())), Item<float, 2, 3>>);

/// Each destination is also an operand, so this also checks that samples are read first.
template <std::size_t Three>
void check_against_formulas() {
  constexpr index_t n = 19;
  test::Random random(20);
  const auto x = randomised(Array<double, Three>(3, n), random);
  const auto y = randomised(Array<double, Three>(3, n), random);
  const auto m = randomised(Array<double, Three, Three>(3, 3, n), random);
  const auto hx = x.hostView();
  const auto hy = y.hostView();
  const auto hm = m.hostView();
  const auto over = [](const auto& term) { return term(0) + term(1) + term(2); };

  auto v = x.clone();
  v = cross(v, y);
  expect_elements(v, [&](index_t c, index_t i) {
    return hx((c + 1) % 3, i) * hy((c + 2) % 3, i) - hx((c + 2) % 3, i) * hy((c + 1) % 3, i);
  });
  v = x.clone();
  v = v / norm(v);
  expect_elements(
      v, [&](index_t c, index_t i) { return hx(c, i) / std::hypot(hx(0, i), hx(1, i), hx(2, i)); });
  v = x.clone();
  v = matmul(m, v) * (dot(x, y) + trace(m));
  expect_elements(v, [&](index_t r, index_t i) {
    return over([&](int k) { return hm(r, k, i) * hx(k, i); }) *
           over([&](int k) { return hx(k, i) * hy(k, i) + hm(k, k, i); });
  });
  auto a = m.clone();
  a = matmul(transpose(a), outer(x, y));
  expect_elements(a, [&](index_t r, index_t c, index_t i) {
    return over([&](int k) { return hm(k, r, i) * hx(k, i) * hy(c, i); });
  });
  a = m.clone();
  a = transpose(a);
  expect_elements(a, [&](index_t r, index_t c, index_t i) { return hm(c, r, i); });
}

TEST(PerSample, StaticShapesMatchTheirFormulas) { check_against_formulas<3>(); }
TEST(PerSample, RunTimeShapesMatchTheirFormulas) { check_against_formulas<dyn>(); }

struct CountCalls {
  int* calls;
  KOKKOS_FUNCTION double operator()(double x) const {
    Kokkos::atomic_inc(calls);
    return x;
  }
};

TEST(PerSample, ASharedValueIsComputedOnceASample) {
  Array<double, 3> x(50);
  Array<int> calls(1);
  x = x + map(CountCalls{calls.deviceView(read_write).data()}, norm(x));
  EXPECT_EQ(calls.hostView(aether::read)(0), 50);
}

TEST(PerSample, ComponentsCanBeReadAndAssigned) {
  test::Random random(21);
  const auto before = randomised(Array<double, 4>(13), random);
  const auto h = before.hostView();
  auto x = before.clone();
  components<1, 4>(x) = components<0, 3>(x);
  component<0>(x) = component<3>(2.0 * before);
  component<1>(x) += 1;
  expect_elements(
      x, [&](index_t c, index_t i) { return c == 0 ? 2 * h(3, i) : h(c - 1, i) + (c == 1); });
  EXPECT_REFUSED(component<4>(Array<int, dyn>(4, 1)),
                 "the shape (4, 1) does not fit: the first axis is too short");
}

TEST(PerSample, AnOverlapAcrossSamplesIsComputedCorrectly) {
  test::Random random(22);
  const index_t n = 30000;
  const auto before = randomised(Array<double, 3>(n), random);
  const auto h = before.hostView();
  auto x = before.clone();
  const auto all = x.deviceView(read_write);
  const auto tail = slice(all, full_extent, range(1, n));
  const auto head = slice(all, full_extent, range(0, n - 1));
  assign(tail, head + tail);
  expect_elements(x, [&](index_t c, index_t i) { return h(c, i) + (i > 0 ? h(c, i - 1) : 0); });
  x = 1.0 * before;
  assign(tail, head * component<0>(head));
  expect_elements(
      x, [&](index_t c, index_t i) { return i > 0 ? h(c, i - 1) * h(0, i - 1) : h(c, 0); });
}

template <class Out, class In, class Lazy>
struct Vocabulary {
  Out out;
  In a;
  In b;
  Lazy lazy;

  template <class Index>
  KOKKOS_FUNCTION void operator()(const Index& i) const {
    out[i] = a[i] + 2.0 * b[i] - cross(a[i], Item<float, 3>{0, 0, 1}) / norm(b[i]);
    out[i] += where(a[i] > 0, sqrt(abs(lazy[i])), 0.5) * sum(b[i]);
    components<0, 2>(out[i]) = components<1, 3>(out[i]);
    component<2>(out[i]) = max(matmul(outer(a[i], b[i]), a[i]));
  }
};

TEST(PerSample, TheSameVocabularyWorksInKernels) {
  test::Random random(23);
  const index_t n = 21;
  const auto x = randomised(Array<float, 3>(n), random);
  const auto y = randomised(Array<float, 3>(n), random, 1, 2);
  const auto e = x - y;
  const auto full = eval(x + 2.0 * y - cross(x, Item<float, 3>{0, 0, 1}) / norm(y) +
                         where(x > 0, sqrt(abs(e)), 0.5) * dot(y, Item<float, 3>{1, 1, 1}));
  const auto scaled = eval(x * dot(x, y));
  const auto hf = full.hostView(aether::read);
  const auto hs = scaled.hostView(aether::read);
  for (const bool with_lanes : {false, true}) {
    Array<float, 3> z(n);
    const auto out = z.deviceView(aether::write);
    const auto a = x.deviceView(aether::read);
    const Vocabulary<decltype(out), decltype(a), decltype(e)> kernel{out, a,
                                                                     y.deviceView(aether::read), e};
    with_lanes ? parallel_for("lanes", lanes<float>(n), kernel)
               : parallel_for("scalars", n, kernel);
    expect_elements(
        z,
        [&](index_t c, index_t i) {
          return c < 2 ? hf(c + 1, i) : std::max({hs(0, i), hs(1, i), hs(2, i)});
        },
        1e-5);
  }
}

TEST(PerSample, ItemsComputeAtOnce) {
  Item<int, 2, 2> m{{1, 2}, {3, 4}};
  m *= 2;
  component<0>(m) = Item<int, 2>{5, 6};
  EXPECT_TRUE(all(matmul(m, Item<int, 2>{1, -1}) == Item<int, 2>{-1, -2}));
  EXPECT_EQ(trace(m), 13);
  EXPECT_EQ(norm(Item<int, 2>{300000, 400000}), 500000.0);
}

}  // namespace per_sample_tests
