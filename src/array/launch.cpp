#include <aether/array/launch.h>
#include <aether/exec/label.h>

namespace aether::detail {
namespace {

/// Reads come first, since a write would hide that its Array is stale.
void prepare_arrays(const char* function, std::span<const Operand> operands,
                    const StreamRef& stream) {
  require_kokkos(function);
  check_operands(function, operands);
  for (const bool reading : {true, false}) {
    for (const Operand& operand : operands) {
      if (operand.array == nullptr || (operand.intent == Intent::read) != reading) continue;
      operand.array->prepare(function, operand.side, operand.intent, stream);
    }
  }
}

void enter_work(std::span<const Operand> operands, const StreamRef& stream) {
  for (const Operand& operand : operands) {
    if (operand.array != nullptr) operand.array->enqueued(operand.side, operand.intent, stream);
  }
}

}  // namespace

void check_operands(const char* function, std::span<const Operand> operands) {
  for (const Operand& operand : operands) {
    if (operand.elements == nullptr || operand.elements->empty()) continue;
    require_data(function, operand.role, *operand.elements);
    if (operand.intent != Intent::read) require_distinct_elements(function, *operand.elements);
  }
}

void launch(const char* function, std::span<const Operand> operands, const StreamRef& stream,
            FunctionRef<> enqueue) {
  const Region region(function);
  prepare_arrays(function, operands, stream);
  try {
    enqueue();
  } catch (...) {
    enter_work(operands, stream);  // Part of it may be queued.
    throw;
  }
  enter_work(operands, stream);
  if (gpu_build && std::ranges::any_of(operands, &Operand::hostVisible)) {
    stream.finish();
  }
}

void launch_and_wait(const char* function, std::span<const Operand> operands,
                     const StreamRef& stream, FunctionRef<> work) {
  launch(function, operands, stream, [&] {
    if (stream.deferred()) StreamAccess::settle(stream);
    work();
  });
}

void run_and_wait(const char* function, std::span<const Operand> operands, const StreamRef& stream,
                  FunctionRef<const DeviceExecutionSpace&> work) {
  launch_and_wait(function, operands, stream, [&] {
    StreamAccess::runHere(stream, [&](const DeviceExecutionSpace& space) {
      work(space);
      if (gpu_build) space.fence(label<"wait">());
    });
  });
}

}  // namespace aether::detail
