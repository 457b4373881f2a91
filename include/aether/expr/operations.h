#pragma once

// The element-wise operations, on single components.

#include <aether/expr/sample.h>
#include <aether/simd/complex_pack.h>
#include <aether/simd/limits.h>
#include <aether/simd/signs.h>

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
AETHER_OPERATION(Multiply, detail::times(a, b), const A& a, const B& b)
AETHER_OPERATION(ShiftLeft, detail::shift<true>(a, b), const A& a, const B& b)
AETHER_OPERATION(ShiftRight, detail::shift<false>(a, b), const A& a, const B& b)
AETHER_OPERATION(Wrap, aether::wrap(a, b, c), const A& a, const B& b, const C& c)
AETHER_OPERATION(Clamp, aether::clamp(a, b, c), const A& a, const B& b, const C& c)
#undef AETHER_OPERATION

template <bool GivesRemainder>
struct Division : Elementwise {
  template <class A, class B>
  AETHER_INLINE auto operator()(const A& a, const B& b) const {
    if constexpr (std::integral<A> && std::integral<B>) {
      using T = decltype(a + b);
      return divide_safely<GivesRemainder, T>(static_cast<T>(+a), static_cast<T>(+b));
    } else if constexpr (GivesRemainder) {
      return a % b;
    } else {
      return a / b;
    }
  }
};
using Divide = Division<false>;
using Remainder = Division<true>;

/// `x y + z` if `ProductFirst`, and otherwise `x + y z`, or the same with a minus.
template <bool ProductFirst, bool Subtracts>
struct AddProduct : Elementwise {
  template <class X, class Y, class Z>
  AETHER_INLINE auto operator()(const X& x, const Y& y, const Z& z) const {
    if constexpr (!ProductFirst) {
      return detail::with_term<Subtracts>(x, detail::product_of(y, z));
    } else if constexpr (Subtracts) {
      return detail::with_term(-z, detail::product_of(x, y));
    } else {
      return detail::with_term(z, detail::product_of(x, y));
    }
  }
};

/// `a b + c d`, or the same with a minus.
template <bool Subtracts>
struct AddProducts : Elementwise {
  template <class A, class B, class C, class D>
  AETHER_INLINE auto operator()(const A& a, const B& b, const C& c, const D& d) const {
    return detail::two_terms<Subtracts>(detail::product_of(a, b), detail::product_of(c, d));
  }
};

// As in NumPy, two truth values give a truth value.
#define AETHER_BIT_OPERATION(Name, op)                                    \
  struct Name : Elementwise {                                             \
    template <class A, class B>                                           \
    AETHER_INLINE auto operator()(const A& a, const B& b) const {         \
      if constexpr (std::is_same_v<A, bool> && std::is_same_v<B, bool>) { \
        return (a op b) != 0;                                             \
      } else if constexpr (std::is_same_v<A, bool> && AnyMask<B>) {       \
        return b op a;                                                    \
      } else {                                                            \
        return a op b;                                                    \
      }                                                                   \
    }                                                                     \
  };
AETHER_BIT_OPERATION(BitAnd, &)
AETHER_BIT_OPERATION(BitOr, |)
AETHER_BIT_OPERATION(BitXor, ^)
#undef AETHER_BIT_OPERATION

struct BitNot : Elementwise {
  template <class A>
  AETHER_INLINE auto operator()(const A& a) const {
    static_assert(!std::is_same_v<LaneOf<A>, bool>, "aether: negate a truth value with !, not ~");
    return ~a;
  }
};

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
#define AETHER_DETAIL_FOR_EACH_UNARY_FUNCTION(X)                       \
  X(abs) X(sign) X(isnan) X(isinf) X(isfinite) X(real) X(imag) X(conj) \
  AETHER_DETAIL_FOR_EACH_EXACT_FUNCTION(X) AETHER_DETAIL_FOR_EACH_SERIES_FUNCTION(X)
