#include "solvers.h"

namespace solver_tests {

using testing::ElementsAre;

TEST(Linalg, SmallStaticSizesHaveSmallResiduals) { check_residuals<3>(3); }

TEST(Linalg, RunTimeSizesHaveSmallResiduals) {
  for (const index_t n : {1, 2, 11}) check_residuals<dyn, layout_left>(n);
}

std::vector<int> values_of(const Array<int>& status) {
  const int* const first = status.hostView(aether::read).data();
  return {first, first + status.size()};
}

TEST(Linalg, AStatusKeepsItsValuesWhileAnythingRefersToIt) {
  const Array<double, 1, 1> singular(3);
  Array<double, 1, 1> regular(3), result(3);
  regular.fill(1);
  const auto kept = linalg::inverse(singular, result);
  const auto exported = linalg::inverse(singular, result).kokkosView(aether::read);
  const auto twice = 2 * linalg::inverse(singular, result);
  for (int repeat = 0; repeat < 2; ++repeat) {
    EXPECT_THAT(values_of(linalg::inverse(singular, result)), ElementsAre(1, 1, 1));
    const auto fresh = linalg::inverse(regular, result);
    EXPECT_THAT(values_of(fresh), ElementsAre(0, 0, 0));
    EXPECT_EQ(fresh.transferStats().uploads, 0U);
  }
  EXPECT_EQ(sum(kept), 3);
  EXPECT_EQ(sum(from_kokkos(exported)), 3);
  EXPECT_EQ(sum(twice), 6);
}

template <std::size_t Two>
void check_a_mixed_batch() {
  using Matrix = Item<double, 2, 2>;
  const Matrix matrices[] = {
      {{0, 1}, {1, 0}}, {{1e-20, 1}, {1, 1}},    {{1, 2}, {2, 4}},     {{NAN, NAN}, {NAN, NAN}},
      {{1, 0}, {0, 1}}, {{INFINITY, 0}, {0, 1}}, {{1, 0}, {0, 1e-320}}};
  Array<double, Two, Two> a(2, 2, std::size(matrices));
  for (index_t i = 0; i < std::ssize(matrices); ++i)
    with_extents<2, 2, dyn>(a.hostView())[i] = matrices[i];
  Array<double, 2> b(a.samples());
  b = Item<double, 2>{1, 2};
  Array<double, 2> x(a.samples());
  constexpr int bad = linalg::not_finite;
  EXPECT_THAT(values_of(linalg::solve(a, b, x)), ElementsAre(0, 0, 2, bad, 0, bad, bad));
  const auto h = x.hostView(aether::read);
  EXPECT_THAT((std::array{h(0, 0), h(1, 0), h(0, 1), h(1, 1), h(0, 4), h(1, 4)}),
              ElementsAre(2, 1, 1, 1, 1, 2));
  EXPECT_EQ(sum(aether::isnan(x)), 8);

  Array<double> d(a.samples());
  EXPECT_THAT(values_of(linalg::det(a, d)), ElementsAre(0, 0, 0, bad, 0, bad, 0));
  EXPECT_EQ(d.hostView(aether::read)(0), -1);
  EXPECT_EQ(d.hostView(aether::read)(2), 0);
  auto l = a.similar();
  EXPECT_THAT(values_of(linalg::cholesky(a, l)), ElementsAre(1, 2, 2, bad, 0, bad, 0));
}

TEST(Linalg, EachSampleHasItsOwnStatusAndSpoilsNoOther) {
  check_a_mixed_batch<2>();
  check_a_mixed_batch<dyn>();
}

TEST(Linalg, ATeamGivesWhatOneThreadGives) {
  test::Random random(52);
  // The largest does not fit shared memory.
  for (const index_t n : {0, 1, 5, 33, 70}) {
    SCOPED_TRACE(n);
    // No Hilbert matrix: it would blow up the last bits, which fused products change.
    auto a = test::randomised(Array<double, dyn, dyn>(n, n, 6), random);
    const auto b = test::randomised(Array<double, dyn, dyn>(n, 3, 6), random);
    if (n > 1) {
      a.hostView(read_write)(1, 0, 4) = NAN;
      assign(slice(a.hostView(read_write), full_extent, 1, range(5, 6)), 0.0);
    }
    auto positive = eval(matmul(a, transpose(a)) + identity_like(a));
    positive = where(aether::isnan(positive), -1.0, positive);
    expect_teams_agree(linalg::detail::Solve{}, 0, std::tie(a, b), b);
    expect_teams_agree(linalg::detail::Inverse{}, 0, std::tie(a), a);
    expect_teams_agree(linalg::detail::Det{}, n * n, std::tie(a), Array<double>(6));
    expect_teams_agree(linalg::detail::Cholesky{}, 0, std::tie(positive), a);
    expect_teams_agree(linalg::detail::CholeskySolve<linalg::detail::BuiltIn>{}, 0,
                       std::tie(positive, b), b);
    expect_teams_agree(linalg::detail::Gemm<linalg::detail::BuiltIn, double>{2, 3}, 0,
                       std::tie(a, b), b);
  }
  for (const index_t n : {0, 1, 5, 13}) {
    auto a = test::randomised(Array<double, dyn, dyn>(n, n, 3), random);
    if (n > 1) a.hostView(read_write)(1, 0, 2) = NAN;
    expect_teams_agree(linalg::detail::Eigh{}, 0, std::tie(a), Array<double, dyn>(n, 3), a);
  }
}

#ifndef AETHER_DETAIL_HAS_GPU
/// Shifts a vector in one shared loop, where it needs two.
struct Racing : linalg::detail::SmallOrLarge {
  static constexpr detail::Name name = "racing";
  static constexpr linalg::detail::SampleShape shapes[] = {
      linalg::detail::SampleShape::vector('n')};

