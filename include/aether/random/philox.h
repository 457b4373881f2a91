#pragma once

// Philox4x32-10, from Salmon, Moraes, Dror and Shaw, "Parallel random numbers: as easy as 1, 2, 3".

#include <aether/simd/mixed.h>

namespace aether::detail {

/// Four 32-bit words, each in the low half of a Word: a std::uint64_t, or a Pack of them. The high
/// halves mean nothing.
template <class Word>
struct PhiloxBlock {
  Word words[4];
};

template <class Word>
AETHER_INLINE Word widening_product(const Word& word, std::uint64_t factor) {
  if constexpr (width_of<Word> > 1) {
    return Word::fromNative(low_halves_product(word.native(), Word(factor).native()));
  } else {
    return (word & 0xffffffff) * factor;
  }
}

/// The counter is the low and the high half of `low`, and then those of `high`.
template <class Word, class High>
AETHER_INLINE PhiloxBlock<Word> philox(std::uint64_t key, const Word& low, const High& high) {
  Word a = low;
  Word b = low >> 32;
  Word c = high;
  Word d = high >> 32;
  auto first_key = static_cast<std::uint32_t>(key);
  auto second_key = static_cast<std::uint32_t>(key >> 32);
  AETHER_UNROLL
  for (int round = 0; round < 10; ++round) {
    Word from_a = widening_product(a, 0xD2511F53);
    Word from_c = widening_product(c, 0xCD9E8D57);
    a = (from_c >> 32) ^ (b ^ first_key);
    c = (from_a >> 32) ^ (d ^ second_key);
    b = from_c;
    d = from_a;
    first_key += 0x9E3779B9;
    second_key += 0xBB67AE85;
  }
  return {{a, b, c, d}};
}

}  // namespace aether::detail
