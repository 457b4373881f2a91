#pragma once

// Quaternions as samples of four components, (w, x, y, z), with Hamilton's product.

#include <aether/expr/vectors.h>

namespace aether {
namespace detail {

/// An operation that `Formula::of` computes on Items of one floating type, whose extents are
/// `Given...`.
template <class Formula, class Result, class... Given>
struct OnQuaternions : PerSample {
  static constexpr const char* needs =
      "a quaternion has 4 components, a vector 3, and a matrix 3 x 3";

  template <class... A>
  AETHER_INLINE static constexpr Result shape(const A&...) {
    static_assert((matches<A, Given> && ...),
                  "aether: a quaternion has 4 components, a vector 3, and a matrix 3 x 3");
    return {};
  }

  template <class... A>
  static bool fits(const A&... a) {
    return ((a == Given{}) && ...);
  }

  template <class... A>
  AETHER_INLINE auto operator()(const A&... a) const {
    static_cast<void>(shape(extents_of(a)...));
    using V = decltype((floating(std::declval<ComponentOf<A>>()) * ...));
    return Formula::of(load<V, Given>(a)...);
  }

 private:
  template <class T>
  AETHER_INLINE static auto floating(const T& x) {
    if constexpr (HasParts<T>) {
      return x;
    } else {
      return Cast<Floating<LaneOf<T>>>{}(x);
    }
  }

