#pragma once

// The element-wise operations, on single components.

#include <aether/expr/sample.h>

namespace aether::detail {

/// What the expression tree needs to know of an operation.
struct Elementwise {
  static constexpr bool elementwise = true;
  /// Whether it has a fast form for Packs.
  static constexpr bool packs = true;
  /// How many leading operands are truth values, which take no part in type promotion.
  static constexpr std::size_t conditions = 0;
};

#define AETHER_OPERATION(Name, result, ...)            \
  struct Name : Elementwise {                          \
    template <class A, class B = void, class C = void> \
    AETHER_INLINE auto operator()(__VA_ARGS__) const { \
      return result;                                   \
    }                                                  \
  };
AETHER_OPERATION(Negate, -a, const A& a)
AETHER_OPERATION(Add, a + b, const A& a, const B& b)
AETHER_OPERATION(Subtract, a - b, const A& a, const B& b)
AETHER_OPERATION(Multiply, (a * b), const A& a, const B& b)
AETHER_OPERATION(Divide, a / b, const A& a, const B& b)
AETHER_OPERATION(Remainder, a % b, const A& a, const B& b)
AETHER_OPERATION(Clamp, aether::clamp(a, b, c), const A& a, const B& b, const C& c)
#undef AETHER_OPERATION

template <class A, class B>
concept MixedSigns =
    std::integral<A> && std::integral<B> && std::is_signed_v<A> != std::is_signed_v<B>;

/// The sign of a - b. C++ would turn a negative integer into a huge one before comparing it with an
/// unsigned one.
template <class A, class B>
AETHER_INLINE int compare_by_value(A a, B b) {
  if constexpr (std::is_signed_v<A>) {
    const auto left = static_cast<std::uint64_t>(a);  // NOLINT(bugprone-signed-char-misuse)
    return a < 0 ? -1 : int{left > b} - int{left < b};
  } else {
    return -compare_by_value(b, a);
  }
}

#define AETHER_COMPARISON(Name, op)                               \
  struct Name : Elementwise {                                     \
    template <class A, class B>                                   \
    AETHER_INLINE auto operator()(const A& a, const B& b) const { \
      if constexpr (MixedSigns<A, B>) {                           \
        return compare_by_value(a, b) op 0;                       \
      } else {                                                    \
        return a op b;                                            \
      }                                                           \
    }                                                             \
  };
AETHER_COMPARISON(Equal, ==)
AETHER_COMPARISON(NotEqual, !=)
AETHER_COMPARISON(Less, <)
AETHER_COMPARISON(LessEqual, <=)
AETHER_COMPARISON(Greater, >)
AETHER_COMPARISON(GreaterEqual, >=)
#undef AETHER_COMPARISON

struct Not : Elementwise {
  static constexpr std::size_t conditions = 1;
  template <class A>
  AETHER_INLINE auto operator()(const A& a) const {
    return !a;
  }
};

template <bool Both>
struct Logical : Elementwise {
  static constexpr std::size_t conditions = 2;
  template <class A, class B>
  AETHER_INLINE auto operator()(const A& a, const B& b) const {
    if constexpr (Both) {
      return a && b;
    } else {
      return a || b;
    }
  }
};

struct Where : Elementwise {
  static constexpr std::size_t conditions = 1;
  template <class Condition, class A, class B>
  AETHER_INLINE auto operator()(const Condition& condition, const A& a, const B& b) const {
    static_assert(std::is_same_v<LaneOf<Condition>, bool>,
                  "aether::where: the condition is not bool");
    return aether::select(condition, a, b);
  }
};

// These apply `X` to the name of each math function that expressions offer.
// clang-format off
#define AETHER_DETAIL_FOR_EACH_UNARY_FUNCTION(X)                                                  \
  X(sqrt) X(abs) X(exp) X(log) X(sin) X(cos) X(isnan) X(isfinite) X(real) X(imag) X(conj) \
  AETHER_DETAIL_FOR_EACH_LANE_FUNCTION(X)
#define AETHER_DETAIL_FOR_EACH_BINARY_FUNCTION(X) \
  X(pow) X(atan2) X(hypot) X(fmod) X(copysign) X(min) X(max)
// clang-format on

#define AETHER_FUNCTION_OPERATION(name)                               \
  struct Call_##name : Elementwise {                                  \
    template <class... Operand>                                       \
    AETHER_INLINE auto operator()(const Operand&... operands) const { \
      return aether::name(operands...);                               \
    }                                                                 \
  };
AETHER_DETAIL_FOR_EACH_UNARY_FUNCTION(AETHER_FUNCTION_OPERATION)
AETHER_DETAIL_FOR_EACH_BINARY_FUNCTION(AETHER_FUNCTION_OPERATION)
#undef AETHER_FUNCTION_OPERATION

template <class To>
struct Cast : Elementwise {
  template <class A>
  AETHER_INLINE auto operator()(const A& a) const {
    if constexpr (width_of<A> == 0) {
      return static_cast<To>(a);
    } else if constexpr (std::is_same_v<LaneOf<A>, To>) {
      return a;
    } else if constexpr (std::is_same_v<To, bool>) {
      return a != 0;
    } else if constexpr (std::is_same_v<LaneOf<A>, bool>) {
      return aether::select(a, To{1}, To{0});
    } else {
      return Pack<To, width_of<A>>(a);
    }
  }
};

/// A user's function of plain numbers, called once for each lane.
template <class Function>
struct Map : Elementwise {
  static constexpr bool packs = false;

  Function function;

  template <class... Operand>
  AETHER_INLINE auto operator()(const Operand&... operands) const {
    constexpr int width = (0 | ... | width_of<Operand>);
    if constexpr (width == 0) {
      return function(operands...);
    } else {
      using Result = decltype(function(lane(operands, 0)...));
      PackOrMask<Result, width> result(Result{});
      for (int k = 0; k < width; ++k) result.set(k, function(lane(operands, k)...));
      return result;
    }
  }

 private:
  template <class T>
  AETHER_INLINE static LaneOf<T> lane(const T& component, [[maybe_unused]] int k) {
    if constexpr (width_of<T> == 0) {
      return component;
    } else {
      return component[k];
    }
  }
};

}  // namespace aether::detail
