#pragma once

// The plan of a fused kernel. A CPU runs it on exec/host_loops.h, where an expression brings only
// the code for one row of a box.

#include <aether/array/launch.h>
#include <aether/exec/host_loops.h>
#include <aether/expr/tree.h>

namespace aether::detail {

/// Operands of one shape, with their axes sorted by the first operand's strides and merged wherever
/// all allow it. Axis 0 is the row.
struct SweepPlan {
  /// The strides of axis a start at `strides + a * operands`.
  index_t* strides = nullptr;
  std::size_t operands = 0;
  std::size_t rank = 1;
  Shape<max_rank> extents{};
  /// Whether every operand has stride 1 along the row.
  bool adjacent = true;
  /// Rough cost of one index, in elements, to decide how many threads are worth waking.
  index_t weight = 1;
  /// Null, or each operand's offset at index zero.
  const index_t* origins = nullptr;

  index_t size() const;
};

/// A `flat` kernel goes element by element. Any other goes sample by sample, with one operand whose
/// offset is the sample's number. `strides` must have room for max_rank values for each operand.
SweepPlan plan_sweep(std::span<const Footprint> operands, bool flat, index_t* strides);

/// Calls `run` with that plan or, if flat operands are blocked, with one for each of their pieces.
void for_each_sweep(std::span<const Footprint> operands, bool flat, index_t* strides,
                    FunctionRef<const SweepPlan&> run);

/// Room on the typed caller's stack, for what the compiled code lists about `Views` views.
struct SweepScratch {
  Operand* operands;
  index_t* strides;
};
template <std::size_t Views>
struct SweepRoom {
  SweepRoom() {}  // NOLINT(modernize-use-equals-default): nothing is initialised
  union {
    Operand operands[2 * Views];
  };
  union {
    Footprint views[Views];
  };
  index_t strides[Views * max_rank];

  SweepScratch scratch() { return {operands, strides}; }
};

/// Does `count` elements of a row. `part` numbers the sweep's part, and `offsets` has one for each
/// operand.
using RowFunction = void (*)(const void* kernel, const SweepPlan&, int part, const index_t* offsets,
                             index_t count);

/// A kernel for the host without its type.
struct RowKernel {
  RowFunction row;
  const void* object;
  std::size_t bytes;
};

/// A host's rows are cut at multiples of this, and so between whole registers.
inline constexpr index_t row_grain = 64;

/// The plan's loops in at most `most` parts, of which each is worth waking a thread.
HostLoops loops_of(const SweepPlan& plan, int most);

/// As many parts as suit 2, 4 or 8 threads alike, so that a sum need not depend on the threads.
int fixed_parts(const SweepPlan& plan, int most);

void sweep_on_host(const std::string& label, const HostExecutionSpace& space, const SweepPlan& plan,
                   const HostLoops& loops, const RowKernel& kernel);

template <std::size_t Operands>
Row<Operands> load_row(const SweepPlan& plan, const index_t* offsets) {
  Row<Operands> row;
  for (std::size_t k = 0; k < Operands; ++k) {
    row.offset[k] = offsets[k];
    row.stride[k] = plan.strides[k];
  }
  return row;
}

/// Keeps the vectoriser off a loop. For one that only handles remainders, that saves compile time.
inline void stay_scalar() { __asm__ volatile(""); }

/// The sample, or samples, at position k of a row of a kernel that is not flat.
AETHER_INLINE index_t sample_at(const Row<1>& row, index_t k) { return row.offset[0] + k; }
AETHER_INLINE index_t sample_at(const Row<1>& row, Adjacent k) { return row.offset[0] + k.index; }
template <class Lane, int Width>
AETHER_INLINE Lanes<Lane, Width> sample_at(const Row<1>& row, const Lanes<Lane, Width>& k) {
  // The mask changes nothing, but shows the compiler that the group does not straddle a block.
  return k + (row.offset[0] & -row_grain);
}
template <int Width>
AETHER_INLINE auto sample_at(const Row<1>& row, const Spaced<Width>& k) {
  return Lanes<index_t, Width>(row.offset[0] + k.first, k.count);
}

/// The lane type with which a tree is computed in Packs, or void.
template <class Tree, class Lane = typename Tree::lane_type>
using PackedLane =
    std::conditional_t<std::is_floating_point_v<Lane> && !gpu_build &&
                           !std::is_same_v<Lane, long double> && Tree::template packs<Lane> &&
                           std::is_same_v<typename Tree::value_type, Lane>,
                       Lane, void>;

}  // namespace aether::detail
