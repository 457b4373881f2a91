#pragma once

// Sums whose error does not grow with their length, of numbers and of Packs.

#include <aether/simd/product.h>

namespace aether::detail {

/// Adds `term` to `sum`, and returns what was rounded away (Knuth's two-sum): nothing if the sum is
/// not finite.
template <class V>
AETHER_INLINE V add_and_return_error(V& sum, const V& term) {
  if constexpr (is_complex<V>) {
    return {detail::add_and_return_error(sum.real(), term.real()),
            detail::add_and_return_error(sum.imag(), term.imag())};
  } else if constexpr (std::is_floating_point_v<LaneOf<V>>) {
    V a = detail::settled(sum);
    V b = detail::settled(term);
    sum = detail::settled(a + b);
    const auto finite = aether::isfinite(sum);
    a = detail::settled(aether::select(finite, a, V(0)));
    b = detail::settled(aether::select(finite, b, V(0)));
    V total = detail::settled(aether::select(finite, sum, V(0)));
    V from_b = detail::settled(total - a);
    return detail::settled(detail::settled(a - detail::settled(total - from_b)) +
                           detail::settled(b - from_b));
  } else {
    sum = sum + term;
    return V(0);
  }
}

/// A sum that keeps its rounding errors apart.
template <class T>
struct Compensated {
  T sum{};
  T error{};

  Compensated() = default;
  AETHER_INLINE Compensated(const T& value) : sum(value) {}

  AETHER_INLINE void operator+=(const Compensated& other) {
    error += other.error + detail::add_and_return_error(sum, other.sum);
  }

  AETHER_INLINE T value() const { return sum + error; }
};

/// Up to this many terms are simply added.
inline constexpr index_t longest_plain_sum = 64;

/// Adds terms in short runs. Each run starts from the error with which the last joined the total.
template <class V>
class LongSum {
 public:
  template <class Term>
  AETHER_INLINE void add(const Term& term) {
    run_ = detail::with_term(run_, term);
    if (++count_ % 8 == 0) run_ = detail::add_and_return_error(total_, run_);
  }
  AETHER_INLINE V value() const { return total_ + run_; }

 private:
  V total_ = V(0);
  V run_ = V(0);
  unsigned count_ = 0;
};

}  // namespace aether::detail
