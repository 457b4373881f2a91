#pragma once

// Everything that depends on the CPU's vector instructions. On x86 it names them directly, since
// <immintrin.h> takes a compiler half as long to read as all of Kokkos.

#include <aether/simd/halves.h>

#include <cmath>
#include <cstring>

#if AETHER_DETAIL_VECTOR_BYTES > 0 && defined(__aarch64__)
#include <arm_neon.h>
#endif

namespace aether::detail {

template <class T>
concept Vectorisable = std::is_arithmetic_v<T> && !std::is_same_v<T, bool> && sizeof(T) <= 8;

template <class T>
inline constexpr int native_width = Vectorisable<T> && vector_bytes > 0
                                        ? static_cast<int>(vector_bytes / sizeof(T))
                                        : 1;

template <std::size_t Bytes>
using SignedOfSize = std::conditional_t<
    Bytes == 1, std::int8_t,
    std::conditional_t<Bytes == 2, std::int16_t,
                       std::conditional_t<Bytes == 4, std::int32_t, std::int64_t>>>;

/// The most bytes that the instructions below take at once.
#ifdef __SSE2__
inline constexpr std::size_t instruction_bytes = vector_bytes;
#else
inline constexpr std::size_t instruction_bytes = 16;
#endif

/// Stores a register past the cache, or returns false. That needs an aligned address.
template <class Native>
AETHER_INLINE bool stream_register([[maybe_unused]] void* to,
                                   [[maybe_unused]] const Native& values) {
#if AETHER_DETAIL_VECTOR_BYTES > 0 && defined(__SSE2__)
  if constexpr (is_halves<Native>) {
    return stream_register(to, values.low) &&
           stream_register(static_cast<char*>(to) + sizeof(values.low), values.high);
  } else if constexpr (sizeof(Native) == vector_bytes) {
    if (reinterpret_cast<std::uintptr_t>(to) % vector_bytes != 0) [[unlikely]] {
      return false;
    }
    // Not as `asm`, after which GCC would load again whatever it had in registers.
    using Words = typename Vector<long long, sizeof(Native) / 8>::type;
#if defined(__clang__)
    __builtin_nontemporal_store((Words)values, static_cast<Words*>(to));
#elif AETHER_DETAIL_VECTOR_BYTES == 64
    __builtin_ia32_movntdq512(static_cast<Words*>(to), (Words)values);
#elif AETHER_DETAIL_VECTOR_BYTES == 32
    __builtin_ia32_movntdq256(static_cast<Words*>(to), (Words)values);
#else
    __builtin_ia32_movntdq(static_cast<Words*>(to), (Words)values);
#endif
    return true;
  }
#endif
  return false;
}

/// Whether the CPU can load and store some lanes of these Packs, and leave the others' memory
/// alone.
template <class T, int Width>
inline constexpr bool has_masked_moves =
#if AETHER_DETAIL_VECTOR_BYTES > 0 && defined(__AVX__)
    Vectorisable<T> && sizeof(T) >= 4 && sizeof(T) * Width >= 16;
#else
    false;
#endif

#if AETHER_DETAIL_VECTOR_BYTES > 0 && defined(__AVX__)
/// Compilers differ in the pointers that their builtins take.
struct AnyPointer {
  const void* address;

