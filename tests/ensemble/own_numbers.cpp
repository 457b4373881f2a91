#include <aether/linalg/linalg.h>
#include <support/arrays.h>

#include "dual.h"

namespace own_number_tests {

using namespace aether;
using test::Dual;

/// Each function of a matrix that takes a user's numbers, as one vector.
template <class V>
auto everything(const Item<V, 3, 3>& a) {
  const Item<V, 3> b = 0.5 * matmul(a, Item<double, 3>{1, 2, 3}) + 1;
  Item<V, 3> solved;
  Item<V, 3> by_cholesky;
  Item<V, 2> fitted;
  Item<V, 3, 3> l;
  linalg::solve(a, b, solved);
  linalg::cholesky(matmul(a, transpose(a)) + identity<double, 3>(), l);
  linalg::cholesky_solve(l, b, by_cholesky);
  linalg::lstsq(slice(a, full_extent, static_range<0, 2>).load(), b, fitted);
  const auto factors = linalg::lu(a);
  return concat(solved, by_cholesky, fitted, factors.solveTransposed(b), factors.det(), det(a),
                inverse(a)(1, 2), norm(a), quaternion_rotate(concat(b, a(0, 0)), normalized(b)));
}

TEST(OwnNumbers, DualsGiveTheDerivativeInEachLane) {
  using P = Pack<double>;
  test::Random random(4);
  for (int trial = 0; trial < 10; ++trial) {
    Item<Dual<P>, 3, 3> a;
    for (Dual<P>& entry : std::span(a.data(), 9)) {
      const auto draw = [&](int) { return random.real(); };
      entry = {P::generate(draw), P::generate(draw)};
    }
    const auto results = everything(a);
    for (int lane = 0; lane < P::width; ++lane) {
      const auto at = [&](double shift) {
        Item<double, 3, 3> plain;
        for (int k = 0; k < 9; ++k)
          plain.data()[k] = a.data()[k].value[lane] + shift * a.data()[k].slope[lane];
        return everything(plain);
      };
      const auto values = at(0);
      const auto slopes = (at(1e-7) - at(-1e-7)) / 2e-7;
      for (index_t k = 0; k < values.extent(0); ++k) {
        EXPECT_NEAR(results(k).value[lane], values(k), 1e-10 * (1 + std::abs(values(k)))) << k;
        EXPECT_NEAR(results(k).slope[lane], slopes(k), 1e-5 * (1 + std::abs(slopes(k)))) << k;
      }
    }
  }
}

template <class Z>
void check_complex() {
  using Part = typename Z::value_type;
  test::Random random(5);
  const auto draw = [&] {
    if constexpr (std::is_arithmetic_v<Part>) {
      return random.real();
    } else {
      return Part::generate([&](int) { return random.real(); });
    }
  };
  const auto small = [](const auto& residual) { return aether::all(norm(residual) < 1e-11); };
  Item<Z, 3, 3> a;
  Item<Z, 3, 3> adjoint;
  Item<Z, 3> b;
  for (int r = 0; r < 3; ++r) {
    b(r) = Z(draw(), draw());
    for (int c = 0; c < 3; ++c) adjoint(c, r) = conj(a(r, c) = Z(draw(), draw()));
  }
  Item<Z, 3> x;
  EXPECT_TRUE(aether::all(linalg::solve(a, b, x) == 0));
  EXPECT_TRUE(small(matmul(a, x) - b));
  EXPECT_TRUE(small(2 * x - x / 0.5));
  EXPECT_TRUE(aether::all(linalg::lstsq(a, b, x) == 0));
  EXPECT_TRUE(small(matmul(a, x) - b));
  EXPECT_TRUE(small(matmul(linalg::lu(a).solveTransposed(b), a) - b));
  EXPECT_TRUE(
      small(concat(det(a) - dot(slice(a, 0, full_extent),
                                cross(slice(a, 1, full_extent), slice(a, 2, full_extent))))));
  Item<Z, 3, 3> l;
  EXPECT_TRUE(aether::all(linalg::cholesky(matmul(a, adjoint), l) == 0));
  linalg::cholesky_solve(l, b, x);
  EXPECT_TRUE(small(matmul(matmul(a, adjoint), x) - b));

  const Item<Z, 2> large{Z(Part(3e200), Part(0)), Z(Part(0), Part(4e200))};
  EXPECT_TRUE(aether::all(aether::abs(norm(large) / 5e200 - 1) < 1e-15));
  const Part side = draw();
  EXPECT_TRUE(
      aether::all(select(side > 0, b, x)(1).imag() == select(side > 0, b(1).imag(), x(1).imag())));
  EXPECT_TRUE(aether::all(linalg::solve(Item<Z, 3, 3>(), b, x) == 1));
  EXPECT_TRUE(aether::all(aether::isnan(x(2).real()) && aether::isnan(x(2).imag())));
}

TEST(OwnNumbers, ComplexNumbersAndPacksAreSolvedWith) {
  check_complex<Kokkos::complex<double>>();
  check_complex<Kokkos::complex<Pack<double>>>();
  check_complex<std::complex<Pack<double>>>();
#ifndef __NVCC__  // Its device code cannot call the standard library.
  check_complex<std::complex<double>>();
#endif
}

TEST(OwnNumbers, PlainOnesServeEveryLane) {
  using P = Pack<double>;
  const auto factors = linalg::lu(Item<double, 2, 2>{{0, 2}, {4, 0}});
  EXPECT_EQ(factors.solve(Item<P, 2>{2, 8})(0)[0], 2);
  EXPECT_EQ(factors.solve(Item<Dual<P>, 2>{Dual<P>(2, 6), Dual<P>(8)})(1).slope[0], 3);
  const Item<Dual<double>, 1> dual(Dual<double>(2, 3));
  EXPECT_EQ((P(2) * dual + dual)(0).slope[0], 9);
  EXPECT_EQ((P(2) * Item<Kokkos::complex<double>, 1>(Kokkos::complex<double>(2, 3)))(0).imag()[0],
            6);
}

TEST(OwnNumbers, ADerivativeThatIsNotFiniteFails) {
  Item<Dual<double>, 2, 2> a{{{2, 0}, {0, INFINITY}}, {{0, 0}, {1, 0}}};
  Item<Dual<double>, 2> x{1.0, 1.0};
  EXPECT_EQ(linalg::solve(a, x, x), linalg::not_finite);
  EXPECT_TRUE(std::isnan(x(1).value));
  // The derivative of a determinant need not vanish where the determinant does.
  a = {{{0, 1}, {0, 0}}, {{0, 0}, {1, 0}}};
  EXPECT_TRUE(std::isnan(det(a).slope));
}

struct Robertson {
  template <class V>
  AETHER_INLINE static Item<V, 3> rate(const Item<V, 3>& y) {
    auto flows = Item<double, 3>{0.04, 1e4, 3e7} * concat(y(0), y(1) * y(2), y(1) * y(1));
    return {flows(1) - flows(0), flows(0) - flows(1) - flows(2), flows(2)};
  }

