// Which queue serves which instance on a GPU.

#include "../memory/gpu_runtime.h"

#ifdef AETHER_DETAIL_HAS_GPU

#include "native_queue.h"

namespace aether::detail {
namespace {

using GpuQueue = NativeQueue<GpuRuntime>;

const std::shared_ptr<GpuQueue>& shared_default_queue() {
  static const auto& queue = *new std::shared_ptr(
      std::make_shared<GpuQueue>(Queue::Role::default_instance, DeviceExecutionSpace()));
  return queue;
}

}  // namespace

std::shared_ptr<Queue> make_queue(const DeviceExecutionSpace& space) {
  return std::make_shared<GpuQueue>(Queue::Role::stream, space);
}

Queue* default_queue() { return shared_default_queue().get(); }

std::shared_ptr<Queue> queue_of_instance(const DeviceExecutionSpace& space) {
  require_kokkos("Stream");
  if (shared_default_queue()->serves(space)) return shared_default_queue();

  // Each instance's queue stays here while it has work, so that no call waits for that. A few idle
  // ones stay too, for programs that take turns among their instances.
  constexpr std::size_t most_idle = 16;
  static std::mutex mutex;
  static auto& queues = *new std::vector<std::shared_ptr<GpuQueue>>;
  const std::lock_guard lock(mutex);
  for (const auto& queue : queues) {
    if (queue->serves(space)) return queue;
  }
  if (queues.size() >= most_idle) {
    drop_if(queues, [](const auto& queue) { return queue.use_count() == 1 && queue->idle(); });
  }
  return queues.emplace_back(std::make_shared<GpuQueue>(Queue::Role::borrowed, space));
}

}  // namespace aether::detail

#endif
