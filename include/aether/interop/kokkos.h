#pragma once

// Conversions to and from Kokkos::View and mdspan. None copies, owns or reorders indices.

#include <aether/array/storage.h>
#include <aether/copy/traits.h>

namespace aether {
namespace detail {

/// A view of the strides `strides`, refused if LayoutTag cannot express them.
template <class T, class Extents, class LayoutTag, class MemorySpace>
View<T, Extents, LayoutTag, MemorySpace> view_with_strides(const char* function, T* data,
                                                           const Shape<Extents::rank()>& shape,
                                                           const Shape<Extents::rank()>& strides) {
  require_strided<LayoutTag>();
  const View<T, Extents, LayoutTag, MemorySpace> view(
      data,
      mapping_with_strides<LayoutTag>(checked_extents<Extents>(function, shape), strides.data()));
  const auto kept = strides_of(view);
  for (std::size_t axis = 0; axis != shape.size() && !view.empty(); ++axis) {
    if (shape[axis] > 1 && kept[axis] != strides[axis]) {
      refuse(function, {"this layout cannot keep the strides ", strides, " of the shape ", shape,
                        "; use ", function, "<aether::layout_stride>"});
    }
  }
  return view;
}

/// The strides of a view as Kokkos and mdspan need them: all positive.
template <AnyView Source>
Shape<Source::rank()> positive_strides(const char* function, const Source& view) {
  require_strided<typename Source::layout_type>();
  auto strides = strides_of(view);
  for (std::size_t axis = 0; axis != strides.size(); ++axis) {
    if (strides[axis] > 0) continue;
    if (view.extent(axis) > 1 && !view.empty()) {
      refuse(function,
             {"the strides ", strides_of(view), " are not all positive; copy the view first"});
    }
    strides[axis] = 1;
  }
  return strides;
}

/// Keeps a device view's memory space in its mdspan.
template <class T, class MemorySpace>
struct SpaceAccessor : Kokkos::default_accessor<T> {
  using memory_space = MemorySpace;
  using nested_accessor_type = Kokkos::default_accessor<T>;
  using offset_policy = SpaceAccessor;
};

template <class Accessor, class Otherwise>
struct SpaceOf {
  using type = Otherwise;
};
template <class Accessor, class Otherwise>
  requires requires { typename Accessor::memory_space; }
struct SpaceOf<Accessor, Otherwise> {
  using type = typename Accessor::memory_space;
};

template <class Wanted, class Natural, class Left, class Right>
using ChosenLayout =
    std::conditional_t<!std::is_void_v<Wanted>, Wanted,
                       std::conditional_t<std::is_same_v<Natural, Left>, layout_left,
                                          std::conditional_t<std::is_same_v<Natural, Right>,
                                                             layout_right, layout_stride>>>;

template <class Data, class... Properties>
void base_view(const Kokkos::View<Data, Properties...>&);

template <class MemorySpace, class Wanted, Mdspan Span>
auto view_of_mdspan(const char* function, const Span& span) {
  using Traits = CopyTraits<Span>;
  static_assert(Traits::plain, "aether::from_mdspan: a custom accessor cannot be kept; use copy");
  using Space = typename SpaceOf<typename Span::accessor_type, MemorySpace>::type;
  using LayoutTag = ChosenLayout<Wanted, typename Span::layout_type, layout_left, layout_right>;
  if (!Traits::names_space && !span.empty()) {
    require_accessible(function, device_of_pointer(data_of(span)),
                       std::is_same_v<Space, HostSpace>);
  }
  return view_with_strides<typename Span::element_type, typename Traits::extents_type, LayoutTag,
                           Space>(function, const_cast<typename Span::element_type*>(data_of(span)),
                                  shape_of(span.extents()), strides_of<Span::rank()>(span));
}

}  // namespace detail

/// A view of a `Kokkos::View`'s elements, which it does not keep alive. It has the same indices,
/// memory space and constness. Kokkos may pad any layout, so with two axes or more it is
/// `layout_stride`, unless you give `Layout`.
/// @return A View.
/// @needs The View is no `OffsetView`, and lacks the `Atomic` trait. `Layout` can express its
/// strides.
/// @use{from_kokkos}
template <class Layout = void, class Source>
  requires requires(const Source& view) { detail::base_view(view); }
auto from_kokkos(const Source& view) {
  detail::require_plain_elements<Source>();
  using Natural = std::conditional_t<(Source::rank() > 1), void, typename Source::array_layout>;
  using LayoutTag = detail::ChosenLayout<Layout, Natural, Kokkos::LayoutLeft, Kokkos::LayoutRight>;
  return detail::view_with_strides<typename Source::value_type, detail::KokkosExtents<Source>,
                                   LayoutTag, typename Source::memory_space>(
      "from_kokkos", view.data(), detail::shape_of(view), detail::strides_of<Source::rank()>(view));
}

/// An unmanaged `Kokkos::View` of a view's elements, with the same indices, memory space and
/// constness. `layout_soa` with components becomes `LayoutStride`, and Kokkos keeps only trailing
/// extents static.
/// @return A `Kokkos::View`.
/// @needs Positive strides, and no [blocked samples](views.md#store-large-samples-in-blocks).
/// @use{to_kokkos}
template <detail::AnyView Source>
auto to_kokkos(const Source& view) {
  using Tag = typename Source::layout_type;
  constexpr bool left = detail::order_of<Tag> == detail::AxisOrder::first_fastest ||
                        Source::rank() == 0 ||
                        (detail::LayoutTraits<Tag>::pitched && Source::rank() == 1);
  using Layout = std::conditional_t<
      left, Kokkos::LayoutLeft,
      std::conditional_t<detail::order_of<Tag> == detail::AxisOrder::last_fastest,
                         Kokkos::LayoutRight, Kokkos::LayoutStride>>;
  Layout layout;
  const auto strides = detail::positive_strides("to_kokkos", view);
  for (std::size_t axis = 0; axis != strides.size(); ++axis) {
    layout.dimension[axis] = static_cast<std::size_t>(view.extent(axis));
    if constexpr (std::same_as<Layout, Kokkos::LayoutStride>) {
      layout.stride[axis] = static_cast<std::size_t>(strides[axis]);
    }
  }
  return Kokkos::View<
      detail::KokkosDataType<typename Source::element_type, typename Source::extents_type>, Layout,
      typename Source::memory_space, Kokkos::MemoryTraits<Kokkos::Unmanaged>>(view.data(), layout);
}

/// A view of an mdspan's elements: Kokkos's, the standard's or CUDA's. They are in host memory,
/// unless its accessor names another space. Unless you give `Layout`, that is `layout_left` or
/// `layout_right` for their namesakes, and otherwise `layout_stride`.
/// @return A View.
/// @needs The default accessor or that of `to_mdspan`, Aether's or a `Kokkos::View`'s, memory that
/// the space can reach, and strides that the layout can express.
/// @use{from_mdspan}
template <class Layout = void, detail::Mdspan Span>
auto from_mdspan(const Span& span) {
  return detail::view_of_mdspan<HostSpace, Layout>("from_mdspan", span);
}

/// As `from_mdspan`, for elements in the memory of the default execution space. It needs the same.
/// @return A View.
/// @use{from_device_mdspan}
template <class Layout = void, detail::Mdspan Span>
auto from_device_mdspan(const Span& span) {
  return detail::view_of_mdspan<DeviceSpace, Layout>("from_device_mdspan", span);
}

/// A `Kokkos::mdspan` of a view's elements, in one of the standard layouts. For a device view, its
/// accessor names the memory space.
/// @return A `Kokkos::mdspan`.
/// @needs Positive strides that do not interleave, and no [blocked
/// samples](views.md#store-large-samples-in-blocks).
/// @use{to_mdspan}
template <detail::AnyView Source>
auto to_mdspan(const Source& view) {
  using T = typename Source::element_type;
  using Extents = typename Source::extents_type;
  using Tag = typename Source::layout_type;
  using Space = typename Source::memory_space;
  using Accessor = std::conditional_t<std::same_as<Space, HostSpace>, Kokkos::default_accessor<T>,
                                      detail::SpaceAccessor<T, Space>>;
  static_assert(!detail::kernels_misread_mdspan || !detail::device_can_access<Space>,
                "aether::to_mdspan: the kernels of nvcc 12.9 and later misread this Kokkos's "
                "mdspan; capture the view itself, or use Kokkos 4.7.02 or newer");
  if constexpr (detail::order_of<Tag> == detail::AxisOrder::first_fastest ||
                detail::order_of<Tag> == detail::AxisOrder::last_fastest) {
    return Kokkos::mdspan<T, Extents, Tag, Accessor>(view.data(), view.mapping());
  } else {
    const Kokkos::layout_stride::mapping<Extents> mapping(
        view.extents(), detail::positive_strides("to_mdspan", view));
    if (!view.mapping().is_unique()) {
      detail::refuse("to_mdspan", {"the strides ", detail::strides_of(view), " interleave"});
    }
    return Kokkos::mdspan<T, Extents, Kokkos::layout_stride, Accessor>(view.data(), mapping);
  }
}

}  // namespace aether
