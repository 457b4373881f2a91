#pragma once

// A kernel's call without its types, as the compiled code in src/kernel/ takes it.

#include <aether/exec/relay.h>
#include <aether/kernel/operands.h>

namespace aether::detail {

/// What the call knows of an operand that has elements.
struct KernelOperand {
  Access access = Access::reads;
  /// Its place among the operands, from 1, or 0 if it has no elements.
  int position = 0;
  Reads elements = {};
  /// The number of its samples, or -1 if the function may take any.
  index_t samples = -1;
  /// Whether the function receives values, which were read before it began.
  bool copied = false;
  /// Whether it is only some of an Array's elements.
  bool part = false;
  bool hostVisible = false;
  bool floating = false;
  /// The width of the blocks in which the kernel takes it, if it does not lie so.
  int relayBlock = 0;
  /// Whether the kernel can take it from a buffer in `layout_soa`.
  bool relayable = false;
};

struct KernelCall {
  const char* function;
  const std::string& label;
  std::span<const KernelOperand> operands;
  bool checked;
};

/// Refuses operands that differ in their numbers of samples, or overlap harmfully. Returns that
/// number.
index_t check_kernel(const KernelCall& call);

/// Whether the outputs should go past the cache.
bool streams_outputs(const KernelCall& call);

/// Sets a Relayed for each view of the operands, and returns whether any is.
bool plan_relay(const KernelCall& call, bool streams, Relayed* uses);

/// `launch`, with room for two Operands for each view. If the call or an Array is checked, it then
/// waits, and throws for an element that was to be written and was not.
void launch_kernel(const KernelCall& call, Operand* room, const StreamRef& stream,
                   FunctionRef<> enqueue);

}  // namespace aether::detail
