#pragma once

// The one way from a call's arguments to its work on a stream.

#include <aether/array/mirror.h>
#include <aether/memory/region.h>

namespace aether::detail {

/// What `launch` needs to know of one argument.
struct Operand {
  Intent intent = Intent::read;
  /// Null for a view, whose order and lifetime are the user's business.
  Mirror* array = nullptr;
  Side side = Side::device;
  /// A view's elements. Null for an Array, whose own are valid, and where the caller has checked.
  const Footprint* elements = nullptr;
  /// Whether the host can reach a view's elements without a further call.
  bool hostVisible = false;
  /// For messages, such as "source".
  const char* role = "operand";
  /// What an owning view keeps alive, which queued work must keep too.
  const std::shared_ptr<const void>* owner = nullptr;
};

template <class MemorySpace>
Operand view_operand(const char* role, const Footprint& elements, Intent intent) {
  const bool visible = memory_kind<MemorySpace> != MemoryKind::device;
  return {intent, nullptr, Side::device, &elements, visible, role};
}

/// Refuses a view that is null, or that is written and may name an element twice.
void check_operands(const char* function, std::span<const Operand> operands);

/// Checks the operands; brings the Arrays up to date and orders `stream` after conflicting work on
/// them; calls `enqueue`, which gives the work to `stream`; and enters that work with the Arrays,
/// which keep their memory for it. If work that was to write an input has failed, it throws or, on
/// a Stream, lets this work fail too. Without a stream, it then waits if the host can reach a view.
/// All that is one Region.
void launch(const char* function, std::span<const Operand> operands, const StreamRef& stream,
            FunctionRef<> enqueue);

/// `launch` for work whose result the host needs: it waits for the stream, and runs on this thread.
void launch_and_wait(const char* function, std::span<const Operand> operands,
                     const StreamRef& stream, FunctionRef<> work);

/// launch_and_wait for kernels: `work` gets the stream's instance, which is then fenced.
void run_and_wait(const char* function, std::span<const Operand> operands, const StreamRef& stream,
                  FunctionRef<const DeviceExecutionSpace&> work);

}  // namespace aether::detail
