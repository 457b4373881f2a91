// What a material model needs of small matrices.

#include <aether/linalg/linalg.h>

#include "bits.h"

namespace material_tests {

using namespace aether;

/// Random matrices of many scales, after some special ones.
template <class T, std::size_t N>
Array<T, N, N> material_matrices() {
  test::Random random(71);
  auto a = test::randomised(Array<T, N, N>(103), random);
  const auto host = a.hostView(read_write);
  for (index_t i = 0; i < 103; i += 3) host[i] *= std::pow(T{10}, static_cast<T>(i % 31 - 15));
  host[1] = identity<T, N>();
  host[2] = identity<T, N>() + host[2] * T{1e-7};
  host[4] = -2 * identity<T, N>() + 1e-3;
  return a;
}

template <class T, std::size_t N>
void check_eigh() {
  constexpr T tolerance = 10 * N * std::numeric_limits<T>::epsilon();
  const auto general = material_matrices<T, N>();
  const auto a = eval(general + transpose(general));
  Array<T, N> values(a.samples());
  auto vectors = a.similar();
  Array<int> status(a.samples());
  const auto in = a.deviceView(aether::read);
  const auto values_out = values.deviceView();
  const auto vectors_out = vectors.deviceView();
  const auto status_out = status.deviceView();
  parallel_for(
      "eigh", lanes<T>(a.samples()), KOKKOS_LAMBDA(Lanes<T> e) {
        Item<Pack<T>, N, N> matrix = in[e];
        Item<Pack<T>, N> w;
        matrix(0, N - 1) = 77;  // The upper triangle is not read.
        status_out(e) = linalg::eigh(matrix, w, matrix);
        values_out[e] = w;
        vectors_out[e] = matrix;
      });
  EXPECT_FALSE(any(status));
  const auto ones = Item<T, N>() + 1;
  EXPECT_LT(max(norm(matmul(a, vectors) - vectors * outer(ones, values)) / norm(a)), tolerance);
  EXPECT_LT(max(norm(matmul(transpose(vectors), vectors) - identity<T, N>())), tolerance);
  EXPECT_TRUE(all(components<0, N - 1>(values) <= components<1, N>(values)));
}

TEST(Material, EighDiagonalisesWithOrthogonalVectorsAndRisingValues) {
  check_eigh<float, 2>();
  check_eigh<double, 3>();
}

template <class T, std::size_t N>
void check_polar() {
  constexpr T tolerance = 20 * N * std::numeric_limits<T>::epsilon();
  const auto a = material_matrices<T, N>();
  auto rotation = a.similar();
  auto stretch = a.similar();
  Array<int> status(a.samples());
  const auto in = a.deviceView(aether::read);
  const auto rotation_out = rotation.deviceView();
  const auto stretch_out = stretch.deviceView();
  const auto status_out = status.deviceView();
  parallel_for(
      "polar", lanes<T>(a.samples()), KOKKOS_LAMBDA(Lanes<T> e) {
        Item<Pack<T>, N, N> r;
        Item<Pack<T>, N, N> u;
        status_out(e) = linalg::polar(in[e].load(), r, u);
        rotation_out[e] = r;
        stretch_out[e] = u;
      });
  EXPECT_FALSE(any(status));
  EXPECT_LT(max(norm(matmul(rotation, stretch) - a) / norm(a)), tolerance);
  EXPECT_LT(max(norm(matmul(transpose(rotation), rotation) - identity<T, N>())), tolerance);
  EXPECT_TRUE(all(stretch == transpose(stretch)));
  auto factor = a.similar();
  EXPECT_FALSE(any(linalg::cholesky(stretch, factor))) << "a stretch is positive definite";
}

TEST(Material, PolarGivesARotationAndAPositiveStretch) {
  check_polar<float, 2>();
  check_polar<double, 3>();
}

TEST(Material, PolarFactorsMatricesOfEveryRank) {
  using Matrix = Item<double, 3, 3>;
  test::Random random(75);
  const auto whole = [&] { return static_cast<double>(random.integer(-3, 3)); };
  for (int trial = 0; trial < 300; ++trial) {
    Matrix a;
    for (int rank = 0; rank < trial % 3; ++rank) {
      a += outer(Item<double, 3>{whole(), whole(), whole()},
                 Item<double, 3>{whole(), whole(), whole()});
    }
    Matrix rotation;
    Matrix stretch;
    ASSERT_EQ(linalg::polar(a, rotation, stretch), 0) << a;
    EXPECT_LE(norm(matmul(rotation, stretch) - a), 1e-14 * norm(a)) << a;
    EXPECT_LT(norm(matmul(transpose(rotation), rotation) - identity<double, 3>()), 1e-14) << a;
    Item<double, 3> values;
    linalg::eigh(stretch, values, rotation);
    EXPECT_GE(values(0), -1e-14 * norm(a)) << a;
  }
}

TEST(Material, ADecompositionThatFailsSaysSoAndGivesNaN) {
  using Matrix = Item<double, 2, 2>;
  Item<double, 2> values;
  Matrix first;
  Matrix second;
  EXPECT_EQ(linalg::eigh(Matrix{{2, 0}, {1, 2}}, values, first), 0);
  EXPECT_NEAR(values(0), 1, 1e-15);
  EXPECT_NEAR(values(1), 3, 1e-15);
  EXPECT_EQ(linalg::eigh(Matrix(), values, first), 0);
  EXPECT_EQ(values(1), 0);
  const Matrix broken{{1, 0}, {test::endless<double>(), 1}};
  EXPECT_EQ(linalg::eigh(broken, values, first), linalg::not_finite);
  EXPECT_TRUE(test::is_nan(values(0)) && test::is_nan(first(1, 1)));
  EXPECT_EQ(linalg::polar(broken, first, second), linalg::not_finite);
  EXPECT_TRUE(test::is_nan(first(0, 0)) && test::is_nan(second(1, 1)));
}

TEST(Material, DetInverseAndDoubleDotAreValues) {
  test::Random random(72);
  auto f = test::randomised(Array<double, 3, 3>(37), random);
  const auto one = identity<double, 3>();
  f += 3 * one;
  EXPECT_LT(max(abs(matmul(f, inverse(f)) - one)), 1e-14);
  EXPECT_LT(max(abs(det(f) - dot(component<0>(f), cross(component<1>(f), component<2>(f))))),
            1e-13);
  EXPECT_LT(max(abs(double_dot(f, inverse(f)) - trace(matmul(transpose(f), inverse(f))))), 1e-14);

  Item<double, 3, 3, 3, 3> transposing;
  test::for_each_index(one.extents(), [&](index_t r, index_t c) { transposing(r, c, c, r) = 1; });
  EXPECT_TRUE(all(double_dot(transposing, f) == transpose(f)));
  EXPECT_REFUSED(double_dot(Array<double, dyn, 3>(2, 37), f), "aether::double_dot: the shapes");

  EXPECT_EQ(det(Item<int, 2, 2>{{1, 2}, {4, 4}}), -4.0);
  EXPECT_TRUE(test::is_nan(inverse(Item<double, 2, 2>{{1, 2}, {2, 4}})(0, 0)));
}

KERNEL_TEST(Material, MapSamplesGivesAFunctionWholeSamples) {
  using Matrix = Item<double, 2, 2>;
  test::Random random(73);
  const auto a = test::randomised(Array<double, 2, 2>(37), random);
  const auto scale = test::randomised(Array<double>(37), random);
  const auto stress = map_samples(
      KOKKOS_LAMBDA(const Matrix& m, double factor, const Item<double, 2>& direction) {
        return factor < 0 ? Item<double, 2>() : matmul(m, direction);
      },
      a, scale, Item<double, 2>{0, 1});
  const auto wanted = where(scale < 0, 0.0, component<1>(transpose(a)));
  EXPECT_TRUE(all(eval(stress) == wanted));
  Array<double, 2> in_lanes(37);
  const auto out = in_lanes.deviceView();
  parallel_for("lanes", lanes<double>(37), KOKKOS_LAMBDA(Lanes<double> e) { out[e] = stress[e]; });
  EXPECT_TRUE(all(in_lanes == wanted));
  EXPECT_TRUE(all(map_samples(KOKKOS_LAMBDA(const Matrix& m) { return trace(m); }, a) == trace(a)));
}

KERNEL_TEST(Material, SelectChoosesWholeItems) {
  test::Random random(74);
  const auto x = test::randomised(Array<double, 3>(37), random);
  auto y = x.similar();
  auto z = x.similar();
  const auto in = x.deviceView(aether::read);
  const auto by_lanes = y.deviceView();
  const auto by_samples = z.deviceView();
  parallel_for(
      "lanes", lanes<double>(37), KOKKOS_LAMBDA(Lanes<double> e) {
        by_lanes[e] = select(in(0, e) < 0, in[e], select(in[e] > 0, 2 * in[e], 1));
      });
  parallel_for(
      "samples", 37, KOKKOS_LAMBDA(index_t i) {
        by_samples[i] = select(in(0, i) < 0, in[i], select(in[i] > 0, 2 * in[i], 1));
      });
  EXPECT_TRUE(all(y == z && y == where(component<0>(x) < 0, x, where(x > 0, 2 * x, 1))));
}

}  // namespace material_tests
