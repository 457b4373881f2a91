#pragma once

// As much of CUDA's and HIP's runtimes as Aether calls, with the rules that they set their callers.
// It has two GPUs, and a stream advances only when someone waits for it.

#include <aether/exec/stream.h>

#include <deque>
#include <string>
#include <vector>

// NOLINTBEGIN(readability-identifier-naming): the names are CUDA's.
namespace fake {

struct Stream {
  int device = 0;
  bool alive = true;
  std::deque<std::function<void()>> pending;
  std::size_t finished = 0;

  void runUpTo(std::size_t count) {
    for (; finished < count; ++finished, pending.pop_front()) pending.front()();
  }
  std::size_t issued() const { return finished + pending.size(); }
};

struct Event {
  int device = 0;
  Stream* stream = nullptr;
  std::size_t position = 0;
};

using Stream_t = Stream*;
using Event_t = Event*;
enum Error_t { Success, ErrorNotReady, ErrorInvalidHandle, ErrorLaunchFailure };
enum { EventDisableTiming, StreamNonBlocking };
enum MemoryType { MemoryTypeUnregistered, MemoryTypeHost, MemoryTypeDevice, MemoryTypeManaged };
struct PointerAttributes {
  MemoryType type;
  int device;
};

struct Machine {
  std::deque<Stream> streams;
  std::deque<Event> events;
  int liveEvents = 0;
  /// The stream of every Kokkos instance.
  Stream* instance = nullptr;
  bool usedEndedStream = false;
  Error_t lastError = Success;
  Error_t nextRecord = Success;
  /// After a kernel has failed, every query gives its error.
  Error_t fault = Success;
  /// A stream that is done by the time that one of its events is queried.
  Stream* runsUnasked = nullptr;

  Stream* newStream(int device) {
    return &streams.emplace_back(Stream{.device = device, .pending = {}});
  }
};
inline Machine machine;
inline thread_local int current_device = 0;

inline Stream& use(Stream_t stream) {
  machine.usedEndedStream = machine.usedEndedStream || !stream->alive;
  return *stream;
}

inline const char* GetErrorString(Error_t error) {
  return error == ErrorLaunchFailure ? "too many resources" : "invalid handle";
}
inline Error_t GetLastError() { return std::exchange(machine.lastError, Success); }
inline Error_t PeekAtLastError() { return machine.lastError; }
inline Error_t GetDevice(int* device) { return *device = current_device, Success; }
inline Error_t SetDevice(int device) { return current_device = device, Success; }

inline Error_t StreamCreateWithFlags(Stream_t* stream, int) {
  return *stream = machine.newStream(current_device), Success;
}
inline Error_t StreamDestroy(Stream_t stream) { return use(stream).alive = false, Success; }
inline Error_t StreamQuery(Stream_t stream) {
  if (machine.fault != Success) return machine.fault;
  return use(stream).pending.empty() ? Success : ErrorNotReady;
}
inline Error_t LaunchHostFunc(Stream_t stream, void (*function)(void*), void* argument) {
  return use(stream).pending.emplace_back([=] { function(argument); }), Success;
}

inline Error_t EventCreateWithFlags(Event_t* event, int) {
  ++machine.liveEvents;
  return *event = &machine.events.emplace_back(Event{current_device}), Success;
}
inline Error_t EventDestroy(Event_t) { return --machine.liveEvents, Success; }
/// An event belongs to the GPU that was current when it was made.
inline Error_t EventRecord(Event_t event, Stream_t stream) {
  if (event->device != stream->device) return ErrorInvalidHandle;
  if (machine.nextRecord != Success) return std::exchange(machine.nextRecord, Success);
  return *event = {event->device, stream, use(stream).issued()}, Success;
}
/// As in HIP 6, these read the event's stream.
inline Error_t EventQuery(Event_t event) {
  if (machine.fault != Success) return machine.fault;
  if (event->stream == machine.runsUnasked) event->stream->runUpTo(event->position);
  return use(event->stream).finished >= event->position ? Success : ErrorNotReady;
}
inline Error_t EventSynchronize(Event_t event) {
  return use(event->stream).runUpTo(event->position), Success;
}
inline Error_t StreamWaitEvent(Stream_t stream, Event_t event, int) {
  use(stream).pending.emplace_back([at = *event] { at.stream->runUpTo(at.position); });
  return Success;
}

/// A pointer points to its own attributes.
inline Error_t PointerGetAttributes(PointerAttributes* attributes, const void* pointer) {
  return *attributes = *static_cast<const PointerAttributes*>(pointer), Success;
}

}  // namespace fake
// NOLINTEND(readability-identifier-naming)

#define AETHER_GPU(name) ::fake::name

namespace aether::detail {

using GpuPointerAttributes = fake::PointerAttributes;

inline auto place_of(const DeviceExecutionSpace&) {
  return std::pair(fake::machine.instance, fake::machine.instance->device);
}

}  // namespace aether::detail

#include "../../src/memory/cuda_hip_runtime.h"
