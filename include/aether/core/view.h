#pragma once

#include <aether/core/host_only.h>
#include <aether/core/item_ref.h>
#include <aether/core/layout_traits.h>

#include <tuple>

namespace aether {
namespace detail {

template <class... T>
using Last = std::tuple_element_t<sizeof...(T), std::tuple<void, T...>>;

/// Whether an accessor gives memory as it is, so that several elements may be moved at once.
template <class Accessor>
inline constexpr bool is_transparent = false;
template <class T>
inline constexpr bool is_transparent<Kokkos::default_accessor<T>> = true;

/// Defined in expr/, with `static void assign(destination, source)`.
template <class Destination, class Source>
struct ViewAssignment;

/// Defined in simd/, with `static auto access(view, index...)`, for a group before the last axis.
template <class... Index>
struct GroupsIndex;

inline namespace AETHER_DETAIL_BUILD {

/// In a checked build, stops host code from touching device memory.
template <class MemorySpace>
AETHER_INLINE constexpr void check_access() {
  if constexpr (check_bounds && !host_can_access<MemorySpace>) {
    KOKKOS_IF_ON_HOST((refuse("View", {"the host cannot index a view of ", MemorySpace::name(),
                                       " memory; use a host view"});))
  }
}

}  // namespace AETHER_DETAIL_BUILD
}  // namespace detail

/// A non-owning, trivially copyable window on memory, whose last index counts samples. Constness
/// lives in T, so a view that a lambda captured by value can be written. Get one from an Array or
/// from `make_view`. Nothing detects a view that outlives its memory.
/// @use{View}
template <class T, class Extents, class Layout = layout_soa, class MemorySpace = HostSpace,
          class Accessor = Kokkos::default_accessor<T>>
class View {
  static_assert(Extents::rank() <= detail::max_rank, "aether::View: the highest rank is 8");
  static_assert(detail::Layout<Layout>,
                "aether::View: Layout must be layout_soa, layout_blocked, layout_left, "
                "layout_right or layout_stride");

 public:
  /// The type of an element, which is const in a view that cannot write.
  using element_type = T;
  /// The type of an element, without const or volatile.
  using value_type = std::remove_cv_t<T>;
  /// The shape's type, an `extents`.
  using extents_type = Extents;
  /// The layout's tag, such as `layout_soa`.
  using layout_type = Layout;
  /// The type that turns indices into offsets.
  using mapping_type = typename Layout::template mapping<Extents>;
  /// The Kokkos memory space in which the elements lie.
  using memory_space = MemorySpace;
  /// The mdspan accessor, which `read_only` and `write_only` replace.
  using accessor_type = Accessor;
  /// The `Kokkos::mdspan` with the same elements, extents, layout and accessor.
  using mdspan_type = Kokkos::mdspan<T, Extents, Layout, Accessor>;

  /// A null view, whose dynamic extents are 0.
  AETHER_INLINE constexpr View() : View(nullptr, mapping_type{}) {}

  /// A view whose element of index zero is at `data`.
  /// @needs Every element of `mapping` lies in memory of `MemorySpace` (unchecked; `make_view`
  /// checks sizes).
  /// @use{View::View}
  AETHER_INLINE constexpr View(T* data, const mapping_type& mapping)
      : data_(data), mapping_(mapping) {}

  /// Converts a view: adds const, forgets static extents, or turns a layout into `layout_stride` (a
  /// blocked one into `layout_blocked_stride`).
  /// @use{View::convert}
  template <class U, class OtherExtents, class OtherLayout, class OtherAccessor>
    requires(std::is_convertible_v<U (*)[], T (*)[]> &&
             std::is_convertible_v<OtherExtents, Extents> &&
             (std::same_as<OtherLayout, Layout> ||
              std::same_as<Layout, detail::LooseLayout<OtherLayout>>))
  AETHER_INLINE constexpr View(
      const View<U, OtherExtents, OtherLayout, MemorySpace, OtherAccessor>& other)
      : View(other.data(), mapping_type(other.mapping())) {}

  View(const View&) = default;

  /// Rebinds a variable to the other view's memory, as for a pointer. No element is written.
  View& operator=(const View&) & = default;

