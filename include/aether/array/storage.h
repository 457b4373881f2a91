#pragma once

// The Kokkos::View that stores an Array.

#include <aether/array/buffers.h>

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

  using KokkosLayout = std::conditional_t<order_of<Stored> == AxisOrder::last_fastest,
                                          Kokkos::LayoutRight, Kokkos::LayoutLeft>;
  template <class Element, class MemorySpace>
  using KokkosView =
      Kokkos::View<KokkosDataType<Element, extents<(ours(Axis) == rank - 1 && (soa || block > 0)
                                                        ? dyn
                                                        : Extents::static_extent(ours(Axis)))...>>,
                   KokkosLayout, MemorySpace>;

  static StorageFormat format(const Shape<rank>& shape) {
    const index_t components = checked_size("Array", std::span(shape).first(rank - 1));
    return {cells_are_samples ? 1 : components,
            checked_product("Array", cells_are_samples ? components : 1, sizeof(T)), soa,
            rank > 1 ? block : 0,
            [shape](const std::string& label, Side side, bool pin, index_t pitch) {
              const KokkosLayout layout(
                  static_cast<std::size_t>(ours(Axis) == rank - 1 ? pitch : shape[ours(Axis)])...);
              using OnHost = KokkosView<T, HostSpace>;
              if (side == Side::device) {
                return allocate_buffer<KokkosView<T, DeviceSpace>>(label, layout);
              }
              return pin ? allocate_buffer<KokkosView<T, PinnedSpace>, OnHost>(label, layout)
                         : allocate_buffer<OnHost>(label, layout);
            }};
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
    const auto& whole = buffer.view<KokkosView<T, MemorySpace>>();
    constexpr std::size_t sample_axis = soa ? 0 : rank - 1;
    if constexpr (soa || (cells_are_samples && Extents::static_extent(rank - 1) == dyn)) {
      if (static_cast<index_t>(whole.extent(sample_axis)) != samples) {
        return Kokkos::subview(whole, part < Axis == sample_axis > (samples)...);
      }
    }
    return whole;
  }

 private:
  template <bool Samples>
  static auto part([[maybe_unused]] index_t samples) {
    if constexpr (Samples) {
      return Kokkos::pair<std::size_t, std::size_t>(0, static_cast<std::size_t>(samples));
    } else {
      return Kokkos::ALL;
    }
  }
};

}  // namespace aether::detail