  template <class Scratch, class A>
  int operator()(Scratch& scratch, const A& a) const {
    auto x = scratch.load(a);
    share_steps(x, 1, x.extent(0), [&](index_t k) { x(k - 1) = x(k) + 1; });
    return 0;
  }
};

TEST(Linalg, ARaceInASolverIsFound) {
  const Array<double, dyn> x(9, 1);
  EXPECT_THAT([&] { linalg::detail::run_batch<InTeams>(Racing{}, 0, {}, detail::bind_input(x)); },
              testing::ThrowsMessage<std::logic_error>(testing::HasSubstr("one of them writes")));
}
#endif

template <std::size_t N>
void check_eigh(index_t n) {
  test::Random random(53);
  const auto half = awkward(Array<double, N, N>(n, n, 21), random);
  auto a = eval(half + transpose(half));
  slice(a, full_extent, full_extent, range(3, 4)) = 1.0;  // Of rank one.
  Array<double, N> values(n, 21);
  auto vectors = a.similar();
  EXPECT_FALSE(any(linalg::eigh(a, values, vectors)));
  EXPECT_LT(max(norm(matmul(a, vectors) - vectors * outer(0 * values + 1, values)) / norm(a)),
            1e-14);
  EXPECT_LT(max(norm(matmul(transpose(vectors), vectors) - identity_like(a))), 1e-13);
  EXPECT_TRUE(
      all(slice(values, range(0, n - 1), full_extent) <= slice(values, range(1, n), full_extent)));
}

TEST(Linalg, EighDiagonalisesEverySizeWithoutKokkosKernels) {
  check_eigh<3>(3);
  for (const index_t n : {1, 2, 20}) check_eigh<dyn>(n);
}

TEST(Linalg, RefusesBadShapesAndAliasing) {
  const Array<double, dyn, dyn> a(2, 3, 4);
  Array<double, 2> x(4);
  EXPECT_REFUSED(
      (void)linalg::solve(a, x.clone(), x),
      "linalg::solve: the shapes do not fit together: (2, 3, 4) (2, 4) (2, 4); they must be "
      "(n, n, samples) (n, k, samples) (n, k, samples)");
  EXPECT_REFUSED((void)linalg::solve(Array<double, 2, 2>(5), x.clone(), x), "do not fit");
  EXPECT_REFUSED((void)linalg::solve(Array<double, 2, 2>(4), x, x), "shares memory");
}

KERNEL_TEST(Linalg, ItemsAreSolvedInsideAKernel) {
  test::Random random(51);
  const auto a = awkward(Array<float, 2, 2>(11), random);
  Array<float, 2, 2> result(11);
  Array<int> status(11);
  const auto in = a.deviceView(aether::read);
  const auto out = result.deviceView(aether::write);
  const auto info = status.deviceView(aether::write);
  parallel_for(
      "own", lanes<float>(11), KOKKOS_LAMBDA(Lanes<float> e) {
        Item<Pack<float>, 2, 2> m = in[e];
        Item<Pack<float>, 2, 2> twice = 2 * m;
        info(e) = linalg::solve(m, twice, m);
        out[e] = m;
      });
  EXPECT_FALSE(any(status));
  test::expect_elements(result, [](index_t r, index_t c, index_t) { return r == c ? 2 : 0; }, 1e-4);

  Item<double, 2, 2> m{{4, 2}, {2, 5}};
  Item<double, 2, 2> other;
  Item<double, 2> x;
  double determinant = 0;
  EXPECT_EQ(linalg::det(m, determinant) + linalg::cholesky(m, other), 0);
  EXPECT_EQ(determinant, 16);
  EXPECT_EQ(linalg::cholesky_solve(other, Item<double, 2>{8, 12}, x) + linalg::inverse(m, other),
            0);
  EXPECT_TRUE(all(x == Item<double, 2>{1, 2}));
  linalg::gemm(1, m, other, 0, m);
  EXPECT_TRUE(all(m == Item<double, 2, 2>{{1, 0}, {0, 1}}));
}

}  // namespace solver_tests