#define AETHER_DETAIL_FOR_EACH_BINARY_FUNCTION(X) \
  X(pow) X(atan2) X(hypot) X(fmod) X(remainder) X(copysign) X(min) X(max) X(fmin) X(fmax)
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
AETHER_FUNCTION_OPERATION(fma)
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
      return aether::select(a, Computed<To>{1}, Computed<To>{0});
    } else if constexpr (std::is_same_v<To, Half>) {
      return detail::each_lane(*this, a);
    } else {
      return Pack<To, width_of<A>>(a);
    }
  }
};

/// `Cast`, but an integer takes the nearest value that it has, and 0 for NaN.
template <class To>
struct Saturate : Elementwise {
  template <class A>
  AETHER_INLINE auto operator()(const A& a) const {
    using From = Computed<LaneOf<A>>;
    if constexpr (!Vectorisable<To> || !std::is_integral_v<To> || !Arithmetic<From> ||
                  std::is_same_v<From, bool>) {
      return Cast<To>{}(a);
    } else {
      using Result = Relaned<A, To>;
      constexpr To lowest = lowest_of<To>;
      constexpr To largest = largest_of<To>;
      const auto x = detail::computed(a);
      using V = std::remove_const_t<decltype(x)>;
      if constexpr (std::is_floating_point_v<From>) {
        constexpr To half = largest / 2 + 1;
        const auto below = detail::quietly_less(x, V(From{2} * static_cast<From>(half)));
        const auto above = detail::quietly_less(V(static_cast<From>(lowest)), x);
        const auto inside = static_cast<Result>(aether::select(below && above, x, V(0)));
        // NaN is neither.
        return aether::select(below && !above, Result(lowest),
                              aether::select(above && !below, Result(largest), inside));
      } else if constexpr (holds<To>(lowest_of<From>) && holds<To>(largest_of<From>)) {
        return static_cast<Result>(x);
      } else {
        return aether::select(
            Less{}(x, lowest), Result(lowest),
            aether::select(Greater{}(x, largest), Result(largest), static_cast<Result>(x)));
      }
    }
  }
};

/// `Operation` for signed integers beside an unsigned number, which C++ would make all unsigned.
/// The result has 64 bits and a sign, unless it is a Pack.
template <class Operation>
struct ByValue : Operation {
  static constexpr bool packs = false;

  template <class... Operand>
  AETHER_INLINE auto operator()(const Operand&... operands) const {
    if constexpr (((width_of<Operand> > 0) || ...) && !std::is_same_v<Operation, Where>) {
      return Operation{}(operands...);
    } else if constexpr (std::is_same_v<Operation, Divide> ||
                         std::is_same_v<Operation, Remainder>) {
      return divide_by_value<std::is_same_v<Operation, Remainder>>(operands...);
    } else {
      const auto result = Operation{}(asBits(operands)...);
      if constexpr (((AnyPack<Operand>) || ...)) {
        return result;
      } else {
        return Cast<std::int64_t>{}(result);
      }
    }
  }

 private:
  template <class T>
  AETHER_INLINE static auto asBits(const T& operand) {
    if constexpr (Vectorisable<T>) {
      return static_cast<std::uint64_t>(+operand);
    } else {
      return operand;
    }
  }
};

/// The others go by value in any case, or only move bits.
template <class Operation>
inline constexpr bool needs_values =
    std::is_same_v<Operation, Add> || std::is_same_v<Operation, Subtract> ||
    std::is_same_v<Operation, Multiply> || std::is_same_v<Operation, Divide> ||
    std::is_same_v<Operation, Remainder> || std::is_same_v<Operation, Where> ||
    std::is_same_v<Operation, BitAnd> || std::is_same_v<Operation, BitOr> ||
    std::is_same_v<Operation, BitXor>;

/// A user's function of plain numbers, called once for each lane.
template <class Function>
struct Map : Elementwise {
  static constexpr bool packs = false;

  Function function;

  template <class... Operand>
  AETHER_INLINE auto operator()(const Operand&... operands) const {
    return detail::each_lane(function, operands...);
  }
};

}  // namespace aether::detail
