#pragma once

// An Accumulator without its types.

#include <aether/array/launch.h>
#include <aether/array/mirror_holder.h>

namespace aether::detail {

/// An Accumulator's view holds one. Its copy, which is how a kernel captures that view, opens the
/// round again.
class RoundLink {
 public:
  explicit RoundLink(std::shared_ptr<SumRound> round) : round_(std::move(round)) {}
  RoundLink(const RoundLink& other);
  RoundLink(RoundLink&&) = default;
  RoundLink& operator=(const RoundLink&) = default;

 private:
  /// Null in a copy that a kernel has made, which so costs no count.
  std::shared_ptr<SumRound> round_;
  std::uint32_t capture_ = 0;
};

/// Readies the destination for kernels on `stream`.
void open_round(const char* function, SumRound& round, const StreamRef& stream);

/// `Accumulator::finish`. It resets a `round` that leads nowhere any more, and throws if terms have
/// been lost there. `view` is the destination, unless that is an Array.
void finish_round(const char* function, std::shared_ptr<SumRound>& round, const Operand* view,
                  const StreamRef& stream);

/// The same on the stream of its kernels, for an Accumulator that ends. It prints an error.
void finish_last_round(std::shared_ptr<SumRound>& round, const Operand* view) noexcept;

/// The anchor of the Array variable that `anchor`'s was last moved to, or its own.
const std::shared_ptr<ArrayAnchor>& follow_moves(const std::shared_ptr<ArrayAnchor>& anchor);

}  // namespace aether::detail
