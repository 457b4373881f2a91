#ifdef __x86_64__

#include <immintrin.h>

#include "kernels_impl.h"

namespace aether::detail {
namespace {

// The masked intrinsics stand in for plain ones whose undefined inputs make GCC 12 warn.
struct Avx512 {
  static constexpr int lanes = 4;
  using Vector = Bytes<lanes>::type;
  static constexpr bool shuffles = true;
  static constexpr bool masks = true;
  static constexpr int unrolled_ways = 8;

  template <class Address>
  static void gather(Vector& vector, const Address& address) {
    const auto lane = [&](int k) {
      return _mm_loadu_si128(reinterpret_cast<const __m128i*>(address(k)));
    };
    __m512i all = _mm512_maskz_broadcast_i32x4(0xffff, lane(0));
    all = _mm512_inserti32x4(all, lane(1), 1);
    all = _mm512_inserti32x4(all, lane(2), 2);
    vector = (Vector)_mm512_inserti32x4(all, lane(3), 3);
  }

  template <class Address>
  static void scatter(const Vector& vector, const Address& address) {
    eachLane(vector, [&](int k, __m128i bytes) {
      _mm_storeu_si128(reinterpret_cast<__m128i*>(address(k)), bytes);
    });
  }

  template <class Address>
  static void scatterMasked(const Vector& vector, std::uint16_t bits, const Address& address) {
    eachLane(vector, [&](int k, __m128i bytes) { _mm_mask_storeu_epi8(address(k), bits, bytes); });
  }

  template <class Visit>
  static void eachLane(const Vector& vector, const Visit& lane) {
    lane(0, _mm512_maskz_extracti32x4_epi32(0xf, (__m512i)vector, 0));
    lane(1, _mm512_maskz_extracti32x4_epi32(0xf, (__m512i)vector, 1));
    lane(2, _mm512_maskz_extracti32x4_epi32(0xf, (__m512i)vector, 2));
    lane(3, _mm512_maskz_extracti32x4_epi32(0xf, (__m512i)vector, 3));
  }

  static void addPicked(Vector& out, const Vector& in, const Vector& picks) {
    out |= (Vector)_mm512_shuffle_epi8((__m512i)in, (__m512i)picks);
  }

  static void stream(std::byte* to, const Vector& vector) {
    _mm512_stream_si512(reinterpret_cast<__m512i*>(to), (__m512i)vector);
  }

  static void fence() { _mm_sfence(); }
};

}  // namespace

const HostKernels avx512_kernels = Kernels<Avx512>::table();

}  // namespace aether::detail

#endif
