#pragma once

// What a back end provides for Stream and Event: worker_queue.cpp on CPUs, gpu_queue.cpp on GPUs.

#include <aether/exec/stream.h>

namespace aether::detail {

class Marker {
 public:
  virtual ~Marker() = default;
  virtual bool ready() const = 0;
  virtual void sync() const = 0;
};

class Queue {
 public:
  virtual ~Queue() = default;
  virtual void submit(Work work) = 0;
  virtual void submitHost(std::function<void()> work) = 0;
  virtual std::shared_ptr<Marker> record() = 0;
  virtual void wait(std::shared_ptr<Marker> marker) = 0;
  virtual bool ready() = 0;
  /// Waits for all work.
  virtual void drain() = 0;
  /// Throws, once, what failed since the last call.
  virtual void rethrow() = 0;
  virtual DeviceExecutionSpace space() = 0;
};

/// The queue of a Stream.
std::shared_ptr<Queue> make_queue(const DeviceExecutionSpace& space);

/// The queue for a bare instance, which never blocks in its destructor; null where instances are
/// synchronous.
std::shared_ptr<Queue> queue_of_instance(const DeviceExecutionSpace& space);

/// Says on stderr that no `sync` will see `error`.
void report_lost(const std::exception_ptr& error) noexcept;

}  // namespace aether::detail
