#pragma once

// A GPU fetches whole sectors, and in layout_soa a sector holds one entry of several samples. So a
// team moves those samples together, between an operand and contiguous copies.

#include <aether/linalg/matrix_loops.h>

namespace aether::linalg::detail {

/// The elements from one copy to the next, each of which starts a sector.
template <class ViewType>
AETHER_INLINE index_t staged_size(const ViewType& view) {
  constexpr index_t sector = sector_bytes / sizeof(typename ViewType::value_type);
  return (Kokkos::max<index_t>(sample_size(view), 1) + sector - 1) / sector * sector;
}

/// Column-major copies of some samples of a view. The caller puts barriers between the members.
template <class ViewType, class Crew>
struct Stage {
  using T = typename ViewType::value_type;
  using Accessor = typename Crew::template Accessor<T>;
  static constexpr bool is_output = !std::is_const_v<typename ViewType::element_type>;

  const ViewType& view;
  const Crew& crew;
  T* data;
  Range samples;

  /// Copies an input in, and an output if the routine `updates` it.
  AETHER_INLINE void fill(bool updates) const {
    if (is_output && !updates) return;
    share([](const auto& element, T& copy) { copy = element; });
  }

  /// Copies an output back.
  AETHER_INLINE void empty() const {
    if constexpr (is_output) {
      share([](auto&& element, const T& copy) { element = copy; });
    }
  }

  AETHER_INLINE auto operator[](index_t sample) const {
    using Copy = View<T, typename ViewType::extents_type, layout_left, DeviceSpace, Accessor>;
    return SampleRef<Copy, index_t>(
        Copy(data + (sample - samples.begin) * staged_size(view), view.extents()), 0);
  }

 private:
  /// Neighbouring threads take neighbours in the view.
  template <class Mover>
  AETHER_INLINE void share(const Mover& move) const {
    constexpr std::size_t last = ViewType::rank() - 1;
    const index_t size = sample_size(view);
    const index_t count = samples.end - samples.begin;
    const bool samples_fastest =
        Kokkos::abs(step_of(view.mapping(), last)) <= Kokkos::abs(step_of(view.mapping(), 0));
    const index_t fastest = samples_fastest ? count : size;
    for (index_t flat = crew.worker; flat < size * count; flat += crew.workers) {
      const index_t slow = flat / fastest;
      const index_t fast = flat - slow * fastest;
      const index_t k = samples_fastest ? slow : fast;
      const index_t own = samples_fastest ? fast : slow;
      T& copy = Accessor{}.access(data, own * staged_size(view) + k);
      if constexpr (last == 0) {
        move(view(samples.begin + own), copy);
      } else if constexpr (last == 1) {
        move(view(k, samples.begin + own), copy);
      } else {
        move(view(k % view.extent(0), k / view.extent(0), samples.begin + own), copy);
      }
    }
  }
};

}  // namespace aether::linalg::detail
