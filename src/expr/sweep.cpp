#include <aether/exec/axis_plan.h>
#include <aether/expr/sweep.h>

#include <algorithm>
#include <bit>
#include <vector>

namespace aether::detail {
namespace {

/// Waking a thread costs about as much as reading and writing this many elements.
constexpr index_t elements_per_thread = 8192;

/// A very short row costs more to start than to run, so the longest axis takes its place.
void avoid_short_rows(SweepPlan& plan) {
  if (plan.extents[0] >= 16 || gpu_build) return;
  const auto all = std::span(plan.extents).first(plan.rank);
  const auto longest = std::ranges::max_element(all) - all.begin();
  if (longest == 0) return;
  std::swap(all[0], all[longest]);
  std::swap_ranges(plan.strides, plan.strides + plan.operands,
                   plan.strides + longest * plan.operands);
}

void prefetch(const void* object, std::size_t bytes) {
  const auto* const first = static_cast<const std::byte*>(object);
  for (std::size_t at = 0; at < bytes; at += cache_line) __builtin_prefetch(first + at);
  __builtin_prefetch(first + bytes - 1);
}

/// The most elements in one call of a RowFunction.
constexpr index_t longest_row = 16384;

/// Undoes the merging of long runs of samples with their components. A thread then has the same
/// samples in every kernel, and finds them in its own cache.
void keep_samples_apart(SweepPlan& plan, const Footprint& first) {
  const index_t samples = first.shape().back();
  if (gpu_build || first.strides[first.rank - 1] != 1 || plan.strides[0] != 1 || samples < 1024 ||
      plan.extents[0] <= samples) {
    return;
  }
  std::copy_backward(plan.strides, plan.strides + plan.rank * plan.operands,
                     plan.strides + (plan.rank + 1) * plan.operands);
  std::copy_backward(plan.extents.data(), plan.extents.data() + plan.rank,
                     plan.extents.data() + plan.rank + 1);
  for (std::size_t k = 0; k < plan.operands; ++k) plan.strides[plan.operands + k] *= samples;
  plan.extents[0] = samples;
  plan.extents[1] /= samples;
  ++plan.rank;
}

int parts_worth_a_thread(const SweepPlan& plan, int most) {
  return static_cast<int>(
      std::clamp<index_t>(plan.size() * plan.weight / elements_per_thread, 1, most));
}

/// One thread's parts of a sweep. What the caller has just written is a cache miss for every other
/// thread, so this holds all that it can by value, and asks for the rest at once.
struct HostSweep {
  SweepPlan plan;
  RowKernel kernel;
  int threads;
  HostLoops loops;

  void operator()(int thread) const {
    prefetch(kernel.object, kernel.bytes);
    prefetch(plan.strides, plan.rank * plan.operands * sizeof(index_t));
    std::array<index_t, 16> few;
    std::vector<index_t> many(plan.operands > few.size() ? plan.operands : 0);
    const auto end = part_begin(loops.parts(), threads, thread + 1);
    for (auto part = static_cast<int>(part_begin(loops.parts(), threads, thread)); part < end;
         ++part) {
      loops.run(part, {}, [&](const LoopBox& box, const Footprint*) {
        runBox(part, box, many.empty() ? few.data() : many.data());
      });
    }
  }

  /// The box lists the plan's axes backwards.
  void runBox(int part, const LoopBox& box, index_t* offsets) const {
    const std::size_t last = plan.rank - 1;
    Shape<max_rank> index;
    for (std::size_t axis = 0; axis <= last; ++axis, stay_scalar())
      index[axis] = box.begin[last - axis];
    for (std::size_t axis = 0; axis <= last;) {
      for (std::size_t k = 0; k < plan.operands; ++k) {
        offsets[k] = plan.origins != nullptr ? plan.origins[k] : 0;
        for (axis = 0; axis <= last; ++axis, stay_scalar())
          offsets[k] += index[axis] * plan.strides[axis * plan.operands + k];
      }
      kernel.row(kernel.object, plan, part, offsets, box.end[last] - box.begin[last]);
      for (axis = 1; axis <= last && ++index[axis] == box.end[last - axis]; ++axis)
        index[axis] = box.begin[last - axis];
    }
  }
};

}  // namespace

index_t SweepPlan::size() const {
  index_t product = 1;
  for (std::size_t axis = 0; axis < rank; ++axis) product *= extents[axis];
  return product;
}

SweepPlan plan_sweep(std::span<const Footprint> operands, bool flat, index_t* strides) {
  const std::size_t count = flat ? operands.size() : 1;
  SweepPlan plan{strides, count, 0,
                 {},      true,  static_cast<index_t>(operands.size()) * (flat ? 1 : 2)};
  if (flat) {
    const auto strides_of = [&](std::size_t operand) { return operands[operand].strides.data(); };
    for (const auto& [axis, extent] : plan_axes(operands[0].shape(), count, strides_of)) {
      for (std::size_t k = 0; k < count; ++k, stay_scalar()) {
        strides[plan.rank * count + k] = strides_of(k)[axis];
      }
      plan.extents[plan.rank++] = extent;
    }
    if (plan.rank > 0) keep_samples_apart(plan, operands[0]);
  }
  if (plan.rank == 0) {
    plan.extents[plan.rank++] = flat ? 1 : operands[0].shape().back();
    for (std::size_t k = 0; k < count; ++k, stay_scalar()) strides[k] = 1;
  }
  avoid_short_rows(plan);
  for (std::size_t k = 0; k < count; ++k) plan.adjacent = plan.adjacent && strides[k] == 1;
  return plan;
}

void for_each_sweep(std::span<const Footprint> operands, bool flat, index_t* strides,
                    FunctionRef<const SweepPlan&> run) {
  if (!flat || operands[0].blocks.width == 0) return run(plan_sweep(operands, flat, strides));
  std::vector<Footprint> pieces(operands.size());
  std::vector<index_t> origins(operands.size());
  for_each_piece(operands[0].shape().back(), operands, [&](const SamplePiece& piece) {
    for (std::size_t k = 0; k < operands.size(); ++k) {
      pieces[k] = piece_of(operands[k], piece);
      origins[k] = sample_offset(operands[k], piece.first);
    }
    SweepPlan plan = plan_sweep(pieces, flat, strides);
    if (piece.first > 0) plan.origins = origins.data();
    run(plan);
  });
}

HostLoops loops_of(const SweepPlan& plan, int most) {
  Shape<max_rank> shape;
  std::reverse_copy(plan.extents.data(), plan.extents.data() + plan.rank, shape.data());
  // Strided rows share cache lines with their neighbours, so they advance together in blocks.
  const index_t block = plan.adjacent || plan.rank == 1 ? longest_row : 512;
  return {{shape.data(), plan.rank},
          {.parts = parts_worth_a_thread(plan, most), .grain = row_grain, .block = block}};
}

int fixed_parts(const SweepPlan& plan, int most) {
  return static_cast<int>(std::bit_floor(static_cast<unsigned>(parts_worth_a_thread(plan, most))));
}

void sweep_on_host(const std::string& label, const HostExecutionSpace& space, const SweepPlan& plan,
                   const HostLoops& loops, const RowKernel& kernel) {
  const int threads =
      loops.parts() <= 1 ? loops.parts() : std::min(loops.parts(), space.concurrency());
  if (threads > 0) run_chunks<HostSweep>(label, space, threads, {plan, kernel, threads, loops});
}

}  // namespace aether::detail
