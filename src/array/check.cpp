// AETHER_MIRROR=check: finding writes that the record knows nothing of.

#include <aether/exec/parallel_reduce.h>

#include "words.h"

namespace aether::detail {

template <class Word>
struct HashWords {
  WordRows<Word> words;

  /// A sum of well-mixed terms, so it can be taken in any order. Mixing is one-to-one, so a change
  /// to one word always shows.
  AETHER_INLINE void operator()(index_t row, index_t column, std::uint64_t& sum) const {
    constexpr std::uint64_t odd = 0x9e3779b97f4a7c15;
    const auto position = static_cast<std::uint64_t>(row * words.shape.extent(1) + column);
    std::uint64_t term = (words(row, column) + position * odd) * odd;
    term = (term ^ term >> 32) * odd;
    sum += (term ^ term >> 29) * odd;
  }
};

std::uint64_t Mirror::hash(Side side, index_t samples) const {
  drainStreams();
  const Buffer& held = *buffers_[static_cast<std::size_t>(side)];
  std::uint64_t sum = 0;
  with_word(held.data(), format_.cellBytes, [&]<class Word>(Word) {
    const HashWords<Word> kernel{WordRows<Word>(rows(held, pitch_, {0, samples}))};
    where_it_lives(held, [&](const auto& space) {
      aether::parallel_reduce("aether::Array::check", kernel.words.shape, kernel, sum, space);
    });
  });
  return sum;
}

void Mirror::remember(Side side) {
  const auto at = static_cast<std::size_t>(side);
  if (checked_ && buffers_[at]) fingerprints_[at] = {samples_, hash(side, samples_)};
}

void Mirror::requireUnchanged(Side side, const char* function, const char* consequence) {
  const auto at = static_cast<std::size_t>(side);
  if (!checked_ || !buffers_[at] || state() == newer(side)) return;
  if (hash(side, fingerprints_[at].samples) == fingerprints_[at].hash) return;
  const bool host = side == Side::host;
  refuse(function, {"the ", host ? "host" : "device", " side of \"", label_,
                    "\" was written through a view kept from earlier, and ", consequence, "; call ",
                    host ? "hostView" : "deviceView", "(aether::read_write) before that write, or ",
                    host ? "upload" : "download", "() after it"});
}

}  // namespace aether::detail
