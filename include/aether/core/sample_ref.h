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

}  // namespace detail

/// What `view[i]` returns: a reference to one sample, or to one for each lane. It converts to an
/// Item and assigns from one. A variable declared `auto` still refers to the view's memory.
/// @use{SampleRef}
template <class ViewType, class Index>
class SampleRef {
  using Components = detail::Components<typename ViewType::extents_type>;

 public:
  /// What a component reads as: the view's `value_type`, or for several lanes a Pack or a Mask.
  using value_type = typename detail::ValueAt<typename ViewType::value_type, Index>::type;
  /// The sample's shape: the view's extents without the last.
  using extents_type = typename Components::type;

  /// Refers to the sample `index` of `view`, as `view[index]` does.
  AETHER_INLINE constexpr SampleRef(const ViewType& view, const Index& index)
      : view_(view), index_(index) {}
  SampleRef(const SampleRef&) = default;

  /// The lengths of the component axes.
  AETHER_INLINE constexpr extents_type extents() const { return Components::from(view_.extents()); }

  /// One component, to read or write: `view(component..., index)`.
  template <detail::Integer... Component>
  AETHER_INLINE constexpr decltype(auto) operator()(Component... component) const {
    return view_(component..., index_);
  }

  /// One component of a sample that has one axis.
  AETHER_INLINE constexpr decltype(auto) operator[](index_t component) const {
    return view_(component, index_);
  }

  /// The sample's values, read now into an Item.
  /// @needs The component extents are static; `with_extents` makes them so.
  AETHER_INLINE constexpr auto load() const {
    static_assert(extents_type::rank_dynamic() == 0,
                  "aether: a whole sample needs static component extents; use with_extents");
    detail::ItemOf<value_type, extents_type> item(detail::Unset{});
    if constexpr (detail::SampleGroup<Index>) {
      // Here and in other hot code, a local class object is not const: GCC would keep it in memory.
      auto index = detail::GroupIndex<Index>::forWholeSample(index_);
      SampleRef<ViewType, decltype(index)> whole(view_, index);
      detail::copy_components<extents_type::rank()>(extents_type{}, whole, item);
    } else {
      detail::copy_components<extents_type::rank()>(extents_type{}, *this, item);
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
  /// Writes an Item into the sample.
  /// @needs Both have the same static extents.
  template <class U, std::size_t... Extent>
  AETHER_INLINE constexpr const SampleRef& operator=(const Item<U, Extent...>& item) const {
    static_assert(std::same_as<aether::extents<Extent...>, extents_type>,
                  "aether: the Item and the sample must have the same static extents");
    detail::copy_components<extents_type::rank()>(extents_type{}, item, *this);
    return *this;
  }

  /// Reads a sample of another type of view or index, and then writes its values into this one.
  /// @needs Both have the same static extents.
  template <class OtherView, class OtherIndex>
  AETHER_INLINE constexpr const SampleRef& operator=(
      const SampleRef<OtherView, OtherIndex>& other) const {
    return *this = other.load();
  }

  /// Reads the other sample, and then writes its values into this one; it never rebinds.
  /// @needs The component extents are static.
  AETHER_INLINE constexpr const SampleRef& operator=(const SampleRef& other) const {
    return *this = other.load();
  }
  // NOLINTEND(misc-unconventional-assign-operator,bugprone-unhandled-self-assignment)

 private:
  ViewType view_;
  Index index_;
};

}  // namespace aether
