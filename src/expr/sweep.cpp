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

/// Piece `piece` of `pieces` of `total`. The longer ones are spread evenly, since a thread takes
/// several neighbours.
Range share_of(index_t total, int pieces, int piece) {
  if (pieces == 1) return {0, total};
  const index_t each = total / pieces;
  const auto rest = static_cast<int>(total % pieces);
  return {each * piece + rest * piece / pieces, each * (piece + 1) + rest * (piece + 1) / pieces};
}

index_t rows_of(const SweepPlan& plan) {
  index_t rows = 1;
  for (std::size_t axis = 1; axis < plan.rank; ++axis) rows *= plan.extents[axis];
  return rows;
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
  SweepGrid grid;
  int threads;

  void operator()(int thread) const {
    prefetch(kernel.object, kernel.bytes);
    prefetch(plan.strides, plan.rank * plan.operands * sizeof(index_t));
    const Range parts = share_of(grid.parts(), threads, thread);
    for (index_t part = parts.begin; part < parts.end; ++part) runPart(static_cast<int>(part));
  }

  void runPart(int part) const {
    const index_t length = plan.extents[0];
    const index_t rows = rows_of(plan);
    const Range units =
        share_of((length + row_grain - 1) / row_grain, grid.columns, part % grid.columns);
    const Range columns{row_grain * units.begin, std::min(length, row_grain * units.end)};
    const Range share = share_of(rows, grid.rows, part / grid.columns);
    // Strided rows share cache lines with their neighbours, so they advance together in blocks.
    const index_t block = plan.adjacent || rows == 1 ? length : 512;

    std::array<index_t, 16> few;
    std::vector<index_t> many(plan.operands > few.size() ? plan.operands : 0);
    for (index_t begin = columns.begin; begin < columns.end; begin += block) {
      runBox(part, {begin, std::min(columns.end, begin + block)}, share,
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
          index_t offset = plan.origins != nullptr ? plan.origins[k] : 0;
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

SweepGrid grid_for_threads(const SweepPlan& plan, const HostExecutionSpace& space) {
  const int parts = parts_worth_a_thread(plan, space.concurrency());
  const bool by_rows =
      rows_of(plan) >= index_t{16} * parts || plan.extents[0] < index_t{64} * parts;
  return by_rows ? SweepGrid{1, parts} : SweepGrid{parts, 1};
}

SweepGrid fixed_grid(const SweepPlan& plan, int most) {
  const auto parts = static_cast<unsigned>(parts_worth_a_thread(plan, most));
  SweepGrid grid{1, static_cast<int>(std::bit_floor(parts))};
  // Rows are halved while they are long, or too few to share evenly.
  for (index_t length = plan.extents[0]; grid.rows > 1 && length >= 128; length /= 2) {
    if (length < elements_per_thread && rows_of(plan) >= index_t{8} * grid.rows) break;
    grid = {grid.columns * 2, grid.rows / 2};
  }
  return grid;
}

void sweep_on_host(const std::string& label, const HostExecutionSpace& space, const SweepPlan& plan,
                   SweepGrid grid, const RowKernel& kernel) {
  const int threads = grid.parts() == 1 ? 1 : std::min(grid.parts(), space.concurrency());
  if (plan.size() > 0) run_chunks<HostSweep>(label, space, threads, {plan, kernel, grid, threads});
}

}  // namespace aether::detail
