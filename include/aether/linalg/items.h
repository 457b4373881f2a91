#pragma once

// The solvers on Items, for use inside a kernel. Entries are numbers, with an int for a status, or
// Packs, with a Pack of int. They may also be complex, or have NumberTraits. An output may be one
// of the inputs.

#include <aether/linalg/determinant.h>
#include <aether/linalg/least_squares.h>

namespace aether::linalg {
inline namespace AETHER_DETAIL_BUILD {

/// Solves `a x = b` for Items, with partial pivoting, in a kernel or on the host. `b` is a vector
/// or a matrix, and may be `x`. It returns the [status](linalg.md) as an `int`, or a Pack of them
/// for Items of Packs, and a failure leaves NaN in `x`.
/// @return The status: an `int`, or a Pack of them for Items of Packs.
/// @use{linalg::solve_item}
template <class V, std::size_t N, std::size_t... K>
AETHER_INLINE auto solve(Item<V, N, N> a, const Item<V, N, K...>& b, Item<V, N, K...>& x) {
  if constexpr (detail::fits_solvers<V>()) {
    x = b;
    return detail::solve_in_place(a, x);
  } else {
    return 0;
  }
}

/// Inverts an Item, with partial pivoting, and returns a status as `solve` of Items does. `result`
/// may be `a`.
/// @return The status: an `int`, or a Pack of them for Items of Packs.
/// @use{linalg::inverse_item}
template <class V, std::size_t N>
AETHER_INLINE auto inverse(Item<V, N, N> a, Item<V, N, N>& result) {
  if constexpr (detail::fits_solvers<V>()) {
    detail::set_identity(result);
    return detail::solve_in_place(a, result);
  } else {
    return 0;
  }
}

/// Writes the determinant of an Item, and returns the status 0 or `not_finite`. A singular matrix
/// gives 0 and succeeds.
/// @return The status: an `int`, or a Pack of them for Items of Packs.
/// @use{linalg::det_item}
template <class V, std::size_t N>
AETHER_INLINE auto det(Item<V, N, N> a, V& result) {
  if constexpr (detail::fits_solvers<V>()) {
    return detail::det_of_item(a, result);
  } else {
    return 0;
  }
}

/// Finds the lower triangular Item `l` with `l transpose(l) = a`, from the lower triangle of `a`,
/// which may be `l`. It returns a status as `solve` of Items does, where k means that pivot k is
/// not positive.
/// @return The status: an `int`, or a Pack of them for Items of Packs.
/// @use{linalg::cholesky_item}
template <class V, std::size_t N>
AETHER_INLINE auto cholesky(const Item<V, N, N>& a, Item<V, N, N>& l) {
  if constexpr (detail::fits_solvers<V>()) {
    l = a;
    return detail::cholesky_in_place(l);
  } else {
    return 0;
  }
}

/// Solves `l transpose(l) x = b` for Items, with the factor from `cholesky`, and returns a status
/// as `solve` of Items does. `b` is a vector or a matrix, and may be `x`.
/// @return The status: an `int`, or a Pack of them for Items of Packs.
/// @use{linalg::cholesky_item}
template <class V, std::size_t N, std::size_t... K>
AETHER_INLINE auto cholesky_solve(Item<V, N, N> l, const Item<V, N, K...>& b, Item<V, N, K...>& x) {
  if constexpr (detail::fits_solvers<V>()) {
    x = b;
    return detail::cholesky_solve_in_place<detail::BuiltIn>(l, x);
  } else {
    return 0;
  }
}

/// Finds the `x` that makes `a x - b` shortest, by a QR factorisation of Items. It returns a status
/// as `solve` of Items does, where k means that column k depends on those before it, up to
/// rounding.
/// @return The status: an `int`, or a Pack of them for Items of Packs.
/// @needs `a` has no more columns than rows.
/// @use{linalg::lstsq}
template <class V, std::size_t M, std::size_t N, std::size_t... K>
AETHER_INLINE auto lstsq(Item<V, M, N> a, Item<V, M, K...> b, Item<V, N, K...>& x) {
  static_assert(M >= N, "aether::linalg::lstsq: the matrix has more columns than rows");
  if constexpr (detail::fits_solvers<V>()) {
    Item<V, N, N> triangle(detail::Unset{});
    return detail::least_squares_in_place(a, b, triangle, x);
  } else {
    return 0;
  }
}

/// Sets `c = alpha a b + beta c` for Items, where `c` may be `a` or `b`. With `beta` = 0 the old
/// values of `c` do not matter, even if NaN.
/// @use{linalg::gemm_item}
template <class V, std::size_t M, std::size_t N, std::size_t... K>
AETHER_INLINE void gemm(detail::LaneOf<detail::PartOf<V>> alpha, Item<V, M, N> a,
                        Item<V, N, K...> b, detail::LaneOf<detail::PartOf<V>> beta,
                        Item<V, M, K...>& c) {
  if constexpr (detail::fits_solvers<V>())
    detail::gemm_in_place<detail::BuiltIn>(alpha, a, b, beta, c);
}

}  // namespace AETHER_DETAIL_BUILD
}  // namespace aether::linalg
