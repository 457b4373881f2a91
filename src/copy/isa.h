#pragma once

// The host kernels are written once for registers of any number of 16-byte lanes. An instruction
// set is a class in an anonymous namespace, which keeps each instantiation local to its file, with
//   lanes, Vector                 Vector is Bytes<lanes>::type
//   gather(vector, address_of_lane), scatter(vector, address_of_lane)   the latter from lane 0 on
//   shuffles, addPicked(out, in, picks)   ORs in a byte shuffle within each lane, if it has one
//   masks, scatterMasked(vector, bits, address_of_lane)   only some bytes of each, if it can
//   unrolled_ways                 up to how many ways a shuffle gets code of its own
//   stream(to, vector)            an aligned store past the cache
//   fence()

#include <cstring>
#include <type_traits>
#include <utility>

#include "kernels.h"

// As in <aether/core/config.h>, which would bring Kokkos with it.
#if defined(__NVCC__) || !defined(__OPTIMIZE__)
#define AETHER_UNROLL
#else
#define AETHER_UNROLL _Pragma("GCC unroll 16")
#endif

namespace aether::detail {

template <int Lanes, class Word = std::uint8_t>
struct Bytes {
  using type [[gnu::vector_size(16 * Lanes)]] = Word;
};

}  // namespace aether::detail
