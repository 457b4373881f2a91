#pragma once

// Least squares by the modified Gram-Schmidt form of QR. With the right sides as further columns it
// is backward stable, and without normalising Q it needs no square root.

#include <aether/linalg/algorithms.h>
#include <aether/linalg/scaling.h>

namespace aether::linalg::detail {
inline namespace AETHER_DETAIL_BUILD {

/// Overwrites `a` and `b`. `triangle` is room for R, whose diagonal holds the columns' scales.
/// Below that, row k says how much of each earlier column has been taken out of column k.
template <class A, class B, class R, class X>
AETHER_INLINE auto least_squares_in_place(A& a, B& b, R& triangle, X& x) {
  using V = typename A::value_type;
  using Part = PartOf<V>;
  const index_t m = a.extent(0);
  const index_t n = a.extent(1);
  const auto times_column = [&](index_t k, const auto& other, index_t c) {
    V sum = as_number<V>(0);
    steps<A>(0, m, [&](index_t r) { sum = sum + conjugate(a(r, k)) * at(other, r, c); });
    return sum;
  };
  const auto rescaled = [](const V& entry, const Part& scale) {
    return each_part([&](const Part& part) { return settled(part * scale); }, entry);
  };
  const auto shrink_column = [&](index_t c, const BitsOf<Part>& exponent) {
    Part scale = power_of_two<Part>(-exponent);
    steps<A>(0, m, [&](index_t r) { a(r, c) = rescaled(a(r, c), scale); });
    return scale;
  };

  Verdict<V> verdict;
  verdict.requireAllFinite(a);
  // Each column gets a length near 1, so that no square leaves the range and one bound serves all.
  share_steps(a, 0, n, [&](index_t c) {
    Part largest = 0;
    steps<A>(0, m, [&](index_t r) { largest = aether::max(largest, magnitude(a(r, c))); });
    Part scale = shrink_column(c, scale_of(largest));
    scale =
        scale * shrink_column(c, aether::max(scale_of(leading_part(times_column(c, a, c))), 0) / 2);
    triangle(c, c) = as_number<V>(scale);
  });

  constexpr LaneOf<Part> epsilon = epsilon_of<Part>;
  const Part noise = epsilon * static_cast<LaneOf<Part>>(2 * m + 4);
  steps<R>(0, n, [&](index_t k) {
    V square = times_column(k, a, k);
    // This is k. Without the bound, GCC warns of the steps that are never taken.
    const auto earlier = [&] { return aether::min(k, triangle.extent(0) - 1); };
    // Each earlier column has left its rounding errors behind.
    Part least = noise;
    steps<R>(0, earlier(), [&](index_t j) { least = least + noise * magnitude(triangle(k, j)); });
    verdict.failIf(!quietly_less<Part>(least * least, leading_part(square)), k);
    const auto project_out = [&](auto& other, index_t c) {
      V share = over_pivot(times_column(k, other, c), square);
      steps<A>(0, m, [&](index_t r) { subtract_product(at(other, r, c), a(r, k), share); });
      return share;
    };
    share_steps(triangle, k + 1, n, [&](index_t c) {
      triangle(c, k) = triangle(k, c) = project_out(a, c);
      steps<R>(0, earlier(), [&](index_t j) {
        subtract_product(triangle(c, j), triangle(k, c), triangle(k, j));
      });
    });
    share_steps(b, 0, columns(b), [&](index_t c) { at(x, k, c) = project_out(b, c); });
  });
  substitute<false, false, true>(triangle, x);
  each_entry(x, [&](V& entry, index_t r, index_t) {
    entry = rescaled(entry, leading_part(triangle(r, r)));
  });
  return verdict.conclude(x);
}

}  // namespace AETHER_DETAIL_BUILD
}  // namespace aether::linalg::detail
