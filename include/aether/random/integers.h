#pragma once

// Integers in a range without bias, by D. Lemire's "Fast random integer generation in an interval"
// (2019).

#include <aether/random/philox.h>

namespace aether::detail {

/// The high 64 bits of a b.
template <class Word>
AETHER_INLINE Word high_product(const Word& a, const Word& b) {
  constexpr std::uint64_t half = 0xffffffff;
  Word middle = (a >> 32) * (b & half) + ((a & half) * (b & half) >> 32);
  return (a >> 32) * (b >> 32) + (middle >> 32) +
         (((middle & half) + (a & half) * (b >> 32)) >> 32);
}

/// A number below `count`. The few bits that would favour some results are drawn again, with the
/// next key.
template <class Word>
AETHER_INLINE Word uniform_below(std::uint64_t key, const Word& ids, const Word& draws,
                                 const Word& count) {
  Word result = 0;
  for (decltype(count > 0U) open = true; aether::any(open); ++key) {
    PhiloxBlock<Word> block = philox(key, ids, draws);
    Word bits = (block.words[0] & 0xffffffff) | block.words[1] << 32;
    result = aether::select(open, high_product(bits, count), result);
    open = open && bits * count < count;
    if (aether::any(open)) open = open && bits * count < (Word(0) - count) % count;
  }
  return result;
}

}  // namespace aether::detail
