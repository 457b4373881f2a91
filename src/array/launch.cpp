#include <aether/array/launch.h>
#include <aether/exec/label.h>

namespace aether::detail {
namespace {

Outcomes doubts_about_inputs(std::span<const Operand> operands) {
  Outcomes doubts;
  for (const Operand& operand : operands) {
    if (operand.array != nullptr && operand.intent != Intent::write)
      operand.array->listDoubts(doubts);
  }
  return doubts;
}

/// Reads come first, since a write would hide that its Array is stale.
void prepare_arrays(const char* function, std::span<const Operand> operands,
                    const StreamRef& stream) {
  for (const bool reading : {true, false}) {
    for (const Operand& operand : operands) {
      if (operand.array == nullptr || (operand.intent == Intent::read) != reading) continue;
      operand.array->prepare(function, operand.side, operand.intent, stream);
    }
  }
}

/// In bytes. An expression does not tell which of its views an owner belongs to.
index_t largest_view(std::span<const Operand> operands) {
  index_t largest = 0;
  for (const Operand& operand : operands) {
    if (const Footprint* const view = operand.elements) {
      largest = std::max(largest, checked_size("launch", view->shape()) * view->elementSize);
    }
  }
  return largest;
}

void enter_work(std::span<const Operand> operands, const StreamRef& stream) {
  for (const Operand& operand : operands) {
    if (operand.array != nullptr) operand.array->enqueued(operand.side, operand.intent, stream);
    if (operand.owner == nullptr || !*operand.owner) continue;
    StreamAccess::keep(stream, *operand.owner);
    StreamAccess::holds(stream, operand.owner->get(), largest_view(operands));
  }
}

/// `queues` says whether the work may outlast this call, and report to a Stream's `sync`.
void launch_work(const char* function, std::span<const Operand> operands, const StreamRef& stream,
                 bool queues, FunctionRef<> enqueue) {
  Outcomes doubts = doubts_about_inputs(operands);
  if (!queues && !doubts.empty()) rethrow_failures(doubts);
  prepare_arrays(function, operands, stream);
  const Ticket before = queues ? StreamAccess::latest(stream) : 0;
  OutcomePtr outcome;
  try {
    enqueue();
    if (queues) outcome = outcome_of_call(stream, before, std::move(doubts));
  } catch (...) {
    enter_work(operands, stream);  // Part of it may be queued.
    throw;
  }
  enter_work(operands, stream);
  for (const Operand& operand : operands) {
    if (operand.array != nullptr && operand.intent != Intent::read)
      operand.array->written(operand.intent, outcome);
  }
  if (gpu_build && std::ranges::any_of(operands, &Operand::hostVisible)) stream.finish();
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
  require_kokkos(function);
  check_operands(function, operands);
  launch_work(function, operands, stream, StreamAccess::reportsAtSync(stream), enqueue);
}

void launch_and_wait(const char* function, std::span<const Operand> operands,
                     const StreamRef& stream, FunctionRef<> work) {
  const Region region(function);
  require_kokkos(function);
  check_operands(function, operands);
  // The stream reports its own failure, and before any Array is marked as written.
  const auto overwrites = [](const Operand& one) { return one.intent == Intent::write; };
  if (stream.deferred() &&
      (std::ranges::any_of(operands, overwrites) || !doubts_about_inputs(operands).empty())) {
    StreamAccess::settle(stream);
  }
  launch_work(function, operands, stream, false, [&] {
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
