#pragma once

// How a GPU's threads share a sweep.

#include <aether/exec/divisor.h>
#include <aether/expr/sweep.h>

#include <vector>

namespace aether::detail {

/// The most axes of a kernel's plans. Blocks add one.
template <class Kernel>
inline constexpr std::size_t sweep_rank =
    Kernel::flat ? Kernel::rank + (Kernel::blocked ? 1 : 0) : Kernel::operands;

/// `wanted` if each row of each of `views` is adjacent and starts a word of so many elements, and
/// otherwise 1.
int word_length(const SweepPlan& plan, std::span<const Footprint> views, int wanted);

/// A plan for a GPU, which finds the row of each flat index. Its rows run along any one axis.
template <std::size_t Operands, std::size_t Rank>
class DeviceSweep {
 public:
  struct Place {
    Row<Operands> row;
    index_t along;
  };

  explicit DeviceSweep(const SweepPlan& plan, unsigned row_axis = 0)
      : rank_(static_cast<unsigned>(plan.rank)), rowAxis_(row_axis) {
    if (plan.origins != nullptr) std::copy_n(plan.origins, Operands, first_.offset);
    for (unsigned axis = 0; axis < rank_; ++axis) {
      Axis& own = axes_[axis];
      own.extent = plan.extents[axis];
      own.byExtent = Divisor(std::max<index_t>(own.extent, 1));
      std::copy_n(plan.strides + axis * Operands, Operands,
                  axis == row_axis ? first_.stride : own.strides);
    }
  }

  AETHER_INLINE Place at(index_t flat) const {
    Place place{first_, flat};
    const unsigned axes = Rank == 1 || rank_ == 1 ? 0 : rank_;
    // Most plans have two axes. Unrolled, this would hold the numbers of all in registers.
    AETHER_DETAIL_ROLLED
    for (unsigned axis = 0; axis != axes; ++axis) {
      const Axis& own = axes_[axis];
      const index_t rest = own.byExtent.quotient(flat);
      const index_t index = flat - rest * own.extent;
      flat = rest;
      if (axis == rowAxis_) {
        place.along = index;
      } else {
        for (std::size_t k = 0; k < Operands; ++k) place.row.offset[k] += index * own.strides[k];
      }
    }
    return place;
  }

 private:
  struct Axis {
    index_t extent = 0;
    Divisor byExtent;
    index_t strides[Operands] = {};
  };

  Row<Operands> first_{};
  Axis axes_[Rank];
  unsigned rank_;
  unsigned rowAxis_;
};

/// Finding its place costs a thread as much as several elements. So it takes several along one
/// axis, `starts.extents[axis]` apart.
struct WalkPlan {
  /// Where the threads start.
  SweepPlan starts;
  unsigned axis = 0;
  /// A thread takes `steps`, and one more if it starts below `longer` on that axis.
  int steps = 0;
  index_t longer = 0;
};

/// `components` is the size of a sample, and `concurrency` the threads that run at once.
WalkPlan plan_walk(const SweepPlan& plan, index_t components, index_t concurrency);

/// In place of a Row: where one element of each operand lies, whatever the index along it.
template <std::size_t Operands>
struct Addresses {
  std::byte* of[Operands];

  template <std::size_t Operand, class T, class Index>
  AETHER_INLINE T* address(T*, const Index&) const {
    return reinterpret_cast<T*>(of[Operand]);
  }
};

template <std::size_t Operands, std::size_t Rank>
class DeviceWalk {
 public:
  DeviceWalk(const WalkPlan& plan, std::span<const Footprint> views)
      : sweep_(plan.starts, plan.axis), steps_(plan.steps), longer_(plan.longer) {
    for (std::size_t k = 0; k < Operands; ++k) {
      data_.of[k] = static_cast<std::byte*>(const_cast<void*>(views[k].data));
      sizes_[k] = views[k].elementSize;
      stepBytes_[k] = plan.starts.strides[plan.axis * Operands + k] * sizes_[k] *
                      plan.starts.extents[plan.axis];
    }
  }

  /// Calls `visit(addresses)` at each of the thread's places.
  template <class Visit>
  AETHER_INLINE void operator()(index_t thread, const Visit& visit) const {
    const auto [row, along] = sweep_.at(thread);
    Addresses<Operands> at = data_;
    for (std::size_t k = 0; k < Operands; ++k) {
      at.of[k] += (row.offset[k] + along * row.stride[k]) * sizes_[k];
    }
    AETHER_DETAIL_ROLLED
    for (int left = steps_ + (along < longer_ ? 1 : 0); left > 0; --left) {
      visit(at);
      for (std::size_t k = 0; k < Operands; ++k) at.of[k] += stepBytes_[k];
    }
  }

 private:
  DeviceSweep<Operands, Rank> sweep_;
  Addresses<Operands> data_;
  index_t sizes_[Operands];
  index_t stepBytes_[Operands];
  int steps_;
  index_t longer_;
};

/// A sweep as whole words of its rows, and the elements that are left. Either may be empty.
class WordsAndRest {
 public:
  /// A word has `count` elements of each operand. With 1 there are none.
  WordsAndRest(const SweepPlan& plan, int count);
  WordsAndRest(const WordsAndRest&) = delete;

  SweepPlan words;
  SweepPlan rest;

 private:
  std::vector<index_t> wordStrides_;
  std::vector<index_t> restOrigins_;
};

}  // namespace aether::detail
