#pragma once

#include <aether/copy/plan.h>

namespace aether::detail {

/// Steps through the indices of some axes, the first fastest, and keeps both offsets.
class Cursor {
 public:
  /// Starts at flat index `position`. Only this divides.
  Cursor(const AxisList& axes, index_t position) : axes_(&axes) {
    for (int k = 0; k < axes.rank; ++k) {
      index_[k] = position == 0 ? 0 : position % axes[k].extent;
      if (position != 0) position /= axes[k].extent;
      source_ += index_[k] * axes[k].source;
      destination_ += index_[k] * axes[k].destination;
    }
  }

  index_t source() const { return source_; }
  index_t destination() const { return destination_; }
  index_t index(int axis) const { return index_[axis]; }

  /// `steps` must not pass the end of the first axis. After the last index comes the first again.
  void advance(index_t steps = 1) {
    for (int k = 0; k < axes_->rank; ++k, steps = 1) {
      const CopyAxis& axis = (*axes_)[k];
      const bool wraps = index_[k] + steps == axis.extent;
      if (wraps) steps -= axis.extent;
      index_[k] += steps;
      source_ += steps * axis.source;
      destination_ += steps * axis.destination;
      if (!wraps) return;
    }
  }

 private:
  const AxisList* axes_;
  index_t index_[max_loops] = {};
  index_t source_ = 0;
  index_t destination_ = 0;
};

constexpr index_t ceil_div(index_t a, index_t b) { return (a + b - 1) / b; }

/// The axis that counts blocks of `block` indices of `axis`.
constexpr CopyAxis in_blocks(const CopyAxis& axis, index_t block) {
  return {ceil_div(axis.extent, block), axis.source * block, axis.destination * block};
}

}  // namespace aether::detail
