#include <aether/exec/axis_plan.h>
#include <aether/expr/sweep.h>

#include <algorithm>
#include <vector>

namespace aether::detail {
namespace {

/// Waking a thread costs about as much as reading and writing this many elements.
constexpr index_t elements_per_thread = 8192;

/// A very short row costs more to start than to run, so the longest axis takes its place.
void avoid_short_rows(SweepPlan& plan) {
  const auto all = std::span(plan.extents).first(plan.rank);
  const auto longest = std::ranges::max_element(all) - all.begin();
  if (plan.extents[0] >= 16 || longest == 0 || gpu_build) return;
  std::swap(all[0], all[longest]);
  std::swap_ranges(plan.strides, plan.strides + plan.operands,
                   plan.strides + longest * plan.operands);
}

/// Runs the indices `begin` to `end` of the row axis for `rows` rows from `first`.
void sweep_box(const SweepPlan& plan, index_t begin, index_t end, index_t first, index_t rows,
               index_t* offsets, const auto& run) {
  Shape<max_rank> index{begin};
  for (std::size_t axis = 1; axis < plan.rank && first > 0; ++axis) {
    index[axis] = first % plan.extents[axis];
    first /= plan.extents[axis];
  }
  for (; rows > 0; --rows) {
    std::fill_n(offsets, plan.operands, 0);
    for (std::size_t axis = 0; axis < plan.rank; ++axis) {
      for (std::size_t k = 0; k < plan.operands; ++k) {
        offsets[k] += index[axis] * plan.strides[axis * plan.operands + k];
      }
    }
    for (index_t done = begin; done < end; done += longest_row) {
      run(std::min(longest_row, end - done));
      for (std::size_t k = 0; k < plan.operands; ++k) offsets[k] += longest_row * plan.strides[k];
    }
    for (std::size_t axis = 1; axis < plan.rank && ++index[axis] == plan.extents[axis]; ++axis) {
      index[axis] = 0;
    }
  }
}

}  // namespace

index_t SweepPlan::size() const {
  index_t product = 1;
  for (std::size_t axis = 0; axis < rank; ++axis) product *= extents[axis];
  return product;
}

SweepPlan plan_sweep(std::span<const Footprint> operands, bool flat, index_t* strides) {
  const std::size_t count = operands.size();
  if (!flat) {
    strides[0] = 1;
    return {strides, 1, 1, {operands[0].shape().back()}, true, 2 * static_cast<index_t>(count)};
  }
  SweepPlan plan{strides, count, 0, {}, true, static_cast<index_t>(count)};
  const auto strides_of = [&](std::size_t operand) { return operands[operand].strides.data(); };
  for (const auto [axis, extent] : plan_axes(operands[0].shape(), count, strides_of)) {
    for (std::size_t k = 0; k < count; ++k) strides[plan.rank * count + k] = strides_of(k)[axis];
    plan.extents[plan.rank++] = extent;
  }
  if (plan.rank == 0) {
    plan.extents[plan.rank++] = 1;
    std::fill_n(strides, count, 1);
  }
  avoid_short_rows(plan);
  plan.adjacent = std::all_of(strides, strides + count, [](index_t stride) { return stride == 1; });
  return plan;
}

int sweep_parts(const SweepPlan& plan, const HostExecutionSpace& space) {
  return static_cast<int>(
      std::clamp<index_t>(plan.size() * plan.weight / elements_per_thread, 1, space.concurrency()));
}

void sweep_on_host(const std::string& label, const HostExecutionSpace& space, const SweepPlan& plan,
                   int parts, RowFunction row, const void* kernel) {
  if (plan.size() == 0) return;
  const index_t length = plan.extents[0];
  const index_t rows = plan.size() / length;
  // Threads share out the rows if there are many, and otherwise each row, in whole registers.
  const bool by_rows = rows >= index_t{16} * parts || length < index_t{64} * parts;
  // Strided rows share cache lines with their neighbours, so they advance together in blocks.
  const index_t block = plan.adjacent || rows == 1 ? length : 512;
  run_chunks(label, space, parts, [&](int part) {
    std::array<index_t, 16> few;
    std::vector<index_t> many(plan.operands > few.size() ? plan.operands : 0);
    index_t* const offsets = many.empty() ? few.data() : many.data();
    const auto border = [&](int at) {
      return std::min(length, 64 * part_begin((length + 63) / 64, parts, at));
    };
    const index_t first = by_rows ? part_begin(rows, parts, part) : 0;
    const index_t count = by_rows ? part_begin(rows, parts, part + 1) - first : rows;
    const index_t end = by_rows ? length : border(part + 1);
    for (index_t begin = by_rows ? 0 : border(part); begin < end; begin += block) {
      sweep_box(plan, begin, std::min(end, begin + block), first, count, offsets,
                [&](index_t elements) { row(kernel, plan, part, offsets, elements); });
    }
  });
}

}  // namespace aether::detail
