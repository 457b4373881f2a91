#include <aether/exec/axis_plan.h>
#include <aether/exec/label.h>
#include <aether/expr/assignment.h>

#include "operands.h"

namespace aether::detail {
namespace {

bool needs_detour(const Assignment& assignment) {
  const Footprint& destination = assignment.views.front();
  const ByteRange written = byte_range("assign", destination);
  return std::ranges::any_of(assignment.views.subspan(1), [&](const Footprint& operand) {
    if (assignment.inPlace != InPlace::never && same_elements(destination, operand)) return false;
    if (!may_overlap(destination, written, operand, byte_range("assign", operand))) return false;
    return assignment.inPlace != InPlace::same_samples ||
           !meet_only_within_samples(destination, operand);
  });
}

void check_destination(const Assignment& assignment) {
  const Footprint& destination = assignment.views.front();
  const TreeShape shape{destination.extents, destination.rank - 1, destination.shape().back()};
  if (!agree(shape, assignment.shape, true)) {
    refuse("assign", {"the shapes differ: the destination is ", describe(shape), ", the source is ",
                      describe(assignment.shape)});
  }
}

/// Packs the elements, keeping the order of the axes, and returns how many that spans. Blocks stay
/// whole, and the first sample becomes the first of its block.
index_t make_dense(Footprint& footprint) {
  Shape<max_rank> lengths = footprint.extents;
  Blocks& blocks = footprint.blocks;
  if (blocks.width > 0) lengths[footprint.rank - 1] = blocks.width;
  Shape<max_rank> long_axes;  // A layout may rely on the stride of an axis of length 1.
  long_axes.fill(2);
  index_t stride = 1;
  for (const auto& loop :
       order_axes(std::span(long_axes).first(footprint.rank), footprint.strides.data())) {
    footprint.strides[loop.axis] = std::exchange(stride, stride * lengths[loop.axis]);
  }
  if (blocks.width == 0) return stride;
  footprint.strides[footprint.rank - 1] = 1;
  blocks = {blocks.width, stride};
  return checked_product("assign", stride, footprint.shape().back() / blocks.width + 1);
}

void sweep(const ErasedAssignKernel& kernel, const SweepPlan& plan,
           const HostExecutionSpace& space) {
  sweep_on_host(label<"assign">(), space, plan, loops_of(plan, space.concurrency()),
                {kernel.row, kernel.kernel, kernel.bytes});
}

/// A kernel and its plan, which outlive the call.
struct QueuedSweep {
  QueuedSweep(const ErasedAssignKernel& original, const SweepPlan& planned, BufferPtr temporary)
      : object(original.copy(original.kernel)),
        strides(planned.strides, planned.strides + planned.rank * planned.operands),
        kernel(original),
        plan(planned),
        buffer(std::move(temporary)) {
    kernel.kernel = object.get();
    plan.strides = strides.data();
    if (planned.origins == nullptr) return;
    origins.assign(planned.origins, planned.origins + planned.operands);
    plan.origins = origins.data();
  }

  std::shared_ptr<const void> object;
  std::vector<index_t> strides;
  std::vector<index_t> origins;
  ErasedAssignKernel kernel;
  SweepPlan plan;
  BufferPtr buffer;
};

void submit_sweep(const ErasedAssignKernel& kernel, const SweepPlan& plan,
                  const std::optional<Detour>& detour, const StreamRef& stream) {
  if (stream.deferred()) {
    const auto queued =
        std::make_shared<const QueuedSweep>(kernel, plan, detour ? detour->buffer : nullptr);
    if (kernel.row != nullptr) {
      submit_to_host(stream, [queued](const HostExecutionSpace& space) {
        sweep(queued->kernel, queued->plan, space);
      });
    } else {
      stream.submit([queued](const DeviceExecutionSpace& space) {
        queued->kernel.onDevice(queued->kernel.kernel, queued->plan, space);
      });
    }
  } else if (kernel.row != nullptr) {
    StreamAccess::runHereOnHost(
        stream, [&](const HostExecutionSpace& space) { sweep(kernel, plan, space); });
  } else {
    kernel.onDevice(kernel.kernel, plan, StreamAccess::space(stream));
  }
}

void copy_back(const Assignment& assignment, const Detour& detour, const StreamRef& stream) {
  const auto movers = std::make_shared<Movers>(bitwise_movers(detour.destination.elementSize));
  const CopyJob job{{assignment.views.front(), assignment.device, 1, detour.buffer},
                    {detour.destination, assignment.device, 1, movers},
                    movers.get(),
                    {}};
  run_copy(job, check_copy("assign", job), stream);
}

}  // namespace

std::optional<Detour> begin_assignment(const Assignment& assignment) {
  check_destination(assignment);
  if (!needs_detour(assignment)) return std::nullopt;
  Footprint& target = assignment.views.front();
  Detour detour{nullptr, target};
  const index_t bytes = checked_product("assign", make_dense(target), target.elementSize);
  detour.buffer = allocate_bytes("assign", assignment.device, static_cast<std::size_t>(bytes),
                                 label<"assign::temporary">());
  target.data = detour.buffer->data();
  return detour;
}

void launch_assignment(const Assignment& assignment, const std::optional<Detour>& detour,
                       const ErasedAssignKernel& kernel, const StreamRef& stream) {
  Operand* const operands = assignment.scratch.operands;
  operands[0] = {assignment.intent, assignment.written};
  if (assignment.written == nullptr) {
    operands[0].elements = detour ? &detour->destination : assignment.views.data();
    operands[0].hostVisible = assignment.device.hostAccessible();
    operands[0].role = "destination";
  }
  operands[0].hostVisible = operands[0].hostVisible || assignment.readsHostMemory;
  Operand* const end =
      list_operands("assign", {assignment.views.subspan(1), assignment.arrays}, operands + 1);
  launch("assign", {operands, end}, stream, [&] {
    for_each_sweep(assignment.views, kernel.flat, assignment.scratch.strides,
                   [&](const SweepPlan& plan) { submit_sweep(kernel, plan, detour, stream); });
    if (!detour) return;
    copy_back(assignment, *detour, stream);
    const Buffer& temporary = *detour->buffer;
    StreamAccess::holds(stream, temporary.data(), static_cast<index_t>(temporary.bytes()));
  });
}

}  // namespace aether::detail
