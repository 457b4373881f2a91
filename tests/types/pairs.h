#pragma once

// Every operation on a pair of element types: on samples, on Lanes and as an expression.

#include "operations.h"

namespace type_tests {

using namespace aether;
inline constexpr int count = 64;
using Results = std::array<Exact, count>;

template <class T>
using Values = View<const T, extents<dyn>>;

/// Small values and large ones, none of which overflows a signed type.
template <class T>
std::array<T, count> draw(test::Random& random, bool zeros) {
  constexpr index_t most = sizeof(T) == 8 ? 1 << 30 : 30000;
  std::array<T, count> values;
  for (T& value : values) {
    do {
      const index_t bound = random.oneIn(2) ? 9 : random.oneIn(2) ? 70 : most;
      const index_t drawn = random.integer(-bound, bound);
      if constexpr (std::is_integral_v<T>) {
        value = static_cast<T>(std::is_same_v<T, bool>                   ? drawn & 1
                               : sizeof(T) == 2 && std::is_unsigned_v<T> ? std::abs(drawn) * 4 / 3
                                                                         : drawn);
      } else {
        value = static_cast<T>(static_cast<double>(drawn) / 4);
      }
    } while (!zeros && value == T{0});
  }
  return values;
}

inline void expect_results(const char* path, const Results& results, const Results& wanted,
                           bool divides) {
  for (int i = 0; i < count; ++i) {
    // Fast math lets a compiler estimate a quotient.
    const Exact tolerance = test::fast_math && divides ? 0x1p-22L * std::abs(wanted[i]) : 0;
    ASSERT_LE(std::abs(results[i] - wanted[i]), tolerance)
        << path << ", sample " << i << ": " << results[i] << " for " << wanted[i];
  }
}

template <class Lanes>
void append(Results& results, int first, const Lanes& lanes) {
  for (int k = 0; k < detail::width_of<Lanes>; ++k) results[first + k] = lanes[k];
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
void check_lanes(Values<A> a, Values<B> b, const Results& wanted, bool divides) {
  SCOPED_TRACE(Width);
  using Group = Lanes<float, Width>;
  Results results;
  const auto expression = Operation::apply(a, b);
  for (int i = 0; i < count; i += Width) append(results, i, expression[Group(i)]);
  expect_results("an expression at Lanes", results, wanted, divides);
  if constexpr (!std::is_same_v<A, bool> && !std::is_same_v<B, bool>) {
    using Lane = detail::LaneOf<decltype(Operation::apply(a(Group(0)), b(Group(0))))>;
    for (int i = 0; i < count; i += Width)
      append(results, i, Operation::apply(a(Group(i)), b(Group(i))));
    expect_results("Packs", results, wrapped<Lane>(wanted), divides);
  }
}

template <class Operation, class A, class B, int... Width>
void check_operation(test::Random& random) {
  if constexpr (Operation::template takes<A, B>) {
    SCOPED_TRACE(Operation::name);
    constexpr bool divides =
        std::is_same_v<Operation, Divide> || std::is_same_v<Operation, Remainder>;
    const auto left = draw<A>(random, true);
    const auto right = draw<B>(random, !divides);
    const Values<A> a(left.data(), typename Values<A>::mapping_type(extents<dyn>(count)));
    const Values<B> b(right.data(), typename Values<B>::mapping_type(extents<dyn>(count)));
    Results wanted;
    Results results;
    for (int i = 0; i < count; ++i) {
      wanted[i] = Operation::reference(left[i], right[i]);
      results[i] = Operation::apply(Item<A, 1>(a(i)), Item<B, 1>(b(i)))(0);
    }
    expect_results("Items", results, wanted, divides);

    using Value = typename decltype(Operation::apply(a, b))::value_type;
    std::array<Value, count> values;
    assign(make_view<Value, dyn>(values.data(), count), Operation::apply(a, b));
    std::ranges::copy(values, results.begin());
    expect_results("an expression", results, wanted, divides);

    (check_lanes<Operation, Width, A, B>(a, b, wanted, divides), ...);

    if constexpr (Integers<A, B> && !std::is_same_v<A, bool>) {
      // The number may lie outside the range of the Pack's type.
      using Lane = detail::LaneOf<decltype(Operation::apply(Pack<A>(), B()))>;
      for (int i = 0; i < count; ++i) results[i] = Operation::apply(Pack<A>(left[i]), right[i])[0];
      expect_results("a Pack and a number", results, wrapped<Lane>(wanted), divides);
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

template <class A>
void check_against_every_type() {
  std::apply([]<class... B>(B...) { (check_pair<A, B, 1, 2, 4, 8, 16>(), ...); },
             std::tuple<bool, std::int8_t, std::uint8_t, std::int16_t, std::uint16_t, std::int32_t,
                        std::uint32_t, std::int64_t, std::uint64_t, Half, float, double>{});
}

}  // namespace type_tests
