#pragma once

// Batched linear algebra. Each operand is an Array or a device view whose samples are matrices or
// vectors. A call returns a status for each sample, and fills the result of a failed one with NaN.

#include <aether/linalg/batch.h>
#include <aether/linalg/decompositions.h>
#include <aether/linalg/items.h>
#include <aether/linalg/lu.h>

// The CMake target aether::kernels defines this. The inline namespace lets files with and without
// it be linked together.
#ifdef AETHER_HAS_KOKKOS_KERNELS
#include <aether/linalg/kernels.h>
#define AETHER_LINALG_ENGINE with_kokkos_kernels
#else
#define AETHER_LINALG_ENGINE built_in
#endif

namespace aether::linalg {
namespace detail {

struct Solve : SmallOrLarge {
  static constexpr Name name = "linalg::solve";
  static constexpr SampleShape shapes[] = {SampleShape::matrix('n', 'n'),
                                           SampleShape::vectorOrMatrix('n', 'k'),
                                           SampleShape::vectorOrMatrix('n', 'k')};

  template <class Scratch, class A, class B, class X>
  AETHER_INLINE auto operator()(Scratch& scratch, const A& a, const B& b, const X& x) const {
    auto matrix = scratch.load(a);
    auto solution = scratch.load(b);
    auto status = solve_in_place(matrix, solution);
    store(solution, x);
    return status;
  }
};

struct Inverse : SmallOrLarge {
  static constexpr Name name = "linalg::inverse";
  static constexpr SampleShape shapes[] = {SampleShape::matrix('n', 'n'),
                                           SampleShape::matrix('n', 'n')};

  template <class Scratch, class A, class X>
  AETHER_INLINE auto operator()(Scratch& scratch, const A& a, const X& x) const {
    auto matrix = scratch.load(a);
    auto solution = scratch.like(x);
    set_identity(solution);
    auto status = solve_in_place(matrix, solution);
    store(solution, x);
    return status;
  }
};

struct Det : SmallOrLarge {
  static constexpr Name name = "linalg::det";
  static constexpr SampleShape shapes[] = {SampleShape::matrix('n', 'n'), SampleShape::scalar()};

  template <class Scratch, class A, class X>
  AETHER_INLINE auto operator()(Scratch& scratch, const A& a, const X& x) const {
    auto matrix = scratch.load(a);
    typename X::value_type value;
    auto spare = scratch.like(a);
    auto status = det_in_place(a, matrix, spare, value);
    once(matrix, [&] { x() = value; });
    return status;
  }
};

struct Cholesky : SmallOrLarge {
  static constexpr Name name = "linalg::cholesky";
  static constexpr SampleShape shapes[] = {SampleShape::matrix('n', 'n'),
                                           SampleShape::matrix('n', 'n')};

  template <class Scratch, class A, class L>
  AETHER_INLINE auto operator()(Scratch& scratch, const A& a, const L& l) const {
    auto matrix = scratch.load(a);
    auto status = cholesky_in_place(matrix);
    store(matrix, l);
    return status;
  }
};

struct LeastSquares : SmallOrLarge {
  static constexpr Name name = "linalg::lstsq";
  static constexpr SampleShape shapes[] = {SampleShape::matrix('m', 'n'),
                                           SampleShape::vectorOrMatrix('m', 'k'),
                                           SampleShape::vectorOrMatrix('n', 'k')};

  template <class Scratch, class A, class B, class X>
  AETHER_INLINE auto operator()(Scratch& scratch, const A& a, const B& b, const X& x) const {
    auto matrix = scratch.load(a);
    auto rest = scratch.load(b);
    auto solution = scratch.like(x);
    auto triangle = scratch.square(a);
    auto status = least_squares_in_place(matrix, rest, triangle, solution);
    store(solution, x);
    return status;
  }
};

struct Eigh : SmallOrLarge {
  static constexpr Name name = "linalg::eigh";
  static constexpr SampleShape shapes[] = {SampleShape::matrix('n', 'n'), SampleShape::vector('n'),
                                           SampleShape::matrix('n', 'n')};

