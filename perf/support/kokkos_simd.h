#pragma once

// Kokkos's SIMD type at the width of this file's flags. By itself it has the width that Kokkos was
// built for, which is one lane in Debian's.

#include <Kokkos_Core.hpp>

#pragma push_macro("KOKKOS_ARCH_AVX512XEON")
#pragma push_macro("KOKKOS_ARCH_AVX2")
#if defined(__AVX512DQ__) && !defined(KOKKOS_ARCH_AVX512XEON) && !defined(KOKKOS_ARCH_AVX2)
#define KOKKOS_ARCH_AVX512XEON
#elif defined(__AVX2__) && !defined(KOKKOS_ARCH_AVX512XEON) && !defined(KOKKOS_ARCH_AVX2)
#define KOKKOS_ARCH_AVX2
#endif
#include <Kokkos_SIMD.hpp>
#pragma pop_macro("KOKKOS_ARCH_AVX2")
#pragma pop_macro("KOKKOS_ARCH_AVX512XEON")

namespace perf {

#if KOKKOS_VERSION >= 40600
using Simd = Kokkos::Experimental::simd<double>;
#else
using Simd = Kokkos::Experimental::native_simd<double>;
#endif

}  // namespace perf
