#pragma once

// std::numeric_limits of a Pack, which would otherwise call every limit 0.

#include <aether/simd/pack_ref.h>

namespace aether::detail {

template <class T, int Width>
struct PackLimits : std::numeric_limits<T> {
#define AETHER_PACK_LIMIT(name)                                       \
  static constexpr T name##_of_lane = std::numeric_limits<T>::name(); \
  KOKKOS_FUNCTION static constexpr Pack<T, Width> name() noexcept { return T{name##_of_lane}; }
  // NOLINTBEGIN(readability-identifier-naming): the standard's names
  AETHER_PACK_LIMIT(min)
  AETHER_PACK_LIMIT(max)
  AETHER_PACK_LIMIT(lowest)
  AETHER_PACK_LIMIT(epsilon)
  AETHER_PACK_LIMIT(round_error)
  AETHER_PACK_LIMIT(infinity)
  AETHER_PACK_LIMIT(quiet_NaN)
  AETHER_PACK_LIMIT(signaling_NaN)
  AETHER_PACK_LIMIT(denorm_min)
  // NOLINTEND(readability-identifier-naming)
#undef AETHER_PACK_LIMIT
};

}  // namespace aether::detail

template <class T, int Width>
struct std::numeric_limits<aether::Pack<T, Width>> : aether::detail::PackLimits<T, Width> {};

template <class Place, class Accessor>
struct std::numeric_limits<aether::detail::PackRef<Place, Accessor>>
    : std::numeric_limits<typename Place::Values> {};
