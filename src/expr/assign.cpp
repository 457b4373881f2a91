#include <aether/expr/assign.h>

#include "operands.h"

namespace aether::detail {
namespace {

bool same_elements(const Footprint& a, const Footprint& b) {
  if (a.data != b.data || a.elementSize != b.elementSize || a.rank != b.rank) return false;
  for (std::size_t axis = 0; axis < a.rank; ++axis) {
    if (a.extents[axis] != b.extents[axis]) return false;
    if (a.extents[axis] > 1 && a.strides[axis] != b.strides[axis]) return false;
  }
  return true;
}

index_t sample_step(const Footprint& footprint) {
  return footprint.strides[footprint.rank - 1] * footprint.elementSize;
}

/// Whether the first sample of `a` may meet a later one of `b`.
bool first_meets_later(Footprint a, Footprint b) {
  a.extents[a.rank - 1] = 1;
  b.extents[b.rank - 1] -= 1;
  b.data = static_cast<const std::byte*>(b.data) + sample_step(b);
  return may_overlap(a, b);
}

/// With equal steps, any two samples meet as some other meets the first.
bool meet_only_within_samples(const Footprint& a, const Footprint& b) {
  return a.extents[a.rank - 1] == 1 ||
         (sample_step(a) == sample_step(b) && !first_meets_later(a, b) && !first_meets_later(b, a));
}

bool needs_detour(const Assignment& assignment) {
  const Footprint& destination = assignment.operands.front();
  return std::ranges::any_of(assignment.operands.subspan(1), [&](const Footprint& operand) {
    if (assignment.inPlace != InPlace::never && same_elements(destination, operand)) return false;
    if (!may_overlap(destination, operand)) return false;
    return assignment.inPlace != InPlace::same_samples ||
           !meet_only_within_samples(destination, operand);
  });
}

void check_destination(const Assignment& assignment) {
  const Footprint& destination = assignment.operands.front();
  TreeShape shape{{}, destination.rank - 1, destination.extents[destination.rank - 1]};
  std::copy_n(destination.extents.begin(), shape.rank, shape.components.begin());
  if (!agree(shape, assignment.shape, true)) {
    refuse("assign", {"the shapes differ: the destination is ", describe(shape), ", the source is ",
                      describe(assignment.shape)});
  }
  if (assignment.written != nullptr) assignment.written->check("assign", since_built);
  if (std::ranges::find(destination.shape(), 0) != destination.shape().end()) return;
  require_distinct_elements("assign", destination);
  for (const Footprint& operand : assignment.operands) {
    if (operand.data == nullptr && checked_size("assign", operand.shape()) > 0) {
      refuse("assign", {"a view of shape ", operand.shape(), " is null"});
    }
  }
}

}  // namespace

const std::string& assign_label() {
  static const auto& label = *new std::string("aether::assign");
  return label;
}

Detour begin_assignment(const Assignment& assignment, const StreamRef& stream) {
  check_destination(assignment);
  const Footprint& destination = assignment.operands.front();
  Detour detour{nullptr, const_cast<void*>(destination.data)};
  if (needs_detour(assignment)) {
    const ByteRange range = byte_range("assign", destination);
    detour.buffer = allocate_bytes("assign", assignment.device,
                                   static_cast<std::size_t>(range.end - range.begin),
                                   "aether::assign::temporary");
    detour.data = detour.buffer->data() - range.begin;
  }
  read_arrays("assign", assignment.reads, stream);
  if (assignment.written != nullptr) assignment.written->access(assignment.intent, stream);
  return detour;
}

void submit_assignment(const Assignment& assignment, const Detour& detour,
                       std::shared_ptr<const void> kernel,
                       void (*launch)(const void*, const DeviceExecutionSpace&),
                       const StreamRef& stream) {
  std::vector<ArrayLink> arrays(assignment.reads.begin(), assignment.reads.end());
  if (assignment.written != nullptr) arrays.push_back(*assignment.written);
  stream.submit([launch, erased = std::move(kernel), alive = std::move(arrays),
                 detour](const DeviceExecutionSpace& space) { launch(erased.get(), space); });
}

void end_assignment(const Assignment& assignment, const Detour& detour, const StreamRef& stream) {
  if (detour.buffer) {
    const Footprint& destination = assignment.operands.front();
    Footprint result = destination;
    result.data = detour.data;
    const auto owner = std::make_shared<std::pair<Movers, ArrayLink>>(
        bitwise_movers(destination.elementSize),
        assignment.written != nullptr ? *assignment.written : ArrayLink());
    const CopyJob job{{result, assignment.device, 1, detour.buffer},
                      {destination, assignment.device, 1, owner},
                      &owner->first,
                      {}};
    run_copy(job, check_copy("assign", job), stream);
  }
  if (assignment.device.hostAccessible()) stream.finish();
}

}  // namespace aether::detail
