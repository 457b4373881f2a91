#pragma once

// det, inverse and identity as values, for kernels and expressions.

#include <aether/expr/apply.h>
#include <aether/linalg/determinant.h>

namespace aether {
namespace detail {

struct OfSquareMatrix : PerSample {
  template <class A>
  AETHER_INLINE static constexpr A square(const A& a) {
    static_assert(
        A::rank() == 2 && A::rank_dynamic() == 0 && A::static_extent(0) == A::static_extent(1),
        "aether::det and inverse: the samples must be square, with static extents; use "
        "with_extents, or aether::linalg");
    return a;
  }

  /// A copy to work in, with doubles for integers.
  template <class A>
  AETHER_INLINE static auto floating(const A& a) {
    using V = ComponentOf<A>;
    static_cast<void>(square(extents_of(a)));
    if constexpr (HasParts<V>) {
      return map_components([](const V& entry) { return entry; }, a);
    } else if constexpr (linalg::detail::fits_solvers<Floating<LaneOf<V>>>()) {
      return map_components(Cast<Floating<LaneOf<V>>>{}, a);
    } else {
      return ItemOf<double, ExtentsOf<A>>{};
    }
  }
};

struct Determinant : OfSquareMatrix {
  template <class A>
  AETHER_INLINE static constexpr extents<> shape(const A&) {
    return {};
  }

  template <class A>
  AETHER_INLINE auto operator()(const A& a) const {
    auto matrix = floating(a);
    typename decltype(matrix)::value_type result;
    linalg::detail::det_of_item(matrix, result);
    return result;
  }
};

struct InverseMatrix : OfSquareMatrix {
  template <class A>
  AETHER_INLINE static constexpr A shape(const A& a) {
    return a;
  }

  template <class A>
  AETHER_INLINE auto operator()(const A& a) const {
    auto matrix = floating(a);
    decltype(matrix) result(Unset{});
    linalg::detail::set_identity(result);
    linalg::detail::solve_in_place(matrix, result);
    return result;
  }
};

}  // namespace detail

/// The determinant of an Item, or of each sample as an expression. It is what `linalg::det` gives,
/// with NaN where that would fail, and a double for integers.
/// @return An Expression of Arrays or views; of Items or `view[i]`, the value at once.
/// @needs Square matrices with static extents.
/// @use{det}
AETHER_DETAIL_DEFINE_UNARY(det, Determinant)

/// The inverse of an Item, or of each sample as an expression. It is what `linalg::inverse` gives,
/// with NaN where that would fail, and doubles for integers.
/// @return An Expression of Arrays or views; of Items or `view[i]`, the value at once.
/// @needs Square matrices with static extents.
/// @use{inverse}
AETHER_DETAIL_DEFINE_UNARY(inverse, InverseMatrix)

/// The N x N unit matrix. In an expression it goes to every sample.
/// @use{identity}
template <class T, std::size_t N>
AETHER_INLINE Item<T, N, N> identity() {
  Item<T, N, N> result(detail::Unset{});
  linalg::detail::set_identity(result);
  return result;
}

}  // namespace aether