  /// The second-order Rosenbrock method of Verwer and others, with steps that grow with the time.
  template <class Y, class T, class End>
  AETHER_INLINE auto operator()(Y&& state, T&& t, const End& end) const {
    auto y = value(state);
    End h = aether::min(1e-5 + 0.01 * value(t), end - value(t));
    Item<End, 3, 3> jacobian;
    for (int c = 0; c < 3; ++c) {
      Item<Dual<End>, 3> seeded;
      for (int r = 0; r < 3; ++r) seeded(r) = {y(r), r == c ? 1 : 0};
      auto change = rate(seeded);
      for (int r = 0; r < 3; ++r) jacobian(r, c) = change(r).slope;
    }
    auto factors = linalg::lu(identity<double, 3>() - 0.2928932188134524 * h * jacobian);
    auto first = factors.solve(rate(y));
    auto second = factors.solve(rate(y + h * first) - 2 * first);
    state = y + h * (1.5 * first + 0.5 * second);
    t += h;
    return t < end;
  }
};

TEST(OwnNumbers, IntegrateRobertsonsProblem) {
  Array<double, 3> y{{1, 0, 0}, {1, 0, 0}};
  Array<double> t(2);
  iterate("kinetics", updates(y), updates(t), reads(Array<double>(std::array{40.0, 1e11})),
          Robertson{});
  // The second is the reference solution of ROBER in the University of Bari's test set for IVP
  // solvers.
  const Array<double, 3> published{{0.7158271, 9.185535e-6, 0.2841637},
                                   {2.083340e-8, 8.333361e-14, 0.99999998}};
  EXPECT_LT(max(abs(y / published - 1)), 5e-5);
}

}  // namespace own_number_tests
