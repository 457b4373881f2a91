#ifdef __x86_64__

#include <immintrin.h>

#include "kernels_impl.h"

namespace aether::detail {
namespace {

struct Avx2 {
  static constexpr int lanes = 2;
  using Vector = Bytes<lanes>::type;
  static constexpr bool shuffles = true;
  static constexpr bool masks = false;
  static constexpr int unrolled_ways = 8;

  template <class Address>
  static void gather(Vector& vector, const Address& address) {
    vector = (Vector)_mm256_loadu2_m128i(reinterpret_cast<const __m128i*>(address(1)),
                                         reinterpret_cast<const __m128i*>(address(0)));
  }

  template <class Address>
  static void scatter(const Vector& vector, const Address& address) {
    _mm_storeu_si128(reinterpret_cast<__m128i*>(address(0)),
                     _mm256_castsi256_si128((__m256i)vector));
    _mm_storeu_si128(reinterpret_cast<__m128i*>(address(1)),
                     _mm256_extracti128_si256((__m256i)vector, 1));
  }

  static void addPicked(Vector& out, const Vector& in, const Vector& picks) {
    out |= (Vector)_mm256_shuffle_epi8((__m256i)in, (__m256i)picks);
  }

  static void stream(std::byte* to, const Vector& vector) {
    _mm256_stream_si256(reinterpret_cast<__m256i*>(to), (__m256i)vector);
  }

  static void fence() { _mm_sfence(); }
};

}  // namespace

const HostKernels avx2_kernels = Kernels<Avx2>::table();

}  // namespace aether::detail

#endif
