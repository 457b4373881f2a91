#pragma once

// Parts of every sample, along its first axis. A part of something writable can be assigned to.

#include <aether/expr/assign.h>

namespace aether {
namespace detail {

/// A part of an Array or a view. Assignment writes through it.
template <class ViewType, std::size_t Arrays>
struct BatchPart : Expression<decltype(as_expression(ViewType{}).tree), Arrays> {
  ViewType view;

  // NOLINTBEGIN(misc-unconventional-assign-operator,bugprone-unhandled-self-assignment)
  template <Assignable Source>
  const BatchPart& operator=(const Source& source) const {
    assign(*this, source);
    return *this;
  }
  const BatchPart& operator=(const BatchPart& source) const {
    return operator= <BatchPart>(source);
  }
  // NOLINTEND(misc-unconventional-assign-operator,bugprone-unhandled-self-assignment)
};

/// A part of an Item or of `view[i]`. `Whole` is a reference to the first and a copy of the second.
template <class Cut, class Whole>
struct SamplePart {
  using extents_type = decltype(Cut::shape(ExtentsOf<std::remove_cvref_t<Whole>>{}));

  Whole whole;

  AETHER_INLINE extents_type extents() const { return Cut::shape(whole.extents()); }
  template <class... Index>
  AETHER_INLINE decltype(auto) operator()(Index... index) const {
    return Cut::pick(whole, index...);
  }
  AETHER_INLINE auto load() const { return Cut{}(adapt<void>(whole)); }

  template <class U, std::size_t... Extent>
  AETHER_INLINE operator Item<U, Extent...>() const {
    return load();
  }

  // NOLINTBEGIN(misc-unconventional-assign-operator,bugprone-unhandled-self-assignment)
  template <class Source>
    requires(Sample<Source> || Scalar<Source>)
  AETHER_INLINE const SamplePart& operator=(const Source& source) const {
    auto value = plain(adapt<void>(source));
    copy_components<extents_type::rank()>(
        joint_extents(extents(), extents_of(value)),
        [&](auto... index) { return component_of(value, index...); }, *this);
    return *this;
  }
  AETHER_INLINE const SamplePart& operator=(const SamplePart& source) const {
    return operator= <SamplePart>(source);
  }
  // NOLINTEND(misc-unconventional-assign-operator,bugprone-unhandled-self-assignment)
};
template <class Cut, class Whole>
inline constexpr bool is_sample<SamplePart<Cut, Whole>> = true;

template <class Cut, class Source, class First, std::size_t... Axis>
auto slice_first_axis(const Source& view, First first, std::index_sequence<Axis...>) {
  static_cast<void>(Cut::shape(Leaf<Source>{view}.components()));
  return slice(view, first, (static_cast<void>(Axis), full_extent)...);
}

template <class Cut, class Operand, class First>
auto batch_part(Operand&& operand, First first) {
  using Plain = std::remove_cvref_t<Operand>;
  if constexpr (is_view<Plain>) {
    const auto part = slice_first_axis<Cut>(operand, first, Axes<Plain::rank() - 1>{});
    return BatchPart<std::remove_const_t<decltype(part)>, 0>{{{part}, {}}, part};
  } else if constexpr (is_array<Plain> && std::is_same_v<Operand, Plain&>) {
    auto whole = as_expression(operand);
    const auto part =
        slice_first_axis<Cut>(ArrayAccess::deviceView(operand), first, Axes<Plain::rank() - 1>{});
    return BatchPart<std::remove_const_t<decltype(part)>, 1>{{{part}, std::move(whole.arrays)},
                                                             part};
  } else {
    return apply_lazily(Cut::name, Cut{}, operand);
  }
}

template <class Cut, class Operand>
AETHER_INLINE decltype(auto) sample_part(Operand&& operand) {
  using Plain = std::remove_cvref_t<Operand>;
  constexpr bool is_reference = requires { &Plain::load; };
  if constexpr (!is_reference && !std::is_same_v<Operand, Plain&>) {
    return Cut{}(operand);
  } else if constexpr (decltype(Cut::shape(operand.extents()))::rank() == 0) {
    return Cut::pick(operand);
  } else {
    return SamplePart<Cut, std::conditional_t<is_reference, Plain, Plain&>>{operand};
  }
}

}  // namespace detail

/// As `assign` into a view, into what `component` or `components` gives of an Array or a view. The
/// other components keep their values.
/// @needs As for a view, and the Array has not been resized since the part was taken.
/// @use{components}
template <class ViewType, std::size_t Arrays, detail::Assignable Source>
void assign(const detail::BatchPart<ViewType, Arrays>& part, const Source& source,
            const StreamRef& stream = {}) {
  detail::Mirror* const array =
      Arrays == 0 ? nullptr : &part.arrays.span()[0].checked("assign", detail::since_built);
  detail::assign_expression(part.view, array, Intent::read_write,
                            detail::as_source<typename ViewType::value_type>(source), stream);
}

/// Index `Index` of each sample's first axis: one component of a vector, or one row of a matrix. It
/// is an Expression, which can be assigned to if the operand is a writable view or a named Array
/// that is not const.
/// @needs The samples have a first axis, and `Index` is less than its extent.
/// @use{component}
template <std::size_t Index, class Operand>
  requires detail::Batch<std::remove_cvref_t<Operand>>
auto component(Operand&& operand) {
  return detail::batch_part<detail::Part<Index, Index + 1, false>>(std::forward<Operand>(operand),
                                                                   Index);
}

/// Index `Index` of the first axis of one sample. It refers to a named Item or to `view[i]`, so it
/// can be assigned to; a temporary Item gives a value.
/// @needs The sample has a first axis, and `Index` is less than its extent (unchecked for a
/// run-time extent).
/// @use{component}
template <std::size_t Index, detail::Sample Operand>
AETHER_INLINE decltype(auto) component(Operand&& operand) {
  return detail::sample_part<detail::Part<Index, Index + 1, false>>(
      static_cast<Operand&&>(operand));
}

/// The indices `Begin` to `End - 1` of each sample's first axis. It is an Expression, which can be
/// assigned to where `component` can.
/// @needs The samples have a first axis, and `Begin < End <= extent(0)`.
/// @use{components}
template <std::size_t Begin, std::size_t End, class Operand>
  requires detail::Batch<std::remove_cvref_t<Operand>>
auto components(Operand&& operand) {
  return detail::batch_part<detail::Part<Begin, End, true>>(std::forward<Operand>(operand),
                                                            static_range<Begin, End>);
}

/// The indices `Begin` to `End - 1` of the first axis of one sample. It refers to a named Item or
/// to `view[i]`, so it can be assigned to; a temporary Item gives an Item.
/// @needs The sample has a first axis, and `Begin < End <= extent(0)` (unchecked for a run-time
/// extent).
/// @use{components}
template <std::size_t Begin, std::size_t End, detail::Sample Operand>
AETHER_INLINE auto components(Operand&& operand) {
  return detail::sample_part<detail::Part<Begin, End, true>>(static_cast<Operand&&>(operand));
}

}  // namespace aether
