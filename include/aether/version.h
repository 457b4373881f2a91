#pragma once

// The project's CMake file reads the version from here.
#define AETHER_VERSION_MAJOR 0
#define AETHER_VERSION_MINOR 2
#define AETHER_VERSION_PATCH 0

/// For comparisons in `#if`: 1.2.3 is 10203, as in KOKKOS_VERSION.
#define AETHER_VERSION \
  (AETHER_VERSION_MAJOR * 10000 + AETHER_VERSION_MINOR * 100 + AETHER_VERSION_PATCH)
