#pragma once

// LU factors to solve with many times: of an Item, or of each sample of a batch.

#include <aether/algorithm/input.h>
#include <aether/expr/apply.h>
#include <aether/linalg/batch.h>
#include <aether/linalg/factors.h>

namespace aether::linalg {
namespace detail {

struct Factorise : SmallOrLarge {
  static constexpr Name name = "linalg::lu";
  static constexpr SampleShape shapes[] = {SampleShape::matrix('n', 'n'),
                                           SampleShape::matrix('n', 'n'), SampleShape::vector('n')};

  template <class Scratch, class A, class F, class P>
  AETHER_INLINE auto operator()(Scratch& scratch, const A& a, const F& factors,
                                const P& pivots) const {
    auto matrix = scratch.load(a);
    auto rows = scratch.like(pivots);
    auto status = lu_in_place(matrix, rows);
    store(matrix, factors);
    store(rows, pivots);
    return status;
  }
};

template <bool Transposed>
struct SolveWithFactors : SmallOrLarge {
  static constexpr Name name = "linalg::BatchLu::solve";
  static constexpr SampleShape shapes[] = {SampleShape::matrix('n', 'n'), SampleShape::vector('n'),
                                           SampleShape::vectorOrMatrix('n', 'k'),
                                           SampleShape::vectorOrMatrix('n', 'k')};

  template <class Scratch, class F, class P, class B, class X>
  AETHER_INLINE auto operator()(Scratch& scratch, const F& factors, const P& pivots, const B& b,
                                const X& x) const {
    auto matrix = scratch.load(factors);
    auto rows = scratch.load(pivots);
    auto solution = scratch.load(b);
    lu_solve_in_place<Transposed>(matrix, rows, solution);
    auto status = Verdict<typename F::value_type>().conclude(solution);
    store(solution, x);
    return status;
  }
};

struct DetOfFactors : SmallOrLarge {
  static constexpr Name name = "linalg::BatchLu::det";
  static constexpr SampleShape shapes[] = {SampleShape::matrix('n', 'n'), SampleShape::vector('n'),
                                           SampleShape::scalar()};

