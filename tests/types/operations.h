#pragma once

// Every operation of two operands, beside a reference in plain C++.

#include "edges.h"

namespace type_tests {

template <class A, class B>
using Joint = decltype(+A{} + +B{});

template <class A, class B>
concept Integers = std::is_integral_v<A> && std::is_integral_v<B>;

/// Integers by value, and otherwise as C++ converts them.
template <class A, class B, class T>
Exact compared(T value) {
  return Integers<A, B> ? static_cast<Exact>(+value)
                        : static_cast<Exact>(static_cast<Joint<A, B>>(+value));
}

template <bool Left, class A, class B>
auto shifted(A a, B places) {
  auto result = +a;
  const Exact wanted = places;
  const Exact steps = wanted < 0 || wanted > 64 ? 64 : wanted;
  for (int step = 0; step < steps; ++step) {
    result = Left ? static_cast<std::make_unsigned_t<decltype(result)>>(result) * 2 : result >> 1;
  }
  return result;
}

/// Integers as in NumPy, where C++ leaves the result open.
template <bool GivesRemainder, class A, class B>
Exact divided(A a, B b) {
  if constexpr (Integers<A, B>) {
    const auto x = static_cast<Joint<A, B>>(+a);
    const auto y = static_cast<Joint<A, B>>(+b);
    if (y == 0) return 0;
    if (Exact(x) < 0 && x == lowest<Joint<A, B>> && Exact(y) == -1) return GivesRemainder ? 0 : x;
    return GivesRemainder ? x % y : x / y;
  } else {
    return +a / +b;
  }
}

#define OPERATION(Name, needs, ours, plain)               \
  struct Name {                                           \
    static constexpr const char* name = #ours;            \
    template <class A, class B>                           \
    static constexpr bool takes = needs;                  \
    template <class A, class B>                           \
    static auto apply(const A& a, const B& b) {           \
      return ours;                                        \
    }                                                     \
    template <class A, class B>                           \
    static Exact reference(A a, B b) {                    \
      [[maybe_unused]] const Exact x = compared<A, B>(a); \
      [[maybe_unused]] const Exact y = compared<A, B>(b); \
      return plain;                                       \
    }                                                     \
  };
OPERATION(Add, true, a + b, +a + +b)
OPERATION(Subtract, true, a - b, +a - +b)
OPERATION(Multiply, true, (a * b), +a * +b)
OPERATION(Divide, true, a / b, divided<false>(a, b))
OPERATION(Remainder, (Integers<A, B>), a % b, divided<true>(a, b))
OPERATION(BitAnd, (Integers<A, B>), (a & b), +a & +b)
OPERATION(BitOr, (Integers<A, B>), a | b, +a | +b)
OPERATION(BitXor, (Integers<A, B>), a ^ b, +a ^ +b)
OPERATION(Left, (Integers<A, B>), a << b, shifted<true>(a, b))
OPERATION(Right, (Integers<A, B>), a >> b, shifted<false>(a, b))
OPERATION(Equal, true, a == b, x == y)
OPERATION(Unequal, true, a != b, x != y)
OPERATION(Less, true, a < b, x < y)
OPERATION(AtMost, true, a <= b, x <= y)
OPERATION(Greater, true, a > b, x > y)
OPERATION(AtLeast, true, a >= b, x >= y)
OPERATION(Min, true, aether::min(a, b), y != y ? y : std::min(x, y))
OPERATION(Max, true, aether::max(a, b), y != y ? y : std::max(x, y))
#undef OPERATION

using Operations =
    std::tuple<Add, Subtract, Multiply, Divide, Remainder, BitAnd, BitOr, BitXor, Left, Right,
               Equal, Unequal, Less, AtMost, Greater, AtLeast, Min, Max>;

}  // namespace type_tests
