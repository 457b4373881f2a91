#pragma once

// eigh of any matrix, and polar of Items. A lane that has settled stays as it is while others go
// on, so its result does not depend on its neighbours.

#include <aether/expr/sample_operations.h>
#include <aether/linalg/algorithms.h>
#include <aether/linalg/scaling.h>

namespace aether::linalg {
namespace detail {
inline namespace AETHER_DETAIL_BUILD {

/// The identity stands in for a matrix that has failed.
template <class Matrix, class V>
AETHER_INLINE void replace_if_failed(Matrix& a, const Verdict<V>& verdict) {
  each_entry(a, [&](V& entry, index_t r, index_t c) {
    entry = settled(aether::select(verdict.fine(), entry, V(r == c ? 1 : 0)));
  });
}

/// Makes a(q, p) zero by a Jacobi rotation, where it is not negligible, and says in which lanes.
/// `a` is a lower triangle with entries near 1, and p < q.
template <class Matrix, class V = typename Matrix::value_type>
AETHER_INLINE TruthOf<V> rotate_away(Matrix& a, Matrix& vectors, index_t p, index_t q) {
  constexpr LaneOf<V> epsilon = epsilon_of<V>;
  V diagonal = aether::min(aether::abs(a(p, p)), aether::abs(a(q, q)));
  TruthOf<V> turns = aether::abs(a(q, p)) > epsilon * (diagonal + epsilon);
  if (!aether::any(turns)) return turns;
  V twice = aether::select(turns, 2 * a(q, p), V(0));
  V gap = settled(aether::select(turns, a(q, q) - a(p, p), V(1)));
  V tangent =
      quotient<V>(twice, gap + aether::copysign(aether::sqrt(gap * gap + twice * twice), gap));
  V cosine = quotient<V>(1, settled(aether::sqrt(1 + tangent * tangent)));
  V sine = tangent * cosine;
  const auto rotate = [&](V& x, V& y) {
    V old = x;
    x = aether::select(turns, cosine * x - sine * y, x);
    y = aether::select(turns, sine * old + cosine * y, y);
  };
  const auto lower = [&](index_t r, index_t c) -> V& {
    return a(Kokkos::max(r, c), Kokkos::min(r, c));
  };
  share_steps(a, 0, a.extent(0), [&](index_t k) {
    if (k == p) {
      a(p, p) = aether::select(turns, a(p, p) - tangent * a(q, p), a(p, p));
      a(q, q) = aether::select(turns, a(q, q) + tangent * a(q, p), a(q, q));
      a(q, p) = aether::select(turns, V(0), a(q, p));
    } else if (k != q) {
      rotate(lower(k, p), lower(k, q));
    }
    rotate(vectors(k, p), vectors(k, q));
  });
  return turns;
}

/// `body(p, q)` for all p < q, one after the other.
template <class Matrix, class Body>
AETHER_INLINE void each_pair(const Matrix& a, const Body& body) {
  steps<Matrix>(0, a.extent(0), [&](index_t p) {
    steps<Matrix>(p + 1, a.extent(0), [&](index_t q) { body(p, q); });
  });
}

/// By Jacobi's rotations, from the lower triangle of `a`, which it overwrites.
template <class Matrix, class Vector, class V = typename Matrix::value_type>
AETHER_INLINE auto eigh_in_place(Matrix& a, Vector& values, Matrix& vectors) {
  each_entry(a, [](V& entry, index_t r, index_t c) {
    if (r < c) entry = 0;
  });
  Verdict<V> verdict;
  verdict.requireAllFinite(a);
  replace_if_failed(a, verdict);
  V scale = bring_near_one(a);
  set_identity(vectors);
  TruthOf<V> turned = true;
  AETHER_DETAIL_ROLLED
  for (int sweep = 0; sweep < most_sweeps && aether::any(turned); ++sweep) {
    turned = false;
    each_pair(a, [&](index_t p, index_t q) { turned = rotate_away(a, vectors, p, q) || turned; });
  }
  verdict.requireConverged(!turned);
  each_pair(a, [&](index_t p, index_t q) {
    TruthOf<V> falling = a(q, q) < a(p, p);
    if constexpr (!is_small<Matrix>) {
      if (!falling) return;
    }
    share_steps(a, 0, a.extent(0), [&](index_t k) {
      if (k == 0) exchange_if(falling, a(p, p), a(q, q));
      exchange_if(falling, vectors(k, p), vectors(k, q));
    });
  });
  each_entry(values, [&](V& value, index_t k, index_t) { value = a(k, k) * scale; });
  return verdict.conclude(values, vectors);
}

/// Scales a matrix to the Frobenius norm of an orthogonal one.
template <class V, std::size_t N>
AETHER_INLINE void scale_as_orthogonal(Item<V, N, N>& a) {
  bring_near_one(a);
  V factor = aether::sqrt(over_pivot<V>(N, DoubleDot{}(a, a)));
  each_entry(a, [&](V& entry, index_t, index_t) { entry *= factor; });
}

/// The inverse of a matrix with entries near 1, or of one that differs from it by rounding and is
/// not singular. That one's determinant is positive if the given one's is zero.
template <class V, std::size_t N>
AETHER_INLINE Item<V, N, N> inverse_of_neighbour(Item<V, N, N> a) {
  constexpr LaneOf<V> epsilon = epsilon_of<V>;
  Item<V, N, N> inverse(Unset{});
  set_identity(inverse);
  Verdict<V> ignored;
  V least = epsilon;
  const auto negate_if = [&](const TruthOf<V>& negate) {
    least = aether::select(negate, -least, least);
  };
  // With several tiny singular values, Newton's iteration needs the columns pivoted too.
  using Matrix = Item<V, N, N>;
  TruthOf<V> exchanged[N][N];
  eliminate(a, inverse, N, ignored, negate_if, [&](index_t k) {
    V most = 0;
    steps<Matrix>(k, N, [&](index_t c) {
      V own = 0;
      steps<Matrix>(k, N, [&](index_t r) { own = aether::max(own, aether::abs(a(r, c))); });
      exchanged[k][c] = c > k && own > most;
      most = aether::max(most, own);
      negate_if(exchanged[k][c]);
      steps<Matrix>(0, N, [&](index_t r) { exchange_if(exchanged[k][c], a(r, k), a(r, c)); });
    });
  });
  steps<Matrix>(0, N, [&](index_t k) { negate_if(a(k, k) < 0); });
  steps<Matrix>(0, N, [&](index_t k) {
    TruthOf<V> zero = a(k, k) == 0;
    a(k, k) = aether::select(
        zero, least, aether::copysign(aether::max(aether::abs(a(k, k)), V(epsilon)), a(k, k)));
    least = aether::select(zero, V(epsilon), least);
  });
  substitute<false, false>(a, inverse);
  steps<Matrix>(0, N, [&](index_t back) {
    const index_t k = N - 1 - back;
    steps<Matrix>(0, back, [&](index_t later) {
      const index_t c = N - 1 - later;
      steps<Matrix>(0, N,
                    [&](index_t j) { exchange_if(exchanged[k][c], inverse(k, j), inverse(c, j)); });
    });
  });
  return inverse;
}

template <class V, std::size_t N>
AETHER_INLINE auto polar_of(Item<V, N, N>& a, Item<V, N, N>& rotation, Item<V, N, N>& stretch) {
  Verdict<V> verdict;
  verdict.requireAllFinite(a);
  replace_if_failed(a, verdict);
  V scale = bring_near_one(a);
  // Newton's iteration: the mean of a matrix and of its inverse's transpose, each scaled.
  Item<V, N, N> x = a;
  TruthOf<V> moving = true;
  AETHER_DETAIL_ROLLED
  for (int step = 0; step < most_sweeps && aether::any(moving); ++step) {
    Item<V, N, N> inverse = inverse_of_neighbour(x);
    verdict.requireAllFinite(inverse);
    replace_if_failed(inverse, verdict);
    replace_if_failed(x, verdict);
    Item<V, N, N> own = x;
    scale_as_orthogonal(own);
    scale_as_orthogonal(inverse);
    V distance = 0;
    each_entry(x, [&](V& entry, index_t r, index_t c) {
      distance += (own(r, c) - inverse(c, r)) * (own(r, c) - inverse(c, r));
      entry = aether::select(moving, (own(r, c) + inverse(c, r)) / 2, entry);
    });
    moving = moving && distance > epsilon_of<V>;
  }
  verdict.requireConverged(!moving);
  auto product = Matmul{}(Transpose{}(x), a);
  each_entry(stretch, [&](V& entry, index_t r, index_t c) {
    entry = settled((settled(product(r, c)) + settled(product(c, r))) / 2) * scale;
  });
  rotation = x;
  return verdict.conclude(rotation, stretch);
}

/// An iteration stops once the values have settled, when other parts need not have.
template <class V>
KOKKOS_FUNCTION constexpr bool is_real_entry() {
  constexpr bool real = FloatOrDouble<LaneOf<V>>;
  static_assert(real, "aether::linalg::eigh and polar: give floats, doubles or Packs of those");
  return real;
}

}  // namespace AETHER_DETAIL_BUILD
}  // namespace detail

inline namespace AETHER_DETAIL_BUILD {

/// Finds the eigenvalues of a symmetric Item, rising, and its eigenvectors as columns, from its
/// lower triangle. Its errors are relative to the matrix's norm.
/// The status is 0, or `not_finite` or `not_converged` with results of NaN: an `int`, or a Pack of
/// them for Items of Packs.
/// @return The status: an `int`, or a Pack of them for Items of Packs.
/// @use{linalg::eigh_item}
template <class V, std::size_t N>
AETHER_INLINE auto eigh(Item<V, N, N> a, Item<V, N>& values, Item<V, N, N>& vectors) {
  if constexpr (detail::is_real_entry<V>()) {
    return detail::eigh_in_place(a, values, vectors);
  } else {
    return 0;
  }
}

/// Factors an Item as `a = rotation stretch`, where the first is orthogonal and the second
/// symmetric and positive semidefinite. The rotation includes a reflection if det(a) is negative.
/// It returns a [status](linalg.md) as `eigh` of Items does.
/// @return The status: an `int`, or a Pack of them for Items of Packs.
/// @use{linalg::polar}
template <class V, std::size_t N>
AETHER_INLINE auto polar(Item<V, N, N> a, Item<V, N, N>& rotation, Item<V, N, N>& stretch) {
  if constexpr (detail::is_real_entry<V>()) {
    return detail::polar_of(a, rotation, stretch);
  } else {
    return 0;
  }
}

}  // namespace AETHER_DETAIL_BUILD
}  // namespace aether::linalg
