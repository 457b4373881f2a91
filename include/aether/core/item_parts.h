#pragma once

// slice, reshape and permute of one sample.

#include <aether/core/permute.h>
#include <aether/core/reshape.h>
#include <aether/core/slice.h>

namespace aether {
namespace detail {

template <class T>
inline constexpr bool is_item_ref = false;
template <class ViewType, class Index>
inline constexpr bool is_item_ref<ItemRef<ViewType, Index>> = true;

template <class T>
concept ItemOrRef = is_item<std::remove_cvref_t<T>> || is_item_ref<std::remove_cvref_t<T>>;

/// Whether a sample's view has one more axis, at which the sample is indexed.
template <class Sample>
inline constexpr bool is_indexed = false;
template <class ViewType, class Index>
inline constexpr bool is_indexed<ItemRef<ViewType, Index>> = !std::is_same_v<Index, WholeView>;

struct ItemRefAccess {
  template <class Source>
  AETHER_INLINE static auto view(Source& source) {
    if constexpr (is_item<std::remove_const_t<Source>>) {
      using Element = std::remove_pointer_t<decltype(source.data())>;
      return View<Element, typename Source::extents_type, layout_left>(source.data(), {});
    } else {
      return source.view_;
    }
  }

  /// Refers to `part` of that view, or copies it if the Source is an Item that is about to go.
  template <class Source, class Part>
  AETHER_INLINE static auto with([[maybe_unused]] const std::remove_cvref_t<Source>& source,
                                 const Part& part) {
    if constexpr (is_item<std::remove_const_t<Source>>) {
      return ItemRef<Part>(part).load();
    } else if constexpr (is_item<std::remove_cvref_t<Source>>) {
      return ItemRef<Part>(part);
    } else {
      return ItemRef<Part, decltype(source.index_)>(part, source.index_);
    }
  }
};

}  // namespace detail

/// Part of an Item or an ItemRef such as `view[i]`, with the arguments of a view's `slice` for the
/// component axes. It gives an ItemRef, or an Item for a temporary Item.
/// @return An ItemRef, or an Item for a temporary one.
/// @needs As for a view. The part of a temporary Item has static extents.
/// @use{Item::slice}
template <detail::ItemOrRef Source, class... Argument>
AETHER_INLINE auto slice(Source&& source, Argument... arguments) {
  using Access = detail::ItemRefAccess;
  if constexpr (detail::is_indexed<std::remove_cvref_t<Source>>) {
    return Access::with<Source>(
        source, aether::slice(Access::view(source), arguments..., Kokkos::full_extent_t{}));
  } else {
    return Access::with<Source>(source, aether::slice(Access::view(source), arguments...));
  }
}

/// The components of an Item or an ItemRef under the extents `Extent...`, in the same memory order.
/// The first index of an Item runs fastest. It gives an ItemRef, or an Item for a temporary Item.
/// @return An ItemRef, or an Item for a temporary one.
/// @needs The number of components stays the same. An ItemRef is neither `view[i]` nor
/// `layout_stride`, as a row of a matrix is; `load` it first. For a temporary Item the new extents
/// are static.
/// @use{Item::reshape}
template <std::size_t... Extent, detail::ItemOrRef Source, detail::Integer... Size>
AETHER_INLINE auto reshape(Source&& source, Size... sizes) {
  static_assert(!detail::is_indexed<std::remove_cvref_t<Source>>,
                "aether::reshape: the order of view[i] depends on the layout; load() it first");
  using Access = detail::ItemRefAccess;
  return Access::with<Source>(
      source, detail::reshape_in_memory_order<extents<Extent...>>(Access::view(source), sizes...));
}

/// An Item or an ItemRef with its axes reordered: axis k of the result is axis `Axis[k]` of
/// `source`. It gives an ItemRef, or an Item for a temporary Item.
/// @return An ItemRef, or an Item for a temporary one.
/// @needs `Axis...` names each axis once.
/// @use{Item::permute}
template <std::size_t... Axis, detail::ItemOrRef Source>
AETHER_INLINE auto permute(Source&& source) {
  using Access = detail::ItemRefAccess;
  if constexpr (detail::is_indexed<std::remove_cvref_t<Source>>) {
    return Access::with<Source>(source,
                                aether::permute<Axis..., sizeof...(Axis)>(Access::view(source)));
  } else {
    return Access::with<Source>(source, aether::permute<Axis...>(Access::view(source)));
  }
}

}  // namespace aether
