#pragma once

#include <aether/core/view.h>

namespace aether {
namespace detail {

template <class To, class From, class... Size>
void check_sizes_on_host(const From& from, Size... sizes) {
  const To shape = make_extents<To>("reshape", sizes...);
  if (size_of(shape) == size_of(from)) return;
  refuse("reshape",
         {"sizes differ: the view is ", shape_of(from), ", the new shape is ", shape_of(shape)});
}

/// The extents `To` with these sizes, which must hold as many elements as `from`.
template <class To, class From, class... Size>
AETHER_INLINE To extents_of_equal_size([[maybe_unused]] const From& from, Size... sizes) {
  constexpr bool all_static = From::rank_dynamic() == 0 && To::rank_dynamic() == 0;
  if constexpr (all_static) {
    static_assert(size_of(From{}) == size_of(To{}),
                  "aether::reshape: the static extents give different sizes");
  }
  if constexpr (!all_static || sizeof...(Size) > 0) {
    KOKKOS_IF_ON_HOST((check_sizes_on_host<To>(from, sizes...);))
    KOKKOS_IF_ON_DEVICE((if (((static_cast<index_t>(sizes) < 0) || ...) ||
                             size_of(To{static_cast<index_t>(sizes)...}) != size_of(from)) {
      Kokkos::abort("aether::reshape: the new shape must keep the size");
    }))
  }
  return To{static_cast<index_t>(sizes)...};
}

template <class Source>
AETHER_INLINE constexpr void require_memory_order() {
  static_assert(!is_loose<typename Source::layout_type>,
                "aether::reshape: a layout_stride view has no memory order; copy it first");
}

/// For a view whose axes are all alike, and whose elements lie together.
template <class To, class Source, class... Size>
AETHER_INLINE auto reshape_in_memory_order(const Source& view, Size... sizes) {
  require_memory_order<Source>();
  const index_t pitch = 1;
  return remap<typename Source::layout_type>(
      view, 0, extents_of_equal_size<To>(view.extents(), sizes...), &pitch);
}

/// The product of the static extents before the last axis, or dyn.
template <class Extents>
constexpr std::size_t static_components() {
  std::size_t product = 1;
  for (std::size_t axis = 0; axis + 1 < Extents::rank(); ++axis) {
    if (Extents::static_extent(axis) == dyn) return dyn;
    product *= Extents::static_extent(axis);
  }
  return product;
}

/// Whether the result has room for strides of its own, which several axes of samples need. Where
/// the types leave that open, it has if the rank grows.
template <class From, class To>
inline constexpr bool may_split_samples = To::rank() > 1 && (static_components<From>() != dyn &&
                                                                     static_components<To>() != dyn
                                                                 ? static_components<From>() !=
                                                                       static_components<To>()
                                                                 : To::rank() > From::rank());

/// The first axis of `shape` that belongs to the samples, no earlier than `earliest`, or its rank.
template <class To>
AETHER_INLINE std::size_t first_sample_axis(const To& shape, index_t components, index_t samples,
                                            std::size_t earliest) {
  index_t later = 1;
  for (std::size_t axis = To::rank(); axis-- > earliest;) {
    later *= shape.extent(axis);
    index_t earlier = 1;
    for (std::size_t before = 0; before != axis; ++before) earlier *= shape.extent(before);
    if (earlier == components && later == samples) return axis;
  }
  return To::rank();
}

template <class From, class To>
[[noreturn]] void refuse_reshape(const From& from, const To& to, bool blocked, bool splits) {
  refuse("reshape",
         {"the view ", shape_of(from), blocked ? " is blocked, so" : " has its samples last, so",
          " the new shape ", shape_of(to),
          splits ? " must keep its components apart from its samples" : " must keep its samples",
          "; make_view gives the same memory any shape"});
}

}  // namespace detail

/// The same elements under the extents `Extent...`. One size follows for each `dyn` axis. It works
/// inside kernels too, where on a GPU a bad size aborts.
///
/// The first new axes take the components, in their order in memory. The others take the samples,
/// as NumPy's `reshape` would: `(2, ny * nx)` becomes `(2, ny, nx)` with x the fastest. A result
/// that [may split the samples](views.md#reshape) is `layout_stride`; any other keeps the layout.
/// `layout_right` is reshaped just as in NumPy.
/// @return A View.
/// @needs The number of elements stays the same. But for `layout_right`, no new axis takes both
/// components and samples, and blocked samples are not split. The layout is neither `layout_stride`
/// nor `layout_blocked_stride`.
/// @use{reshape}
template <std::size_t... Extent, detail::AnyView Source, detail::Integer... Size>
AETHER_INLINE auto reshape(const Source& view, Size... sizes) {
  using Tag = typename Source::layout_type;
  using From = typename Source::extents_type;
  using To = extents<Extent...>;
  constexpr std::size_t rank = To::rank();
  if constexpr (detail::order_of<Tag> == detail::AxisOrder::last_fastest || rank == 0 ||
                From::rank() == 0) {
    return detail::reshape_in_memory_order<To>(view, sizes...);
  } else {
    detail::require_memory_order<Source>();
    constexpr bool blocked = detail::block_of<Tag> > 0;
    constexpr bool splits = !blocked && detail::may_split_samples<From, To>;
    // Two axes of layout_soa are in NumPy's order as they are.
    constexpr bool keeps_layout =
        !splits || (detail::LayoutTraits<Tag>::pitched && From::rank() == 1 && rank == 2);
    const To shape = detail::extents_of_equal_size<To>(view.extents(), sizes...);
    const index_t samples = view.extent(From::rank() - 1);
    const std::size_t first =
        detail::first_sample_axis(shape, detail::sample_size(view), samples, splits ? 0 : rank - 1);
    if (first == rank) {
      AETHER_DETAIL_REFUSE_ANYWHERE(detail::refuse_reshape(view.extents(), shape, blocked, splits),
                                    "aether::reshape: the new shape must keep the samples apart")
    }
    index_t strides[rank] = {};
    if constexpr (!blocked) {
      index_t stride = From::rank() > 1 ? view.stride(0) : samples;
      for (std::size_t axis = 0; axis != first; stride *= shape.extent(axis++))
        strides[axis] = stride;
      stride = view.stride(From::rank() - 1);
      for (std::size_t axis = rank; axis != first; stride *= shape.extent(axis))
        strides[--axis] = stride;
    }
    return detail::remap<std::conditional_t<keeps_layout, Tag, layout_stride>>(view, 0, shape,
                                                                               strides);
  }
}

}  // namespace aether
