#pragma once

// What Aether needs of SYCL's runtime, on the in-order queues that Kokkos uses.

#include <aether/memory/device.h>

#include <algorithm>

namespace aether::detail {

struct SyclRuntime {
  using Stream = sycl::queue;

  /// An empty kernel stands for the event and for the wait. Submitting a barrier instead would
  /// block the caller until the host tasks before it have run.
  class Event {
   public:
    explicit Event(const Stream&) {}

    void record(Stream stream) { event_ = stream.single_task(Nothing{}); }
    bool ready() const {
      if (pending()) return false;
      sync();  // Only this delivers a failure.
      return true;
    }
    bool pending() const {
      return event_.get_info<sycl::info::event::command_execution_status>() !=
             sycl::info::event_command_status::complete;
    }
    void sync() const { sycl::event(event_).wait_and_throw(); }
    void holdUp(Stream stream) const { stream.single_task(event_, Nothing{}); }

    struct Nothing {
      void operator()() const {}
    };

   private:
    sycl::event event_;
  };

  static Stream streamOf(const DeviceExecutionSpace& space) { return space.sycl_queue(); }
  static bool same(const Stream& a, const Stream& b) { return a == b; }

  static Stream createBeside(const Stream& stream) {
    return {stream.get_context(), stream.get_device(), sycl::property::queue::in_order()};
  }
  static void destroy(const Stream&) {}

  static bool idle(const Stream& stream) { return stream.ext_oneapi_empty(); }

  static void callHost(Stream stream, void (*function)(void*), void* argument) {
    stream.submit([&](sycl::handler& handler) { handler.host_task([=] { function(argument); }); });
  }

  /// SYCL throws from a launch that fails.
  static int pendingError() { return 0; }
  static void checkLaunch(std::string_view, int) {}

  /// DLPack numbers oneAPI devices by their place among all devices.
  static int numberOf(const sycl::device& device) {
    static const auto& all = *new std::vector(sycl::device::get_devices());
    return static_cast<int>(std::ranges::find(all, device) - all.begin());
  }
  static int deviceNumber(const DeviceExecutionSpace& space) {
    return numberOf(space.sycl_queue().get_device());
  }

  /// The kind of memory behind a pointer, and its device.
  static std::pair<MemoryKind, int> locate(const void* pointer) {
    const sycl::context context = DeviceExecutionSpace().sycl_queue().get_context();
    const sycl::usm::alloc kind = sycl::get_pointer_type(pointer, context);
    if (kind == sycl::usm::alloc::unknown) return {MemoryKind::host, 0};
    if (kind == sycl::usm::alloc::host) return {MemoryKind::pinned, 0};
    return {kind == sycl::usm::alloc::shared ? MemoryKind::shared : MemoryKind::device,
            numberOf(sycl::get_pointer_device(pointer, context))};
  }
};

}  // namespace aether::detail
