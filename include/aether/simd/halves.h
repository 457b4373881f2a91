#pragma once

// The values of a Pack: one of the compiler's vectors or, if a register is too narrow, two halves.
// GCC would keep a wider vector in memory, and compare its lanes one by one.

#include <aether/core/config.h>

namespace aether::detail {

inline constexpr std::size_t vector_bytes = AETHER_DETAIL_VECTOR_BYTES;

template <class Half>
struct Halves {
  Half low;
  Half high;

  AETHER_INLINE auto operator[](int lane) const {
    constexpr int each = sizeof(Half) / sizeof(low[0]);
    return lane < each ? low[lane] : high[lane - each];
  }
};

template <class T>
inline constexpr bool is_halves = false;
template <class Half>
inline constexpr bool is_halves<Halves<Half>> = true;

template <class T, int Width>
struct Vector {
  using type [[gnu::vector_size(sizeof(T) * Width)]] = T;
  using unaligned [[gnu::vector_size(sizeof(T) * Width), gnu::aligned(alignof(T))]] = T;
};
template <class T>
struct Vector<T, 1> {
  using type = T;
  using unaligned = T;
};

/// `Bytes` keeps the types of files with different vectors apart.
template <class T, int Width, std::size_t Bytes = vector_bytes>
struct Registers : Vector<T, Width> {};
template <class T, int Width, std::size_t Bytes>
  requires(Bytes > 0 && sizeof(T) * Width > Bytes)
struct Registers<T, Width, Bytes> {
  using type = Halves<typename Registers<T, Width / 2, Bytes>::type>;
};

template <class Half>
AETHER_INLINE constexpr Halves<Half> halves(const Half& low, const Half& high) {
  return {low, high};
}

#define AETHER_HALVES_OPERATOR(op)                                                   \
  template <class A, class B>                                                        \
  AETHER_INLINE constexpr auto operator op(const Halves<A>& a, const Halves<B>& b) { \
    return detail::halves(a.low op b.low, a.high op b.high);                         \
  }                                                                                  \
  template <class A, class B>                                                        \
    requires std::is_arithmetic_v<B>                                                 \
  AETHER_INLINE constexpr auto operator op(const Halves<A>& a, B b) {                \
    return detail::halves(a.low op b, a.high op b);                                  \
  }
AETHER_HALVES_OPERATOR(+)
AETHER_HALVES_OPERATOR(-)
AETHER_HALVES_OPERATOR(*)
AETHER_HALVES_OPERATOR(/)
AETHER_HALVES_OPERATOR(%)
AETHER_HALVES_OPERATOR(&)
AETHER_HALVES_OPERATOR(|)
AETHER_HALVES_OPERATOR(^)
AETHER_HALVES_OPERATOR(<<)
AETHER_HALVES_OPERATOR(>>)
AETHER_HALVES_OPERATOR(==)
AETHER_HALVES_OPERATOR(!=)
AETHER_HALVES_OPERATOR(<)
AETHER_HALVES_OPERATOR(<=)
AETHER_HALVES_OPERATOR(>)
AETHER_HALVES_OPERATOR(>=)
#undef AETHER_HALVES_OPERATOR

template <class Half>
AETHER_INLINE Halves<Half> operator-(const Halves<Half>& a) {
  return {-a.low, -a.high};
}
template <class Half>
AETHER_INLINE Halves<Half> operator~(const Halves<Half>& a) {
  return {~a.low, ~a.high};
}

// What the compiler's vectors have as syntax. Each also takes a plain number as a vector of one.

template <class Native, class T>
AETHER_INLINE constexpr Native repeated(T value) {
  if constexpr (is_halves<Native>) {
    auto half = detail::repeated<decltype(Native::low)>(value);
    return {half, half};
  } else {
    return static_cast<Native>(value - Native{});
  }
}

/// Setting the lanes in turn would make each wait for the last.
AETHER_DETAIL_ANY_CALLABLE
template <class Native, class T, int First = 0, class Function, int... Lane>
AETHER_INLINE Native generated(const Function& function, std::integer_sequence<int, Lane...>) {
  if constexpr (is_halves<Native>) {
    using Half = decltype(Native::low);
    constexpr int each = sizeof...(Lane) / 2;
    return {detail::generated<Half, T, First>(function, std::make_integer_sequence<int, each>{}),
            detail::generated<Half, T, First + each>(function,
                                                     std::make_integer_sequence<int, each>{})};
  } else {
    return Native{static_cast<T>(function(First + Lane))...};
  }
}

template <class Native, class T>
AETHER_INLINE void set_lane(Native& values, int lane, T value) {
  if constexpr (is_halves<Native>) {
    constexpr int each = sizeof(values.low) / sizeof(T);
    detail::set_lane(lane < each ? values.low : values.high, lane % each, value);
  } else {
    values[lane] = value;
  }
}

template <class Native, class T>
AETHER_INLINE Native load_registers(const T* first) {
  constexpr int width = sizeof(Native) / sizeof(T);  // NOLINT(bugprone-sizeof-expression)
  if constexpr (is_halves<Native>) {
    using Half = decltype(Native::low);
    return {detail::load_registers<Half>(first), detail::load_registers<Half>(first + width / 2)};
  } else {
    return *reinterpret_cast<const typename Vector<T, width>::unaligned*>(first);
  }
}

template <class Native, class T>
AETHER_INLINE void store_registers(T* first, const Native& values) {
  constexpr int width = sizeof(Native) / sizeof(T);  // NOLINT(bugprone-sizeof-expression)
  if constexpr (is_halves<Native>) {
    detail::store_registers(first, values.low);
    detail::store_registers(first + width / 2, values.high);
  } else {
    *reinterpret_cast<typename Vector<T, width>::unaligned*>(first) = values;
  }
}

/// `first ? a : b`
template <class Bits, class Native>
AETHER_INLINE Native blend(const Bits& first, const Native& a, const Native& b) {
  if constexpr (is_halves<Native>) {
    return {detail::blend(first.low, a.low, b.low), detail::blend(first.high, a.high, b.high)};
  } else {
    return first ? a : b;
  }
}

/// `(To)values`, which for vectors keeps the bits.
template <class To, class From>
AETHER_INLINE To same_bits(const From& values) {
  if constexpr (is_halves<To>) {
    using Half = decltype(To::low);
    return {detail::same_bits<Half>(values.low), detail::same_bits<Half>(values.high)};
  } else {
    return (To)values;
  }
}

/// So many lanes from `First` on, of the vector `a` and then `b`.
template <int First, class Native, int... Lane>
AETHER_INLINE auto lanes_of_two(const Native& a, const Native& b,
                                std::integer_sequence<int, Lane...>) {
#if __has_builtin(__builtin_shufflevector) && AETHER_DETAIL_VECTOR_BYTES > 0
  return __builtin_shufflevector(a, b, (First + Lane)...);
#else
  constexpr int each = sizeof(a) / sizeof(a[0]);
  return typename Vector<std::remove_cvref_t<decltype(a[0])>, sizeof...(Lane)>::type{
      (First + Lane < each ? a : b)[(First + Lane) % each]...};
#endif
}

inline namespace AETHER_DETAIL_VECTORS {

/// Converts each of `Width` lanes to T.
template <class T, int Width, class From>
AETHER_INLINE typename Registers<T, Width>::type converted(const From& values) {
  using To = typename Registers<T, Width>::type;
  if constexpr (Width == 1) {
    return static_cast<T>(values);
  } else if constexpr (is_halves<From>) {
    auto low = detail::converted<T, Width / 2>(values.low);
    auto high = detail::converted<T, Width / 2>(values.high);
    if constexpr (is_halves<To>) {
      return {low, high};
    } else {
      return detail::lanes_of_two<0>(low, high, std::make_integer_sequence<int, Width>{});
    }
  } else if constexpr (is_halves<To>) {
    constexpr std::make_integer_sequence<int, Width / 2> half;
    return detail::converted<T, Width>(
        detail::halves(detail::lanes_of_two<0>(values, values, half),
                       detail::lanes_of_two<Width / 2>(values, values, half)));
  } else {
    return __builtin_convertvector(values, To);
  }
}

}  // namespace AETHER_DETAIL_VECTORS
}  // namespace aether::detail
