#pragma once

// Small operations on a sample as a vector.

#include <aether/expr/functions.h>

namespace aether {
namespace detail {

struct SquaredNorm : OfAnySample {
  template <class A>
  AETHER_INLINE static constexpr extents<> shape(const A&) {
    return {};
  }

  template <class A>
  AETHER_INLINE auto operator()(const A& a) const {
    const auto square = [](const auto& x) {
      if constexpr (has_imaginary_part<ComponentOf<A>>) {
        return two_terms(product_of(x.real(), x.real()), product_of(x.imag(), x.imag()));
      } else {
        return as_summand(product_of(x, x));
      }
    };
    return sum_components<TermValue<decltype(square(std::declval<ComponentOf<A>>()))>>(square, a);
  }
};

struct Normalized : PerSample {
  template <class A>
  AETHER_INLINE static constexpr A shape(const A& a) {
    return a;
  }

  template <class A>
  AETHER_INLINE auto operator()(const A& a) const {
    auto length = Norm{}(a);
    using Length = decltype(length);
    return map_components(
        [length](const auto& x) {
          if constexpr (has_imaginary_part<ComponentOf<A>>) {
            return each_part([&](const Length& part) { return part / length; }, x);
          } else {
            return Length(x) / length;
          }
        },
        a);
  }
};

struct Concat : PerSample {
  template <class... A>
  AETHER_INLINE static constexpr auto shape(const A&...) {
    static_assert(((A::rank() <= 1 && A::rank_dynamic() == 0) && ...),
                  "aether::concat: give numbers, and vectors with static extents");
    return extents<(static_cast<std::size_t>(size_of(A{})) + ...)>{};
  }

  template <class... A>
  AETHER_INLINE auto operator()(const A&... operands) const {
    using V = typename Joint<ComponentOf<A>...>::type;
    ItemOf<V, decltype(shape(extents_of(operands)...))> result(Unset{});
    V* next = result.data();
    const auto append = [&](const auto& operand) {
      for_each_component(extents_of(operand), [&](auto... index) {
        *next++ = as_number<V>(component_of(operand, index...));
      });
    };
    (append(operands), ...);
    return result;
  }

 private:
  /// The type that holds each of these.
  template <class T, class... Rest>
  struct Joint : std::type_identity<T> {};
  template <class A, class B, class... Rest>
  struct Joint<A, B, Rest...>
      : Joint<decltype(aether::select(true, std::declval<A>(), std::declval<B>())), Rest...> {};
};

template <class T>
concept StaticVector =
    is_sample<T> && T::extents_type::rank() == 1 && T::extents_type::rank_dynamic() == 0;

}  // namespace detail

/// The sum of the squared magnitudes within each sample. Integers add up in 64 bits. An Array, a
/// view or an Expression gives an Expression; an Item or `view[i]` computes at once.
/// @return An Expression of Arrays or views; of Items or `view[i]`, the value at once.
/// @use{normalized}
AETHER_DETAIL_DEFINE_UNARY(squared_norm, SquaredNorm)

/// Each sample divided by its `norm`, which is NaN for a sample of zeros. An Array, a view or an
/// Expression gives an Expression; an Item or `view[i]` computes at once.
/// @return An Expression of Arrays or views; of Items or `view[i]`, the value at once.
/// @use{normalized}
AETHER_DETAIL_DEFINE_UNARY(normalized, Normalized)

/// An Expression whose samples are vectors of the operands' components, one after the other.
/// @return An Expression.
/// @needs The samples are numbers, or vectors with static extents. The operands that are not Items
/// or numbers have equally many samples.
/// @use{concat}
template <class... A>
  requires detail::BatchOperands<A...>
auto concat(const A&... operands) {
  return detail::apply_lazily("concat", detail::Concat{}, operands...);
}

/// The Item of the components of numbers, Packs, Items and `view[i]`, one after the other.
/// @return An Item.
/// @needs The samples are vectors with static extents.
/// @use{concat}
template <class... A>
  requires((detail::Sample<A> || detail::Scalar<A>) && ...)
AETHER_INLINE auto concat(const A&... operands) {
  if constexpr (!std::is_void_v<detail::OwnNumberOf<A...>>) {
    return detail::apply_now(detail::Concat{}, operands...);
  } else {
    return detail::Concat{}(detail::plain(detail::adapt<detail::Precision<A...>>(operands))...);
  }
}

/// Component `Index` of a vector, for structured bindings. After `auto [x, y, z] = v`, the names
/// are copies; after `auto& [x, y, z] = item`, they are the Item's own components. For a sample
/// that a kernel writes, bind `value(x)`.
/// @return That component.
/// @use{structured_bindings}
template <std::size_t Index, class Vector>
  requires detail::StaticVector<std::remove_cvref_t<Vector>>
AETHER_INLINE decltype(auto) get(Vector&& vector) {
  if constexpr (detail::is_item<std::remove_cvref_t<Vector>> && std::is_reference_v<Vector>) {
    return vector(Index);
  } else {
    return detail::component_of(vector, Index);
  }
}

}  // namespace aether

template <aether::detail::StaticVector Vector>
struct std::tuple_size<Vector>
    : std::integral_constant<std::size_t, Vector::extents_type::static_extent(0)> {};

/// A binding to a view's sample holds its values, so it must not look as if it could write there.
template <std::size_t Index, aether::detail::StaticVector Vector>
struct std::tuple_element<Index, Vector>
    : std::conditional<aether::detail::is_item<Vector>, aether::detail::ComponentOf<Vector>,
                       const aether::detail::ComponentOf<Vector>> {};
