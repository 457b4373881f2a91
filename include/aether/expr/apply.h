#pragma once

// Applying an operation to operands: lazily if one of them is a batch, at once if they are samples.

#include <aether/expr/expression.h>

namespace aether::detail {

template <class T>
concept Scalar = Number<T> || AnyPack<T> || AnyMask<T> || OwnNumber<T>;

template <class... T>
concept BatchOperands = (Batch<T> || ...) && ((Batch<T> || Sample<T> || Number<T>) && ...);

template <class... T>
concept SampleOperands = (Sample<T> || ...) && ((Sample<T> || Scalar<T>) && ...);

template <class T>
struct RealType {
  using type = Computed<T>;
};
template <HasParts T>
struct RealType<T> {
  using type = LaneOf<PartOf<T>>;
};

/// The precision that an operand imposes: int for a plain number, which imposes none.
template <class T>
auto precision_of() {
  if constexpr (Number<T>) {
    return int{};
  } else if constexpr (Batch<T>) {
    return typename RealType<typename T::value_type>::type{};
  } else {
    return typename RealType<LaneOf<ComponentOf<T>>>::type{};
  }
}

template <class... T>
using Precision = std::common_type_t<decltype(precision_of<T>())...>;

/// A plain number takes the floating precision of the other operands, as in NumPy, so that
/// `2.0 * x` stays float for a float x. A sample is read.
template <class Wanted, class T>
AETHER_INLINE constexpr decltype(auto) adapt(const T& operand) {
  if constexpr (std::is_floating_point_v<Wanted> && is_complex<T>) {
    return Kokkos::complex<Wanted>(static_cast<Wanted>(operand.real()),
                                   static_cast<Wanted>(operand.imag()));
  } else if constexpr (std::is_floating_point_v<Wanted> && RealNumber<T> &&
                       !std::is_same_v<T, bool>) {
    return static_cast<Wanted>(operand);
  } else if constexpr (Sample<T> && requires { &T::load; }) {
    return operand.load();
  } else {
    return operand;
  }
}

/// The operation that makes an unsigned number count by its value beside signed elements.
template <class... T, class Operation>
AETHER_INLINE constexpr decltype(auto) for_operands(const Operation& operation) {
  if constexpr (!needs_values<Operation> || !(std::unsigned_integral<T> || ...)) {
    return operation;
  } else if constexpr (std::signed_integral<Precision<T...>> &&
                       ((!Number<T> && std::is_signed_v<decltype(precision_of<T>())>) || ...) &&
                       (std::is_unsigned_v<std::common_type_t<
                            Precision<T...>, std::conditional_t<std::integral<T>, T, int>>> ||
                        ...)) {
    return ByValue<Operation>{};
  } else {
    return operation;
  }
}

template <class Operation, class... T>
auto apply_lazily(const char* function, const Operation& operation, const T&... operands) {
  return detail::make_node(function, detail::for_operands<T...>(operation),
                           detail::as_operand(detail::adapt<Precision<T...>>(operands))...);
}

/// A number with parts, such as `std::complex<double>`, as one of Packs.
template <class Plain, int Width>
struct OfPacks : std::type_identity<Plain> {};
template <template <class> class Of, FloatOrDouble Part, int Width>
  requires(Width > 0)
struct OfPacks<Of<Part>, Width> : std::type_identity<Of<Pack<Part, Width>>> {};

template <class... V>
auto own_number_of() {
  using Own = typename OwnNumberAmong<V...>::type;
  constexpr int width = (0 | ... | width_of<V>);
  if constexpr (std::is_void_v<Own> && width > 0) {
    return OfPacks<typename FirstKnown<std::conditional_t<is_complex<V>, V, void>...>::type,
                   width>{};
  } else {
    return OfPacks<Own, width>{};
  }
}

/// The number with parts in which these operands compute, or void if the usual rules hold.
template <class... T>
using OwnNumberOf = typename decltype(own_number_of<ComponentOf<T>...>())::type;

/// An operand with each number as an `Own`, whose operators need take nothing else.
template <class Own, class T>
AETHER_INLINE decltype(auto) among_own(const T& operand) {
  if constexpr (std::is_same_v<ComponentOf<T>, Own> ||
                std::is_same_v<LaneOf<ComponentOf<T>>, bool>) {
    return detail::adapt<void>(operand);
  } else {
    return detail::map_components([](const auto& x) { return detail::as_number<Own>(x); },
                                  detail::adapt<void>(operand));
  }
}

template <class Operation, class... T>
AETHER_INLINE auto apply_now(const Operation& operation, const T&... operands) {
  using Own = OwnNumberOf<T...>;
  if constexpr (!std::is_void_v<Own> && Operation::elementwise) {
    return detail::map_components(operation, detail::among_own<Own>(operands)...);
  } else if constexpr (!std::is_void_v<Own>) {
    return operation(detail::among_own<Own>(operands)...);
  } else if constexpr (Operation::elementwise) {
    return detail::map_components(detail::for_operands<T...>(operation),
                                  detail::adapt<Precision<T...>>(operands)...);
  } else {
    return operation(detail::adapt<void>(operands)...);
  }
}

}  // namespace aether::detail

/// Defines `name` for batches, on the host, and for samples, anywhere.
#define AETHER_DETAIL_DEFINE_UNARY(name, Operation)             \
  template <detail::Batch A>                                    \
  auto name(const A& a) {                                       \
    return detail::apply_lazily(#name, detail::Operation{}, a); \
  }                                                             \
  template <detail::Sample A>                                   \
  AETHER_INLINE auto name(const A& a) {                         \
    return detail::apply_now(detail::Operation{}, a);           \
  }

#define AETHER_DETAIL_DEFINE_BINARY(name, Operation)               \
  template <class A, class B>                                      \
    requires detail::BatchOperands<A, B>                           \
  auto name(const A& a, const B& b) {                              \
    return detail::apply_lazily(#name, detail::Operation{}, a, b); \
  }                                                                \
  template <class A, class B>                                      \
    requires detail::SampleOperands<A, B>                          \
  AETHER_INLINE auto name(const A& a, const B& b) {                \
    return detail::apply_now(detail::Operation{}, a, b);           \
  }

#define AETHER_DETAIL_DEFINE_TERNARY(name, Operation)                 \
  template <class A, class B, class C>                                \
    requires detail::BatchOperands<A, B, C>                           \
  auto name(const A& a, const B& b, const C& c) {                     \
    return detail::apply_lazily(#name, detail::Operation{}, a, b, c); \
  }                                                                   \
  template <class A, class B, class C>                                \
    requires detail::SampleOperands<A, B, C>                          \
  AETHER_INLINE auto name(const A& a, const B& b, const C& c) {       \
    return detail::apply_now(detail::Operation{}, a, b, c);           \
  }
