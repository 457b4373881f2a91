#pragma once

// Building an Array's Mirror from a Kokkos::View or a Kokkos::DualView.

#include <aether/array/mirror.h>
#include <aether/array/storage.h>
#include <aether/copy/traits.h>

namespace aether::detail {

/// Recognised by its interface, so that Aether need not include Kokkos_DualView.hpp.
template <class T>
concept DualView = requires(T dual) {
  dual.view_host();
  dual.view_device();
  dual.need_sync_host();
};

template <DualView Dual>
class DualViewRecord final : public SharedRecord {
 public:
  explicit DualViewRecord(const Dual& dual)
      : holder_(share(new Dual(dual)), nullptr, 0, Device::host(), {}) {}

  MirrorState get() const override {
    if (holder_.released()) return MirrorState::synced;
    if (dual().need_sync_device()) return MirrorState::host_newer;
    return dual().need_sync_host() ? MirrorState::device_newer : MirrorState::synced;
  }

  void set(MirrorState state) override {
    if (holder_.released()) return;
    Dual flags = dual();  // Copies share their flags.
    flags.clear_sync_state();
    if (state == MirrorState::host_newer) flags.modify_host();
    if (state == MirrorState::device_newer) flags.modify_device();
  }

 private:
  const Dual& dual() const { return holder_.template view<Dual>(); }

  Buffer holder_;  // It lets go of the DualView when Kokkos stops.
};

template <class T, class Extents, class LayoutTag>
struct Adoption {
  using Store = Storage<T, Extents, LayoutTag>;
  static constexpr std::size_t rank = Extents::rank();

  /// The view's extents in Aether's order, checked against Extents.
  template <class KokkosView>
  static Extents extentsOf(const KokkosView& view) {
    static_assert(LayoutTraits<LayoutTag>::pitched, "aether::Array::adopt needs layout_soa");
    static_assert(std::same_as<typename KokkosView::value_type, T> && KokkosView::rank() == rank,
                  "aether::Array::adopt: the element type or the rank differs");
    static_assert(
        std::same_as<typename KokkosView::array_layout, Kokkos::LayoutLeft> ||
            (rank == 1 && std::same_as<typename KokkosView::array_layout, Kokkos::LayoutRight>),
        "aether::Array::adopt: the view must be LayoutLeft; declare it so, or write "
        "aether::permute<1, 0>(aether::from_kokkos(view)) to work on it in place");
    require_plain_elements<KokkosView>();
    auto shape = shape_of(view);
    std::ranges::rotate(shape, shape.begin() + 1);
    return checked_extents<Extents>("Array::adopt", shape);
  }

  template <class KokkosView>
  static index_t pitchOf(const KokkosView& view) {
    if constexpr (rank > 1) {
      if (view.size() > 0) return static_cast<index_t>(view.stride(1));
    }
    return static_cast<index_t>(view.extent(0));
  }

  template <class MemorySpace, class KokkosView>
  static BufferPtr hold(const KokkosView& view) {
    return hold_view(typename Store::template KokkosView<T, MemorySpace>(view),
                     device_of_space<typename KokkosView::memory_space>());
  }

  template <class KokkosView>
    requires Kokkos::is_view_v<KokkosView>
  static std::shared_ptr<Mirror> mirror(const KokkosView& view, const BufferPtr& host = nullptr,
                                        std::unique_ptr<SharedRecord> record = nullptr) {
    static_assert(std::same_as<typename KokkosView::memory_space, DeviceSpace>,
                  "aether::Array::adopt: the view must be in the default memory space");
    require_kokkos("Array::adopt");
    const auto shape = shape_of(extentsOf(view));
    return std::make_shared<Mirror>(view.label(), Store::format(shape), shape.back(), pitchOf(view),
                                    hold<DeviceSpace>(view), host, std::move(record));
  }

  template <DualView Dual>
  static std::shared_ptr<Mirror> mirror(const Dual& dual) {
    const auto& host = dual.view_host();
    const auto& device = dual.view_device();
    // An APU's host view is in the device's memory space.
    using Anywhere = typename Store::template KokkosView<T, Kokkos::AnonymousSpace>;
    const BufferPtr held =
        hold<HostSpace>(typename Store::template KokkosView<T, HostSpace>(Anywhere(host)));
    if (pitchOf(host) != pitchOf(device)) {
      refuse("Array::adopt", {"the DualView's pitches differ: ", pitchOf(host), " on the host and ",
                              pitchOf(device), " on the device"});
    }
    return mirror(device, held, std::make_unique<DualViewRecord<Dual>>(dual));
  }
};

}  // namespace aether::detail
