#pragma once

#include <aether/core/config.h>

namespace aether::detail {

/// `Space()`, without allocating. Kokkos 4 allocates a reference count for each one that it builds.
/// That owns nothing, so one may be kept for good.
template <class Space>
Space default_instance() {
#if KOKKOS_VERSION < 50000
  static const Space& kept = *new Space;
  return kept;
#else
  return Space();
#endif
}

}  // namespace aether::detail