  template <class T>
  AETHER_INLINE operator T*() const {
    return static_cast<T*>(const_cast<void*>(address));
  }
};

/// The lanes that `bits` has set from memory, and the others from `rest`.
template <class Bits, class Native>
AETHER_INLINE Native load_where(const Bits& bits, const void* first, const Native& rest) {
  if constexpr (is_halves<Native>) {
    return {load_where(bits.low, first, rest.low),
            load_where(bits.high, static_cast<const char*>(first) + sizeof(rest.low), rest.high)};
  } else {
    using Words = typename Vector<int, sizeof(Native) / 4>::type;
#ifdef __AVX512F__
    if constexpr (sizeof(Native) == 64) {
      return (Native)__builtin_ia32_loadups512_mask(
          AnyPointer{first}, (typename Vector<float, sizeof(Native) / 4>::type) rest,
          __builtin_ia32_cmpd512_mask((Words)bits, Words{}, 4, 0xffff));
    }
#endif
    if constexpr (sizeof(Native) == 32)
      return bits ? (Native)__builtin_ia32_maskloadps256(AnyPointer{first}, (Words)bits) : rest;
    if constexpr (sizeof(Native) == 16)
      return bits ? (Native)__builtin_ia32_maskloadps(AnyPointer{first}, (Words)bits) : rest;
  }
}

template <class Bits, class Native>
AETHER_INLINE void store_where(const Bits& bits, void* first, const Native& values) {
  if constexpr (is_halves<Native>) {
    store_where(bits.low, first, values.low);
    store_where(bits.high, static_cast<char*>(first) + sizeof(values.low), values.high);
  } else {
    using Words = typename Vector<int, sizeof(Native) / 4>::type;
    const auto floats = (typename Vector<float, sizeof(Native) / 4>::type) values;
#ifdef __AVX512F__
    if constexpr (sizeof(Native) == 64) {
      __builtin_ia32_storeups512_mask(AnyPointer{first}, floats,
                                      __builtin_ia32_cmpd512_mask((Words)bits, Words{}, 4, 0xffff));
    }
#endif
    if constexpr (sizeof(Native) == 32)
      __builtin_ia32_maskstoreps256(AnyPointer{first}, (Words)bits, floats);
    if constexpr (sizeof(Native) == 16)
      __builtin_ia32_maskstoreps(AnyPointer{first}, (Words)bits, floats);
  }
}
#else
template <class Bits, class Native>
Native load_where(const Bits& bits, const void* first, const Native& rest);
template <class Bits, class Native>
void store_where(const Bits& bits, void* first, const Native& values);
#endif

/// Orders streamed stores before later ones.
inline void fence_streams() {
#if AETHER_DETAIL_VECTOR_BYTES > 0 && defined(__SSE2__)
  __builtin_ia32_sfence();
#endif
}

/// The compiler forgets how `value` came about. It can then neither fuse the operation that made it
/// with the next, nor reorder the two, nor assume that it is finite. It costs a CPU no instruction.
template <class Value>
AETHER_INLINE void forget([[maybe_unused]] Value& value) {
#if AETHER_DETAIL_VECTOR_BYTES > 0
  [[maybe_unused]] constexpr bool in_vector_register =
      std::is_same_v<Value, float> || std::is_same_v<Value, double> ||
      (!std::is_arithmetic_v<Value> && sizeof(Value) >= 16 && sizeof(Value) <= instruction_bytes);
  if constexpr (is_halves<Value>) {
    forget(value.low);
    forget(value.high);
  } else if constexpr (std::is_integral_v<Value>) {
    __asm__("" : "+r"(value));
#if defined(__SSE2__)
  } else if constexpr (in_vector_register) {
    __asm__("" : "+v"(value));
#elif defined(__aarch64__)
  } else if constexpr (in_vector_register) {
    __asm__("" : "+w"(value));
#endif
  } else {
    __asm__("" : "+m"(value));
  }
#elif AETHER_DETAIL_ASSUMES_FINITE || defined(__ASSOCIATIVE_MATH__)
  // A GPU's compilers share no such constraint, so there it costs a store, and only in fast math.
  if constexpr (std::is_same_v<Value, float> || std::is_same_v<Value, double>) {
    const volatile Value stored = value;
    value = stored;
  }
#endif
}

#if AETHER_DETAIL_VECTOR_BYTES > 0
inline namespace AETHER_DETAIL_BUILD {

/// Correctly rounded instructions for one register of floats or doubles. Under -ffast-math a
/// compiler would replace `/` and the intrinsic square root by estimates.
template <class T, int Width>
struct Instructions {
  using Native = typename Vector<T, Width>::type;
  static constexpr bool single = std::is_same_v<T, float>;

#if defined(__AVX__)
#define AETHER_SQRT(suffix) __asm__("vsqrtp" suffix " {%1, %0|%0, %1}" : "=v"(a) : "v"(a))
#define AETHER_DIVIDE(suffix) \
  __asm__("vdivp" suffix " {%2, %1, %0|%0, %1, %2}" : "=v"(a) : "v"(a), "v"(b))
#elif defined(__SSE2__)
#define AETHER_SQRT(suffix) __asm__("sqrtp" suffix " %0, %0" : "+x"(a))
#define AETHER_DIVIDE(suffix) __asm__("divp" suffix " {%1, %0|%0, %1}" : "+x"(a) : "x"(b))
#else
#define AETHER_SQRT(suffix) \
  for (int lane = 0; lane < Width; ++lane) a[lane] = std::sqrt(a[lane])
#define AETHER_DIVIDE(suffix) (forget(b), a /= b, forget(a))
#endif

  AETHER_INLINE static Native sqrt(Native a) {
#ifdef __aarch64__
    if constexpr (single) {
      return vsqrtq_f32(a);
    } else {
      return vsqrtq_f64(a);
    }
#else
    if constexpr (single) {
      AETHER_SQRT("s");
    } else {
      AETHER_SQRT("d");
    }
    return a;
#endif
  }

  AETHER_INLINE static Native divide(Native a, Native b) {
    if constexpr (single) {
      AETHER_DIVIDE("s");
    } else {
      AETHER_DIVIDE("d");
    }
    return a;
  }
#undef AETHER_DIVIDE
#undef AETHER_SQRT

#if AETHER_DETAIL_FUSES
  AETHER_INLINE static Native fma(Native a, Native b, Native c) {
#ifdef __aarch64__
    if constexpr (single) return vfmaq_f32(c, a, b);
    if constexpr (!single) return vfmaq_f64(c, a, b);
#elif __has_builtin(__builtin_elementwise_fma)
    return __builtin_elementwise_fma(a, b, c);
#else
#ifdef __AVX512F__
    constexpr int rounding = 4;  // The current mode.
    if constexpr (sizeof(a) == 64 && single)
      return __builtin_ia32_vfmaddps512_mask(a, b, c, -1, rounding);
    if constexpr (sizeof(a) == 64 && !single)
      return __builtin_ia32_vfmaddpd512_mask(a, b, c, -1, rounding);
#endif
    if constexpr (sizeof(a) == 32 && single) return __builtin_ia32_vfmaddps256(a, b, c);
    if constexpr (sizeof(a) == 32 && !single) return __builtin_ia32_vfmaddpd256(a, b, c);
    if constexpr (sizeof(a) == 16 && single) return __builtin_ia32_vfmaddps(a, b, c);
    if constexpr (sizeof(a) == 16 && !single) return __builtin_ia32_vfmaddpd(a, b, c);
#endif
  }
#endif
};

}  // namespace AETHER_DETAIL_BUILD

/// The whole products of the low halves of unsigned 64-bit lanes. GCC would multiply all 64 bits.
template <class Native>
AETHER_INLINE Native low_halves_product(const Native& a, const Native& b) {
#if defined(__SSE2__) && !defined(__clang__)
  using Halves = typename Vector<int, sizeof(a) / 4>::type;
#ifdef __AVX512F__
  if constexpr (sizeof(a) == 64) {
    using Whole = typename Vector<long long, sizeof(a) / 8>::type;
    return (Native)__builtin_ia32_pmuludq512_mask((Halves)a, (Halves)b, Whole{}, -1);
  }
#endif
#ifdef __AVX2__
  if constexpr (sizeof(a) == 32) return (Native)__builtin_ia32_pmuludq256((Halves)a, (Halves)b);
#endif
  if constexpr (sizeof(a) == 16) return (Native)__builtin_ia32_pmuludq128((Halves)a, (Halves)b);
#endif
  return (a & 0xffffffff) * (b & 0xffffffff);
}

template <class Half>
AETHER_INLINE Halves<Half> low_halves_product(const Halves<Half>& a, const Halves<Half>& b) {
  return {low_halves_product(a.low, b.low), low_halves_product(a.high, b.high)};
}

/// Whether any bit of a comparison's result is set.
template <class Bits>
AETHER_INLINE bool any_bit(const Bits& bits) {
#ifdef __AVX512F__
  if constexpr (sizeof(Bits) == 64) {
    using Words = typename Vector<int, sizeof(Bits) / 4>::type;
    constexpr int unequal = 4;
    return __builtin_ia32_cmpd512_mask((Words)bits, Words{}, unequal, 0xffff) != 0;
  }
#endif
#ifdef __AVX__
  if constexpr (sizeof(Bits) == 32) {
    using Words = typename Vector<long long, sizeof(Bits) / 8>::type;
    return __builtin_ia32_ptestz256((Words)bits, (Words)bits) == 0;
  }
#endif
  std::uint64_t words[(sizeof(Bits) + 7) / 8] = {};
  std::memcpy(words, &bits, sizeof(Bits));
  std::uint64_t merged = 0;
  for (const std::uint64_t word : words) merged |= word;
  return merged != 0;
}
template <class Half>
AETHER_INLINE bool any_bit(const Halves<Half>& bits) {
  return any_bit(bits.low | bits.high);
}
#else
template <class Native>
Native low_halves_product(const Native& a, const Native& b);
template <class Bits>
bool any_bit(const Bits& bits);
#endif

}  // namespace aether::detail
