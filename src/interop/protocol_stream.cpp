#include <aether/core/error.h>
#include <aether/interop/protocol_stream.h>

#include "../memory/gpu_runtime.h"

namespace aether::detail {

Waiter waiter_for(Device device, std::optional<std::int64_t> stream) {
  if (stream == -1) return {Waiter::Kind::nobody};
  const bool cuda = device.type() == kDLCUDA || device.type() == kDLCUDAManaged;
  if (!cuda && device.type() != kDLROCM) {
    if (stream)
      refuse("__dlpack__", {"stream must be None or -1 for ", device.name(), ", not ", *stream});
    return {Waiter::Kind::host};
  }
  // None is the legacy default stream. CUDA forbids the ambiguous 0, and ROCm has no 1 or 2.
  const std::int64_t number = stream.value_or(cuda ? 1 : 0);
  if (number < 0 || (cuda ? number == 0 : number == 1 || number == 2)) {
    refuse("__dlpack__", {"stream ", number, " is not allowed for ", device.name()});
  }
  return {Waiter::Kind::native_stream, static_cast<std::uintptr_t>(number)};
}

void order_after(const StreamRef& producer, Waiter waiter) {
  if (waiter.kind == Waiter::Kind::nobody) return;
#ifdef AETHER_GPU
  if (waiter.kind == Waiter::Kind::native_stream) {
    const GpuRuntime::Stream own = GpuRuntime::streamOf(producer.space());
    GpuRuntime::Event event(own);  // The runtime keeps it until it is reached.
    event.record(own);
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    return event.holdUp({reinterpret_cast<decltype(own.handle)>(waiter.handle), own.device});
  }
#endif
  producer.record().sync();
}

std::optional<std::int64_t> protocol_stream([[maybe_unused]] Device device,
                                            [[maybe_unused]] const StreamRef& stream) {
#ifdef AETHER_GPU
  if (device.type() == device_types.device ? device.id() == Device::current().id()
                                           : device.type() == device_types.shared) {
    const auto handle =
        reinterpret_cast<std::intptr_t>(GpuRuntime::streamOf(stream.space()).handle);
    return handle == 0 && device_types.device == kDLCUDA ? 1 : handle;
  }
#endif
  return std::nullopt;
}

}  // namespace aether::detail
