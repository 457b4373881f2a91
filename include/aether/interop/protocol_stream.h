#pragma once

// The `stream` argument of Python's __dlpack__, apart from Python.

#include <aether/exec/stream.h>
#include <aether/memory/device.h>

namespace aether::detail {

/// Who must wait for the producer's work.
struct Waiter {
  enum class Kind { nobody, host, native_stream };
  Kind kind = Kind::nobody;
  /// A cudaStream_t or a hipStream_t. CUDA's 1 and 2 are its legacy and per-thread streams.
  std::uintptr_t handle = 0;

  friend bool operator==(const Waiter&, const Waiter&) = default;
};

/// Reads the consumer's argument, where None is empty, and refuses what `device` does not allow.
Waiter waiter_for(Device device, std::optional<std::int64_t> stream);

/// Makes `waiter` wait for all work that `producer` has been given.
void order_after(const StreamRef& producer, Waiter waiter);

/// The argument with which a consumer on `stream` asks for memory of `device`.
std::optional<std::int64_t> protocol_stream(Device device, const StreamRef& stream);

}  // namespace aether::detail
