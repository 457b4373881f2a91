#pragma once

// What can be copied. A specialisation of CopyTraits<T> has
//   access_type, extents_type     how its elements are reached, and their static extents
//   on_host, on_device            where they can be
//   side(operand, keep_alive)     its CopySide
// and, if it is written elsewhere than it is read, destinationSide(operand). What lies on the
// device side of an Array has array(operand).

#include <aether/copy/job.h>
#include <aether/core/owning_view.h>
#include <aether/memory/buffer.h>

namespace aether::detail {

template <class T>
struct CopyTraits;

template <class T>
concept Copyable = requires { typename CopyTraits<std::remove_cvref_t<T>>::access_type; };

template <class MemorySpace>
inline constexpr bool copied_on_host = memory_kind<MemorySpace> != MemoryKind::device;

/// Shared memory may hold objects that only the host can assign.
template <class MemorySpace, class Element>
inline constexpr bool copied_on_device =
    !copied_on_host<MemorySpace> ||
    (memory_kind<MemorySpace> == MemoryKind::shared && std::is_trivially_copyable_v<Element>);

template <class Element, class Extents, class MemorySpace>
struct PlainTraits {
  using access_type = PlainAccess<Element>;
  using extents_type = Extents;
  static constexpr bool on_host = copied_on_host<MemorySpace>;
  static constexpr bool on_device = copied_on_device<MemorySpace, Element>;

