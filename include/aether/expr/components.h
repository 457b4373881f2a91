#pragma once

// Parts of an Array, and of every sample along its first axis. A part of something writable can be
// assigned to.

#include <aether/array/copy.h>
#include <aether/expr/assign.h>

namespace aether {
namespace detail {

/// A part of an Array or a view. Assignment writes through it.
template <class ViewType, std::size_t Arrays>
struct BatchPart : Expression<decltype(formula_of(ViewType{}).tree), Arrays> {
  using Whole = Expression<decltype(formula_of(ViewType{}).tree), Arrays>;

  explicit BatchPart(const ViewType& part) : Whole(formula_of(part).tree), view(part) {}
  BatchPart(const BatchPart&) = default;
  BatchPart(BatchPart&&) noexcept = default;

  ViewType view;

  /// Null for a view. Refuses an Array that has been resized since the part was taken.
  Mirror* array(const char* function) const {
    return Arrays == 0 ? nullptr
                       : formula_of(*this).arrays.span()[0].checked(function, since_built);
  }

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

template <class ViewType, std::size_t Arrays>
inline constexpr bool is_part<BatchPart<ViewType, Arrays>> = true;

template <class ViewType, std::size_t Arrays>
struct CopyTraits<BatchPart<ViewType, Arrays>> : CopyTraits<ViewType> {
  static CopySide side(const BatchPart<ViewType, Arrays>& part, bool keep_alive) {
    return CopyTraits<ViewType>::side(part.view, keep_alive);
  }
};

/// `slice` of an Array, a view or a part.
template <class Whole, class... Argument>
auto slice_batch(Whole& whole, Argument... arguments) {
  const auto view = [&] {
    if constexpr (AnyView<Whole>) {
      return PlainView<Whole>(whole);
    } else if constexpr (!AnyArray<Whole>) {
      return whole.view;
    } else if constexpr (std::is_const_v<Whole>) {
      return bind_input(whole).view;
    } else {
      return ArrayAccess::deviceView(whole);
    }
  }();
  auto part = aether::slice(view, arguments...);
  auto&& source = formula_of(whole);
  constexpr std::size_t arrays = decltype(source.arrays)::count;
  BatchPart<decltype(part), arrays> result(part);
  Formula<TreeOf<decltype(part)>, arrays>& formula = result;
  append_links(source.arrays.span(), formula.arrays.data());
  return result;
}

template <class Cut, class Operand, class First, std::size_t... Axis>
auto batch_part(Operand&& operand, [[maybe_unused]] First first, std::index_sequence<Axis...>) {
  using Plain = std::remove_cvref_t<Operand>;
  if constexpr (is_view<Plain> || (is_array<Plain> && std::is_same_v<Operand, Plain&>)) {
    static_cast<void>(
        Cut::shape(Components<typename Plain::extents_type>::from(operand.extents())));
    return slice_batch(operand, first, (static_cast<void>(Axis), full_extent)...);
  } else {
    return apply_lazily(Cut::name, Cut{}, operand);
  }
}

template <class Cut, class Operand, class First, std::size_t... Axis>
AETHER_INLINE decltype(auto) sample_part(Operand&& operand, [[maybe_unused]] First first,
                                         std::index_sequence<Axis...>) {
  using Plain = std::remove_cvref_t<Operand>;
  if constexpr (!is_item_ref<Plain> && !(is_item<Plain> && std::is_same_v<Operand, Plain&>)) {
    return Cut{}(operand);
  } else if constexpr (decltype(Cut::shape(operand.extents()))::rank() == 0) {
    return Cut::pick(operand);
  } else {
    return aether::slice(operand, first, (static_cast<void>(Axis), Kokkos::full_extent_t{})...);
  }
}

/// All axes but the first, of which there may be none.
template <class Operand>
using LaterAxes = Axes<rank_of<Operand> - (rank_of<Operand> > 0 ? 1 : 0)>;

}  // namespace detail

/// Part of an Array, or of such a part, with the arguments of a view's `slice`. It is an Expression
/// that keeps the Array alive and its sides in step, and that `copy` takes too. It can be assigned
/// to unless the Array is const. For a kernel of your own that writes, slice a view of the Array.
/// @return An Expression, which can be assigned to if its operand can.
/// @needs As for a view, and at least one axis stays.
/// @use{Array::slice}
template <class Source, class... Argument>
  requires(detail::AnyArray<Source> || detail::is_part<std::remove_cvref_t<Source>>)
auto slice(Source&& source, Argument... arguments) {
  return detail::slice_batch(source, arguments...);
}

/// As `assign` into a view, into what `slice`, `component` or `components` gives of an Array or a
/// view. The other elements keep their values.
/// @needs As for a view, and the Array has not been resized since the part was taken.
/// @use{components}
template <class ViewType, std::size_t Arrays, detail::Assignable Source>
void assign(const detail::BatchPart<ViewType, Arrays>& part, const Source& source,
            const StreamRef& stream = {}) {
  detail::assign_expression(part.view, part.array("assign"), Intent::read_write,
                            detail::as_source<typename ViewType::value_type>(source), stream);
}

/// Index `Index` of each sample's first axis: one component of a vector, or one row of a matrix. It
/// is an Expression, which can be assigned to if the operand is a writable view or a named Array
/// that is not const.
/// @return An Expression, which can be assigned to if its operand can.
/// @needs The samples have a first axis, and `Index` is less than its extent.
/// @use{component}
template <std::size_t Index, class Operand>
  requires detail::Batch<std::remove_cvref_t<Operand>>
auto component(Operand&& operand) {
  return detail::batch_part<detail::Part<Index, Index + 1, false>>(
      std::forward<Operand>(operand), Index, detail::LaterAxes<Operand>{});
}

/// Index `Index` of the first axis of one sample. It refers to a named Item or to `view[i]`, so it
/// can be assigned to; a temporary Item gives a value.
/// @return A number, a Pack, an Item or an ItemRef.
/// @needs The sample has a first axis, and `Index` is less than its extent (unchecked for the
/// run-time length of a vector).
/// @use{component}
template <std::size_t Index, detail::Sample Operand>
AETHER_INLINE decltype(auto) component(Operand&& operand) {
  return detail::sample_part<detail::Part<Index, Index + 1, false>>(
      static_cast<Operand&&>(operand), Index, detail::LaterAxes<Operand>{});
}

/// The indices `Begin` to `End - 1` of each sample's first axis. It is an Expression, which can be
/// assigned to where `component` can.
/// @return An Expression, which can be assigned to if its operand can.
/// @needs The samples have a first axis, and `Begin < End <= extent(0)`.
/// @use{components}
template <std::size_t Begin, std::size_t End, class Operand>
  requires detail::Batch<std::remove_cvref_t<Operand>>
auto components(Operand&& operand) {
  return detail::batch_part<detail::Part<Begin, End, true>>(
      std::forward<Operand>(operand), static_range<Begin, End>, detail::LaterAxes<Operand>{});
}

/// The indices `Begin` to `End - 1` of the first axis of one sample. It refers to a named Item or
/// to `view[i]`, so it can be assigned to; a temporary Item gives an Item.
/// @return A number, a Pack, an Item or an ItemRef.
/// @needs The sample has a first axis, and `Begin < End <= extent(0)`.
/// @use{components}
template <std::size_t Begin, std::size_t End, detail::Sample Operand>
AETHER_INLINE auto components(Operand&& operand) {
  return detail::sample_part<detail::Part<Begin, End, true>>(
      static_cast<Operand&&>(operand), StaticRange<Begin, End>{}, detail::LaterAxes<Operand>{});
}

}  // namespace aether
