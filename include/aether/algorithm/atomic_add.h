#pragma once

#include <aether/simd/compare.h>

namespace aether::detail {

/// Whether a GPU's own floating-point atomics work on the memory at `address`. Those of AMD's
/// gfx90a do nothing at all on pinned, managed or other fine-grained memory, so Kokkos never uses
/// them.
bool takes_hardware_atomics(const void* address);

/// `in_hardware` is what `takes_hardware_atomics` has said of this memory.
template <class T>
AETHER_INLINE void add_atomically(T& element, T term, [[maybe_unused]] bool in_hardware) {
#ifdef __HIP_DEVICE_COMPILE__
  if constexpr (std::is_floating_point_v<T>) {
    if (in_hardware) return static_cast<void>(unsafeAtomicAdd(&element, term));
  }
#endif
  Kokkos::atomic_add(&element, term);
}

/// Most terms change nothing, and cost only a load. Kokkos's own would drop NaN.
template <bool Smallest, class T>
AETHER_INLINE void keep_extreme_atomically(T& element, T term) {
  static_assert(Vectorisable<T>, "aether::Accumulator: a minimum or a maximum needs real elements");
  for (T seen = Kokkos::atomic_load(&element); !aether::isnan(seen);) {
    if (extreme<Smallest>(term, seen) == seen) return;
    const T expected = seen;
    seen = Kokkos::atomic_compare_exchange(&element, expected, term);
    if (seen == expected) return;
  }
}

}  // namespace aether::detail
