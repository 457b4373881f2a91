#pragma once

#include <aether/core/view.h>

namespace aether {
namespace detail {

/// Whether a view's pitch is part of its mapping, and may hold padding.
template <class Source>
inline constexpr bool has_pitch =
    LayoutTraits<typename Source::layout_type>::pitched && (Source::rank() > 1);

/// Whether a view of `shape` can take over the pitch of `view`.
template <class Source, class To>
AETHER_INLINE bool keeps_pitch([[maybe_unused]] const Source& view,
                               [[maybe_unused]] const To& shape) {
  if constexpr (has_pitch<Source> && To::rank() > 0) {
    return view.extent(Source::rank() - 1) == shape.extent(To::rank() - 1);
  } else {
    return false;
  }
}

template <class Source, class To>
AETHER_INLINE bool would_expose_padding([[maybe_unused]] const Source& view,
                                        [[maybe_unused]] const To& shape) {
  if constexpr (has_pitch<Source> && To::rank() > 0) {
    return !keeps_pitch(view, shape) && !view.mapping().is_exhaustive();
  } else {
    return false;
  }
}

template <class Source, class To>
AETHER_INLINE bool would_break_blocks([[maybe_unused]] const Source& view,
                                      [[maybe_unused]] const To& shape) {
  if constexpr (block_of<typename Source::layout_type> > 0) {
    return view.extent(Source::rank() - 1) != shape.extent(To::rank() - 1);
  } else {
    return false;
  }
}

template <class To, class Source, class... Size>
void check_reshape_on_host(const Source& view, Size... sizes) {
  const To shape = make_extents<To>("reshape", sizes...);
  const auto from = shape_of(view.extents());
  const auto to = shape_of(shape);
  if (size_of(shape) != size_of(view.extents())) {
    refuse("reshape", {"sizes differ: the view is ", from, ", the new shape is ", to});
  }
  if (would_break_blocks(view, shape)) {
    refuse("reshape",
           {"the view ", from, " is blocked, so the new shape ", to, " must keep its samples"});
  }
  if constexpr (has_pitch<Source>) {
    if (would_expose_padding(view, shape)) {
      refuse("reshape", {"the view ", from, " has a padded pitch of ", view.stride(0),
                         ", so the new shape ", to, " must keep its samples"});
    }
  }
}

template <class To, class Source, class... Size>
AETHER_INLINE void check_reshape_on_device(const Source& view, Size... sizes) {
  const To shape{static_cast<index_t>(sizes)...};
  if (((static_cast<index_t>(sizes) < 0) || ...) || size_of(shape) != size_of(view.extents()) ||
      would_expose_padding(view, shape) || would_break_blocks(view, shape)) {
    Kokkos::abort(
        "aether::reshape: the new shape must keep the size, and a padded or blocked view's "
        "samples");
  }
}

}  // namespace detail

/// The same elements, in the same memory order and layout, under the extents `Extent...`. One size
/// follows for each `dyn` axis. It works inside kernels too, where on a GPU a bad size aborts.
///
/// It keeps memory order, and in `layout_soa` the last axis is the fastest in memory, and the first
/// comes next. So reshaping `(2, n * n)` to `(2, n, n)` does not split the sample axis as NumPy
/// would: it mixes the components. See
/// [the tutorial on grids](tutorials/7-grids.md).
/// @needs The number of elements stays the same, and a blocked or padded view keeps its number of
/// samples; an Array's view may be padded unless the Array is `packed`. The layout is neither
/// `layout_stride` nor `layout_blocked_stride`.
/// @use{reshape}
template <std::size_t... Extent, detail::AnyView Source, detail::Integer... Size>
AETHER_INLINE auto reshape(const Source& view, Size... sizes) {
  using Tag = typename Source::layout_type;
  using From = typename Source::extents_type;
  using To = extents<Extent...>;
  static_assert(!detail::is_loose<Tag>,
                "aether::reshape: a layout_stride view has no memory order; copy it first");
  constexpr bool all_static = From::rank_dynamic() == 0 && To::rank_dynamic() == 0;
  if constexpr (all_static) {
    static_assert(detail::size_of(From{}) == detail::size_of(To{}),
                  "aether::reshape: the static extents give different sizes");
  }
  if constexpr (!all_static || sizeof...(Size) > 0 || detail::has_pitch<Source> ||
                detail::block_of<Tag> > 0) {
    KOKKOS_IF_ON_HOST((detail::check_reshape_on_host<To>(view, sizes...);))
    KOKKOS_IF_ON_DEVICE((detail::check_reshape_on_device<To>(view, sizes...);))
  }
  const To shape{static_cast<index_t>(sizes)...};
  index_t pitch = 1;
  if constexpr (To::rank() > 0) pitch = shape.extent(To::rank() - 1);
  if constexpr (detail::has_pitch<Source>) {
    if (detail::keeps_pitch(view, shape)) pitch = view.stride(0);
  }
  return detail::remap<Tag>(view, 0, shape, &pitch);
}

}  // namespace aether