  template <class V, class Extents, class A>
  AETHER_INLINE static auto load(const A& a) {
    return make_sample(Extents{}, [&](auto... index) {
      return as_number<V>(floating(component_of(a, index...)));
    });
  }
};

/// a b + c d, or the same with a minus.
template <bool Subtracts = false, class V>
AETHER_INLINE V two_products(const V& a, const V& b, const V& c, const V& d) {
  return two_terms<Subtracts>(product_of(a, b), product_of(c, d));
}

struct QuaternionProduct : OnQuaternions<QuaternionProduct, extents<4>, extents<4>, extents<4>> {
  template <class V>
  AETHER_INLINE static Item<V, 4> of(const Item<V, 4>& p, const Item<V, 4>& q) {
    const auto axis = [&](int a, int b, int c) {
      return two_products(p(0), q(a), p(a), q(0)) + two_products<true>(p(b), q(c), p(c), q(b));
    };
    return {two_products<true>(p(0), q(0), p(1), q(1)) - two_products(p(2), q(2), p(3), q(3)),
            axis(1, 2, 3), axis(2, 3, 1), axis(3, 1, 2)};
  }
};

struct QuaternionConjugate : OnQuaternions<QuaternionConjugate, extents<4>, extents<4>> {
  template <class V>
  AETHER_INLINE static Item<V, 4> of(const Item<V, 4>& q) {
    return {q(0), -q(1), -q(2), -q(3)};
  }
};

struct QuaternionInverse : OnQuaternions<QuaternionInverse, extents<4>, extents<4>> {
  template <class V>
  AETHER_INLINE static Item<V, 4> of(const Item<V, 4>& given) {
    auto exponent = largest_exponent(given);
    auto scaled = [exponent](const V& x) { return times_power_of_two(x, -exponent); };
    auto q = map_components(scaled, QuaternionConjugate::of(given));
    V square = SquaredNorm{}(q);
    return map_components([scaled, square](const V& x) { return scaled(x / square); }, q);
  }
};

struct RotationMatrix : OnQuaternions<RotationMatrix, extents<3, 3>, extents<4>> {
  template <class V>
  AETHER_INLINE static Item<V, 3, 3> of(const Item<V, 4>& given) {
    auto exponent = largest_exponent(given);
    auto q =
        map_components([exponent](const V& x) { return times_power_of_two(x, -exponent); }, given);
    V factor = as_number<V>(2) / SquaredNorm{}(q);
    auto s = map_components([factor](const V& x) { return rounded_product(x * factor); }, q);
    Item<V, 3, 3> r(Unset{});
    AETHER_UNROLL
    for (int a = 0; a < 3; ++a) {
      const int b = (a + 1) % 3;
      const int c = (a + 2) % 3;
      r(a, a) = as_number<V>(1) - two_products(s(b + 1), q(b + 1), s(c + 1), q(c + 1));
      r(b, a) = two_products(s(a + 1), q(b + 1), s(0), q(c + 1));
      r(a, b) = two_products<true>(s(a + 1), q(b + 1), s(0), q(c + 1));
    }
    return r;
  }
};

struct QuaternionRotate : OnQuaternions<QuaternionRotate, extents<3>, extents<4>, extents<3>> {
  template <class V>
  AETHER_INLINE static Item<V, 3> of(const Item<V, 4>& q, const Item<V, 3>& v) {
    return Matmul{}(RotationMatrix::of(q), v);
  }
};

/// Each row of the matrix 4 q q' follows from the rotation, and the longest loses no digits.
struct QuaternionOf : OnQuaternions<QuaternionOf, extents<4>, extents<3, 3>> {
  template <class V>
  AETHER_INLINE static Item<V, 4> of(const Item<V, 3, 3>& r) {
    V one = as_number<V>(1);
    Item<V, 4> best{one + r(0, 0) + r(1, 1) + r(2, 2), r(2, 1) - r(1, 2), r(0, 2) - r(2, 0),
                    r(1, 0) - r(0, 1)};
    Item<V, 4> first = best;
    PartOf<V> longest = leading_part(best(0));
    AETHER_UNROLL
    for (int a = 0; a < 3; ++a) {
      const int b = (a + 1) % 3;
      const int c = (a + 2) % 3;
      Item<V, 4> row(Unset{});
      row(0) = first(a + 1);
      row(a + 1) = one + r(a, a) - r(b, b) - r(c, c);
      row(b + 1) = r(a, b) + r(b, a);
      row(c + 1) = r(a, c) + r(c, a);
      best = map_components(Where{}, quietly_less(longest, leading_part(row(a + 1))), row, best);
      longest = aether::max(longest, leading_part(row(a + 1)));
    }
    V length = Norm{}(best);
    length = aether::select(quietly_less<PartOf<V>>(leading_part(best(0)), 0), -length, length);
    return map_components([length](const V& x) { return x / length; }, best);
  }
};

}  // namespace detail

/// Hamilton's product of quaternions (w, x, y, z): the rotation by b, and then by a. It is an
/// Expression if an operand is an Array, a view or an Expression; Items and `view[i]` compute at
/// once. Integers give doubles.
/// @return An Expression of Arrays or views; of Items or `view[i]`, the value at once.
/// @needs The samples have four components.
/// @use{quaternion_product}
AETHER_DETAIL_DEFINE_BINARY(quaternion_product, QuaternionProduct)

/// Each quaternion with x, y and z negated.
/// @return An Expression of Arrays or views; of Items or `view[i]`, the value at once.
/// @needs The samples have four components.
/// @use{quaternion_product}
AETHER_DETAIL_DEFINE_UNARY(quaternion_conjugate, QuaternionConjugate)

/// The inverse of each quaternion, of any length; NaN for zero.
/// @return An Expression of Arrays or views; of Items or `view[i]`, the value at once.
/// @needs The samples have four components.
/// @use{quaternion_product}
AETHER_DETAIL_DEFINE_UNARY(quaternion_inverse, QuaternionInverse)

/// The 3-vector b, turned by the quaternion a. The length of a does not matter, and zero gives NaN.
/// @return An Expression of Arrays or views; of Items or `view[i]`, the value at once.
/// @needs The samples have four and three components.
/// @use{quaternion_rotate}
AETHER_DETAIL_DEFINE_BINARY(quaternion_rotate, QuaternionRotate)

/// The 3 x 3 matrix that turns a column as `quaternion_rotate` does.
/// @return An Expression of Arrays or views; of Items or `view[i]`, the value at once.
/// @needs The samples have four components.
/// @use{quaternion_rotate}
AETHER_DETAIL_DEFINE_UNARY(rotation_matrix, RotationMatrix)

/// The unit quaternion of each rotation matrix, of the two the one whose w is not negative.
/// @return An Expression of Arrays or views; of Items or `view[i]`, the value at once.
/// @needs The samples are 3 x 3, and rotations up to rounding (unchecked).
/// @use{quaternion_rotate}
AETHER_DETAIL_DEFINE_UNARY(quaternion_of, QuaternionOf)

}  // namespace aether
