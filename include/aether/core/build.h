#pragma once

// How the including file is compiled. The linker keeps one copy of each inline function, so code
// that depends on this lies in an inline namespace that spells it out. Arrays and views do not, and
// can be passed between files that are built differently.

#include <Kokkos_Macros.hpp>

#if defined(KOKKOS_ENABLE_DEBUG_BOUNDS_CHECK) && !defined(AETHER_CHECK_BOUNDS)
#define AETHER_CHECK_BOUNDS
#endif

#if defined(KOKKOS_ENABLE_CUDA) || defined(KOKKOS_ENABLE_HIP) || defined(KOKKOS_ENABLE_SYCL)
#define AETHER_DETAIL_HAS_GPU
#endif

// The width follows the flags of the including file, not those that Kokkos was built with.
#ifdef AETHER_DETAIL_HAS_GPU
#define AETHER_DETAIL_VECTOR_BYTES 0
#elif __ARM_FEATURE_SVE_BITS + 0 == 2048
#define AETHER_DETAIL_VECTOR_BYTES 256
#elif __ARM_FEATURE_SVE_BITS + 0 == 1024
#define AETHER_DETAIL_VECTOR_BYTES 128
#elif defined(__AVX512F__) || __ARM_FEATURE_SVE_BITS + 0 == 512
#define AETHER_DETAIL_VECTOR_BYTES 64
#elif defined(__AVX__) || __ARM_FEATURE_SVE_BITS + 0 == 256
#define AETHER_DETAIL_VECTOR_BYTES 32
#else
#define AETHER_DETAIL_VECTOR_BYTES 16
#endif

#if !defined(AETHER_DETAIL_HAS_GPU) && (defined(__FMA__) || defined(__aarch64__))
#define AETHER_DETAIL_FUSES 1
#else
#define AETHER_DETAIL_FUSES 0
#endif

// Whether the compiler may assume that no number is NaN or infinite.
#if __FINITE_MATH_ONLY__ + 0 > 0 || defined(__INTEL_LLVM_COMPILER)
#define AETHER_DETAIL_ASSUMES_FINITE 1
#else
#define AETHER_DETAIL_ASSUMES_FINITE 0
#endif

#ifdef AETHER_CHECK_BOUNDS
#define AETHER_DETAIL_CHECKS 1
#else
#define AETHER_DETAIL_CHECKS 0
#endif

#define AETHER_DETAIL_JOIN(a, b) a##b
#define AETHER_DETAIL_SPELL(a, b) AETHER_DETAIL_JOIN(a, b)
#define AETHER_DETAIL_JOIN_BUILD(bytes, fuses, finite, checks) \
  simd##bytes##_fma##fuses##_finite##finite##_bounds##checks
#define AETHER_DETAIL_SPELL_BUILD(...) AETHER_DETAIL_JOIN_BUILD(__VA_ARGS__)

/// The namespace of types that hold registers, such as `simd32`.
#define AETHER_DETAIL_VECTORS AETHER_DETAIL_SPELL(simd, AETHER_DETAIL_VECTOR_BYTES)

/// The namespace of kernels and functions, such as `simd32_fma1_finite0_bounds0`.
#define AETHER_DETAIL_BUILD                                                  \
  AETHER_DETAIL_SPELL_BUILD(AETHER_DETAIL_VECTOR_BYTES, AETHER_DETAIL_FUSES, \
                            AETHER_DETAIL_ASSUMES_FINITE, AETHER_DETAIL_CHECKS)
