#pragma once

// Everything that depends on the CPU's vector instructions. The width follows the flags of the
// including file, not those that Kokkos was built with.

#include <aether/core/config.h>

#include <cstring>

#ifdef AETHER_DETAIL_HAS_GPU
#define AETHER_DETAIL_VECTOR_BYTES 0
#elif defined(__AVX512F__)
#define AETHER_DETAIL_VECTOR_BYTES 64
#elif defined(__AVX__)
#define AETHER_DETAIL_VECTOR_BYTES 32
#elif defined(__ARM_FEATURE_SVE_BITS) && __ARM_FEATURE_SVE_BITS > 128
#define AETHER_DETAIL_VECTOR_BYTES (__ARM_FEATURE_SVE_BITS / 8)
#else
#define AETHER_DETAIL_VECTOR_BYTES 16
#endif

#if AETHER_DETAIL_VECTOR_BYTES > 0 && defined(__SSE2__)
#include <immintrin.h>
#elif AETHER_DETAIL_VECTOR_BYTES > 0 && defined(__aarch64__)
#include <arm_neon.h>
#endif

namespace aether::detail {

inline constexpr std::size_t vector_bytes = AETHER_DETAIL_VECTOR_BYTES;

template <class T>
concept Vectorisable = std::is_arithmetic_v<T> && !std::is_same_v<T, bool> && sizeof(T) <= 8;

template <class T>
inline constexpr int native_width = Vectorisable<T> && vector_bytes > 0
                                        ? static_cast<int>(vector_bytes / sizeof(T))
                                        : 1;

template <class T, int Width>
struct Register {
  using type [[gnu::vector_size(sizeof(T) * Width)]] = T;
  using unaligned [[gnu::vector_size(sizeof(T) * Width), gnu::aligned(alignof(T))]] = T;
};
template <class T>
struct Register<T, 1> {
  using type = T;
  using unaligned = T;
};

template <std::size_t Bytes>
using SignedOfSize = std::conditional_t<
    Bytes == 1, std::int8_t,
    std::conditional_t<Bytes == 2, std::int16_t,
                       std::conditional_t<Bytes == 4, std::int32_t, std::int64_t>>>;

#if AETHER_DETAIL_VECTOR_BYTES > 0
/// Replaces each of `values` by its square root. A loop over std::sqrt would not vectorise,
/// because it must set errno.
template <class T, int Width>
AETHER_INLINE void sqrt_in_place(typename Register<T, Width>::type& values) {
  [[maybe_unused]] constexpr bool single = std::is_same_v<T, float>;
  constexpr std::size_t bytes = sizeof(values);
#ifdef __SSE2__
  constexpr std::size_t widest = vector_bytes;
#else
  constexpr std::size_t widest = 16;
#endif
  if constexpr (bytes > widest) {
    typename Register<T, Width / 2>::type halves[2];
    std::memcpy(halves, &values, bytes);
    sqrt_in_place<T, Width / 2>(halves[0]);
    sqrt_in_place<T, Width / 2>(halves[1]);
    std::memcpy(&values, halves, bytes);
#if defined(__SSE2__)
  } else if constexpr (bytes == 64 && single) {
    values = _mm512_maskz_sqrt_ps(0xffff, values);
  } else if constexpr (bytes == 64) {
    values = _mm512_maskz_sqrt_pd(0xff, values);
  } else if constexpr (bytes == 32 && single) {
    values = _mm256_sqrt_ps(values);
  } else if constexpr (bytes == 32) {
    values = _mm256_sqrt_pd(values);
  } else if constexpr (bytes == 16 && single) {
    values = _mm_sqrt_ps(values);
  } else if constexpr (bytes == 16) {
    values = _mm_sqrt_pd(values);
#elif defined(__aarch64__)
  } else if constexpr (bytes == 16 && single) {
    values = vsqrtq_f32(values);
  } else if constexpr (bytes == 16) {
    values = vsqrtq_f64(values);
#endif
  } else {
    for (int lane = 0; lane < Width; ++lane) values[lane] = std::sqrt(values[lane]);
  }
}

/// Whether any bit of a comparison's result is set.
template <class Bits>
AETHER_INLINE bool any_bit(const Bits& bits) {
#ifdef __AVX__
  if constexpr (sizeof(Bits) == 32) {
    return _mm256_testz_si256(reinterpret_cast<__m256i>(bits), reinterpret_cast<__m256i>(bits)) ==
           0;
  }
#endif
  std::uint64_t words[(sizeof(Bits) + 7) / 8] = {};
  std::memcpy(words, &bits, sizeof(Bits));
  std::uint64_t merged = 0;
  for (const std::uint64_t word : words) merged |= word;
  return merged != 0;
}
#else
template <class T, int Width>
void sqrt_in_place(typename Register<T, Width>::type& values);
template <class Bits>
bool any_bit(const Bits& bits);
#endif

}  // namespace aether::detail
