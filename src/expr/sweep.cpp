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

/// One thread's part of a sweep. What the caller has just written is a cache miss for every other
/// thread, so this holds all that it can by value, and asks for the rest at once.
struct HostSweep {
  SweepPlan plan;
  RowKernel kernel;
  int parts;

  void operator()(int part) const {
    prefetch(kernel.object, kernel.bytes);
    prefetch(plan.strides, plan.rank * plan.operands * sizeof(index_t));
    const index_t length = plan.extents[0];
    index_t rows = 1;
    for (std::size_t axis = 1; axis < plan.rank; ++axis) rows *= plan.extents[axis];
    // Threads share out the rows if there are many, and otherwise each row, in whole registers.
    const bool by_rows = rows >= index_t{16} * parts || length < index_t{64} * parts;
    const index_t units = by_rows ? rows : (length + 63) / 64;
    const Range share{part_begin(units, parts, part), part_begin(units, parts, part + 1)};
    const Range columns =
        by_rows ? Range{0, length} : Range{64 * share.begin, std::min(length, 64 * share.end)};
    // Strided rows share cache lines with their neighbours, so they advance together in blocks.
    const index_t block = plan.adjacent || rows == 1 ? length : 512;

    std::array<index_t, 16> few;
    std::vector<index_t> many(plan.operands > few.size() ? plan.operands : 0);
    for (index_t begin = columns.begin; begin < columns.end; begin += block) {
      runBox(part, {begin, std::min(columns.end, begin + block)}, by_rows ? share : Range{0, rows},
             many.empty() ? few.data() : many.data());
    }
  }

  void runBox(int part, Range columns, Range rows, index_t* offsets) const {
    Shape<max_rank> index{};
    index_t first = rows.begin;
    for (std::size_t axis = 1; axis < plan.rank && first > 0; ++axis) {
      index[axis] = first % plan.extents[axis];
      first /= plan.extents[axis];
    }
    for (index_t row = rows.begin; row < rows.end; ++row) {
      for (index[0] = columns.begin; index[0] < columns.end; index[0] += longest_row) {
        for (std::size_t k = 0; k < plan.operands; ++k) {
          index_t offset = 0;
          for (std::size_t axis = 0; axis < plan.rank; ++axis, stay_scalar()) {
            offset += index[axis] * plan.strides[axis * plan.operands + k];
          }
          offsets[k] = offset;
        }
        kernel.row(kernel.object, plan, part, offsets,
                   std::min(longest_row, columns.end - index[0]));
      }
      for (std::size_t axis = 1; axis < plan.rank && ++index[axis] == plan.extents[axis]; ++axis) {
        index[axis] = 0;
      }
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
  }
  if (plan.rank == 0) {
    plan.extents[plan.rank++] = flat ? 1 : operands[0].shape().back();
    for (std::size_t k = 0; k < count; ++k, stay_scalar()) strides[k] = 1;
  }
  avoid_short_rows(plan);
  for (std::size_t k = 0; k < count; ++k) plan.adjacent = plan.adjacent && strides[k] == 1;
  return plan;
}

int sweep_parts(const SweepPlan& plan, const HostExecutionSpace& space) {
  return static_cast<int>(
      std::clamp<index_t>(plan.size() * plan.weight / elements_per_thread, 1, space.concurrency()));
}

void sweep_on_host(const std::string& label, const HostExecutionSpace& space, const SweepPlan& plan,
                   int parts, const RowKernel& kernel) {
  if (plan.size() > 0) run_chunks<HostSweep>(label, space, parts, {plan, kernel, parts});
}

}  // namespace aether::detail
