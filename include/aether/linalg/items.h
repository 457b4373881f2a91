#pragma once

// The solvers on Items, for use inside a kernel. Entries are numbers, with an int for a status, or
// Packs, with a Pack of int. An output may be one of the inputs.

#include <aether/linalg/determinant.h>

namespace aether::linalg {
inline namespace AETHER_DETAIL_BUILD {

/// Solves `a x = b` with partial pivoting; b is a vector or a matrix.
template <class V, std::size_t N, std::size_t... K>
AETHER_INLINE auto solve(Item<V, N, N> a, const Item<V, N, K...>& b, Item<V, N, K...>& x) {
  x = b;
  return detail::solve_in_place(a, x);
}

template <class V, std::size_t N>
AETHER_INLINE auto inverse(Item<V, N, N> a, Item<V, N, N>& result) {
  detail::set_identity(result);
  return detail::solve_in_place(a, result);
}

template <class V, std::size_t N>
AETHER_INLINE auto det(Item<V, N, N> a, V& result) {
  return detail::det_of_item(a, result);
}

/// The lower triangular `l` with `l transpose(l) = a`. Only a's lower triangle is read.
template <class V, std::size_t N>
AETHER_INLINE auto cholesky(const Item<V, N, N>& a, Item<V, N, N>& l) {
  l = a;
  return detail::cholesky_in_place(l);
}

/// Solves `l transpose(l) x = b`.
template <class V, std::size_t N, std::size_t... K>
AETHER_INLINE auto cholesky_solve(Item<V, N, N> l, const Item<V, N, K...>& b, Item<V, N, K...>& x) {
  x = b;
  return detail::cholesky_solve_in_place<detail::BuiltIn>(l, x);
}

/// `c = alpha a b + beta c`. With beta = 0, c is not read.
template <class V, std::size_t M, std::size_t N, std::size_t... K>
AETHER_INLINE void gemm(detail::LaneOf<V> alpha, Item<V, M, N> a, Item<V, N, K...> b,
                        detail::LaneOf<V> beta, Item<V, M, K...>& c) {
  detail::gemm_in_place<detail::BuiltIn>(alpha, a, b, beta, c);
}

}  // namespace AETHER_DETAIL_BUILD
}  // namespace aether::linalg
