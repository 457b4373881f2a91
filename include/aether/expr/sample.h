#pragma once

// The values that expressions compute with, one sample at a time. A component is a number or, under
// Lanes, a Pack. A sample is a component, or anything with extents() and operator()(c...).

#include <aether/core/item_parts.h>
#include <aether/simd/masked_index.h>
#include <aether/simd/summation.h>

namespace aether::detail {

template <class T>
inline constexpr bool is_sample = false;
template <class T, std::size_t... Extent>
inline constexpr bool is_sample<Item<T, Extent...>> = true;
template <class ViewType, class Index>
inline constexpr bool is_sample<ItemRef<ViewType, Index>> = true;

/// A sample whose extents are known only at run time: its components are computed when asked for.
template <class Extents, class Generator>
struct LazySample {
  using extents_type = Extents;

  Extents shape;
  Generator generator;

  AETHER_INLINE const Extents& extents() const { return shape; }
  template <class... Index>
  AETHER_INLINE auto operator()(Index... index) const {
    return generator(index...);
  }
};
template <class Extents, class Generator>
inline constexpr bool is_sample<LazySample<Extents, Generator>> = true;

template <class T>
concept Sample = is_sample<std::remove_cvref_t<T>>;

/// A component as a plain value, no longer a reference into a view.
template <class T>
AETHER_INLINE constexpr T plain(const T& value) {
  return value;
}
template <class Place, class Accessor>
AETHER_INLINE typename Place::Values plain(const PackRef<Place, Accessor>& value) {
  return value;
}

/// `value`, or the plain ItemRef behind a kernel's sample, which cannot be copied.
template <class T>
AETHER_INLINE constexpr const auto& referred(const T& value) {
  if constexpr (requires { typename T::Reference; }) {
    return static_cast<const typename T::Reference&>(value);
  } else {
    return value;
  }
}

template <class T>
AETHER_INLINE constexpr auto extents_of([[maybe_unused]] const T& sample) {
  if constexpr (is_sample<T>) {
    return sample.extents();
  } else {
    return extents<>{};
  }
}
template <class T>
using ExtentsOf = decltype(detail::extents_of(std::declval<T>()));

/// A component of a sample; a scalar stands for every component.
template <class T, class... Index>
AETHER_INLINE constexpr auto component_of(const T& sample, [[maybe_unused]] Index... index) {
  if constexpr (!is_sample<T>) {
    return detail::plain(sample);
  } else if constexpr (T::extents_type::rank() == 0) {
    return detail::plain(detail::read_element(sample()));
  } else {
    return detail::plain(detail::read_element(sample(index...)));
  }
}

template <class Generator, std::size_t... Axis>
AETHER_INLINE constexpr auto first_generated(const Generator& generator,
                                             std::index_sequence<Axis...>) {
  return generator(index_t{repeat<Axis, 0>}...);
}

/// The sample whose components are `generator(c...)`: computed now if its extents are static.
template <class Extents, class Generator>
AETHER_INLINE constexpr auto make_sample([[maybe_unused]] const Extents& shape,
                                         const Generator& generator) {
  if constexpr (Extents::rank() == 0) {
    return generator();
  } else if constexpr (Extents::rank_dynamic() == 0) {
    using Value = decltype(detail::first_generated(generator, Axes<Extents::rank()>{}));
    ItemOf<Value, Extents> item(Unset{});
    detail::copy_components<Extents::rank()>(shape, generator, item);
    return item;
  } else {
    return LazySample<Extents, Generator>{shape, generator};
  }
}

template <std::size_t... A, std::size_t... B, std::size_t... Axis>
AETHER_INLINE constexpr auto most_static(const extents<A...>& a, const extents<B...>&,
                                         std::index_sequence<Axis...>) {
  return extents<(A == dyn ? B : A)...>(a.extent(Axis)...);
}

/// The extents of an element-wise result, static wherever an operand's are.
template <class A>
AETHER_INLINE constexpr A joint_extents(const A& a) {
  return a;
}
template <class A, class B, class... Rest>
AETHER_INLINE constexpr auto joint_extents(const A& a, const B& b, const Rest&... rest) {
  if constexpr (B::rank() == 0 || std::is_same_v<A, B>) {
    return detail::joint_extents(a, rest...);
  } else if constexpr (A::rank() == 0) {
    return detail::joint_extents(b, rest...);
  } else if constexpr (matches<A, B>) {
    return detail::joint_extents(detail::most_static(a, b, Axes<A::rank()>{}), rest...);
  } else {
    static_assert(matches<A, B>, "aether: the operands' samples have different static extents");
    return a;
  }
}

/// `operation` applied to each component.
template <class Operation, class... Operand>
AETHER_INLINE constexpr auto map_components(const Operation& operation,
                                            const Operand&... operands) {
  if constexpr (!(is_sample<Operand> || ...)) {
    return detail::plain(operation(operands...));
  } else {
    return detail::make_sample(
        detail::joint_extents(detail::extents_of(operands)...), [=](auto... index) {
          return detail::plain(operation(detail::component_of(operands, index...)...));
        });
  }
}

/// The same for operands of which one is a sample, computed when a component is asked for.
template <class Operation, class... Operand>
AETHER_INLINE auto map_lazily(const Operation& operation, const Operand&... operands) {
  auto shape = detail::joint_extents(detail::extents_of(operands)...);
  const auto component = [=](auto... index) {
    return detail::plain(operation(detail::component_of(operands, index...)...));
  };
  return LazySample<decltype(shape), decltype(component)>{shape, component};
}

/// Takes part in copy_components as a destination that combines what it is assigned.
template <class Combine, class Value>
struct Folder {
  Combine combine;
  Value value;

