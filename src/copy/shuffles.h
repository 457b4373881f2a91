#pragma once

// The host kernels that interleave, separate or respace short elements by shuffling bytes.

#include "isa.h"

namespace aether::detail {

template <class Isa>
struct Shuffles {
  using Count = std::int64_t;
  using Vector = typename Isa::Vector;

  /// Ways is shuffle.ways, or 0 to leave that to run time. Lane l of interleaved register i holds
  /// the bytes from 16 (i + ways l).
  template <int Ways, bool Split>
  static void weave(const std::byte* from, std::byte* to, const Count* offsets, Count bytes,
                    const Shuffle& shuffle) {
    constexpr Count width = sizeof(Vector);
    constexpr int most = Ways > 0 ? Ways : Shuffle::most_ways;
    const int ways = Ways == 0 && shuffle.ways < most ? shuffle.ways : most;
    Count rows[most] = {};
    Vector picks[most][most];
    Vector in[most] = {};
    for (int j = 0; j < ways; ++j) {
      rows[j] = offsets[j];
      for (int i = 0; i < ways; ++i) {
        Isa::gather(picks[j][i], [&](int) { return shuffle.picks[j][i]; });
      }
    }
    for (Count block = 0; block < bytes; block += width) {
      const Count at = block + width <= bytes ? block : bytes - width;
      const auto woven = [&](int i, int lane) { return at * ways + Count{16} * (i + ways * lane); };
      AETHER_UNROLL
      for (int i = 0; i < ways; ++i) {
        Vector loaded;
        if constexpr (Split) {
          Isa::gather(loaded, [&](int lane) { return from + woven(i, lane); });
        } else {
          std::memcpy(&loaded, from + rows[i] + at, width);
        }
        in[i] = loaded;
      }
      AETHER_UNROLL
      for (int j = 0; j < ways; ++j) {
        Vector out{};
        AETHER_UNROLL
        for (int i = 0; i < ways; ++i) Isa::addPicked(out, in[i], picks[j][i]);
        if constexpr (Split) {
          std::memcpy(to + rows[j] + at, &out, width);
        } else {
          Isa::scatter(out, [&](int lane) { return to + woven(j, lane); });
        }
      }
    }
  }

  template <bool Split, int Ways = Isa::unrolled_ways>
  static void weaveAny(const std::byte* from, std::byte* to, const Count* offsets, Count bytes,
                       const Shuffle& shuffle) {
    if constexpr (Ways < 2) {
      weave<0, Split>(from, to, offsets, bytes, shuffle);
    } else if (shuffle.ways == Ways) {
      weave<Ways, Split>(from, to, offsets, bytes, shuffle);
    } else {
      weaveAny<Split, Ways - 1>(from, to, offsets, bytes, shuffle);
    }
  }

  static void split(const std::byte* from, DestinationRows to, Count bytes,
                    const Shuffle& shuffle) {
    weaveAny<true>(from, to.base, to.offsets, bytes, shuffle);
  }
  static void merge(SourceRows from, std::byte* to, Count bytes, const Shuffle& shuffle) {
    weaveAny<false>(from.base, to, from.offsets, bytes, shuffle);
  }

  template <bool Gaps>
  static Count respaceAs(const std::byte* from, std::byte* to, Count count,
                         const Respacing& shape) {
    const Count from_step = shape.each * shape.sourceStride;
    const Count to_step = shape.each * shape.destinationStride;
    const Count shorter = from_step < to_step ? shape.sourceStride : shape.destinationStride;
    // The 16 bytes of the last shuffle must end within the last element.
    const Count rounds = (count - 1 - 16 / shorter) / (shape.each * Isa::lanes);
    [[maybe_unused]] const std::uint16_t written = shape.written;
    Vector picks;
    Isa::gather(picks, [&](int) { return shape.picks; });
    for (Count round = 0; round < rounds;
         ++round, from += Isa::lanes * from_step, to += Isa::lanes * to_step) {
      Vector in;
      Vector out{};
      Isa::gather(in, [&](int lane) { return from + lane * from_step; });
      Isa::addPicked(out, in, picks);
      if constexpr (Gaps) {
        Isa::scatterMasked(out, written, [&](int lane) { return to + lane * to_step; });
      } else {
        Isa::scatter(out, [&](int lane) { return to + lane * to_step; });
      }
    }
    return rounds > 0 ? rounds * shape.each * Isa::lanes : 0;
  }

  static Count respace(const std::byte* from, std::byte* to, Count count, const Respacing& shape) {
    if constexpr (Isa::masks) {
      if (shape.leavesGaps) return respaceAs<true>(from, to, count, shape);
    }
    if constexpr (Isa::shuffles) {
      if (!shape.leavesGaps) return respaceAs<false>(from, to, count, shape);
    }
    return 0;
  }
};

}  // namespace aether::detail
