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
  static constexpr bool soa =
      std::same_as<LayoutTag, layout_soa> || std::same_as<LayoutTag, layout_stride>;

  /// Which of our axes is Kokkos's axis `axis`.
  static constexpr std::size_t ours(std::size_t axis) {
    return soa ? (axis + rank - 1) % rank : axis;
  }

  using KokkosLayout = std::conditional_t<std::same_as<LayoutTag, layout_right>,
                                          Kokkos::LayoutRight, Kokkos::LayoutLeft>;
  template <class Element, class MemorySpace>
  using KokkosView = Kokkos::View<
      KokkosDataType<
          Element,
          extents<(ours(Axis) == rank - 1 && soa ? dyn : Extents::static_extent(ours(Axis)))...>>,
      KokkosLayout, MemorySpace>;

  static StorageFormat format(const Shape<rank>& shape) {
    const index_t components = checked_size("Array", std::span(shape).first(rank - 1));
    const bool cells_are_samples = std::same_as<LayoutTag, layout_left>;
    return {cells_are_samples ? 1 : components,
            checked_product("Array", cells_are_samples ? components : 1, sizeof(T)), soa,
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
      return Mapping(layout_soa::mapping<Extents>(shape, pitch));
    } else {
      return Mapping(shape);
    }
  }

  /// The live samples of a buffer, sharing its ownership.
  template <class Element, class MemorySpace>
  static KokkosView<Element, MemorySpace> live(const Buffer& buffer, index_t samples) {
    const auto& whole = buffer.view<KokkosView<T, MemorySpace>>();
    constexpr std::size_t sample_axis = soa ? 0 : rank - 1;
    if constexpr (soa || (std::same_as<LayoutTag, layout_left> &&
                          Extents::static_extent(rank - 1) == dyn)) {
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
