#pragma once

// Every operation on a pair of element types: on samples, on Lanes and as an expression.

#include "operations.h"

namespace type_tests {

template <class T>
using Values = View<const T, extents<dyn>>;

/// Whether `+`, `-` or `*` overflows a signed type, which has no meaning in C++.
template <class Operation, class A, class B>
bool overflows(A a, B b) {
  if constexpr (Integers<A, B> && std::is_signed_v<Joint<A, B>> &&
                (std::is_same_v<Operation, Add> || std::is_same_v<Operation, Subtract> ||
                 std::is_same_v<Operation, Multiply>)) {
    const Exact result = Operation::apply(Exact(a), Exact(b));
    return result < lowest<Joint<A, B>> || result > largest<Joint<A, B>>;
  } else {
    return false;
  }
}

/// A Pack keeps its type, so it holds the low bits of a wider result.
template <class Lane>
Results wrapped(Results values) {
  if constexpr (std::is_integral_v<Lane>) {
    for (Exact& value : values) {
      value = static_cast<Lane>(value < 0 ? static_cast<std::int64_t>(value)
                                          : static_cast<std::uint64_t>(value));
    }
  }
  return values;
}

template <class Operation, int Width, class A, class B>
void check_lanes(Values<A> a, Values<B> b, const Results& wanted, int ulps) {
  SCOPED_TRACE(Width);
  using Group = Lanes<float, Width>;
  Results results;
  const auto expression = Operation::apply(a, b);
  for (int i = 0; i < count; i += Width) append(results, i, expression[Group(i)]);
  expect_results("an expression at Lanes", results, wanted, ulps);
  if constexpr (!std::is_same_v<A, bool> && !std::is_same_v<B, bool>) {
    using Lane = detail::LaneOf<decltype(Operation::apply(a(Group(0)), b(Group(0))))>;
    for (int i = 0; i < count; i += Width)
      append(results, i, Operation::apply(a(Group(i)), b(Group(i))));
    expect_results("Packs", results, wrapped<Lane>(wanted), ulps);
  }
}

template <class Operation, class A, class B, int... Width>
void check_operation(test::Random& random) {
  if constexpr (Operation::template takes<A, B>) {
    SCOPED_TRACE(Operation::name);
    constexpr bool divides =
        std::is_same_v<Operation, Divide> || std::is_same_v<Operation, Remainder>;
    const auto left = draw<A>(random);
    auto right = draw<B>(random);
    for (int i = 0; i < count; ++i) {
      if (overflows<Operation>(left[i], right[i])) right[i] = B{0};
      if (test::fast_math && divides && !Integers<A, B> && right[i] == B{0}) right[i] = B{1};
    }
    const auto a = view_of(left);
    const auto b = view_of(right);
    // Fast math lets a compiler estimate a quotient.
    const int ulps = test::fast_math && divides && !Integers<A, B> ? 2 : 0;
    Results wanted;
    Results results;
    for (int i = 0; i < count; ++i) {
      wanted[i] = Operation::reference(left[i], right[i]);
      results[i] = Operation::apply(Item<A, 1>(a(i)), Item<B, 1>(b(i)))(0);
    }
    expect_results("Items", results, wanted, ulps);

    expect_results("an expression", evaluated(Operation::apply(a, b)), wanted, ulps);
    (check_lanes<Operation, Width, A, B>(a, b, wanted, ulps), ...);

    if constexpr (Integers<A, B> && !std::is_same_v<A, bool>) {
      if constexpr (divides && std::is_signed_v<A>) {
        // Beside signed Packs, an unsigned number counts by its value.
        __extension__ using Wide = __int128;
        for (int i = 0; i < count && std::is_unsigned_v<B>; ++i) {
          wanted[i] = right[i] == 0 ? 0 : Operation::apply(Wide{left[i]}, Wide{right[i]});
        }
      }
      // The number may lie outside the range of the Pack's type.
      using Lane = detail::LaneOf<decltype(Operation::apply(Pack<A>(), B()))>;
      for (int i = 0; i < count; ++i) results[i] = Operation::apply(Pack<A>(left[i]), right[i])[0];
      expect_results("a Pack and a number", results, wrapped<Lane>(wanted));
    }
  }
}

template <class A, class B, int... Width>
void check_pair() {
  SCOPED_TRACE(std::string(typeid(A).name()) + " and " + typeid(B).name());
  test::Random random(90);
  std::apply([&]<class... Operation>(
                 Operation...) { (check_operation<Operation, A, B, Width...>(random), ...); },
             Operations{});
}

/// The widths give single numbers, parts of a register, and one or several registers.
template <class A>
void check_against_every_type() {
  std::apply([]<class... B>(B...) { (check_pair<A, B, 1, 4, 16>(), ...); }, EveryType{});
}

}  // namespace type_tests