  // NOLINTBEGIN(misc-unconventional-assign-operator)
  /// Writes the other view's elements into a temporary, as in `slice(...) = slice(...)`. The result
  /// is as if the source had been read first.
  /// @needs The views have one shape. In a GPU's kernel the source has static extents, or the two
  /// ranges of addresses lie apart; a fault there aborts.
  /// @use{View::assign}
  template <class U, class OtherExtents, class OtherLayout, class OtherSpace, class OtherAccessor>
  AETHER_INLINE void operator=(
      const View<U, OtherExtents, OtherLayout, OtherSpace, OtherAccessor>& source) const&& {
    detail::ViewAssignment<View, std::remove_cvref_t<decltype(source)>>::assign(*this, source);
  }

  /// Stops `view = expression` and `view = 0.0` from compiling; write `assign(view, source)`.
  template <class Source>
    requires(!std::is_convertible_v<const Source&, View>)
  AETHER_INLINE void operator=(const Source&) const& {
    static_assert(std::is_void_v<Source>,
                  "aether::View: = does not write the elements; use aether::assign(view, source)");
  }
  // NOLINTEND(misc-unconventional-assign-operator)

  /// The number of axes, with that of the samples.
  AETHER_INLINE static constexpr std::size_t rank() { return Extents::rank(); }

  /// The length of an axis if the type fixes it, and otherwise `dyn`.
  AETHER_INLINE static constexpr std::size_t static_extent(std::size_t axis) {
    return Extents::static_extent(axis);
  }

  /// The address of the element whose indices are all zero.
  AETHER_INLINE constexpr T* data() const { return data_; }

  /// The layout's mapping from indices to offsets from `data()`.
  AETHER_INLINE constexpr const mapping_type& mapping() const { return mapping_; }

  /// The lengths of all axes.
  AETHER_INLINE constexpr const Extents& extents() const { return mapping().extents(); }

  /// The length of an axis.
  AETHER_INLINE constexpr index_t extent(std::size_t axis) const { return extents().extent(axis); }

  /// The distance between neighbours along an axis, in elements.
  /// @needs The layout is not blocked.
  AETHER_INLINE constexpr index_t stride(std::size_t axis) const {
    detail::require_strided<Layout>();
    return mapping().stride(axis);
  }

  /// Whether some extent is 0.
  AETHER_INLINE constexpr bool empty() const { return size() == 0; }

  /// The number of elements, without padding.
  AETHER_INLINE constexpr std::size_t size() const {
    return static_cast<std::size_t>(detail::size_of(extents()));
  }

  /// The number of samples, which is the last extent.
  AETHER_INLINE constexpr std::size_t samples() const
    requires(Extents::rank() > 0)
  {
    return static_cast<std::size_t>(extent(rank() - 1));
  }

  /// One element, from an index for each axis. Any index may be
  /// [Lanes, or a Pack of indices](packs.md#load-and-store-by-hand); the result then reads as a
  /// Pack and is assigned one.
  /// @return A reference to the element; for `Lanes` or a Pack of indices, one to a Pack.
  /// @needs The indices are in range, and the calling code can reach `MemorySpace`. Both are
  /// unchecked, but a checked build tests the indices, and that the host touches no device memory.
  /// @use{View::element}
  template <class... Index>
  AETHER_INLINE constexpr decltype(auto) operator()(const Index&... index) const {
    static_assert(sizeof...(Index) == rank(), "aether::View: give one index for each axis");
    detail::check_access<MemorySpace>();
    constexpr int groups = (0 + ... + int{detail::SampleGroup<Index>});
    if constexpr (groups == 1 && detail::SampleGroup<detail::Last<Index...>>) {
      return group(index...);
    } else if constexpr (groups > 0) {
      if constexpr (detail::check_bounds) sampleZero(detail::Axes<rank()>{}, index...);
      return detail::GroupsIndex<Index...>::access(*this, index...);
    } else {
      static_assert((std::is_convertible_v<Index, index_t> && ...) &&
                        !(std::is_floating_point_v<Index> || ...),
                    "aether::View: indices are integers, Lanes or Packs of integers");
      if constexpr (detail::check_bounds) {
        [[maybe_unused]] std::size_t axis = 0;
        ((detail::check_index(axis, static_cast<index_t>(index), extent(axis), data()), ++axis),
         ...);
      }
      // mdspan's offsets are unsigned, and ours may be negative.
      return Accessor{}.access(data() + mapping()(static_cast<index_t>(index)...), 0);
    }
  }

