#include <aether/mpi/allreduce.h>

#include <cmath>
#include <cstring>

#include "ballot.h"

namespace aether::mpi::detail {
namespace {

/// Room for words, which a few need not allocate.
template <class Word>
class Words {
 public:
  explicit Words(std::size_t count)
      : many_(count > Figures::most ? count : 0),
        all(many_.empty() ? few_.data() : many_.data(), count) {}

 private:
  std::array<Word, Figures::most> few_{};
  std::vector<Word> many_;

 public:
  const std::span<Word> all;
};

/// Checks that all ranks ask for the same, and combines what they hold: a few words with the vote.
template <class Word>
void combine(const Combination& call, std::span<Word> words) {
  constexpr bool real = std::is_same_v<Word, double>;
  const auto how = static_cast<std::size_t>(call.reduction);
  const Communicator& communicator = *Communicator::of(call.own.function, call.communicator);
  const bool few = words.size() <= Figures::most;
  Figures figures;
  if (few && !words.empty()) {
    using enum Figures::Kind;
    figures.kind =
        (real ? std::array{real_sum, real_min, real_max} : std::array{sum, min, max})[how];
    std::memcpy(figures.words.data(), words.data(), words.size_bytes());
  }
  Motion motion(communicator.ballot(), Motion::blocking, 0, call.own.function, call.what,
                call.own.failure, figures);
  motion.wait();
  const Figures& combined = motion.conclude();
  if (!few) {
    complete(MPI_Iallreduce, MPI_IN_PLACE, words.data(), static_cast<int>(words.size()),
             real ? MPI_DOUBLE : MPI_INT64_T, std::array{MPI_SUM, MPI_MIN, MPI_MAX}[how],
             communicator.handle());
  } else if (!words.empty()) {
    std::memcpy(words.data(), combined.words.data(), words.size_bytes());
  }
}

/// For a minimum or a maximum, each value has a flag: 0, or this for NaN, which wins, or its
/// negative for no value at all.
int winning_flag(Reduction reduction) { return reduction == Reduction::max ? 1 : -1; }

void require_value(const Combination& call, bool all_empty) {
  if (all_empty)
    refuse(call.own.function, {"the input is empty on all ranks, so it has no extreme"});
}

/// Integers travel as signed words. Flipping its top bit keeps an unsigned one in order.
template <class T>
void combine_integers(const Combination& call, std::span<T> values) {
  const std::size_t count = values.size();
  const bool sums = call.reduction == Reduction::sum;
  constexpr T sign = std::is_signed_v<T> ? T{0} : T{1} << 63;
  // The halves of the values are summed apart. Neither can overflow, so the total's overflow shows.
  Words<std::int64_t> room(sums ? 2 * count : count + 1);
  const std::span words = room.all;
  for (std::size_t k = 0; k < count; ++k) {
    words[k] = static_cast<std::int64_t>(sums ? values[k] >> 32 : values[k] ^ sign);
    if (sums) words[count + k] = static_cast<std::int64_t>(values[k] & 0xffffffff);
  }
  if (call.own.isEmpty) {
    using Limits = std::numeric_limits<std::int64_t>;
    std::ranges::fill(words, call.reduction == Reduction::min ? Limits::max() : Limits::min());
  }
  combine(call, words);
  require_value(call, !sums && words.back() != 0);
  for (std::size_t k = 0; k < count; ++k) {
    if (!sums) {
      values[k] = static_cast<T>(words[k]) ^ sign;
    } else if (__builtin_mul_overflow(words[k] + (words[count + k] >> 32), std::int64_t{1} << 32,
                                      &values[k])) {
      throw std::overflow_error(
          join({"aether::", call.own.function, ": ", call.what, " does not fit that type"}));
    } else {
      values[k] += static_cast<T>(words[count + k] & 0xffffffff);
    }
  }
}

}  // namespace

std::string describe_combination(Reduction reduction, const std::string& type,
                                 std::span<const index_t> shape) {
  const std::array names{"the sum of ", "the minimum of ", "the maximum of "};
  return join({names.at(static_cast<std::size_t>(reduction)), type, " of shape ", shape});
}

void allreduce(const Combination& call, std::span<double> values) {
  if (call.reduction == Reduction::sum) return combine(call, values);
  // MPI does not say what MIN and MAX make of NaN.
  const std::size_t count = values.size();
  const double wins = winning_flag(call.reduction);
  Words<double> room(2 * count);
  const std::span words = room.all;
  for (std::size_t k = 0; k < count; ++k) {
    words[k] = std::isnan(values[k]) ? 0 : values[k];
    words[count + k] = std::isnan(values[k]) ? wins : 0;
  }
  if (call.own.isEmpty) std::ranges::fill(words, -wins * std::numeric_limits<double>::infinity());
  combine(call, words);
  for (std::size_t k = 0; k < count; ++k) {
    require_value(call, std::isinf(words[count + k]));
    values[k] = words[count + k] == wins ? std::numeric_limits<double>::quiet_NaN() : words[k];
  }
}

void allreduce(const Combination& call, std::span<std::int64_t> values) {
  combine_integers(call, values);
}

void allreduce(const Combination& call, std::span<std::uint64_t> values) {
  combine_integers(call, values);
}

}  // namespace aether::mpi::detail