  template <class Scratch, class A, class W, class V>
  AETHER_INLINE auto operator()(Scratch& scratch, const A& a, const W& w, const V& v) const {
    auto matrix = scratch.load(a);
    auto values = scratch.like(w);
    auto vectors = scratch.like(v);
    auto status = eigh_in_place(matrix, values, vectors);
    store(values, w);
    store(vectors, v);
    return status;
  }
};

template <class Scratch, class Engine>
using EngineFor = std::conditional_t<std::is_same_v<Scratch, Registers>, BuiltIn, Engine>;

template <class Engine>
struct CholeskySolve : SmallOrLarge {
  static constexpr Name name = "linalg::cholesky_solve";
  static constexpr SampleShape shapes[] = {SampleShape::matrix('n', 'n'),
                                           SampleShape::vectorOrMatrix('n', 'k'),
                                           SampleShape::vectorOrMatrix('n', 'k')};

  template <class Scratch, class L, class B, class X>
  AETHER_INLINE auto operator()(Scratch& scratch, const L& l, const B& b, const X& x) const {
    auto factor = scratch.load(l);
    auto solution = scratch.load(b);
    auto status = cholesky_solve_in_place<EngineFor<Scratch, Engine>>(factor, solution);
    store(solution, x);
    return status;
  }
};

template <class Engine, class T>
struct Gemm {
  static constexpr Name name = "linalg::gemm";
  static constexpr SampleShape shapes[] = {SampleShape::matrix('m', 'n'),
                                           SampleShape::vectorOrMatrix('n', 'k'),
                                           SampleShape::vectorOrMatrix('m', 'k')};
  static constexpr bool has_small_form = true;
  static constexpr bool can_fail = false;

  T alpha;
  T beta;

