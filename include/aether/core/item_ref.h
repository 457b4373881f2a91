#pragma once

#include <aether/core/item.h>

namespace aether {
namespace detail {

/// Specialised by types that stand for several samples at once in the last index of a view, with
///   template <class T> using value_type      what reading T through it gives
///   check(index, axis, extent)               the bounds check
///   access<ViewType>(sample_zero, spacing, index)
///   forWholeSample(index)                    the index with which to read every component once
template <class Index>
struct GroupIndex;

template <class Index>
concept SampleGroup = requires { &GroupIndex<Index>::check; };

template <class T, class Index>
struct ValueAt {
  using type = T;
};
template <class T, SampleGroup Index>
struct ValueAt<T, Index> {
  using type = typename GroupIndex<Index>::template value_type<T>;
};

/// The Index of an ItemRef whose components are all the elements of its view.
struct WholeView {};

struct ItemRefAccess;

}  // namespace detail

/// A reference to one sample, or to one for each lane: `view[i]`, a team's scratch, or
/// [a part of one of those or of an Item](views.md#take-a-part). Unlike a View it converts to
/// an Item, assigns from one, and computes at once. A variable declared `auto` still refers to the
/// memory, and must not outlive it.
/// @use{ItemRef}
template <class ViewType, class Index = detail::WholeView>
class ItemRef {
  static constexpr bool indexed = !std::is_same_v<Index, detail::WholeView>;
  using Components = detail::SelectAxes<typename ViewType::extents_type,
                                        detail::Axes<ViewType::rank() - (indexed ? 1 : 0)>>;

 public:
  /// What a component reads as: the view's `value_type`, or for several lanes a Pack or a Mask.
  using value_type = typename detail::ValueAt<typename ViewType::value_type, Index>::type;
  /// The sample's shape, an `extents`.
  using extents_type = typename Components::type;

  /// Refers to all elements of `view` as the components of one sample.
  AETHER_INLINE constexpr explicit ItemRef(const ViewType& view)
    requires(!indexed)
      : view_(view), index_() {}
  /// Refers to the sample `index` of `view`, as `view[index]` does.
  AETHER_INLINE constexpr ItemRef(const ViewType& view, const Index& index)
      : view_(view), index_(index) {}
  ItemRef(const ItemRef&) = default;

  /// The number of axes.
  AETHER_INLINE static constexpr std::size_t rank() { return extents_type::rank(); }

  /// The lengths of all axes.
  AETHER_INLINE constexpr extents_type extents() const { return Components::from(view_.extents()); }

  /// The length of an axis.
  AETHER_INLINE constexpr index_t extent(std::size_t axis) const { return view_.extent(axis); }

  /// One component, to read or write, from an index for each axis.
  /// @return A reference to the component.
  template <class... Component>
    requires((detail::Integer<Component> || detail::SampleGroup<Component>) && ...)
  AETHER_INLINE constexpr decltype(auto) operator()(Component... component) const {
    if constexpr (indexed) {
      return view_(component..., index_);
    } else {
      return view_(component...);
    }
  }

  /// One component of a vector.
  /// @return A reference to the component.
  AETHER_INLINE constexpr decltype(auto) operator[](index_t component) const {
    return (*this)(component);
  }

  /// The values, read now into an Item.
  /// @return An Item.
  /// @needs The extents are static: see `with_extents`, and slice with `static_range`.
  AETHER_INLINE constexpr auto load() const {
    static_assert(extents_type::rank_dynamic() == 0,
                  "aether: a whole sample needs static component extents; use with_extents, and "
                  "slice with static_range");
    detail::ItemOf<value_type, extents_type> item(detail::Unset{});
    if constexpr (detail::SampleGroup<Index>) {
      // Here and in other hot code, a local class object is not const: GCC would keep it in memory.
      auto index = detail::GroupIndex<Index>::forWholeSample(index_);
      ItemRef<ViewType, decltype(index)> whole(view_, index);
      detail::copy_components<rank()>(extents_type{}, whole, item);
    } else {
      detail::copy_components<rank()>(extents_type{}, *this, item);
    }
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
  /// @needs Both have the same static extents, or the Item has no axes.
  template <class U, std::size_t... Extent>
  AETHER_INLINE constexpr const ItemRef& operator=(const Item<U, Extent...>& item) const {
    if constexpr (sizeof...(Extent) == 0) {
      *this = item();
    } else {
      static_assert(std::same_as<aether::extents<Extent...>, extents_type>,
                    "aether: the Item and the sample must have the same static extents");
      // A whole view may be of `item` itself, in another order.
      std::conditional_t<indexed, const Item<U, Extent...>&, Item<U, Extent...>> values = item;
      detail::copy_components<rank()>(extents_type{}, values, *this);
    }
    return *this;
  }

  /// Writes a number or a Pack into every component.
  template <class Value>
    requires(!requires { typename Value::extents_type; })
  AETHER_INLINE constexpr const ItemRef& operator=(Value value) const {
    detail::copy_components<rank()>(extents(), [&](auto...) { return value; }, *this);
    return *this;
  }

  /// Reads a sample of another type of view or index, and then writes its values into this one.
  /// @needs Both have the same static extents.
  template <class OtherView, class OtherIndex>
  AETHER_INLINE constexpr const ItemRef& operator=(
      const ItemRef<OtherView, OtherIndex>& other) const {
    return *this = other.load();
  }

  /// Reads the other sample, and then writes its values into this one; it never rebinds.
  /// @needs The extents are static.
  AETHER_INLINE constexpr const ItemRef& operator=(const ItemRef& other) const {
    return *this = other.load();
  }
  // NOLINTEND(misc-unconventional-assign-operator,bugprone-unhandled-self-assignment)

 private:
  friend struct detail::ItemRefAccess;
  ViewType view_;
  AETHER_DETAIL_MAY_OVERLAP Index index_;
};

/// The ItemRef that `view[index]` returns.
/// @use{SampleRef}
template <class ViewType, class Index>
using SampleRef = ItemRef<ViewType, Index>;

}  // namespace aether
