#pragma once

// The iteration behind svd. Kokkos Kernels 4.5 has an SVD, but its loop has no bound and
// never ends for some finite matrices, such as [[-1, 0, -1], [0, 1, -1], [-1, -1, 0]].

#include <aether/linalg/algorithms.h>

namespace aether::linalg::detail {

template <class Matrix>
AETHER_INLINE auto column_product(const Matrix& matrix, index_t i, index_t j) {
  return reduce_steps<Fold::sum>(matrix, 0, matrix.extent(0),
                                 [&](index_t r, auto& sum) { sum += matrix(r, i) * matrix(r, j); });
}

template <class Matrix, class T>
AETHER_INLINE void rotate_columns(const Matrix& matrix, index_t i, index_t j, T cosine, T sine) {
  share_steps(matrix, 0, matrix.extent(0), [&](index_t r) {
    const T first = matrix(r, i);
    matrix(r, i) = cosine * first - sine * matrix(r, j);
    matrix(r, j) = sine * first + cosine * matrix(r, j);
  });
}

/// One-sided Jacobi. Finds the rotation `v` that makes the columns of `w`, whose entries are about
/// 1, orthogonal, applies it, and orders them by falling `lengths`. Returns whether it converged.
template <class Matrix, class Vector>
KOKKOS_FUNCTION bool orthogonalise_columns(const Matrix& w, Matrix v, const Vector& lengths) {
  using T = typename Matrix::value_type;
  constexpr T epsilon = Kokkos::Experimental::epsilon_v<T>;
  const index_t n = w.extent(1);
  const T tolerance = epsilon * Kokkos::sqrt(static_cast<T>(w.extent(0)));
  set_identity(v);
  bool converged = false;
  for (int sweep = 0; sweep < most_sweeps && !converged; ++sweep) {
    converged = true;
    for (index_t j = 1; j < n; ++j) {
      for (index_t i = 0; i < j; ++i) {
        const T first = column_product(w, i, i);
        const T second = column_product(w, j, j);
        const T mixed = column_product(w, i, j);
        // A column shorter than epsilon is rounding noise, and has no direction to correct.
        if (Kokkos::min(first, second) <= epsilon * epsilon ||
            Kokkos::abs(mixed) <= tolerance * Kokkos::sqrt(first * second)) {
          continue;
        }
        const T ratio = (second - first) / (2 * mixed);
        const T tangent =
            Kokkos::copysign(T{1}, ratio) / (Kokkos::abs(ratio) + Kokkos::hypot(T{1}, ratio));
        const T cosine = 1 / Kokkos::hypot(T{1}, tangent);
        rotate_columns(w, i, j, cosine, cosine * tangent);
        rotate_columns(v, i, j, cosine, cosine * tangent);
        converged = false;
      }
    }
  }

  for (index_t j = 0; j < n; ++j) {
    const T length = Kokkos::sqrt(column_product(w, j, j));
    once(lengths, [&] { lengths(j) = length; });
    for (index_t i = j; i > 0 && lengths(i - 1) < lengths(i); --i) {
      once(lengths, [&] { Kokkos::kokkos_swap(lengths(i - 1), lengths(i)); });
      rotate_columns(w, i - 1, i, T{0}, T{1});
      rotate_columns(v, i - 1, i, T{0}, T{1});
    }
  }
  return converged;
}

}  // namespace aether::linalg::detail