  /// A sample as a whole: an ItemRef, or the element itself in a view of rank 1. The index is any
  /// that `operator()` takes last.
  /// @return An ItemRef, or a reference to an element.
  /// @use{View::sample}
  template <class Index>
  AETHER_INLINE constexpr decltype(auto) operator[](const Index& sample) const {
    if constexpr (rank() == 1) {
      return (*this)(sample);
    } else if constexpr (detail::SampleGroup<Index>) {
      return SampleRef<View, Index>(*this, sample);
    } else {
      return SampleRef<View, index_t>(*this, sample);
    }
  }

 private:
  /// A component's index as it is, and zero in place of the group.
  template <class Index>
  AETHER_INLINE constexpr index_t scalarIndex(const Index& index, std::size_t axis) const {
    if constexpr (detail::SampleGroup<Index>) {
      detail::GroupIndex<Index>::check(index, axis, extent(axis), data());
      return 0;
    } else {
      detail::check_index(axis, static_cast<index_t>(index), extent(axis), data());
      return static_cast<index_t>(index);
    }
  }

  template <std::size_t... Axis, class... Index>
  AETHER_INLINE T* sampleZero(std::index_sequence<Axis...>, const Index&... index) const {
    return data() + mapping()(scalarIndex(index, Axis)...);
  }

  template <class First, class... Rest>
  AETHER_INLINE static constexpr const auto& last([[maybe_unused]] const First& first,
                                                  const Rest&... rest) {
    if constexpr (sizeof...(Rest) == 0) {
      return first;
    } else {
      return last(rest...);
    }
  }

  template <class... Index>
  AETHER_INLINE auto group(const Index&... index) const {
    return detail::GroupIndex<detail::Last<Index...>>::template access<View>(
        sampleZero(detail::Axes<rank()>{}, index...), detail::spacing_of(mapping()),
        last(index...));
  }

  T* data_;
  AETHER_DETAIL_MAY_OVERLAP mapping_type mapping_;
};

template <class ViewType>
class OwningView;

namespace detail {

template <class T>
inline constexpr bool is_owning = false;
template <class ViewType>
inline constexpr bool is_owning<OwningView<ViewType>> = true;

using ViewOwner = HostOnly<std::shared_ptr<const void>>;

struct OwnerAccess {
  template <class ViewType>
  AETHER_INLINE static const ViewOwner& of(const OwningView<ViewType>& view) {
    return view.owner_;
  }
};

/// `result`, which also owns whatever `source` does.
template <class Source, class Result>
AETHER_INLINE auto derived_from([[maybe_unused]] const Source& source, const Result& result) {
  if constexpr (is_owning<Source>) {
    return OwningView<Result>(result, OwnerAccess::of(source));
  } else {
    return result;
  }
}

template <class T>
inline constexpr bool is_view = is_owning<T>;
template <class T, class E, class L, class M, class A>
inline constexpr bool is_view<View<T, E, L, M, A>> = true;

template <class T>
concept AnyView = is_view<std::remove_cvref_t<T>>;

/// The number of components of one sample.
template <class ViewType>
AETHER_INLINE index_t sample_size(const ViewType& view) {
  return size_of(Components<typename ViewType::extents_type>::from(view.extents()));
}

/// A view of the same memory, element type and accessor as `Source`, with another mapping. Blocked
/// samples keep their blocks, from the sample `first` on.
template <class LayoutTag, AnyView Source, class Extents>
AETHER_INLINE auto remap(const Source& source, index_t offset, const Extents& shape,
                         const index_t* strides, [[maybe_unused]] index_t first = 0) {
  using Result = View<typename Source::element_type, Extents, LayoutTag,
                      typename Source::memory_space, typename Source::accessor_type>;
  if constexpr (block_of<LayoutTag> > 0) {
    auto blocks = source.mapping().spacing();
    blocks.firstLane = blocks.laneOf(first);
    return derived_from(source, Result(source.data() + offset,
                                       mapping_with_strides<LayoutTag>(shape, strides, blocks)));
  } else {
    return derived_from(
        source, Result(source.data() + offset, mapping_with_strides<LayoutTag>(shape, strides)));
  }
}

/// For blocked samples, those within a block.
template <AnyView Source>
Shape<Source::rank()> strides_of([[maybe_unused]] const Source& view) {
  Shape<Source::rank()> strides{};
  if constexpr (Source::rank() > 0) {
    for (std::size_t axis = 0; axis != strides.size(); ++axis)
      strides[axis] = step_of(view.mapping(), axis);
  }
  return strides;
}

}  // namespace detail
}  // namespace aether