  template <class Scratch, class A, class B, class C>
  AETHER_INLINE void operator()(Scratch& scratch, const A& a, const B& b, const C& c) const {
    auto left = scratch.load(a);
    auto right = scratch.load(b);
    auto result = scratch.load(c);
    gemm_in_place<EngineFor<Scratch, Engine>>(alpha, left, right, beta, result);
    store(result, c);
  }
};

}  // namespace detail

inline namespace AETHER_DETAIL_BUILD {

/// Solves `a x = b` for each sample, with partial pivoting, and returns a [status](linalg.md) for
/// each. That is 0 for success, k if pivot k, counted from 1, is exactly zero, or `not_finite`. A
/// failed sample's result is NaN, and the others are unaffected.
/// @needs Arrays or device views with equally many samples, all of floats or all of doubles, and an
/// output that shares no memory with another operand. `a` is n x n, and `b` and `x` are both
/// vectors of n, or both n x k.
/// @use{linalg::solve}
template <detail::Batch A, class B, class X>
[[nodiscard]] Array<int> solve(const A& a, const B& b, X&& x, const StreamRef& stream = {}) {
  return detail::run_batch(detail::Solve{}, 0, stream, detail::bind_input(a), detail::bind_input(b),
                           detail::bind_output(x));
}

/// Inverts each sample of `a`, with partial pivoting, and returns statuses as `solve` does.
/// @needs Operands as for `solve`, both n x n.
/// @use{linalg::inverse}
template <detail::Batch A, class Result>
[[nodiscard]] Array<int> inverse(const A& a, Result&& result, const StreamRef& stream = {}) {
  return detail::run_batch(detail::Inverse{}, 0, stream, detail::bind_input(a),
                           detail::bind_output(result));
}

/// Writes the determinant of each sample of `a`, and returns a status for each: 0, or `not_finite`
/// with a result of NaN. A singular matrix gives 0 and succeeds. No step overflows or underflows if
/// the result does not.
/// @needs Operands as for `solve`. `a` is n x n, and `result` has one number for each sample.
/// @use{linalg::det}
template <detail::Batch A, class Result>
[[nodiscard]] Array<int> det(const A& a, Result&& result, const StreamRef& stream = {}) {
  const auto input = detail::bind_input(a);
  return detail::run_batch(detail::Det{}, detail::sample_size(input.view), stream, input,
                           detail::bind_output(result));
}

/// Finds for each sample the lower triangular `l` with `l transpose(l) = a`, from the lower
/// triangle of `a`. It returns statuses as `solve` does, where k means that pivot k is not
/// positive.
/// @needs Operands as for `solve`, both n x n.
/// @use{linalg::cholesky}
template <detail::Batch A, class L>
[[nodiscard]] Array<int> cholesky(const A& a, L&& l, const StreamRef& stream = {}) {
  return detail::run_batch(detail::Cholesky{}, 0, stream, detail::bind_input(a),
                           detail::bind_output(l));
}

/// Finds for each sample the `x` that makes `a x - b` shortest, by a QR factorisation. It returns
/// statuses as `solve` does, where k means that column k depends on those before it, up to
/// rounding.
/// @needs Operands as for `solve`. `a` is m x n, with no more columns than rows; `b` and `x` are
/// vectors of m and n, or m x k and n x k.
/// @use{linalg::lstsq}
template <detail::Batch A, class B, class X>
[[nodiscard]] Array<int> lstsq(const A& a, const B& b, X&& x, const StreamRef& stream = {}) {
  const auto input = detail::bind_input(a);
  const auto shape = input.footprint.shape();
  if (shape.size() == 3 && shape[0] < shape[1]) {
    detail::refuse("linalg::lstsq", {"the matrices ", shape, " have more columns than rows"});
  }
  return detail::run_batch(detail::LeastSquares{}, detail::sample_size(input.view), stream, input,
                           detail::bind_input(b), detail::bind_output(x));
}

/// Finds the eigenvalues of each symmetric sample, rising, and its eigenvectors as columns, from
/// its lower triangle. Errors are relative to the matrix's norm. It returns a status for each: 0,
/// or `not_finite` or `not_converged` with results of NaN.
/// @needs Operands as for `solve`. `a` and `vectors` are n x n, and `values` is a vector of n.
/// @use{linalg::eigh}
template <detail::Batch A, class Values, class Vectors>
[[nodiscard]] Array<int> eigh(const A& a, Values&& values, Vectors&& vectors,
                              const StreamRef& stream = {}) {
  return detail::run_batch(detail::Eigh{}, 0, stream, detail::bind_input(a),
                           detail::bind_output(values), detail::bind_output(vectors));
}

inline namespace AETHER_LINALG_ENGINE {

#ifdef AETHER_HAS_KOKKOS_KERNELS
#define AETHER_LARGE_ENGINE detail::KokkosKernelsEngine
#else
#define AETHER_LARGE_ENGINE detail::BuiltIn
#endif

/// Solves `l transpose(l) x = b` for each sample, with the factor from `cholesky`. It returns
/// statuses as `solve` does, where k means that the k-th entry on the diagonal of `l` is zero.
/// @needs Operands as for `solve`, with `l` in place of `a`.
/// @use{linalg::cholesky}
template <detail::Batch L, class B, class X>
[[nodiscard]] Array<int> cholesky_solve(const L& l, const B& b, X&& x,
                                        const StreamRef& stream = {}) {
  return detail::run_batch(detail::CholeskySolve<AETHER_LARGE_ENGINE>{}, 0, stream,
                           detail::bind_input(l), detail::bind_input(b), detail::bind_output(x));
}

/// Sets `c = alpha a b + beta c` for each sample, and has no status. With `beta` = 0 the old values
/// of `c` do not matter, even if NaN, nor with `alpha` = 0 those of `a` and `b`.
/// @needs Operands as for `solve`. `a` is m x n; `b` and `c` are n x k and m x k, or vectors of n
/// and m.
/// @use{linalg::gemm}
template <detail::Batch A, class B, class C>
void gemm(typename A::value_type alpha, const A& a, const B& b, typename A::value_type beta, C&& c,
          const StreamRef& stream = {}) {
  detail::run_batch(detail::Gemm<AETHER_LARGE_ENGINE, typename A::value_type>{alpha, beta}, 0,
                    stream, detail::bind_input(a), detail::bind_input(b), detail::bind_output(c));
}

#undef AETHER_LARGE_ENGINE

}  // namespace AETHER_LINALG_ENGINE
}  // namespace AETHER_DETAIL_BUILD
}  // namespace aether::linalg

#undef AETHER_LINALG_ENGINE
