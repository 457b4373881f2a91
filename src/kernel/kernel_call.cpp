#include <aether/kernel/kernel_call.h>

#include "unwritten.h"

namespace aether::detail {
namespace {

bool writes_to(const KernelOperand& operand) {
  return operand.access == Access::writes || operand.access == Access::updates ||
         operand.access == Access::adds_to;
}

std::string name_of(const KernelOperand& operand) {
  constexpr const char* names[] = {"reads", "writes", "updates", "reads_any", "adds_to", "stencil"};
  return join({"operand ", operand.position, " (", names[static_cast<int>(operand.access)], ")"});
}

void require_apart(const KernelCall& call, const KernelOperand& written,
                   const KernelOperand& other) {
  const Footprint& own = written.elements.views[0];
  const bool may_share_sample = other.copied && written.access != Access::adds_to;
  for (const Footprint& view : other.elements.views) {
    if (!may_overlap(own, view)) continue;
    if (may_share_sample && (same_elements(own, view) || meet_only_within_samples(own, view)))
      continue;
    refuse(call.function,
           {"in \"", call.label, "\", ", name_of(written), " shares memory with ", name_of(other),
            other.access == Access::stencil
                ? "; write another Grid, and swap them"
                : "; give it once, with updates, or give a clone to read"});
  }
}

index_t bytes_of(const KernelCall& call) {
  index_t bytes = 0;
  for (const KernelOperand& operand : call.operands) {
    if (operand.samples < 0) continue;
    for (const Footprint& view : operand.elements.views)
      bytes += checked_size(call.function, view.shape()) * view.elementSize;
  }
  return bytes;
}

bool is_checked_output(const KernelCall& call, const KernelOperand& operand) {
  if (operand.access != Access::writes) return false;
  const auto arrays = operand.elements.arrays;
  const Mirror* const array =
      arrays.empty() ? nullptr : arrays[0].checked(call.function, since_built);
  if (!call.checked && (array == nullptr || !array->checked())) return false;
  // The mark must not destroy what the kernel is about to read.
  const auto overlaps = [&](const Footprint& view) {
    return may_overlap(operand.elements.views[0], view);
  };
  return std::ranges::none_of(call.operands, [&](const KernelOperand& other) {
    return other.copied && std::ranges::any_of(other.elements.views, overlaps);
  });
}

}  // namespace

index_t check_kernel(const KernelCall& call) {
  const KernelOperand* first = nullptr;
  for (const KernelOperand& operand : call.operands) {
    if (operand.samples >= 0 && first == nullptr) first = &operand;
    if (operand.samples >= 0 && operand.samples != first->samples) {
      refuse(call.function, {"in \"", call.label, "\", the numbers of samples differ: ",
                             name_of(*first), " has ", first->samples, " and ", name_of(operand),
                             " has ", operand.samples, "; for a table, write reads_any"});
    }
  }
  for (const KernelOperand& operand : call.operands) {
    if (!writes_to(operand)) continue;
    for (const KernelOperand& other : call.operands) {
      if (&other != &operand) require_apart(call, operand, other);
    }
  }
  return first != nullptr ? first->samples : 0;
}

bool streams_outputs(const KernelCall& call) {
  return !gpu_build && outgrows_cache(bytes_of(call));
}

bool plan_relay(const KernelCall& call, bool streams, Relayed* uses) {
  index_t crowded = 0;
  for (const KernelOperand& operand : call.operands) {
    if (operand.relayable) crowded += crowded_components(operand.elements.views[0]);
  }
  const bool too_crowded = needs_relay(crowded, bytes_of(call));
  bool any = false;
  for (const KernelOperand& operand : call.operands) {
    if (operand.relayBlock > 0 ||
        (too_crowded && operand.relayable && crowded_components(operand.elements.views[0]) > 0)) {
      const bool overwrites = operand.access == Access::writes && !is_checked_output(call, operand);
      *uses = {!overwrites, writes_to(operand), overwrites && streams, operand.relayBlock};
      any = true;
    }
    uses += operand.elements.views.size();
  }
  return any;
}

void launch_kernel(const KernelCall& call, Operand* room, const StreamRef& stream,
                   FunctionRef<> enqueue) {
  Operand* end = room;
  for (const KernelOperand& operand : call.operands) {
    if (operand.access == Access::adds_to) continue;  // Its Accumulator keeps the order.
    const Intent intent = !writes_to(operand)                                 ? Intent::read
                          : operand.access == Access::writes && !operand.part ? Intent::write
                                                                              : Intent::read_write;
    Operand* const begin = std::exchange(end, list_operands(call.function, operand.elements, end));
    for (Operand& one : std::span(begin, end)) {
      one.intent = intent;
      one.hostVisible = operand.hostVisible;
    }
  }
  launch(call.function, {room, end}, stream, [&] {
    for (const KernelOperand& operand : call.operands) {
      if (is_checked_output(call, operand))
        mark_unwritten(operand.elements.views[0], operand.floating, stream);
    }
    enqueue();
    for (const KernelOperand& operand : call.operands) {
      if (!is_checked_output(call, operand)) continue;
      const std::vector<index_t> index =
          find_unwritten(operand.elements.views[0], operand.floating, stream);
      if (index.empty()) continue;
      refuse(call.function,
             {"\"", call.label, "\" did not assign the element ", index, " of ", name_of(operand),
              ", or read it first; assign every component, or write updates"});
    }
  });
}

}  // namespace aether::detail
