#pragma once

// Dense factorisations of one matrix, in place. A matrix is an Item or a workspace view, and an
// entry is a number, a Pack or a number with such parts, so nothing here branches on a Pack's
// values.

#include <aether/linalg/verdict.h>

namespace aether::linalg::detail {
inline namespace AETHER_DETAIL_BUILD {

template <class Matrix>
AETHER_INLINE void set_identity(Matrix& matrix) {
  each_entry(matrix, [](auto& entry, index_t r, index_t c) {
    entry = as_number<typename Matrix::value_type>(r == c ? 1 : 0);
  });
}

template <class V>
AETHER_INLINE void exchange_if(const TruthOf<PartOf<V>>& exchange, V& x, V& y) {
  V old = x;
  x = aether::select(exchange, y, x);
  y = aether::select(exchange, old, y);
}

/// A sample that has failed goes on with 1 for a zero pivot, so that it raises no flag.
template <class V>
AETHER_INLINE V over_pivot(const V& value, const V& pivot) {
  V divisor = aether::select(is_zero(pivot), as_number<V>(1), pivot);
  return quotient<V>(value,
                     each_part([](const PartOf<V>& part) { return settled(part); }, divisor));
}

template <class V>
AETHER_INLINE void subtract_product(V& from, const V& a, const V& b) {
  from = from - a * b;
}

/// Leaves the multipliers below pivot k, and takes that row from those after it.
template <class A, class V>
AETHER_INLINE void eliminate_below(A& a, index_t k, Verdict<V>& verdict) {
  const index_t n = a.extent(0);
  verdict.requireFinite(a(k, k));
  verdict.failIf(is_zero(a(k, k)), k);
  share_steps(a, k + 1, n, [&](index_t r) { a(r, k) = over_pivot(a(r, k), a(k, k)); });
  share_block(a, {k + 1, n}, {k + 1, n},
              [&](index_t r, index_t c) { subtract_product(a(r, c), a(r, k), a(k, c)); });
}

/// Gaussian elimination with partial pivoting. Leaves U in `a` and applies the same row operations
/// to `b`. Calls `on_swap(swapped)` for every exchange of rows that it considers, and
/// `before_step(k)`, if given, before it chooses each pivot.
template <class A, class B, class V, class OnSwap, class... BeforeStep>
AETHER_INLINE void eliminate(A& a, B& b, index_t right_sides, Verdict<V>& verdict,
                             const OnSwap& on_swap, const BeforeStep&... before_step) {
  const index_t n = a.extent(0);
  steps<A>(0, n, [&](index_t k) {
    (before_step(k), ...);
    // Each larger candidate is exchanged at once, since lanes cannot remember different rows.
    steps<A>(k + 1, n, [&](index_t r) {
      const auto larger = quietly_less(magnitude(a(k, k)), magnitude(a(r, k)));
      if constexpr (!is_small<A>) {
        if (!aether::any(larger)) return;
      }
      share_steps(a, k, n, [&](index_t c) { exchange_if(larger, a(k, c), a(r, c)); });
      share_steps(b, 0, right_sides,
                  [&](index_t c) { exchange_if(larger, at(b, k, c), at(b, r, c)); });
      on_swap(larger);
    });
    eliminate_below(a, k, verdict);
    share_block(b, {k + 1, n}, {0, right_sides},
                [&](index_t r, index_t c) { subtract_product(at(b, r, c), a(r, k), at(b, k, c)); });
  });
}

/// Overwrites `b` with the solution for a triangle of `a`, or of its transpose. A `Unit` triangle
/// has ones on its diagonal.
template <bool Lower, bool Transposed, bool Unit = false, class A, class B>
AETHER_INLINE void substitute(const A& a, B& b) {
  constexpr bool downwards = Lower != Transposed;
  const auto solve_columns = [&](index_t begin, index_t end) {
    steps<A>(0, a.extent(0), [&](index_t step) {
      const index_t n = a.extent(0);
      // The bound spares GCC's warning where it has not inlined this step.
      const index_t k = downwards ? step : Kokkos::min(n - 1 - step, n - 1);
      const Range rest{downwards ? k + 1 : 0, downwards ? n : k};
      const auto divide = [&]([[maybe_unused]] index_t c) {
        if constexpr (!Unit) at(b, k, c) = over_pivot(at(b, k, c), a(k, k));
      };
      const auto subtract = [&](index_t r, index_t c) {
        subtract_product(at(b, r, c), Transposed ? a(k, r) : a(r, k), at(b, k, c));
      };
      if constexpr (SharedMatrix<B>) {
        share_steps(b, begin, end, divide);
        share_block(b, rest, {begin, end}, subtract);
      } else {
        divide(begin);
        steps<A>(rest.begin, rest.end, [&](index_t r) { subtract(r, begin); });
      }
    });
  };
  // A team takes all columns at once, and a single thread one after the other.
  if constexpr (SharedMatrix<B>) {
    solve_columns(0, columns(b));
  } else {
    steps<B>(0, columns(b), [&](index_t c) { solve_columns(c, c + 1); });
  }
}

template <class A, class B>
AETHER_INLINE auto solve_in_place(A& a, B& b) {
  Verdict<typename A::value_type> verdict;
  eliminate(a, b, columns(b), verdict, [](const auto&) {});
  substitute<false, false>(a, b);
  return verdict.conclude(b);
}

/// The diagonal of a Hermitian matrix is real.
template <class V>
AETHER_INLINE V root_of_pivot(const V& pivot) {
  if constexpr (HasParts<V> && !has_imaginary_part<V>) {
    return sqrt(pivot);
  } else {
    return as_number<V>(aether::sqrt(settled(leading_part(pivot))));
  }
}

template <class Matrix>
AETHER_INLINE void conjugate_entries([[maybe_unused]] Matrix& matrix) {
  if constexpr (has_imaginary_part<typename Matrix::value_type>) {
    each_entry(matrix, [](auto& entry, index_t, index_t) { entry = conjugate(entry); });
  }
}

/// Reads the lower triangle and leaves L there, with zeros above.
template <class A>
AETHER_INLINE auto cholesky_in_place(A& a) {
  using V = typename A::value_type;
  Verdict<V> verdict;
  const index_t n = a.extent(0);
  steps<A>(0, n, [&](index_t k) {
    verdict.requireFinite(a(k, k));
    verdict.failIf(!quietly_less<PartOf<V>>(0, leading_part(a(k, k))), k);
    // A failed sample goes on with zeros below the pivot, which cannot overflow.
    once(a, [&] {
      a(k, k) = root_of_pivot(aether::select(verdict.fine(), a(k, k), as_number<V>(1)));
    });
    share_steps(a, k + 1, n, [&](index_t r) {
      a(r, k) = quotient<V>(aether::select(verdict.fine(), a(r, k), as_number<V>(0)), a(k, k));
      a(k, r) = as_number<V>(0);
    });
    share_block<true>(a, {k + 1, n}, {k + 1, n}, [&](index_t r, index_t c) {
      subtract_product(a(r, c), a(r, k), conjugate(a(c, k)));
    });
  });
  verdict.poison(a);
  return verdict.status();
}

/// The steps that Kokkos Kernels takes over, for matrices in a workspace, where it is linked.
struct BuiltIn {
  template <class L, class B>
  AETHER_INLINE static void solveWithFactor(const L& l, B& b) {
    substitute<true, false>(l, b);
    conjugate_entries(b);
    substitute<true, true>(l, b);
    conjugate_entries(b);
  }

  /// c += alpha a b
  template <class T, class A, class B, class C>
  AETHER_INLINE static void multiplyAdd(T alpha, const A& a, const B& b, C& c) {
    each_entry(c, [&](auto& entry, index_t r, index_t column) {
      using V = typename C::value_type;
      V sum = as_number<V>(0);
      steps<A>(0, a.extent(1), [&](index_t k) { sum = sum + a(r, k) * at(b, k, column); });
      entry = entry + as_number<V>(alpha) * sum;
    });
  }
};

template <class Engine, class L, class B>
AETHER_INLINE auto cholesky_solve_in_place(const L& l, B& b) {
  Verdict<typename L::value_type> verdict;
  steps<L>(0, l.extent(0), [&](index_t k) {
    verdict.requireFinite(l(k, k));
    verdict.failIf(is_zero(l(k, k)), k);
  });
  Engine::solveWithFactor(l, b);
  return verdict.conclude(b);
}

/// As in BLAS, a factor of zero means that its operands are not read.
template <class Engine, class T, class A, class B, class C>
AETHER_INLINE void gemm_in_place(T alpha, const A& a, const B& b, T beta, C& c) {
  using V = typename C::value_type;
  each_entry(c, [&](V& entry, index_t, index_t) {
    entry = beta == 0 ? as_number<V>(0) : as_number<V>(beta) * entry;
  });
  if (alpha != 0) Engine::multiplyAdd(alpha, a, b, c);
}

}  // namespace AETHER_DETAIL_BUILD
}  // namespace aether::linalg::detail
