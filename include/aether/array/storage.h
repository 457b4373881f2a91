#pragma once

// The Kokkos::View that stores an Array.

#include <aether/array/buffers.h>

#include <bit>

namespace aether::detail {

/// Kokkos's spelling of extents, such as T**[3]. Only trailing extents can be static there.
template <class T, class Extents, std::size_t Axis = 0>
constexpr auto kokkos_data_type() {
  constexpr bool dynamic_from_here = [] {
    for (std::size_t axis = Axis; axis < Extents::rank(); ++axis) {
      if (Extents::static_extent(axis) == dyn || Extents::static_extent(axis) == 0) return true;
    }
    return false;
  }();
  if constexpr (Axis == Extents::rank()) {
    return std::type_identity<T>{};
  } else if constexpr (dynamic_from_here) {
    return kokkos_data_type<T*, Extents, Axis + 1>();
  } else {
    using Inner = typename decltype(kokkos_data_type<T, Extents, Axis + 1>())::type;
    return std::type_identity<Inner[Extents::static_extent(Axis)]>{};
  }
}

template <class T, class Extents>
using KokkosDataType = typename decltype(kokkos_data_type<T, Extents>())::type;

template <class T>
inline constexpr std::size_t block_for =
    gpu_build ? 32 : std::bit_floor(sizeof(T) < cache_line ? cache_line / sizeof(T) : 1);

/// Every Array is allocated with the highest rank, and extents of 1 on the slowest axes. So the
/// compiler instantiates Kokkos's allocation once for each T, and not for each shape. Older Kokkos
/// cuts a View's extents to 32 bits if more than two are dynamic, so there it has its own shape.
inline constexpr bool allocates_highest_rank = KOKKOS_VERSION >= 50000;

/// Refuses extents that Kokkos has cut.
void require_allocated(std::span<const index_t> wanted, std::span<const index_t> given);

template <class Data, class KokkosLayout = Kokkos::LayoutLeft>
BufferPtr allocate_side(const std::string& label, Side side, bool pin, const Shape<max_rank>& n) {
  using OnHost = Kokkos::View<Data, KokkosLayout, HostSpace>;
  using OnDevice = Kokkos::View<Data, KokkosLayout, DeviceSpace>;
  KokkosLayout layout;
  std::copy_n(n.begin(), OnHost::rank(), layout.dimension);
  const auto shape = shape_of(OnHost(static_cast<typename OnHost::pointer_type>(nullptr), layout));
  require_allocated({n.data(), shape.size()}, shape);
  if (side == Side::device) return allocate_buffer<OnDevice>(label, layout);
  return pin ? allocate_buffer<Kokkos::View<Data, KokkosLayout, PinnedSpace>, OnHost>(label, layout)
             : allocate_buffer<OnHost>(label, layout);
}

/// For the commonest types the library has done that.
#define AETHER_DETAIL_FOR_EACH_STORED_TYPE(X) \
  X(double) X(float) X(int) X(index_t) X(std::uint8_t) X(std::byte)
#define AETHER_DETAIL_ALLOCATE_SIDE(T)                                        \
  template BufferPtr allocate_side<T********>(const std::string&, Side, bool, \
                                              const Shape<max_rank>&);
AETHER_DETAIL_FOR_EACH_STORED_TYPE(extern AETHER_DETAIL_ALLOCATE_SIDE)

template <class T, class Extents, class LayoutTag, class AllAxes = Axes<Extents::rank()>>
struct Storage;

template <class T, class Extents, class LayoutTag, std::size_t... Axis>
struct Storage<T, Extents, LayoutTag, std::index_sequence<Axis...>> {
  static constexpr std::size_t rank = Extents::rank();
  /// An Array of layout_stride is stored as one of layout_soa.
  using Stored = OwnedLayout<LayoutTag>;
  static constexpr bool soa = LayoutTraits<Stored>::pitched;
  static constexpr index_t block = block_of<Stored>;
  static constexpr bool cells_are_samples = order_of<Stored> == AxisOrder::first_fastest;

  /// Which of our axes is Kokkos's axis `axis`.
  static constexpr std::size_t ours(std::size_t axis) {
    return soa ? (axis + rank - 1) % rank : axis;
  }

  static constexpr bool right = order_of<Stored> == AxisOrder::last_fastest;
  using KokkosLayout = std::conditional_t<right, Kokkos::LayoutRight, Kokkos::LayoutLeft>;
  static constexpr std::size_t allocated_rank = allocates_highest_rank ? max_rank : rank;
  /// Where those axes begin, and where the samples' is, among the allocation's.
  static constexpr std::size_t first_axis = right ? allocated_rank - rank : 0;
  static constexpr std::size_t sample_axis = first_axis + (soa ? 0 : rank - 1);

  template <class Element, class MemorySpace>
  using KokkosView =
      Kokkos::View<KokkosDataType<Element, extents<(ours(Axis) == rank - 1 && (soa || block > 0)
                                                        ? dyn
                                                        : Extents::static_extent(ours(Axis)))...>>,
                   KokkosLayout, MemorySpace>;

  using AllocatedData = std::conditional_t<allocates_highest_rank, T********,
                                           typename KokkosView<T, HostSpace>::data_type>;
  template <class MemorySpace>
  using Allocated = Kokkos::View<AllocatedData, KokkosLayout, MemorySpace>;

  static StorageFormat format(const Shape<rank>& shape) {
    const index_t components = checked_size("Array", std::span(shape).first(rank - 1));
    Shape<max_rank> extents{1, 1, 1, 1, 1, 1, 1, 1};
    ((extents[first_axis + Axis] = shape[ours(Axis)]), ...);
    return {cells_are_samples ? 1 : components,
            checked_product("Array", cells_are_samples ? components : 1, sizeof(T)),
            soa,
            rank > 1 ? block : 0,
            extents,
            sample_axis,
            allocate_side<AllocatedData, KokkosLayout>};
  }

  static auto mapping(const Extents& shape, [[maybe_unused]] index_t pitch) {
    using Mapping = typename LayoutTag::template mapping<Extents>;
    if constexpr (soa) {
      return Mapping(typename Stored::template mapping<Extents>(shape, pitch));
    } else {
      return Mapping(typename Stored::template mapping<Extents>(shape));
    }
  }

  /// The live samples of a buffer, sharing its ownership.
  template <class Element, class MemorySpace>
  static KokkosView<Element, MemorySpace> live(const Buffer& buffer, index_t samples) {
    require_strided<LayoutTag>();
    if constexpr (soa) {
      if (!buffer.allocated) {
        const auto& adopted = buffer.view<KokkosView<T, MemorySpace>>();
        if (static_cast<index_t>(adopted.extent(0)) == samples) return adopted;
        return cut(adopted, samples, Axes<rank>{});
      }
    }
    return cut(buffer.view<Allocated<MemorySpace>>(), samples, Axes<allocated_rank>{});
  }

 private:
  template <class Whole, std::size_t... Each>
  static auto cut(const Whole& whole, index_t samples, std::index_sequence<Each...>) {
    return Kokkos::subview(whole, part<Each>(samples)...);
  }

  template <std::size_t Each>
  static auto part([[maybe_unused]] index_t samples) {
    if constexpr (Each < first_axis || Each >= first_axis + rank) {
      return 0;
    } else if constexpr (Each == sample_axis && !right) {
      return Kokkos::pair<std::size_t, std::size_t>(0, static_cast<std::size_t>(samples));
    } else {
      return Kokkos::ALL;
    }
  }
};

}  // namespace aether::detail
