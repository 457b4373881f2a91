#pragma once

#include <aether/expr/apply.h>

namespace aether {
namespace detail {

/// Calls `change(target, source)`, but only for the lanes and components where `condition` holds.
template <class Condition, class Target, class Source, class Change>
AETHER_INLINE void change_where(const Condition& condition, Target&& target, const Source& source,
                                const Change& change) {
  using Plain = std::remove_cvref_t<Target>;
  if constexpr (Sample<Plain>) {
    auto values = plain(adapt<Precision<Plain, Source>>(source));
    for_each_component(joint_extents(target.extents(), extents_of(values), extents_of(condition)),
                       [&](auto... index) {
                         change_where(component_of(condition, index...), target(index...),
                                      component_of(values, index...), change);
                       });
  } else if constexpr (Sample<Source>) {
    static_assert(ExtentsOf<Source>::rank() == 0, "aether::where: a number cannot take a sample");
    change_where(condition, static_cast<Target&&>(target), component_of(source), change);
  } else if constexpr (std::is_same_v<Condition, bool>) {
    if (condition) change(static_cast<Target&&>(target), source);
  } else if constexpr (requires { static_cast<Plain&&>(target).only(condition); }) {
    change(static_cast<Target&&>(target).only(condition), source);
  } else {
    Plain changed = target;
    change(changed, source);
    target = aether::select(condition, changed, target);
  }
}

template <class T>
concept IndexValue =
    (SampleGroup<T> && !MaskedIndex<T>) || (std::integral<T> && !std::same_as<T, bool>);

/// What `where(condition, target)` is as an index, if it can be one.
template <class Condition, class Target>
AETHER_INLINE auto as_masked_index([[maybe_unused]] const Condition& condition,
                                   [[maybe_unused]] const Target& target) {
  if constexpr (!IndexValue<Target> || Sample<Condition>) {
    return LiveCount<false>{};
  } else if constexpr (SampleGroup<Target> && !AnyPack<Target>) {
    return as_masked_index(condition, target.indices());
  } else {
    using Guarded = IndicesWhere<LaneOf<Target>, width_of<Condition> | width_of<Target>>;
    using Indices = typename Guarded::Indices;
    return Guarded{aether::select(condition, Indices(target), Indices(0)), condition};
  }
}

/// `Target` is a reference, or a temporary that itself refers to elements.
template <class Condition, class Target>
struct Masked : decltype(as_masked_index(std::declval<Condition>(), std::declval<Target>())) {
  Condition condition;
  Target target;

  // NOLINTBEGIN(misc-unconventional-assign-operator)
#define AETHER_UPDATE(op)                                                                     \
  template <class Source>                                                                     \
    requires(Sample<Source> || Scalar<Source>)                                                \
  AETHER_INLINE void operator op(const Source& source)&& {                                    \
    static_assert(refers, "aether::where: this would assign to a temporary");                 \
    change_where(condition, static_cast<Target&&>(target), source,                            \
                 [](auto&& to, const auto& from) { static_cast<decltype(to)>(to) op from; }); \
  }
  AETHER_DETAIL_FOR_EACH_ASSIGNMENT(AETHER_UPDATE)
#undef AETHER_UPDATE
  // NOLINTEND(misc-unconventional-assign-operator)

  static constexpr bool refers =
      std::is_reference_v<Target> || is_item_ref<Target> ||
      requires(Target&& elements) { static_cast<Target&&>(elements).only(true); };
};

}  // namespace detail

/// The lanes of `target` for which `condition` holds, [to assign to or to index
/// with](packs.md#branch). `where(c, x) = v`, and the compound forms, change only those lanes
/// of a Pack, an Item, a sample or a view's elements. In `view(where(c, j))`, the other lanes read
/// 0, store nothing and touch no memory.
/// @return What an assignment or an index takes.
/// @needs `condition` is a Mask or a bool or, for a sample, an Item of them.
/// @use{where_assignment}
template <class Condition, class Target>
  requires(!detail::Batch<Condition> && !detail::Batch<std::remove_cvref_t<Target>>)
AETHER_INLINE auto where(const Condition& condition, Target&& target) {
  auto truth = detail::plain(detail::adapt<void>(condition));
  static_assert(std::is_same_v<detail::LaneOf<detail::ComponentOf<decltype(truth)>>, bool>,
                "aether::where: the condition must be a Mask or a bool; compare it with 0");
  return detail::Masked<decltype(truth), Target>{detail::as_masked_index(truth, target), truth,
                                                 static_cast<Target&&>(target)};
}

}  // namespace aether
