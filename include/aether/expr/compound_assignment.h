#pragma once

#include <aether/expr/assign.h>

namespace aether {
namespace detail {

template <class T>
concept BatchTarget = Batch<std::remove_cvref_t<T>>;

/// Whether this is a sample at a Pack of indices, of which some may be equal.
template <class Target, std::size_t... Axis>
AETHER_INLINE constexpr bool lanes_may_repeat(std::index_sequence<Axis...>) {
  return may_repeat<decltype(std::declval<Target&>()(index_t{Axis}...))>;
}

/// Calls `update(target(c...), source(c...))` for every component, having read the source.
template <class Target, class Source, class Update>
AETHER_INLINE void update_components(const Target& target, const Source& source,
                                     const Update& update) {
  auto value = plain(adapt<Precision<Target, Source>>(source));
  for_each_component(joint_extents(target.extents(), extents_of(value)), [&](auto... index) {
    update(target(index...), component_of(value, index...));
  });
}

}  // namespace detail

#define AETHER_COMPOUND_ASSIGNMENT(op)                                                 \
  template <detail::BatchTarget Target, detail::Assignable Source>                     \
  Target&& operator op##=(Target && target, const Source & source) {                   \
    assign(target, target op source);                                                  \
    return std::forward<Target>(target);                                               \
  }                                                                                    \
  template <detail::Sample Target, class Source>                                       \
    requires(detail::Sample<Source> || detail::Scalar<Source>)                         \
  AETHER_INLINE Target&& operator op##=(Target && target, const Source & source) {     \
    using Axes = detail::Axes<detail::ExtentsOf<std::remove_cvref_t<Target>>::rank()>; \
    if constexpr (detail::lanes_may_repeat<Target>(Axes{})) {                          \
      detail::update_components(target, source, [](auto to, const auto& from) {        \
        static_cast<decltype(to)&&>(to) op## = from;                                   \
      });                                                                              \
    } else {                                                                           \
      target = target op source;                                                       \
    }                                                                                  \
    return static_cast<Target&&>(target);                                              \
  }

/// Adds, subtracts, multiplies or divides each element of `target` in place, and returns `target`.
/// An Array, a view or a part of one is updated as by `assign`, without a stream. An Item or
/// `view[i]` is updated at once; at a Pack of indices,
/// [repeated samples get every update](packs.md#update-through-indices).
/// @needs What the operator needs and, for an Array or a view, what `assign` needs.
/// @use{expr::compound}
AETHER_COMPOUND_ASSIGNMENT(+)
AETHER_COMPOUND_ASSIGNMENT(-)
AETHER_COMPOUND_ASSIGNMENT(*)
AETHER_COMPOUND_ASSIGNMENT(/)

/// Applies the remainder, bit operation or shift to each element of `target` in place, and returns
/// `target`. An Array, a view or a part of one is updated as by `assign`, without a stream. An Item
/// or `view[i]` is updated at once; at a Pack of indices,
/// [repeated samples get every update](packs.md#update-through-indices).
/// @needs What the operator needs and, for an Array or a view, what `assign` needs.
/// @use{expr::compound_integers}
AETHER_COMPOUND_ASSIGNMENT(%)
AETHER_COMPOUND_ASSIGNMENT(&)
AETHER_COMPOUND_ASSIGNMENT(|)
AETHER_COMPOUND_ASSIGNMENT(^)
AETHER_COMPOUND_ASSIGNMENT(<<)
AETHER_COMPOUND_ASSIGNMENT(>>)
#undef AETHER_COMPOUND_ASSIGNMENT

}  // namespace aether
