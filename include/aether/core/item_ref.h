#pragma once

#include <aether/core/permute.h>
#include <aether/core/reshape.h>
#include <aether/core/slice.h>

namespace aether {
namespace detail {
struct ItemRefAccess;
}

/// A reference to a team's scratch, or to
/// [an Item that was sliced, reshaped or permuted](views.md#parts-of-an-item). Unlike a View it is
/// one sample: it converts to an Item, assigns from one, and computes at once. It must not outlive
/// what it refers to.
/// @use{ItemRef}
template <class ViewType>
class ItemRef {
 public:
  /// The type of a component, without const.
  using value_type = typename ViewType::value_type;
  /// The shape's type, an `extents`.
  using extents_type = typename ViewType::extents_type;

  /// Refers to all elements of `view` as the components of one sample.
  AETHER_INLINE constexpr explicit ItemRef(const ViewType& view) : view_(view) {}
  ItemRef(const ItemRef&) = default;

  /// The number of axes.
  AETHER_INLINE static constexpr std::size_t rank() { return extents_type::rank(); }

  /// The lengths of all axes.
  AETHER_INLINE constexpr extents_type extents() const { return view_.extents(); }

  /// The length of an axis.
  AETHER_INLINE constexpr index_t extent(std::size_t axis) const { return view_.extent(axis); }

  /// One component, to read or write, from an index for each axis.
  template <detail::Integer... Index>
  AETHER_INLINE constexpr decltype(auto) operator()(Index... index) const {
    return view_(index...);
  }

  /// One component of a vector.
  AETHER_INLINE constexpr decltype(auto) operator[](index_t index) const { return view_(index); }

  /// The values, read now into an Item.
  /// @needs The extents are static, so slice with `static_range` and not `range`.
  AETHER_INLINE constexpr auto load() const {
    static_assert(extents_type::rank_dynamic() == 0,
                  "aether: a whole sample needs static extents; slice with static_range");
    detail::ItemOf<value_type, extents_type> item(detail::Unset{});
    detail::copy_components<rank()>(extents_type{}, view_, item);
    return item;
  }

  /// As `load`, with each component converted to U.
  template <class U, std::size_t... Extent>
    requires(std::same_as<aether::extents<Extent...>, extents_type> &&
             std::convertible_to<value_type, U>)
  AETHER_INLINE constexpr operator Item<U, Extent...>() const {
    return load();
  }

  // Assignment writes through the reference, so it is const and never rebinds.
  // NOLINTBEGIN(misc-unconventional-assign-operator,bugprone-unhandled-self-assignment)
  /// Writes an Item into the components. It may be the Item to which this refers.
  /// @needs Both have the same static extents.
  template <class U, std::size_t... Extent>
  AETHER_INLINE constexpr const ItemRef& operator=(Item<U, Extent...> item) const {
    // By value, since this may refer to `item` in another order.
    static_assert(std::same_as<aether::extents<Extent...>, extents_type>,
                  "aether: the Item and the sample must have the same static extents");
    detail::copy_components<rank()>(extents_type{}, item, view_);
    return *this;
  }

  /// Reads a SampleRef or another type of ItemRef, and then writes its values into the components.
  /// @needs Both have the same static extents.
  template <class Reference>
    requires requires(const Reference& reference) { reference.load(); }
  AETHER_INLINE constexpr const ItemRef& operator=(const Reference& other) const {
    return *this = other.load();
  }

  /// Reads the other's values, and then writes them into the components; it never rebinds.
  /// @needs The extents are static.
  AETHER_INLINE constexpr const ItemRef& operator=(const ItemRef& other) const {
    return *this = other.load();
  }
  // NOLINTEND(misc-unconventional-assign-operator,bugprone-unhandled-self-assignment)

 private:
  friend struct detail::ItemRefAccess;
  ViewType view_;
};

namespace detail {

template <class T>
inline constexpr bool is_item = false;
template <class T, std::size_t... Extent>
inline constexpr bool is_item<Item<T, Extent...>> = true;

template <class T>
inline constexpr bool is_item_ref = false;
template <class ViewType>
inline constexpr bool is_item_ref<ItemRef<ViewType>> = true;

template <class T>
concept ItemOrRef = is_item<std::remove_cvref_t<T>> || is_item_ref<std::remove_cvref_t<T>>;

struct ItemRefAccess {
  /// The components of an Item or an ItemRef, as a view.
  template <class Source>
  AETHER_INLINE static auto view(Source& source) {
    if constexpr (is_item<std::remove_const_t<Source>>) {
      using Element = std::remove_pointer_t<decltype(source.data())>;
      return View<Element, typename Source::extents_type, layout_left>(source.data(), {});
    } else {
      return source.view_;
    }
  }
};

/// Refers to `part` of a Source, or copies it if the Source is an Item that is about to go.
template <class Source, class ViewType>
AETHER_INLINE auto refer_or_copy(const ViewType& part) {
  if constexpr (is_item<std::remove_const_t<Source>>) {
    return ItemRef<ViewType>(part).load();
  } else {
    return ItemRef<ViewType>(part);
  }
}

}  // namespace detail

/// Part of an Item or an ItemRef, with the arguments of a view's `slice`. It gives an ItemRef, or
/// an Item for a temporary Item.
/// @needs As for a view. The part of a temporary Item has static extents.
/// @use{Item::slice}
template <detail::ItemOrRef Source, class... Argument>
AETHER_INLINE auto slice(Source&& source, Argument... arguments) {
  return detail::refer_or_copy<Source>(
      aether::slice(detail::ItemRefAccess::view(source), arguments...));
}

/// The components of an Item or an ItemRef under the extents `Extent...`, in the same memory order.
/// The first index of an Item runs fastest. It gives an ItemRef, or an Item for a temporary Item.
/// @needs The number of components stays the same. An ItemRef is not `layout_stride`, as a row of a
/// matrix is; `load` it first. For a temporary Item the new extents are static.
/// @use{Item::reshape}
template <std::size_t... Extent, detail::ItemOrRef Source, detail::Integer... Size>
AETHER_INLINE auto reshape(Source&& source, Size... sizes) {
  return detail::refer_or_copy<Source>(
      aether::reshape<Extent...>(detail::ItemRefAccess::view(source), sizes...));
}

/// An Item or an ItemRef with its axes reordered: axis k of the result is axis `Axis[k]` of
/// `source`. It gives an ItemRef, or an Item for a temporary Item.
/// @needs `Axis...` names each axis once.
/// @use{Item::permute}
template <std::size_t... Axis, detail::ItemOrRef Source>
AETHER_INLINE auto permute(Source&& source) {
  return detail::refer_or_copy<Source>(
      aether::permute<Axis...>(detail::ItemRefAccess::view(source)));
}

}  // namespace aether
