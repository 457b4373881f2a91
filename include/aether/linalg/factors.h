#pragma once

// LU factors that are kept. `pivots(k)` is the row that step k exchanged with row k, in the type of
// an entry's part. Factors that have failed have NaN on their diagonal, so that whatever is solved
// with them is NaN too, and those of a singular matrix have -1 for their first pivot.

#include <aether/linalg/algorithms.h>
#include <aether/linalg/scaling.h>

namespace aether::linalg::detail {
inline namespace AETHER_DETAIL_BUILD {

/// Exchanges row k of `matrix` with the row `pivot`, which is not before it.
template <class Matrix, class Part>
AETHER_INLINE void exchange_rows(Matrix& matrix, index_t k, const Part& pivot) {
  const auto exchange = [&](const auto& chosen, index_t r) {
    share_steps(matrix, 0, columns(matrix),
                [&](index_t c) { exchange_if(chosen, at(matrix, k, c), at(matrix, r, c)); });
  };
  if constexpr (is_item<Matrix>) {
    steps<Matrix>(k + 1, matrix.extent(0), [&](index_t r) { exchange(pivot == Part(r), r); });
  } else if (pivot > Part(k)) {
    exchange(true, static_cast<index_t>(pivot));
  }
}

template <class A, class Pivots>
AETHER_INLINE auto lu_in_place(A& a, Pivots& pivots) {
  using V = typename A::value_type;
  using Part = PartOf<V>;
  Verdict<V> verdict;
  const index_t n = a.extent(0);
  steps<A>(0, n, [&](index_t k) {
    Part pivot = Part(k);
    Part largest = magnitude(a(k, k));
    steps<A>(k + 1, n, [&](index_t r) {
      const auto larger = quietly_less(largest, magnitude(a(r, k)));
      pivot = aether::select(larger, Part(r), pivot);
      largest = aether::select(larger, magnitude(a(r, k)), largest);
    });
    once(a, [&] { pivots(k) = pivot; });
    exchange_rows(a, k, pivot);
    eliminate_below(a, k, verdict);
  });
  if (!aether::all(verdict.fine())) [[unlikely]] {
    // A zero pivot may have hidden NaN from the later ones.
    Verdict<V> entries;
    entries.requireAllFinite(a);
    share_steps(a, 0, n, [&](index_t k) {
      a(k, k) = verdict.poisoned(a(k, k));
      if (k == 0)
        pivots(0) = aether::select(verdict.singular() && entries.fine(), Part(-1), pivots(0));
    });
  }
  return verdict.status();
}

template <bool Transposed, class A, class Pivots, class B>
AETHER_INLINE void lu_solve_in_place(const A& a, const Pivots& pivots, B& b) {
  const index_t n = a.extent(0);
  if constexpr (Transposed) {
    substitute<false, true>(a, b);
    substitute<true, true, true>(a, b);
    steps<A>(0, n, [&](index_t back) { exchange_rows(b, n - 1 - back, +pivots(n - 1 - back)); });
  } else {
    steps<A>(0, n, [&](index_t k) { exchange_rows(b, k, +pivots(k)); });
    substitute<true, false, true>(a, b);
    substitute<false, false>(a, b);
  }
}

/// The status is 0 or `not_finite`. A singular matrix gives 0, unless its entries have parts such
/// as derivatives, which need not vanish there.
template <class A, class Pivots, class V>
AETHER_INLINE auto det_of_factors(const A& a, const Pivots& pivots, V& result) {
  using Part = PartOf<V>;
  // The exponent is kept apart, so that the product overflows only if the result does.
  V product = as_number<V>(1);
  BitsOf<Part> exponent = 0;
  const auto near_one = [&](const V& x) {
    BitsOf<Part> shift = scale_of(magnitude(x));
    exponent = exponent + shift;
    return each_part([&](const Part& part) { return settled(part * power_of_two<Part>(-shift)); },
                     x);
  };
  TruthOf<Part> singular = false;
  steps<A>(0, a.extent(0), [&](index_t k) {
    singular = singular || pivots(k) < 0;
    V factor = near_one(a(k, k));
    product =
        near_one(product * aether::select(pivots(k) == Part(k), factor, as_number<V>(0) - factor));
  });
  Item<V, 1> value(each_part([&](const Part& part) { return scaled(part, exponent); }, product));
  if constexpr (!HasParts<V> || has_imaginary_part<V>) {
    value(0) = aether::select(singular, as_number<V>(0), value(0));
  }
  auto status = Verdict<V>().conclude(value);
  result = value(0);
  return status;
}

}  // namespace AETHER_DETAIL_BUILD
}  // namespace aether::linalg::detail
