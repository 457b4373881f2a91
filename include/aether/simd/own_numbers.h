#pragma once

// Numbers that are made of real parts, such as complex and dual ones. The helpers take real numbers
// and Packs too, so that one algorithm serves all.

#include <aether/simd/number.h>

#include <complex>

namespace aether {

/// Specialise it to let [a number type of your own](ensembles.md#use-your-own-numbers) into Items,
/// `select`, `norm` and the solvers. Give it two static functions. `value(x)` is the float, double
/// or Pack by which pivots are chosen. `map(f, x...)` is the number whose every part is `f` of that
/// part of each `x`.
/// @needs `T` has `+`, `-`, `*`, `/` and negation, and can be constructed from its `value`.
/// @use{NumberTraits}
template <class T>
struct NumberTraits {};

namespace detail {

template <class T>
inline constexpr bool has_imaginary_part = false;
template <class T>
inline constexpr bool has_imaginary_part<std::complex<T>> = true;
template <class T>
inline constexpr bool has_imaginary_part<Kokkos::complex<T>> = true;

template <class Number>
struct ComplexTraits {
  AETHER_DETAIL_ANY_CALLABLE
  AETHER_INLINE static auto value(const Number& z) { return z.real(); }

  AETHER_DETAIL_ANY_CALLABLE
  template <class Function, class... Z>
  AETHER_INLINE static Number map(const Function& function, const Z&... z) {
    return Number(function(z.real()...), function(z.imag()...));
  }
};

template <class T>
using TraitsOf = std::conditional_t<has_imaginary_part<T>, ComplexTraits<T>, NumberTraits<T>>;

template <class T>
concept HasParts = requires(const T& x) { TraitsOf<T>::value(x); };

/// One that expressions do not know by themselves.
template <class T>
concept OwnNumber = HasParts<T> && !Number<T>;

AETHER_DETAIL_ANY_CALLABLE
template <class T>
AETHER_INLINE auto leading_part(const T& x) {
  if constexpr (HasParts<T>) {
    return TraitsOf<T>::value(x);
  } else {
    return x;
  }
}

template <class T>
using PartOf = decltype(detail::leading_part(std::declval<T>()));

AETHER_DETAIL_ANY_CALLABLE
template <class Function, class T, class... Other>
AETHER_INLINE T each_part(const Function& function, const T& x, const Other&... others) {
  if constexpr (HasParts<T>) {
    return TraitsOf<T>::map(function, x, others...);
  } else {
    return function(x, others...);
  }
}

/// A real number, a Pack or another number with parts, as a T.
AETHER_DETAIL_ANY_CALLABLE
template <class T, class From>
AETHER_INLINE T as_number(const From& x) {
  if constexpr (std::is_same_v<From, T>) {
    return x;
  } else if constexpr (HasParts<From> && HasParts<T>) {
    return TraitsOf<T>::map([](const auto& part) { return PartOf<T>(part); }, x);
  } else {
    return T(PartOf<T>(x));
  }
}

AETHER_DETAIL_ANY_CALLABLE
template <class T>
AETHER_INLINE T conjugate(const T& x) {
  if constexpr (has_imaginary_part<T>) {
    return T(x.real(), -x.imag());
  } else {
    return x;
  }
}

/// The OwnNumber among some types, the largest if there are several, or void.
template <class... T>
struct OwnNumberAmong : std::type_identity<void> {};
template <class First, class... Rest>
struct OwnNumberAmong<First, Rest...>
    : std::conditional_t<OwnNumber<First> &&
                             ((!OwnNumber<Rest> || sizeof(Rest) <= sizeof(First)) && ...),
                         std::type_identity<First>, OwnNumberAmong<Rest...>> {};

}  // namespace detail
}  // namespace aether
