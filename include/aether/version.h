#pragma once

// The project's CMake file reads the version from here, so nothing may follow a number on its line.

/// The first number of the version: 1 in 1.2.3.
#define AETHER_VERSION_MAJOR 0
/// The second number of the version: 2 in 1.2.3.
#define AETHER_VERSION_MINOR 3
/// The third number of the version: 3 in 1.2.3.
#define AETHER_VERSION_PATCH 0

/// The version as one number, for comparisons in `#if`: 1.2.3 is 10203, as in `KOKKOS_VERSION`.
/// `<aether/version.h>` gives the four macros alone.
#define AETHER_VERSION \
  (AETHER_VERSION_MAJOR * 10000 + AETHER_VERSION_MINOR * 100 + AETHER_VERSION_PATCH)