  template <class... Index>
  AETHER_INLINE constexpr Folder& operator()(Index...) {
    return *this;
  }
  template <class Component>
  AETHER_INLINE constexpr Folder& operator=(const Component& component) {
    value = combine(value, component);
    return *this;
  }
};

/// `start` combined with every component in turn.
template <class Combine, class Value, class T>
AETHER_INLINE constexpr Value fold_components(const Combine& combine, const Value& start,
                                              const T& sample) {
  Folder<Combine, Value> folder{combine, start};
  detail::copy_components<ExtentsOf<T>::rank()>(
      detail::extents_of(sample),
      [&](auto... index) { return detail::component_of(sample, index...); }, folder);
  return folder.value;
}

/// Calls `visit(c...)` for every index of `shape`, the first fastest.
template <class Extents, class Visit>
AETHER_INLINE constexpr void for_each_component(const Extents& shape, const Visit& visit) {
  auto visited = [&](auto... index) {
    visit(index...);
    return 0;
  };
  detail::fold_components([](int, int) { return 0; }, 0,
                          LazySample<Extents, decltype(visited)>{shape, visited});
}

/// The sum of `term(component)`, a value or a Product, over all components.
template <class Sum, class Term, class T>
AETHER_INLINE Sum sum_components(const Term& term, const T& sample) {
  if constexpr (!unrolls<ExtentsOf<T>>(ExtentsOf<T>::rank())) {
    if (detail::size_of(detail::extents_of(sample)) > longest_plain_sum) {
      const auto add = [&](LongSum<Sum> sum, const auto& x) {
        sum.add(term(x));
        return sum;
      };
      return detail::fold_components(add, LongSum<Sum>{}, sample).value();
    }
  }
  const auto add = [&](const Sum& sum, const auto& x) -> Sum {
    return detail::with_term(sum, term(x));
  };
  return detail::fold_components(add, Sum(0), sample);
}

/// The type of one component of a sample.
template <class T, class AllAxes = Axes<ExtentsOf<T>::rank()>>
struct ComponentType;
template <class T, std::size_t... Axis>
struct ComponentType<T, std::index_sequence<Axis...>> {
  using type = decltype(detail::component_of(std::declval<T>(), index_t{Axis}...));
};
template <class T>
using ComponentOf = typename ComponentType<T>::type;

}  // namespace aether::detail