  template <class Scratch, class F, class P, class X>
  AETHER_INLINE auto operator()(Scratch& scratch, const F& factors, const P& pivots,
                                const X& x) const {
    auto matrix = scratch.load(factors);
    typename X::value_type value;
    auto status = det_of_factors(matrix, scratch.load(pivots), value);
    once(matrix, [&] { x() = value; });
    return status;
  }
};

}  // namespace detail

inline namespace AETHER_DETAIL_BUILD {

/// The LU factors of an N x N Item, as `lu` returns them. Whatever is solved with factors that have
/// failed is NaN.
/// @use{linalg::lu_item}
template <class V, std::size_t N>
class Lu {
 public:
  /// Factors `a`, with partial pivoting.
  AETHER_INLINE explicit Lu(const Item<V, N, N>& a) : factors_(a), pivots_(detail::Unset{}) {
    status = detail::lu_in_place(factors_, pivots_);
  }

  /// The `x` of `a x = b`, for a vector or for a matrix of several right sides.
  /// @return An Item.
  /// @needs `b` is an Item or `view[i]` with N rows.
  template <detail::Sample B>
  AETHER_INLINE auto solve(const B& b) const {
    return solved<false>(b);
  }

  /// The `x` of `transpose(a) x = b`, without conjugating.
  /// @return An Item.
  /// @needs As for `solve`.
  template <detail::Sample B>
  AETHER_INLINE auto solveTransposed(const B& b) const {
    return solved<true>(b);
  }

  /// The determinant: 0 for a singular matrix, and NaN if it or the matrix is not finite.
  AETHER_INLINE V det() const {
    V result = detail::as_number<V>(0);
    detail::det_of_factors(factors_, pivots_, result);
    return result;
  }

  /// As `solve` of Items returns it: 0, k if pivot k is zero, or `not_finite`.
  detail::Relaned<detail::PartOf<V>, int> status;

 private:
  template <class W, class Entries>
  AETHER_INLINE static auto converted(const Entries& entries) {
    return detail::map_components([](const auto& entry) { return detail::as_number<W>(entry); },
                                  entries);
  }

  template <bool Transposed, class B>
  AETHER_INLINE auto solved(const B& b) const {
    using Shape = detail::ExtentsOf<const B&>;
    static_assert(Shape::rank() - 1 < 2 && Shape::static_extent(0) == N,
                  "aether::linalg::Lu: the right side needs as many rows as the matrix");
    // One matrix may serve a Pack of right sides, or dual ones.
    using W =
        decltype(detail::apply_now(detail::Multiply{}, Item<V>(), Item<detail::ComponentOf<B>>()));
    auto x = converted<W>(detail::adapt<void>(b));
    if constexpr (std::is_same_v<W, V>) {
      detail::lu_solve_in_place<Transposed>(factors_, pivots_, x);
    } else {
      detail::lu_solve_in_place<Transposed>(converted<W>(factors_),
                                            converted<detail::PartOf<W>>(pivots_), x);
    }
    return x;
  }

  Item<V, N, N> factors_;
  Item<detail::PartOf<V>, N> pivots_;
};

/// The factors of a square Item or `view[i]`, as an `Lu`, in a kernel or on the host.
/// @return An Lu.
/// @use{linalg::lu_item}
template <detail::Sample A>
AETHER_INLINE auto lu(const A& a) {
  using V = detail::ComponentOf<A>;
  using Shape = detail::ExtentsOf<const A&>;
  constexpr std::size_t n = Shape::static_extent(0);
  static_assert(n != dyn && std::is_same_v<Shape, extents<n, n>>,
                "aether::linalg::lu: give a square matrix with static extents");
  if constexpr (detail::fits_solvers<V>()) {
    return Lu<V, n>(detail::adapt<void>(a));
  } else {
    return Lu<double, n>({});
  }
}

/// The LU factors of each sample of a batch, as `lu` returns them. N is static, or `dyn`.
/// @use{linalg::lu}
template <class T, std::size_t N>
class BatchLu {
 public:
  /// Factors each sample of `a`, with partial pivoting.
  /// @needs As for `lu`.
  template <detail::Batch A>
  explicit BatchLu(const A& a, const StreamRef& stream = {})
      : factors_("aether::linalg::lu", extents<N, N, dyn>(a.extent(0), a.extent(0), a.extent(2)),
                 uninitialized),
        pivots_("aether::linalg::lu::pivots", extents<N, dyn>(a.extent(0), a.extent(2)),
                uninitialized) {
    status = detail::run_batch(detail::Factorise{}, 0, stream, detail::bind_input(a),
                               detail::bind_output(factors_), detail::bind_output(pivots_));
  }

  /// Solves `a x = b` for each sample, and returns a status for each: 0, or `not_finite` with a
  /// result of NaN, as for factors that have failed.
  /// @needs `b` and `x` as for `linalg::solve`.
  template <detail::Batch B, class X>
  [[nodiscard]] Array<int> solve(const B& b, X&& x, const StreamRef& stream = {}) const {
    return run(detail::SolveWithFactors<false>{}, stream, detail::bind_input(b),
               detail::bind_output(x));
  }

  /// As `solve`, for `transpose(a) x = b`.
  template <detail::Batch B, class X>
  [[nodiscard]] Array<int> solveTransposed(const B& b, X&& x, const StreamRef& stream = {}) const {
    return run(detail::SolveWithFactors<true>{}, stream, detail::bind_input(b),
               detail::bind_output(x));
  }

  /// Writes each determinant, and returns statuses as `linalg::det` does.
  template <class Result>
  [[nodiscard]] Array<int> det(Result&& result, const StreamRef& stream = {}) const {
    return run(detail::DetOfFactors{}, stream, detail::bind_output(result));
  }

  /// For each sample, as `linalg::solve` returns it: 0, k if pivot k is zero, or `not_finite`.
  Array<int> status;

 private:
  template <class Routine, class... Operand>
  Array<int> run(const Routine& routine, const StreamRef& stream,
                 const Operand&... operands) const {
    return detail::run_batch(routine, 0, stream, detail::bind_input(factors_),
                             detail::bind_input(pivots_), operands...);
  }

  Array<T, N, N> factors_;
  Array<T, N> pivots_;
};

/// The factors of each sample of `a`, as a `BatchLu`.
/// @return A BatchLu.
/// @needs An Array, a device view or an expression of square matrices, of floats or doubles.
/// @use{linalg::lu}
template <detail::Batch A>
auto lu(const A& a, const StreamRef& stream = {}) {
  static_assert(detail::rank_of<A> == 3, "aether::linalg::lu: the samples must be matrices");
  return BatchLu<typename A::value_type, detail::TreeOf<A>::components_type::static_extent(0)>(
      detail::in_memory(a, stream), stream);
}

}  // namespace AETHER_DETAIL_BUILD
}  // namespace aether::linalg
