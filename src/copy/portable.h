#pragma once

// The instruction set of any CPU: SSE2 on x86, NEON on Arm, and plain C++ elsewhere.

#include "kernels_impl.h"

#if defined(__SSE2__)
#include <emmintrin.h>
#elif defined(__aarch64__)
#include <arm_neon.h>
#endif

namespace aether::detail {
namespace {

template <int Lanes>
struct Portable {
  static constexpr int lanes = Lanes;
  using Vector = typename Bytes<Lanes>::type;
#ifdef __aarch64__
  static constexpr bool shuffles = true;
#else
  static constexpr bool shuffles = Lanes > 1;
#endif
  static constexpr bool masks = Lanes > 1;
  static constexpr int unrolled_ways = 4;

  template <class Address>
  static void gather(Vector& vector, const Address& address) {
    for (int lane = 0; lane < Lanes; ++lane) {
      std::memcpy(reinterpret_cast<char*>(&vector) + std::ptrdiff_t{16} * lane, address(lane), 16);
    }
  }

  template <class Address>
  static void scatter(const Vector& vector, const Address& address) {
    for (int lane = 0; lane < Lanes; ++lane) {
      std::memcpy(address(lane), reinterpret_cast<const char*>(&vector) + std::ptrdiff_t{16} * lane,
                  16);
    }
  }

  template <class Address>
  static void scatterMasked(const Vector& vector, std::uint16_t bits, const Address& address) {
    for (int k = 0; k < 16 * Lanes; ++k) {
      if ((bits >> k % 16 & 1) != 0) address(k / 16)[k % 16] = std::byte{vector[k]};
    }
  }

  static void addPicked(Vector& out, const Vector& in, const Vector& picks) {
#ifdef __aarch64__
    if constexpr (Lanes == 1) {
      out |= vqtbl1q_u8(in, picks);
      return;
    }
#endif
    for (int k = 0; k < 16 * Lanes; ++k) {
      if (picks[k] < 16) out[k] |= in[k / 16 * 16 + picks[k]];
    }
  }

  static void stream(std::byte* to, const Vector& vector) {
#ifdef __SSE2__
    for (int lane = 0; lane < Lanes; ++lane) {
      _mm_stream_si128(reinterpret_cast<__m128i*>(to) + lane,
                       _mm_loadu_si128(reinterpret_cast<const __m128i*>(&vector) + lane));
    }
#else
    std::memcpy(to, &vector, sizeof(vector));
#endif
  }

  static void fence() {
#ifdef __SSE2__
    _mm_sfence();
#endif
  }
};

}  // namespace

}  // namespace aether::detail
