#include <aether/array/write_checker.h>
#include <aether/exec/label.h>
#include <aether/exec/parallel_reduce.h>

#include "words.h"

namespace aether::detail {

template <class Word>
struct HashWords {
  WordCells<Word> cells;

  /// A sum of well-mixed terms, so it can be taken in any order. Mixing is one-to-one, so a change
  /// to one word always shows.
  AETHER_INLINE void operator()(index_t row, index_t sample, std::uint64_t& sum) const {
    constexpr std::uint64_t odd = 0x9e3779b97f4a7c15;
    for (index_t word = 0; word < cells.words; ++word) {
      const auto position =
          static_cast<std::uint64_t>((row * cells.samples + sample) * cells.words + word);
      std::uint64_t term = (cells.cell(row, sample)[word] + position * odd) * odd;
      term = (term ^ term >> 32) * odd;
      sum += (term ^ term >> 29) * odd;
    }
  }
};

std::uint64_t WriteChecker::hash(Side side, index_t samples) const {
  log_.drain();
  const Buffer& held = *buffers_.held(side);
  std::uint64_t sum = 0;
  with_word(held.data(), buffers_.format().cellBytes, [&]<class Word>(Word) {
    const HashWords<Word> kernel{WordCells<Word>(buffers_.cells(side, {0, samples}).footprint)};
    where_it_lives(held, [&](const auto& space) {
      aether::parallel_reduce(label<"Array::check">(),
                              extents<dyn, dyn>(kernel.cells.rows, samples), kernel, sum, space);
    });
  });
  return sum;
}

void WriteChecker::remember(Side side) {
  const auto at = static_cast<std::size_t>(side);
  const index_t samples = buffers_.samples();
  if (active_ && buffers_.held(side)) fingerprints_[at] = {samples, hash(side, samples)};
}

void WriteChecker::rememberBoth() {
  remember(Side::host);
  remember(Side::device);
}

void WriteChecker::expectBothLike(Side side) {
  fingerprints_.fill(fingerprints_[static_cast<std::size_t>(side)]);
}

void WriteChecker::requireUnchanged(Side side, const char* function, const char* consequence) {
  const auto at = static_cast<std::size_t>(side);
  if (!active_ || !buffers_.held(side) || record_.state() == newer(side)) return;
  if (hash(side, fingerprints_[at].samples) == fingerprints_[at].hash) return;
  const bool host = side == Side::host;
  refuse(function, {"the ", host ? "host" : "device", " side of \"", buffers_.label(),
                    "\" was written through a view kept from earlier, and ", consequence, "; call ",
                    host ? "hostView" : "deviceView", "(aether::read_write) before that write, or ",
                    host ? "upload" : "download", "() after it"});
}

void WriteChecker::requireBothUnchanged(const char* function, const char* consequence) {
  requireUnchanged(Side::host, function, consequence);
  requireUnchanged(Side::device, function, consequence);
}

}  // namespace aether::detail
