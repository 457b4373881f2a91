#pragma once

// What Aether needs of CUDA's or HIP's runtime. Their calls differ only in their prefix, so whoever
// includes this defines AETHER_GPU(EventRecord) to name either, `GpuPointerAttributes`, and
// `place_of(instance)`, which gives its stream and its GPU.

#include <aether/core/error.h>
#include <aether/memory/device.h>

namespace aether::detail {

struct CudaHipRuntime {
  struct Stream {
    AETHER_GPU(Stream_t) handle;
    int device;
  };

  static void check(AETHER_GPU(Error_t) status, std::string_view action) {
    if (status == AETHER_GPU(Success)) return;
    throw std::runtime_error(join({"aether: ", action, ": ", AETHER_GPU(GetErrorString)(status)}));
  }

  /// The answer to a query. After a kernel has failed, that is its error.
  static bool finished(AETHER_GPU(Error_t) status) {
    if (status == AETHER_GPU(ErrorNotReady)) return false;
    check(status, "work on the GPU failed");
    return true;
  }

  /// New events and streams belong to the thread's current GPU, which in a new thread is the first.
  class OnDevice {
   public:
    explicit OnDevice(int device) : wanted_(device) {
      check(AETHER_GPU(GetDevice)(&before_), "asking for the current GPU");
      if (before_ != wanted_) check(AETHER_GPU(SetDevice)(wanted_), "choosing a GPU");
    }
    OnDevice(const OnDevice&) = delete;
    ~OnDevice() {
      if (before_ != wanted_) static_cast<void>(AETHER_GPU(SetDevice)(before_));
    }

   private:
    int wanted_;
    int before_ = 0;
  };

  /// HIP reads the stream of an event that is queried, so that stream must still exist.
  class Event {
   public:
    explicit Event(const Stream& stream) {
      const OnDevice scope(stream.device);
      check(AETHER_GPU(EventCreateWithFlags)(&event_, AETHER_GPU(EventDisableTiming)),
            "creating an event");
    }
    Event(const Event&) = delete;
    ~Event() { static_cast<void>(AETHER_GPU(EventDestroy)(event_)); }

    void record(const Stream& stream) {
      const OnDevice scope(stream.device);
      check(AETHER_GPU(EventRecord)(event_, stream.handle), "recording an event");
    }
    bool ready() const { return finished(AETHER_GPU(EventQuery)(event_)); }
    /// For callers that cannot throw, and use no result: failed work is over too.
    bool pending() const { return AETHER_GPU(EventQuery)(event_) == AETHER_GPU(ErrorNotReady); }
    void sync() const { finished(AETHER_GPU(EventSynchronize)(event_)); }
    void holdUp(const Stream& stream) const {
      const OnDevice scope(stream.device);
      check(AETHER_GPU(StreamWaitEvent)(stream.handle, event_, 0), "enqueuing a wait");
    }

   private:
    AETHER_GPU(Event_t) event_ {};
  };

  static Stream streamOf(const DeviceExecutionSpace& space) {
    const auto [handle, device] = place_of(space);
    return {handle, device};
  }
  static bool same(const Stream& a, const Stream& b) {
    return a.handle == b.handle && a.device == b.device;
  }

  static Stream createBeside(const Stream& stream) {
    const OnDevice scope(stream.device);
    Stream made{{}, stream.device};
    check(AETHER_GPU(StreamCreateWithFlags)(&made.handle, AETHER_GPU(StreamNonBlocking)),
          "creating a stream");
    return made;
  }
  static void destroy(const Stream& stream) {
    static_cast<void>(AETHER_GPU(StreamDestroy)(stream.handle));
  }

  static bool idle(const Stream& stream) {
    const OnDevice scope(stream.device);
    return finished(AETHER_GPU(StreamQuery)(stream.handle));
  }

  static void callHost(const Stream& stream, void (*function)(void*), void* argument) {
    const OnDevice scope(stream.device);
    check(AETHER_GPU(LaunchHostFunc)(stream.handle, function, argument), "enqueuing host work");
  }

  static int pendingError() { return static_cast<int>(AETHER_GPU(PeekAtLastError)()); }

  /// An error that was pending `before` the launch is someone else's, and is left for them.
  static void checkLaunch(std::string_view label, int before) {
    if (pendingError() == before) return;
    const auto status = AETHER_GPU(GetLastError)();
    if (status == AETHER_GPU(ErrorNotReady)) return;
    check(status, join({"launching \"", label, "\" failed"}));
  }

  static int deviceNumber(const DeviceExecutionSpace& space) { return streamOf(space).device; }

  /// The kind of memory behind a pointer, and its GPU.
  static std::pair<MemoryKind, int> locate(const void* pointer) {
    GpuPointerAttributes attributes{};
    if (AETHER_GPU(PointerGetAttributes)(&attributes, pointer) != AETHER_GPU(Success)) {
      static_cast<void>(AETHER_GPU(GetLastError)());  // Older runtimes fail on plain host memory.
      return {MemoryKind::host, 0};
    }
    return {attributes.type == AETHER_GPU(MemoryTypeHost)      ? MemoryKind::pinned
            : attributes.type == AETHER_GPU(MemoryTypeDevice)  ? MemoryKind::device
            : attributes.type == AETHER_GPU(MemoryTypeManaged) ? MemoryKind::shared
                                                               : MemoryKind::host,
            attributes.device};
  }
};

}  // namespace aether::detail
