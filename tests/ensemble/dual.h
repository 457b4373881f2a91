#pragma once

#include <aether/aether.h>

namespace test {

/// A value and its derivative, as a user would write it: with no operator for mixed types.
template <class V>
struct Dual {
  Dual() = default;
  AETHER_INLINE Dual(V own, V change = 0) : value(own), slope(change) {}

  AETHER_INLINE friend Dual operator-(Dual a) { return {-a.value, -a.slope}; }
  AETHER_INLINE friend Dual operator+(Dual a, Dual b) {
    return {a.value + b.value, a.slope + b.slope};
  }
  AETHER_INLINE friend Dual operator-(Dual a, Dual b) { return a + -b; }
  AETHER_INLINE friend Dual operator*(Dual a, Dual b) {
    return {a.value * b.value, a.value * b.slope + a.slope * b.value};
  }
  AETHER_INLINE friend Dual operator/(Dual a, Dual b) {
    return {a.value / b.value, (a.slope - a.value / b.value * b.slope) / b.value};
  }
  AETHER_INLINE friend Dual sqrt(Dual a) {
    return {aether::sqrt(a.value), a.slope / (2 * aether::sqrt(a.value))};
  }

  V value;
  V slope;
};

}  // namespace test

template <class V>
struct aether::NumberTraits<test::Dual<V>> {
  AETHER_INLINE static V value(const test::Dual<V>& x) { return x.value; }
  template <class Function, class... X>
  AETHER_INLINE static test::Dual<V> map(const Function& f, const X&... x) {
    return {f(x.value...), f(x.slope...)};
  }
};