  static CopySide sideOf(const Footprint& footprint, std::shared_ptr<const void> owner = {}) {
    return {footprint, device_of_space<MemorySpace>(), alignof(Element), std::move(owner)};
  }
};

template <class T, class Extents, class LayoutTag, class MemorySpace, class Accessor>
struct CopyTraits<View<T, Extents, LayoutTag, MemorySpace, Accessor>>
    : PlainTraits<T, Extents, MemorySpace> {
  static CopySide side(const View<T, Extents, LayoutTag, MemorySpace, Accessor>& view, bool) {
    return CopyTraits::sideOf(footprint_of(view));
  }
};

template <class ViewType>
struct CopyTraits<OwningView<ViewType>> : CopyTraits<ViewType> {
  static CopySide side(const OwningView<ViewType>& view, bool) {
    return CopyTraits::sideOf(footprint_of(view), owner_of(view));
  }
};

template <class KokkosView, std::size_t... Axis>
auto kokkos_extents(std::index_sequence<Axis...>) {
  constexpr std::size_t dynamic = KokkosView::rank_dynamic();
  return extents<(Axis < dynamic ? dyn
                                 : std::extent_v<typename KokkosView::data_type,
                                                 static_cast<unsigned>(Axis - dynamic)>)...>{};
}

/// The extents of a Kokkos::View, in its own index order.
template <class KokkosView>
using KokkosExtents = decltype(kokkos_extents<KokkosView>(Axes<KokkosView::rank()>{}));

template <class Data, class... Properties>
struct CopyTraits<Kokkos::View<Data, Properties...>>
    : PlainTraits<typename Kokkos::View<Data, Properties...>::value_type,
                  KokkosExtents<Kokkos::View<Data, Properties...>>,
                  typename Kokkos::View<Data, Properties...>::memory_space> {
  using KokkosView = Kokkos::View<Data, Properties...>;

  static CopySide side(const KokkosView& view, bool keep_alive) {
    return CopyTraits::sideOf(
        make_footprint(view.data(), sizeof(typename KokkosView::value_type), shape_of(view),
                       strides_of<KokkosView::rank()>(view)),
        keep_alive ? hold_view(view, device_of_space<typename KokkosView::memory_space>())
                   : nullptr);
  }
};

/// Kokkos's, the standard's and CUDA's mdspan are different templates with one interface.
template <class T>
concept Mdspan = requires(const T& span) {
  span.data_handle();
  span.mapping();
  span.accessor();
};

/// Whether an mdspan has the accessor that its template gives by default, or Kokkos's wrapper
/// around that.
template <class Span>
inline constexpr bool has_default_accessor = false;
template <template <class...> class Span, class T, class Extents, class LayoutTag, class Accessor>
inline constexpr bool has_default_accessor<Span<T, Extents, LayoutTag, Accessor>> =
    std::is_same_v<Span<T, Extents, LayoutTag, Accessor>, Span<T, Extents, LayoutTag>> || requires {
      typename Accessor::memory_space;
      requires std::is_same_v<typename Accessor::nested_accessor_type, Kokkos::default_accessor<T>>;
    } || requires {
      // From Kokkos 5 on, that of an ordinary View, whose handle counts references.
      requires std::is_same_v<
          Accessor, typename Kokkos::View<T*, typename Accessor::memory_space>::accessor_type>;
    };

/// For an mdspan whose handle is a pointer, or holds one.
template <Mdspan Span>
auto* data_of(const Span& span) {
  if constexpr (requires { span.data_handle().get(); }) {
    return span.data_handle().get();
  } else {
    return static_cast<const typename Span::element_type*>(span.data_handle());
  }
}

/// Refuses what a Kokkos::View's type says about its elements that a plain pointer cannot keep.
template <class KokkosView>
constexpr void require_plain_elements() {
  using T = typename KokkosView::value_type;
  using Layout = typename KokkosView::array_layout;
  static_assert(Kokkos::is_view_v<KokkosView>,
                "aether: a view starts at index 0, and keeps nothing else that this type adds to "
                "Kokkos::View; for an OffsetView, pass its view() and subtract its begin(axis)");
  static_assert(
      !KokkosView::memory_traits::is_atomic &&
          (std::is_const_v<T> || std::is_same_v<typename KokkosView::reference_type, T&>),
      "aether: a view cannot keep the Atomic trait, nor another kind of reference; convert "
      "it to a plain Kokkos::View, and add through an Accumulator");
  static_assert(std::is_same_v<Layout, Kokkos::LayoutLeft> ||
                    std::is_same_v<Layout, Kokkos::LayoutRight> ||
                    std::is_same_v<Layout, Kokkos::LayoutStride>,
                "aether: the layout must be LayoutLeft, LayoutRight or LayoutStride");
}

template <class Extents, std::size_t... Axis>
extents<Extents::static_extent(Axis)...> same_static_extents(std::index_sequence<Axis...>);

template <Mdspan Span>
struct CopyTraits<Span> {
  static_assert(Span::is_always_strided(), "aether::copy: an mdspan's layout must be strided");
  using Accessor = typename Span::accessor_type;
  using Element = typename Span::element_type;
  static constexpr bool plain = has_default_accessor<Span>;
  static constexpr bool names_space = requires { typename Accessor::memory_space; };

  using access_type = std::conditional_t<plain, PlainAccess<Element>, CustomAccess<Accessor>>;
  using extents_type =
      decltype(same_static_extents<typename Span::extents_type>(Axes<Span::rank()>{}));
  static constexpr bool on_host =
      !requires { requires !copied_on_host<typename Accessor::memory_space>; };
  static constexpr bool on_device = (gpu_build && plain && !names_space) || requires {
    requires copied_on_device<typename Accessor::memory_space, Element>;
  };

  static CopySide side(const Span& span, bool) {
    CopySide result{make_footprint(nullptr, sizeof(Element), shape_of(span.extents()),
                                   strides_of<Span::rank()>(span)),
                    Device::host(), 0, nullptr};
    // A handle of another type says nothing about where the elements lie.
    if constexpr (plain || std::is_convertible_v<typename Span::data_handle_type, const Element*>) {
      result.footprint.data = data_of(span);
      result.alignment = alignof(Element);
      result.device = device_of_pointer(result.footprint.data);
    }
    if constexpr (names_space) result.device = device_of_space<typename Accessor::memory_space>();
    if constexpr (!plain) {
      result.owner =
          std::make_shared<access_type>(access_type{span.data_handle(), span.accessor()});
      result.customAccess = result.owner.get();
    }
    return result;
  }
};

}  // namespace aether::detail
